import type { FetchMessageObject as Row } from "imapflow";
import type { Message } from "../../../backend/message.ts";
import { sectionOf } from "../../../files/parts/layout.ts";
import { isInsert } from "../../../files/labels.ts";
import { namedCharset } from "../../../files/text.ts";
import { ToolError } from "../../../support/errors.ts";
import type { ImapCall } from "../context.ts";
import { parseHeaders } from "../headers.ts";
import { idOf, noSuchMail, openId } from "../ids.ts";
import type { Connection } from "../session/connection.ts";
import { aroundDamage, type Reading } from "../session/damage.ts";
import { decodeBody } from "./decode.ts";
import { arrivalOf, fetchOutlines, outlineOf, type Source, stateOf, summaryOf } from "./outline.ts";
import { attachmentOf } from "./parts.ts";
import { type Fetched, fetchTexts, TEXT_BYTES } from "./texts.ts";

function cutOf({ texts, cut }: Fetched): Message["cut"] {
  const mayHoldFiles = texts.some((text) => cut.has(sectionOf(text)) && !text.type.startsWith("text/"));
  return mayHoldFiles ? "files" : cut.size > 0 ? "text" : undefined;
}

function warnOfGaps(id: string, fetched: Fetched, { call }: ImapCall): void {
  const { row, texts, contents } = fetched;
  const cut = cutOf(fetched);
  if (cut === "text") call.warn(`The text of ${id} is very long, and only its start was fetched.`);
  if (cut === "files") {
    call.warn(`${id} is sealed or malformed, and only its start was fetched. It may have more files.`);
  }
  if (!row.bodyStructure || texts.some((text) => text.size !== 0 && !contents.get(sectionOf(text)))) {
    call.warn(`The mail server did not give all of the text of ${id}.`);
  }
}

/** A fetched mail, but for its body. */
export async function summaryOfRow(row: Row, { folder, place }: Source, { account }: ImapCall): Promise<Message> {
  const outline = outlineOf(row, await parseHeaders(row.headers), account);
  return summaryOf(
    outline,
    { id: idOf(account, place, row.uid), at: arrivalOf(row), folder, ...stateOf(row) },
    account,
  );
}

/** Decodes a fetched mail. It needs no connection, so other calls can use that meanwhile. */
export async function messageOf(fetched: Fetched, context: ImapCall): Promise<Message> {
  const { row, contents, cut } = fetched;
  const message = await summaryOfRow(row, fetched, context);
  warnOfGaps(message.id, fetched, context);
  if (!row.bodyStructure) return message;
  const { files, ...body } = await decodeBody(row.bodyStructure, contents, cut);
  for (const file of files) {
    const { content: bytes, isCut, parameters } = file;
    if (!bytes || isCut || !isInsert(attachmentOf(file))) continue;
    context.fetchedFiles.set(`${message.id}/${sectionOf(file)}`, {
      bytes: new Uint8Array(bytes),
      charset: namedCharset(parameters?.charset),
    });
  }
  return { ...message, ...body, attachments: files.map(attachmentOf), cut: cutOf(fetched) };
}

/** Fetches mails of a folder, and names those that the server cannot read, which must not hide the others. */
export async function fetchSound<T>(
  { place }: Source,
  uids: number[],
  fetch: (connection: Connection, uids: number[]) => Promise<T[]>,
  { account, session, call }: ImapCall,
  reading: Reading = "text",
): Promise<T[]> {
  const { fetched, refused } = await session.read(async (connection) => {
    await connection.resume(place);
    return await aroundDamage(connection, reading, uids, (some) => fetch(connection, some));
  }, call.signal);
  for (const [uid, reply] of refused) {
    call.warn(`The mail ${idOf(account, place, uid)} is left out, since the server cannot read it. ${reply}`);
  }
  return fetched;
}

/** The rows that this call has listed, with their bodies. */
export async function loadBodies(rows: Message[], context: ImapCall): Promise<Message[]> {
  const listed = rows.flatMap(({ id }) => context.listed.get(id) ?? []);
  const loaded = new Map<string, Message>();
  for (const inFolder of Map.groupBy(listed, ({ place }) => place.path).values()) {
    const source = inFolder[0]!;
    const known = new Map(inFolder.map(({ uid, row }) => [uid, row]));
    const withTexts = async (connection: Connection, uids: number[]): Promise<Fetched[]> => {
      const outlines = await fetchOutlines(connection, uids.filter((uid) => !known.get(uid)));
      const rows = [...uids.flatMap((uid) => known.get(uid) ?? []), ...outlines];
      return fetchTexts(connection, source, rows, TEXT_BYTES.listed);
    };
    const fetched = await fetchSound(source, [...known.keys()], withTexts, context);
    for (const message of await Promise.all(fetched.map((mail) => messageOf(mail, context)))) {
      loaded.set(message.id, message);
    }
  }
  return rows.flatMap(({ id, threadId }) => loaded.has(id) ? { ...loaded.get(id)!, threadId } : []);
}

/** One mail with all its text. It is asked for even if it was found damaged before, since it may have been repaired. */
export async function loadMail(id: string, context: ImapCall): Promise<Message> {
  const { account, session, call } = context;
  const { fetched: [mail], refused: [damage] } = await session.read(async (connection) => {
    const { uid, ...source } = await openId(connection, account, id);
    session.damaged.clear(source.place, "text", [uid]);
    const withText = async (uids: number[]): Promise<Fetched[]> => {
      const textBytes = uids.includes(uid) ? TEXT_BYTES.whole : TEXT_BYTES.listed;
      return fetchTexts(connection, source, await fetchOutlines(connection, uids), textBytes);
    };
    return await aroundDamage(connection, "text", [uid], withText);
  }, call.signal);
  if (damage) {
    throw new ToolError({
      code: "upstream_error",
      message: `The server cannot read the mail ${id}. ${damage[1]}`,
      fix: "Tell the user that this mail seems to be damaged on the server.",
    });
  }
  if (!mail) throw noSuchMail(id);
  const { folder, place, row } = mail;
  session.damaged.clear(place, "headers", [row.uid]);
  context.listed.set(id, { folder, place, uid: row.uid, row });
  return await messageOf(mail, context);
}
