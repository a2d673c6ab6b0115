import { bareAddress, breaksHeader } from "../support/address.ts";
import type { OutgoingMail } from "../backend/sending.ts";
import { invalid, quote } from "../support/errors.ts";
import type { Concern } from "./types.ts";

const HEADER_NAME = /^[!#$%&'*+.^_`|~0-9A-Za-z-]{1,100}$/;

/** Headers that name who a mail is from or for, send receipts elsewhere, or change how its body is read. */
const RESERVED = new RegExp(
  `^(?:${
    [
      "to|cc|bcc|from|sender|reply-to|subject|return-path|resent-.*",
      "(?:x-)?(?:envelope|original|apparently|delivered|rcpt|forwarded)-(?:to|from|sender|recipient)",
      "x-(?:sender|receiver|to|cc|bcc)|mail-(?:followup|reply)-to|errors-to",
      "disposition-notification-to|return-receipt-to|x-confirm-reading-to",
      "content-(?:type|transfer-encoding|disposition)",
    ].join("|")
  })$`,
  "i",
);

/** Headers that only describe a mail. Any other may be an order to a relay, such as to send a copy elsewhere. */
const HARMLESS = new Set([
  ...["in-reply-to", "references", "thread-topic", "thread-index", "x-entity-ref-id"],
  ...["importance", "priority", "x-priority", "x-msmail-priority", "sensitivity", "expires", "reply-by"],
  ...["content-language", "accept-language", "keywords", "comments", "organization", "user-agent", "x-mailer"],
  ...["auto-submitted", "precedence", "x-auto-response-suppress", "list-id", "feedback-id"],
]);

function unknownHeaders({ headers = {} }: OutgoingMail): [name: string, value: string][] {
  return Object.entries(headers).filter(([name]) => !HARMLESS.has(name.toLowerCase()));
}

/** Whatever could be an address in a header that a relay might obey. */
export function addressesInHeaders(mail: OutgoingMail): string[] {
  return unknownHeaders(mail).flatMap(([, value]) => value.split(/[\s<>()[\]{}",;:]+/)).filter((word) =>
    word.includes("@")
  );
}

/** Names the extra headers that are not known to be harmless. */
export function concernsAboutHeaders(mail: OutgoingMail): Concern[] {
  const names = unknownHeaders(mail).map(([name]) => name);
  if (names.length === 0) return [];
  return [{
    text: `Not a header known to be harmless, so a relay might obey it and send a copy elsewhere: ${names.join(", ")}.`,
    remedy: "Leave that header out.",
    barsDraft: true,
  }];
}

function requireOneLine(value: string, field: string): void {
  if (breaksHeader(value)) throw invalid(`${field} holds a line break or control character.`, "Keep it to one line.");
}

/** Refuses a mail whose headers could reach anyone but its listed recipients. */
export function requireSafeHeaders(mail: OutgoingMail): void {
  requireOneLine(mail.subject, "subject");
  const { from, to, cc = [], bcc = [], replyTo = [] } = mail;
  for (const [field, addresses] of Object.entries({ from: [from], to, cc, bcc, replyTo })) {
    for (const { address, name = "" } of addresses) {
      requireOneLine(name, field);
      if (!bareAddress(address)) {
        throw invalid(`${field} is not one address: ${quote(address)}.`, "Give a@example.com.");
      }
    }
  }
  for (const { filename, contentType, contentId = "" } of mail.attachments ?? []) {
    requireOneLine(filename + contentType + contentId, "An attachment's name or type");
  }
  for (const [name, value] of Object.entries(mail.headers ?? {})) {
    if (!HEADER_NAME.test(name)) {
      throw invalid(`${quote(name)} is not a header name.`, "Use letters, digits and hyphens, with no colon or space.");
    }
    if (RESERVED.test(name)) {
      throw invalid(`headers cannot set ${name}.`, "Use from, to, cc, bcc, replyTo, subject, text and html instead.");
    }
    requireOneLine(value, `The header ${name}`);
  }
}
