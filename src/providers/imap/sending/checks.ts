import type { OutgoingMail } from "../../../backend/sending.ts";
import { sameAddress } from "../../../support/address.ts";
import { invalid, quote } from "../../../support/errors.ts";
import type { Account } from "../../../config/account.ts";
import { twinName } from "../../../config/twins.ts";

/** Text and files together. Encoding adds a third, and few servers take more than that. */
const MAX_CONTENT_BYTES = 30_000_000;
/** A header can be folded only at a space, and SMTP allows 998 characters a line. */
const MAX_WORD_LENGTH = 990;

const UNSUPPORTED_FIELDS = ["template", "tags", "channelId", "scheduledAt"] as const;
/** A repeat is recognised by the first two and by Postern's own headers, and the rest describe the encoding. */
const OWN_HEADERS = /^(?:message-id|date|x-postern-.*|mime-version|content-(?:id|length|md5))$/i;
const THREAD_HEADERS = /^(?:in-reply-to|references)$/i;

/** Whether `address` is the account's or an alias. */
export function isOwnAddress(address: string, account: Account): boolean {
  return [account, ...account.aliases].some((own) => sameAddress(own.address, address));
}

function contentBytes({ text = "", html = "", attachments = [] }: OutgoingMail): number {
  return attachments.reduce((sum, { bytes }) => sum + bytes.length, new TextEncoder().encode(text + html).length);
}

function requireWritableHeaders(
  { headers = {}, inReplyTo, from, to, cc = [], bcc = [], replyTo = [] }: OutgoingMail,
): void {
  for (const [name, value] of Object.entries(headers)) {
    if (OWN_HEADERS.test(name) || (inReplyTo && THREAD_HEADERS.test(name))) {
      throw invalid(`headers cannot set ${name}, which Postern writes itself.`, `Leave ${name} out.`);
    }
    if (!value.trim()) throw invalid(`The header ${name} is empty.`, "Give it a value, or leave it out.");
  }
  const names = [from, ...to, ...cc, ...bcc, ...replyTo].map(({ name = "" }) => name);
  const words = [...Object.values(headers), ...names].flatMap((text) => text.split(/[ \t]/));
  const tooLong = words.find((word) => word.length > MAX_WORD_LENGTH);
  if (tooLong) {
    throw invalid(
      `A header or name has over ${MAX_WORD_LENGTH} characters without a space: ${quote(tooLong)}.`,
      "Shorten it.",
    );
  }
}

/** Refuses a mail that could not leave, or be saved, exactly as it was asked for. */
export function requireSendable(mail: OutgoingMail, account: Account): void {
  if (!isOwnAddress(mail.from.address, account)) {
    throw invalid(
      `This account cannot send as ${quote(mail.from.address)}.`,
      `Leave from out, or use one of: ${[account, ...account.aliases].map(({ address }) => address).join(", ")}. ` +
        `The user can add an alias in ${twinName("POSTERN_ALIASES", account.number)}.`,
    );
  }
  for (const field of UNSUPPORTED_FIELDS) {
    const value = mail[field];
    if (Array.isArray(value) ? value.length > 0 : value) {
      throw invalid(`${field} cannot be used on this mailbox. Nothing was sent.`, `Leave ${field} out.`);
    }
  }
  requireWritableHeaders(mail);
  const size = contentBytes(mail);
  if (size > MAX_CONTENT_BYTES) {
    throw invalid(
      `The mail's text and files come to ${size} bytes, and the limit is ${MAX_CONTENT_BYTES}. Nothing was sent.`,
      "Attach fewer or smaller files.",
    );
  }
}
