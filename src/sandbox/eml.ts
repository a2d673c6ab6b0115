import { parseMail } from "../files/mime.ts";
import type { Incoming } from "./rows.ts";

/** Reads an `.eml` file the way Reloop would store it. Throws when it is not a mail. */
export async function parseEml(file: Uint8Array): Promise<Incoming> {
  const mail = await parseMail(file);
  const sentAt = Date.parse(mail.date ?? "");
  return {
    fromEmail: mail.from ?? "unknown",
    fromName: mail.fromName,
    replyTo: mail.replyTo?.split(", ")[0],
    ...mail.to.length > 0 ? { toEmails: mail.to } : {},
    ccEmails: mail.cc,
    subject: mail.subject,
    textBody: mail.text,
    htmlBody: mail.html,
    messageId: mail.messageId,
    inReplyTo: mail.inReplyTo,
    references: mail.references,
    date: sentAt ? new Date(sentAt).toISOString() : undefined,
    createdAt: sentAt < Date.now() ? new Date(sentAt).toISOString() : undefined,
    files: mail.files.map(({ filename, contentType, charset, bytes, contentId }) => ({
      contentId,
      filename,
      contentType: charset ? `${contentType}; charset=${charset}` : contentType,
      bytes,
    })),
    raw: new TextDecoder().decode(mail.source),
  };
}
