import type { Address } from "../support/address.ts";
import type { OutgoingFile, OutgoingMail, SendIdentity } from "../backend/sending.ts";

const encoder = new TextEncoder();

async function hashOfBytes(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return btoa(String.fromCharCode(...hash)).slice(0, 43).replaceAll("+", "-").replaceAll("/", "_");
}

/** The SHA-256 of some values, in 43 characters. */
export function hashOf(...values: unknown[]): Promise<string> {
  return hashOfBytes(encoder.encode(JSON.stringify(values)));
}

/** Whom a caller's stored records belong to. Its id may be a key, which is never stored. */
export function ownerOf(callerId: string): Promise<string> {
  return hashOf("caller", callerId);
}

async function hashOfFile({ filename, contentType, contentId, bytes }: OutgoingFile): Promise<string> {
  return hashOf(filename, contentType, contentId, await hashOfBytes(bytes as Uint8Array<ArrayBuffer>));
}

function addressSet(addresses: Address[] = []): string[] {
  return [...new Set(addresses.map(({ address }) => address.toLowerCase()))].sort();
}

function pairSet(pairs: [string, unknown][]): string[] {
  return pairs.map((pair) => JSON.stringify(pair)).sort();
}

function contentOf(mail: OutgoingMail): unknown[] {
  return [
    [[mail.from], mail.to, mail.cc, mail.bcc, mail.replyTo].map(addressSet),
    [mail.from.name, mail.subject, mail.text, mail.html].map((part) => part?.replaceAll("\r\n", "\n").trim() ?? ""),
    pairSet(Object.entries(mail.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value])),
    pairSet((mail.tags ?? []).map(({ name, value }) => [name, value])),
    pairSet(Object.entries(mail.template?.variables ?? {}).map(([name, value]) => [name, String(value)])),
    [mail.template?.id, mail.scheduledAt, mail.channelId, mail.inReplyTo],
  ];
}

/**
 * Identifies a mail so that a retry matches it even when the agent writes addresses in another order or case.
 * Changing what is hashed would let a retry that spans an upgrade send twice, so a mail without files hashes
 * as it did before files could be sent.
 */
export async function identify(
  callerId: string,
  finished: OutgoingMail,
  idempotencyKey: string = "",
): Promise<SendIdentity> {
  const mail = { ...finished, ...finished.asGiven };
  const files = (await Promise.all((mail.attachments ?? []).map(hashOfFile))).sort();
  const hashOfMail = (one: OutgoingMail): Promise<string> =>
    hashOf("mail", callerId, idempotencyKey, [...contentOf(one), ...files]);
  const [caller, hash] = await Promise.all([ownerOf(callerId), hashOfMail(mail)]);
  const withoutBcc = mail.bcc?.length ? await hashOfMail({ ...mail, bcc: [] }) : hash;
  return { caller, mail: hash, withoutBcc, isKeyed: idempotencyKey !== "" };
}
