import type { Buffer } from "node:buffer";
import type { OutgoingMail } from "../../../backend/sending.ts";
import type { Account } from "../../../config/account.ts";
import { fetchHeaders, type Headed, headerOf, provenAddresses } from "../headers.ts";
import { idOf } from "../ids.ts";
import type { Connection } from "../session/connection.ts";
import type { Place } from "../session/folders.ts";

/** Marks a Sent copy that Postern filed itself. No recipient gets it. */
export const FILED_HEADER = "x-postern-filed";
/** Names those whom SMTP refused, so that a repeat after a restart does not report them as reached. */
export const REFUSED_HEADER = "x-postern-refused";

/** The headers by which a copy is known. */
export const COPY_HEADERS = ["message-id", "date", "bcc", FILED_HEADER, REFUSED_HEADER];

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

/** The copies in an open folder that could be of `mail`, newest first. */
export async function findCopies(
  connection: Connection,
  account: Account,
  place: Place,
  mail: OutgoingMail,
  messageIds: string[],
): Promise<Copy[]> {
  // A server searches for substrings, and some for separate words, so its hits are only candidates.
  const uids = await connection.search({ or: messageIds.map((id) => ({ header: { "message-id": id } })) });
  const found = await fetchHeaders(connection, uids.toReversed(), COPY_HEADERS);
  return await copiesAmong(found, account, place, mail, messageIds);
}

/** Those of some mails of a folder, fetched with {@linkcode COPY_HEADERS}, that could be of `mail`. */
export async function copiesAmong(
  found: Headed[],
  account: Account,
  place: Place,
  mail: OutgoingMail,
  messageIds: string[],
): Promise<Copy[]> {
  const exact = found.filter(({ mail }) => messageIds.includes(headerOf(mail, "message-id") ?? ""));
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
