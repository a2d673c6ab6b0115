import type { FetchBodyPartQuery, FetchMessageObject as Row } from "imapflow";
import type { Email } from "postal-mime";
import type { Message } from "../../../backend/inbox.ts";
import { isInsert } from "../../../files/labels.ts";
import type { ImapCall } from "../context.ts";
import { idOf } from "../ids.ts";
import type { Connection } from "../session/connection.ts";
import type { ImapFolder, Place } from "../session/folders.ts";
import { charsetOf, decodeBody, decodeFile } from "./decode.ts";
import { describe, headerOf, HEADERS, linksOf, parseHeaders } from "../headers.ts";
import { attachmentOf, type Layout, layoutOf, sectionOf } from "./parts.ts";
import { serverThreadIdOf, threadIdOf } from "./thread_ids.ts";

const MEGABYTE = 1024 * 1024;
/** How much encoded text is fetched for a mail in a list, and for a mail by itself. */
export const TEXT_BYTES = { listed: MEGABYTE, whole: 32 * MEGABYTE };
/** Clients put an invitation in twice. Any further ones are fetched when they are asked for. */
const MAX_INSERTS = 3;

/** A folder that has been opened. */
export interface Source {
  folder: ImapFolder;
  place: Place;
}

/** A mail as it has come from the server. */
export interface Fetched extends Source {
  row: Row;
  layout: Layout;
  /** By section, and still encoded. */
  contents: Map<string, Uint8Array>;
  isCut: boolean;
  hasLabels: boolean;
}

function partsToFetch({ texts, files }: Layout, textBytes: number): FetchBodyPartQuery[] {
  const share = Math.floor(textBytes / texts.length);
  const inserts = files.filter((file) => isInsert(attachmentOf(file))).slice(0, MAX_INSERTS);
  return [
    ...texts.map((text) => ({ key: sectionOf(text), maxLength: (text.size ?? 0) > share ? share : undefined })),
    ...inserts.map((file) => ({ key: sectionOf(file) })),
  ];
}

/** imapflow drops a whole answer whose structure it cannot parse, so a missing mail is asked for again without it. */
async function fetchOutlines(connection: Connection, uids: number[]): Promise<Row[]> {
  const { hasLabels } = connection;
  const query = { flags: true, internalDate: true, headers: HEADERS, labels: hasLabels, threadId: hasLabels };
  const rows = await connection.fetch(uids, { ...query, bodyStructure: true });
  const missing = uids.filter((uid) => !rows.some((row) => row.uid === uid));
  return [...rows, ...await connection.fetch(missing, query)];
}

/** Fetches mails of the open folder: one command for their outlines, and one for each arrangement of text parts. */
export async function fetchMails(
  connection: Connection,
  source: Source,
  uids: number[],
  textBytes: number,
): Promise<Fetched[]> {
  const { hasLabels } = connection;
  const plans = (await fetchOutlines(connection, uids)).map((row) => {
    const layout = layoutOf(row.bodyStructure);
    return { row, layout, parts: partsToFetch(layout, textBytes) };
  });
  const contents = new Map<number, Row["bodyParts"]>();
  for (const alike of Map.groupBy(plans, ({ parts }) => JSON.stringify(parts)).values()) {
    const bodyParts = alike[0]!.parts;
    const uids = alike.map(({ row }) => row.uid);
    if (bodyParts.length === 0) continue;
    for (const row of await connection.fetch(uids, { bodyParts })) contents.set(row.uid, row.bodyParts);
  }
  // A mail is kept even if its parts did not come. Cyrus garbles its answer for a very deeply nested one.
  return plans.map(({ row, layout, parts }) => {
    const isCut = parts.some(({ maxLength }) => maxLength !== undefined);
    return { ...source, row, layout, contents: contents.get(row.uid) ?? new Map(), isCut, hasLabels };
  });
}

/** Whether a mail is the account's own. Its From proves nothing, and neither does a flag that any mail can carry. */
function ownStatus({ folder, row, hasLabels }: Fetched, mail: Email): "sent" | "draft" | undefined {
  if (folder.role === "drafts" || row.labels?.has("\\Draft")) return "draft";
  // Gmail labels a received mail as sent when its From is the account's. Only received mail has been authenticated.
  if (hasLabels && headerOf(mail, "authentication-results") !== undefined) return undefined;
  return folder.role === "sent" || row.labels?.has("\\Sent") ? "sent" : undefined;
}

function threadOf({ row, place }: Fetched, mail: Email, { seenThreads }: ImapCall): string | undefined {
  if (row.threadId && /^\d+$/.test(row.threadId)) return serverThreadIdOf(row.threadId);
  const { root } = linksOf(mail);
  if (root === undefined) return undefined;
  const id = threadIdOf(root);
  seenThreads.set(id, { root, paths: new Set(seenThreads.get(id)?.paths).add(place.path) });
  return id;
}

async function bodyOf(id: string, fetched: Fetched, { call }: ImapCall): Promise<Pick<Message, "text" | "html">> {
  const { row: { bodyStructure }, layout, contents, isCut } = fetched;
  const sections = layout.texts.map(sectionOf);
  const texts = new Map([...contents].filter(([section]) => sections.includes(section)));
  if (isCut) call.warn(`The text of ${id} is very long, and only its start was fetched.`);
  if (!bodyStructure || layout.texts.some((text) => text.size && !texts.get(sectionOf(text)))) {
    call.warn(`The mail server did not give all of the text of ${id}.`);
  }
  return bodyStructure ? await decodeBody(bodyStructure, texts) : {};
}

/** Decodes a fetched mail. It needs no connection, so other calls can use that meanwhile. */
export async function messageOf(fetched: Fetched, context: ImapCall): Promise<Message> {
  const { folder, place, row, layout, contents } = fetched;
  const { account, fetchedFiles } = context;
  const id = idOf(account, place, row.uid);
  const mail = await parseHeaders(row.headers);
  const status = ownStatus(fetched, mail);
  const flags = new Set([...row.flags ?? []].map((flag) => flag.toLowerCase()));
  const attachments = layout.files.map(attachmentOf);
  for (const [index, node] of layout.files.entries()) {
    const content = contents.get(sectionOf(node));
    if (!content) continue;
    const bytes = await decodeFile(node, content);
    fetchedFiles.set(`${id}/${sectionOf(node)}`, { bytes, charset: charsetOf(node) });
    attachments[index]!.size = bytes.length;
  }
  return {
    id,
    mailboxId: account.address,
    threadId: threadOf(fetched, mail, context),
    sent: status !== undefined,
    status,
    ...describe(mail, status ? undefined : account.authservId),
    ...await bodyOf(id, fetched, context),
    at: row.internalDate instanceof Date ? row.internalDate.toISOString() : undefined,
    unread: !status && !flags.has("\\seen"),
    starred: flags.has("\\flagged"),
    answered: flags.has("\\answered"),
    spam: folder.role === "spam",
    attachments,
  };
}
