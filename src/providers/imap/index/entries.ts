// Reads mails' headers from the server, and works out what the index stores of them.
import type { FetchMessageObject as Row } from "imapflow";
import { answersNothing } from "../../../backend/automatic_mail.ts";
import { textsOf, TRAITS } from "../../../backend/matching.ts";
import type { Account } from "../../../config/account.ts";
import { layoutOf } from "../../../files/parts/layout.ts";
import { HEADERS, linksOf, parseHeaders } from "../headers.ts";
import {
  arrivalOf,
  fetchOutlines,
  type Outline,
  outlineOf,
  type Source,
  stateOf,
  summaryOf,
} from "../reading/outline.ts";
import { linkOf, parseThreadId } from "../reading/thread_ids.ts";
import type { Connection } from "../session/connection.ts";
import { aroundDamage } from "../session/damage.ts";
import { PROOF_HEADERS, proofOfSending } from "./proof_of_sending.ts";
import { type Entry, TRAIT } from "./tables.ts";

/** Far more than honest mail has. It keeps one sender from filling the disk. */
const MAX_TEXT_LENGTH = 50_000;
/** The subject of a forward, or of a reply to one. */
const ASIDE = /^(?:\p{L}{1,5} ?: *){0,5}(?:fwd?|wg|tr|rv|enc|doorst|转发|転送) ?[:：]/iu;

/** Long headers are left out where nothing reads them. */
function headersFor({ folder }: Source): string[] {
  const unused = ["reply-to", "return-path"];
  return [
    ...new Set([...HEADERS.filter((name) => !unused.includes(name)), ...folder.role === "sent" ? PROOF_HEADERS : []]),
  ];
}

/** Without what a row never shows, and no longer than a row can use. */
function trimmed(outline: Outline): Outline {
  const { "list-unsubscribe": unsubscribe, "content-type": type, ...others } = outline.headers ?? {};
  const headers = Object.fromEntries(Object.entries(others).map(([name, value]) => [name, value.slice(0, 40)]));
  if (unsubscribe !== undefined) headers["list-unsubscribe"] = unsubscribe.slice(0, 2000);
  if (type?.includes("report-type")) headers["content-type"] = type.slice(0, 200);
  return {
    ...outline,
    subject: outline.subject.slice(0, 2000),
    names: undefined,
    attachments: outline.attachments.slice(0, 200),
    headers,
  };
}

function textTraitsOf({ bodyStructure }: Row): number {
  let traits = 0;
  for (const { type, encoding } of layoutOf(bodyStructure).texts) {
    if (type === "text/html") traits |= TRAIT.html;
    if (encoding === "quoted-printable") traits |= TRAIT.quotedPrintable;
    if (encoding === "base64") traits |= TRAIT.base64;
  }
  return traits;
}

async function entryOf(row: Row, { folder }: Source, account: Account): Promise<Entry> {
  const mail = await parseHeaders(row.headers);
  const outline = outlineOf(row, mail, account);
  const [state, at] = [stateOf(row), arrivalOf(row)];
  const message = summaryOf(outline, { id: "", at, folder, ...state }, account);
  const links = linksOf(mail);
  // It is Gmail's own thread where there is one, which joins more than headers do.
  const root = outline.threadId === undefined ? undefined : parseThreadId(outline.threadId)?.link;
  const linkTo = (name?: string): number | undefined =>
    name === undefined ? undefined : name === links.root && !outline.threadId?.startsWith("g") ? root : linkOf(name);
  const { sender, recipients, about } = textsOf(message);
  return {
    uid: row.uid,
    ...state,
    at,
    traits: (TRAITS.attachments(message) ? TRAIT.attachments : 0) | (TRAITS.lists(message) ? TRAIT.lists : 0) |
      (TRAITS.people(message) ? TRAIT.people : 0) | (answersNothing(message) ? TRAIT.automatic : 0) |
      (outline.isSurelyReceived ? TRAIT.surelyReceived : 0) | (ASIDE.test(outline.subject) ? TRAIT.aside : 0) |
      textTraitsOf(row),
    written: Math.max(0, Math.floor(Date.parse(outline.writtenAt ?? "") / 1000) || 0),
    own: linkTo(links.own) ?? linkOf(String(row.headers)),
    parent: linkTo(links.parent),
    root: links.alias && !row.threadId ? linkOf(links.alias) : root,
    texts: {
      sender: sender.slice(0, MAX_TEXT_LENGTH),
      recipients: recipients.slice(0, MAX_TEXT_LENGTH),
      about: about.slice(0, MAX_TEXT_LENGTH),
    },
    outline: trimmed(outline),
    mailed: folder.role === "sent"
      ? await proofOfSending({ uid: row.uid, flags: row.flags ?? new Set(), mail }, row.bodyStructure)
      : undefined,
  };
}

/** The entries of some mails, and which of the others have gone. The rest are there, and the server will not give them. */
export async function fetchEntries(
  connection: Connection,
  source: Source,
  uids: number[],
  account: Account,
): Promise<{ entries: Entry[]; gone: number[] }> {
  await connection.resume(source.place);
  const headers = headersFor(source);
  const read = (some: number[]): Promise<Row[]> => fetchOutlines(connection, some, headers);
  const { fetched, refused } = await aroundDamage(connection, "headers", uids, read);
  const entries: Entry[] = [];
  for (const row of fetched.sort((one, other) => one.uid - other.uid)) {
    entries.push(await entryOf(row, source, account));
  }
  const lacking = new Set(uids).difference(new Set(fetched.map(({ uid }) => uid))).difference(refused);
  if (lacking.size === 0) return { entries, gone: [] };
  // Only opening the folder again makes a server admit that another app has removed a mail.
  await connection.open(source.place.path);
  await connection.resume(source.place);
  return { entries, gone: [...lacking.difference(new Set(await connection.searchAmong([...lacking])))] };
}
