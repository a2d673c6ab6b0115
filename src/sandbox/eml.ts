import PostalMime, { type Address } from "postal-mime";
import type { Incoming } from "./inbox_state.ts";

/** What editors and mbox exports put before the first header: a byte-order mark, blank lines, a `From ` line. */
const PREAMBLE = /^(?:\xef\xbb\xbf)?\s*(?:From (?!:)[^\n]*\n)?/;

function addressesOf(entries: Address[] = []): string[] {
  return entries.flatMap((entry) => entry.group ?? [entry]).flatMap(({ address }) => address || []);
}

/** Reads an `.eml` file the way Reloop would store it. Throws when it is not a mail. */
export async function parseEml(file: Uint8Array): Promise<Incoming> {
  const bytes = file.subarray(PREAMBLE.exec(String.fromCharCode(...file.subarray(0, 1000)))![0].length);
  if (bytes.includes(13) && !bytes.includes(10)) throw new Error("its lines end in CR alone, not LF or CRLF");
  const mail = await PostalMime.parse(bytes);
  if (!mail.headers.some(({ key }) => ["from", "to", "subject", "date", "content-type"].includes(key))) {
    throw new Error("it has no mail headers");
  }
  const sentAt = Date.parse(mail.date ?? "");
  const toEmails = addressesOf(mail.to);
  return {
    fromEmail: addressesOf(mail.from && [mail.from])[0] ?? "unknown",
    fromName: mail.from?.name,
    replyTo: addressesOf(mail.replyTo)[0],
    ...toEmails.length > 0 ? { toEmails } : {},
    ccEmails: addressesOf(mail.cc),
    subject: mail.subject,
    textBody: mail.text,
    htmlBody: mail.html,
    messageId: mail.messageId,
    inReplyTo: mail.inReplyTo,
    references: mail.references?.split(/\s+/),
    createdAt: sentAt < Date.now() ? new Date(sentAt).toISOString() : undefined,
    files: mail.attachments.map(({ filename, mimeType, content }) => ({
      filename: filename ?? "unnamed",
      contentType: mimeType,
      bytes: new Uint8Array(content as ArrayBuffer),
    })),
    raw: new TextDecoder().decode(bytes),
  };
}
