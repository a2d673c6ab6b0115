import PostalMime, { type Address, addressParser, type Email } from "postal-mime";
import { type Message, TELLING_HEADERS } from "../../../backend/inbox.ts";
import { senderCheckOf } from "./sender_check.ts";

/** The headers that tie a mail to others. */
export const LINK_HEADERS = ["message-id", "in-reply-to", "references"];

/** Every header that is fetched with a mail. */
export const HEADERS = [
  ...["from", "to", "cc", "bcc", "reply-to", "subject", "authentication-results"],
  ...LINK_HEADERS,
  ...TELLING_HEADERS,
];

/** How a mail is tied to others, as Message-IDs without their brackets. */
export interface Links {
  own?: string;
  parent?: string;
  /** The first mail of its thread, as far as it says. That may be itself. */
  root?: string;
}

/** Parses fetched header lines. Headers too large for the parser count as none, so that the mail can still be filed. */
export function parseHeaders(lines: Uint8Array | undefined): Promise<Email> {
  return PostalMime.parse(lines || "").catch(() => PostalMime.parse(""));
}

/** The topmost header of a name. */
export function headerOf({ headers }: Email, name: string): string | undefined {
  return headers.find(({ key }) => key === name)?.value;
}

function messageIdsIn(header: string = ""): string[] {
  // Some programs leave the brackets out.
  return header.match(/(?<=<)[!-;=?-~]{1,500}(?=>)/g) ?? header.trim().match(/^[!-;=?-~]{1,500}$/) ?? [];
}

/** The ties that a mail's headers state. */
export function linksOf(mail: Email): Links {
  const [[own] = [], [repliedTo] = [], references = []] = LINK_HEADERS.map((name) =>
    messageIdsIn(headerOf(mail, name))
  );
  return { own, parent: repliedTo ?? references.at(-1), root: references[0] ?? repliedTo ?? own };
}

function addressesOf(entries: Address[] = []): string[] {
  return entries.flatMap((entry) => entry.group ?? [entry]).flatMap(({ address }) => address || []);
}

/** What a mail's headers say of it. */
export function describe(
  mail: Email,
  authservId: string | undefined,
): Pick<Message, "from" | "fromName" | "replyTo" | "to" | "cc" | "bcc" | "subject" | "headers" | "senderCheck"> {
  const senders = mail.headers.filter(({ key }) => key === "from").flatMap(({ value }) => addressParser(value));
  const from = addressesOf(senders);
  return {
    from: from[0] ?? "unknown",
    fromName: senders[0]?.name || undefined,
    replyTo: addressesOf(mail.replyTo)[0],
    to: addressesOf(mail.to),
    cc: addressesOf(mail.cc),
    bcc: addressesOf(mail.bcc),
    subject: mail.subject ?? "",
    headers: Object.fromEntries(
      mail.headers.filter(({ key }) => TELLING_HEADERS.includes(key)).reverse().map(({ key, value }) => [key, value]),
    ),
    senderCheck: senderCheckOf(headerOf(mail, "authentication-results"), authservId, from),
  };
}
