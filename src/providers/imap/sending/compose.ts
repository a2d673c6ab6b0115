import { Buffer } from "node:buffer";
import { CALENDAR_REPLY_TYPE, type OutgoingFile, type OutgoingMail } from "../../../backend/sending.ts";
import type { Address } from "../../../support/address.ts";
import MailComposer from "nodemailer/lib/mail-composer";

/** What a mail carries besides what was asked for. */
export interface Stamp {
  messageId: string;
  /** As the Date header has it. */
  date: string;
  inReplyTo?: string;
  references?: string[];
}

/** One mail, encoded. */
export interface Composed {
  /** What the recipients get. It has no Bcc header. */
  outgoing: Buffer;
  /** The same mail for the account's own folders: with its Bcc, and with any further headers. */
  ownCopy(headers?: Record<string, string>): Buffer;
}

/** A name that could be taken for an address is left out, as it was in the question to the person. */
function mailboxes(addresses: Address[] = []): Required<Address>[] {
  return addresses.map(({ address, name = "" }) => ({ address, name: /[<>@]/.test(name) ? "" : name }));
}

/** Whether SMTP carries these bytes unchanged: ASCII, in short lines that end in CRLF. */
function isSevenBit(content: Buffer): boolean {
  const lines = content.toString("latin1").split("\r\n");
  return lines.every((line) => line.length <= 998 && !/[\0\r\n\x80-\xff]/.test(line));
}

function attachmentOf({ filename, contentType, bytes, contentId }: OutgoingFile): object {
  const content = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  // MIME forbids base64 for these types, so one that could not travel as it is goes as a plain file.
  const isContainer = /^\s*(?:message|multipart)\//i.test(contentType);
  const staysMail = /^message\/rfc822\b/i.test(contentType) && isSevenBit(content);
  return {
    filename,
    content,
    cid: contentId,
    contentType: isContainer && !staysMail ? "application/octet-stream" : contentType,
    contentTransferEncoding: staysMail ? "7bit" : "base64",
    contentDisposition: contentId ? "inline" : "attachment",
  };
}

/** Encodes a mail. Each field is named here, since the composer would read a path or a URL from others. */
export async function compose(mail: OutgoingMail, stamp: Stamp): Promise<Composed> {
  const [text, html] = [mail.text, mail.html].map((part) => part?.replace(/\r\n?/g, "\n"));
  const isBlind = mail.to.length === 0 && !mail.cc?.length && Boolean(mail.bcc?.length);
  const root = new MailComposer({
    ...stamp,
    from: mailboxes([mail.from])[0],
    // Some servers take a mail with no To or Cc for spam, or write its Bcc there.
    to: isBlind ? "undisclosed-recipients:;" : mailboxes(mail.to),
    cc: mailboxes(mail.cc),
    bcc: mailboxes(mail.bcc),
    replyTo: mailboxes(mail.replyTo),
    subject: mail.subject,
    headers: Object.entries(mail.headers ?? {}).map(([key, value]) => ({ key, value })),
    text,
    html,
    alternatives: mail.calendarReply ? [{ contentType: CALENDAR_REPLY_TYPE, content: mail.calendarReply }] : undefined,
    attachments: mail.attachments?.map(attachmentOf),
    newline: "windows",
    disableFileAccess: true,
    disableUrlAccess: true,
  }).compile();
  const outgoing = await root.build();
  return {
    outgoing,
    ownCopy(headers = {}): Buffer {
      root.keepBcc = true;
      const head = root.setHeader(headers).buildHeaders();
      return Buffer.concat([Buffer.from(head), outgoing.subarray(outgoing.indexOf("\r\n\r\n"))]);
    },
  };
}
