import { bareAddress, breaksHeader } from "../support/address.ts";
import type { OutgoingMail } from "../backend/sending.ts";
import { invalid, quote } from "../support/errors.ts";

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
