import PostalMime, { type Address, addressParser, type Email } from "postal-mime";
import type { FetchMessageObject } from "imapflow";
import { type Message, TELLING_HEADERS } from "../../backend/message.ts";
import { parseAddresses } from "../../support/address.ts";
import { unless } from "../../support/errors.ts";
import { senderCheckOf } from "./sender_check.ts";
import type { Connection } from "./session/connection.ts";
import { headersAsked } from "./session/limits.ts";

/** The headers that tie a mail to others. */
export const LINK_HEADERS = ["message-id", "in-reply-to", "references"];

/** Every header that is fetched with a mail. */
export const HEADERS = [
  ...["from", "to", "cc", "bcc", "reply-to", "subject", "date", "authentication-results"],
  ...LINK_HEADERS,
  ...TELLING_HEADERS,
];

/** How a mail is tied to others, as Message-IDs without their brackets. */
export interface Links {
  own?: string;
  parent?: string;
  /** The first mail of its thread, as far as it says. That may be itself. */
  root?: string;
  /** The mails before it in its thread, oldest first. */
  references: string[];
  /** Proton Bridge's own id, where that is all its References has. Thread ids that were made from it must still open. */
  alias?: string;
}

/** A mail of the open folder, with some of its headers. */
export interface Headed {
  uid: number;
  flags: ReadonlySet<string>;
  mail: Email;
}

/** Parses fetched header lines. Headers too large for the parser count as none, so that the mail can still be filed. */
export function parseHeaders(lines: Uint8Array | undefined): Promise<Email> {
  return PostalMime.parse(lines || "").catch(() => PostalMime.parse(""));
}

/** Fetched mails, with their headers parsed. */
export function headedOf(rows: FetchMessageObject[]): Promise<Headed[]> {
  return Promise.all(
    rows.map(async ({ uid, flags = new Set<string>(), headers }) => ({
      uid,
      flags,
      mail: await parseHeaders(headers),
    })),
  );
}

/** The named headers of those of `uids` that the open folder still holds. */
export async function fetchHeaders(connection: Connection, uids: number[], names: string[]): Promise<Headed[]> {
  return await headedOf(await connection.fetch(uids, { flags: true, headers: headersAsked(connection, names) }));
}

/** The values of the headers with these lower-case names, each from the top down. */
export function valuesOf({ headers }: Email, ...names: string[]): string[] {
  return names.flatMap((name) => headers.filter(({ key }) => key === name).map(({ value }) => value));
}

/** The topmost header of a name. */
export function headerOf({ headers }: Email, name: string): string | undefined {
  return headers.find(({ key }) => key === name)?.value;
}

/** The lower-case addresses in the named headers. One that cannot be read whole gives none: a guess proves nothing. */
export async function provenAddresses(mail: Email, ...names: string[]): Promise<string[]> {
  const lists = await Promise.all(
    valuesOf(mail, ...names).map((value) => unless(parseAddresses(value, "A header"), "validation_error")),
  );
  return lists.flatMap((list = []) => list.map(({ address }) => address.toLowerCase()));
}

/** A stranger wrote the header and a reply copies from it, so only printable ASCII without spaces is an id. */
function messageIdsIn(header: string = ""): string[] {
  // Some programs leave the brackets out.
  return header.match(/(?<=<)[!-;=?-~]{1,900}(?=>)/g) ?? header.trim().match(/^[!-;=?-~]{1,900}$/) ?? [];
}

/** The ties that a mail's headers state. */
export function linksOf(mail: Email): Links {
  const [[own] = [], [repliedTo] = [], listed = []] = LINK_HEADERS.map((name) => messageIdsIn(headerOf(mail, name)));
  // Proton Bridge ends each mail's References in an id of its own for that very mail, and replies copy it.
  const earlier = listed.filter((id) => !id.endsWith("@protonmail.internalid"));
  const references = earlier.length > 0 || repliedTo === undefined ? earlier : [repliedTo];
  const alias = earlier.length === 0 ? listed[0] : undefined;
  return { own, parent: repliedTo ?? references.at(-1), root: references[0] ?? own, references, alias };
}

function addressesOf(entries: Address[] = []): string[] {
  return entries.flatMap((entry) => entry.group ?? [entry]).flatMap(({ address }) => address || []);
}

/** What a mail's headers say of it. */
export function describe(
  mail: Email,
  authservId: string | undefined,
): Pick<
  Message,
  | "from"
  | "fromName"
  | "replyTo"
  | "to"
  | "cc"
  | "bcc"
  | "subject"
  | "headers"
  | "senderCheck"
  | "names"
  | "writtenAt"
> {
  const senders = mail.headers.filter(({ key }) => key === "from").flatMap(({ value }) => addressParser(value));
  const from = addressesOf(senders);
  return {
    from: from[0] ?? "unknown",
    fromName: senders[0]?.name || undefined,
    replyTo: addressesOf(mail.replyTo).join(", ") || undefined,
    to: addressesOf(mail.to),
    cc: addressesOf(mail.cc),
    bcc: addressesOf(mail.bcc),
    names: Object.fromEntries(
      [mail.replyTo, mail.to, mail.cc, mail.bcc].flatMap((list = []) => list.flatMap((entry) => entry.group ?? [entry]))
        .flatMap(({ address, name }) => address && name ? [[address, name]] : []),
    ),
    writtenAt: mail.date,
    subject: mail.subject ?? "",
    headers: Object.fromEntries(
      mail.headers.filter(({ key }) => TELLING_HEADERS.includes(key)).reverse().map(({ key, value }) => [key, value]),
    ),
    senderCheck: senderCheckOf(valuesOf(mail, "authentication-results"), authservId, from),
  };
}
