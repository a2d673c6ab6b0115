import type { Buffer } from "node:buffer";
import type { OutgoingMail } from "../../../backend/sending.ts";
import type { Account } from "../../../config/account.ts";
import { fetchHeaders, type Headed, headedOf, headerOf, provenAddresses } from "../headers.ts";
import { idOf } from "../ids.ts";
import type { Connection } from "../session/connection.ts";
import type { Place } from "../session/folders.ts";
import { unlessUnsupported } from "../session/unsupported.ts";

/** Marks a Sent copy that Postern filed itself. No recipient gets it. */
export const FILED_HEADER = "x-postern-filed";
/** Names those whom SMTP refused, so that a repeat after a restart does not report them as reached. */
export const REFUSED_HEADER = "x-postern-refused";

/** QQ gives a mail a new Message-ID as it leaves, and keeps the old one in this header. */
const FORMER_ID_HEADER = "x-oq-msgid";
/** How many mails are read for a copy. It would be among the newest, since a repeat comes soon. */
const MOST_READ = 50;

/** The connections on which a search has been seen to find a Message-ID. */
const findsIds = new WeakSet<Connection>();

/** The headers by which a copy is known. */
export const COPY_HEADERS = ["message-id", FORMER_ID_HEADER, "date", "bcc", FILED_HEADER, REFUSED_HEADER];

/** A mail in Sent or Drafts that has one of the Message-IDs which were looked for. */
export interface Copy extends Headed {
  id: string;
  /** Whether it has the mail's Bcc list, of which a Message-ID says nothing. A provider's copy may have lost it. */
  bcc: "same" | "other" | "unknown";
}

async function compareBcc({ mail: copy }: Headed, { bcc = [] }: OutgoingMail): Promise<Copy["bcc"]> {
  const asked = new Set(bcc.map(({ address }) => address.toLowerCase()));
  const kept = new Set(await provenAddresses(copy, "bcc"));
  if (asked.symmetricDifference(kept).size === 0) return "same";
  return kept.size > 0 || headerOf(copy, FILED_HEADER) ? "other" : "unknown";
}

/** The Message-ID that a mail in Sent or Drafts was written with. */
export function writtenIdOf({ mail }: Headed): string {
  return headerOf(mail, FORMER_ID_HEADER) ?? headerOf(mail, "message-id") ?? "";
}

async function searchIds(connection: Connection, messageIds: string[]): Promise<number[]> {
  const or = messageIds.map((id) => ({ header: { "message-id": id } }));
  return await unlessUnsupported(connection.search({ or })) ?? [];
}

/** The open folder's newest mails, until a search has been seen to find one of them. On 163 none ever does. */
async function unsearched(connection: Connection): Promise<Headed[]> {
  if (findsIds.has(connection)) return [];
  const newest = await headedOf(await connection.fetchLast(MOST_READ, { flags: true, headers: COPY_HEADERS }));
  const control = newest.findLast((one) => /^[!-~]+$/.test(writtenIdOf(one)));
  if (control && (await searchIds(connection, [writtenIdOf(control)])).includes(control.uid)) findsIds.add(connection);
  return newest;
}

/** The copies in an open folder that could be of `mail`, newest first. */
export async function findCopies(
  connection: Connection,
  account: Account,
  place: Place,
  mail: OutgoingMail,
  messageIds: string[],
): Promise<Copy[]> {
  // A server searches for substrings, some for separate words, and QQ finds every mail. Its hits are only candidates.
  const hits = (await searchIds(connection, messageIds)).slice(-MOST_READ);
  const found = hits.length > 0 ? await fetchHeaders(connection, hits, COPY_HEADERS) : await unsearched(connection);
  return await copiesAmong(found.toReversed(), account, place, mail, messageIds);
}

/** Those of some mails of a folder, fetched with {@linkcode COPY_HEADERS}, that could be of `mail`. */
export async function copiesAmong(
  found: Headed[],
  account: Account,
  place: Place,
  mail: OutgoingMail,
  messageIds: string[],
): Promise<Copy[]> {
  const exact = found.filter((one) => messageIds.includes(writtenIdOf(one)));
  const copies = await Promise.all(
    exact.map(async (copy) => ({ ...copy, id: idOf(account, place, copy.uid), bcc: await compareBcc(copy, mail) })),
  );
  return copies.filter(({ bcc }) => bcc !== "other");
}

/** Puts a mail in a folder. Its id is known only where the server has UIDPLUS. */
export async function append(
  connection: Connection,
  account: Account,
  path: string,
  raw: Buffer,
  flags: string[],
): Promise<string | undefined> {
  // imapflow drops the flags that the open folder cannot keep, and one that is open read-only keeps none.
  await connection.open(path, "write");
  const { uid, uidValidity } = await connection.done(connection.client.append(path, raw, flags));
  return uid && uidValidity ? idOf(account, { path, uidValidity }, uid) : undefined;
}
