import { Buffer, isAscii } from "node:buffer";
import { Readable, Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { CALENDAR_REPLY_TYPE, type OutgoingFile, type OutgoingMail } from "../../../backend/sending.ts";
import type { Address } from "../../../support/address.ts";
import { createPacer } from "../../../support/pacer.ts";
import MailComposer from "nodemailer/lib/mail-composer";

const PIECE_BYTES = 48 * 1024;
/** Left free in front of a mail, so that its own copy can have longer headers before the very same body. */
const HEADROOM = 16 * 1024;
/** About what base64 in lines makes of each byte, and what a file's headers add. */
const [ENCODED_SHARE, PART_HEADER_BYTES] = [1.4, 1000];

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
  /** What the recipients get, as its headers and its body. It has no Bcc header. */
  outgoing: Buffer[];
  /** The same mail for the account's own folders: with its Bcc, and any further headers. It replaces the last one. */
  ownCopy(headers?: Record<string, string>): Buffer;
}

/** A name that could be taken for an address is left out, as it was in the question to the person. */
function mailboxes(addresses: Address[] = []): Required<Address>[] {
  return addresses.map(({ address, name = "" }) => ({ address, name: /[<>@]/.test(name) ? "" : name }));
}

/** Whether SMTP carries these bytes unchanged: ASCII, in short lines that end in CRLF. */
function isSevenBit(content: Buffer): boolean {
  return isAscii(content) && !/\0|\r(?!\n)|(?<!\r)\n|^.{999}/m.test(content.toString("latin1"));
}

/** The composer holds several copies of all that it is given at once, and lets no other call run meanwhile. */
async function* piecesOf(content: Buffer): AsyncGenerator<Buffer> {
  const pace = createPacer(new AbortController().signal);
  for (let start = 0; start < content.length; start += PIECE_BYTES) {
    await pace();
    yield content.subarray(start, start + PIECE_BYTES);
  }
}

function attachmentOf({ filename, contentType, bytes, contentId }: OutgoingFile): object {
  const content = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  // MIME forbids base64 for these types, so one that could not travel as it is goes as a plain file.
  const isContainer = /^\s*(?:message|multipart)\//i.test(contentType);
  const staysMail = /^message\/rfc822\b/i.test(contentType) && isSevenBit(content);
  return {
    filename,
    content: content.length > PIECE_BYTES ? Readable.from(piecesOf(content), { objectMode: false }) : content,
    cid: contentId,
    contentType: isContainer && !staysMail ? "application/octet-stream" : contentType,
    contentTransferEncoding: staysMail ? "7bit" : "base64",
    contentDisposition: contentId ? "inline" : "attachment",
  };
}

/** A stream in one buffer, after `HEADROOM`. Gathering its pieces and joining them would take twice the memory. */
async function gathered(stream: Readable, expectedBytes: number): Promise<Buffer> {
  let buffer = Buffer.alloc(HEADROOM + expectedBytes);
  let end = HEADROOM;
  const write = (piece: Buffer, _encoding: string, done: () => void): void => {
    if (end + piece.length > buffer.length) buffer = Buffer.concat([buffer], 2 * (end + piece.length));
    end += piece.copy(buffer, end);
    done();
  };
  await pipeline(stream, new Writable({ write }));
  return buffer.subarray(0, end);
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
  const fileBytes = (mail.attachments ?? []).reduce((sum, { bytes }) => sum + bytes.length + PART_HEADER_BYTES, 0);
  const expectedBytes = Math.ceil(ENCODED_SHARE * (fileBytes + (text?.length ?? 0) + (html?.length ?? 0))) + HEADROOM;
  const whole = await gathered(root.createReadStream(), expectedBytes);
  const bodyStart = whole.indexOf("\r\n\r\n", HEADROOM);
  const body = whole.subarray(bodyStart);
  return {
    outgoing: [Buffer.from(whole.subarray(HEADROOM, bodyStart)), body],
    ownCopy(headers = {}): Buffer {
      root.keepBcc = true;
      const head = Buffer.from(root.setHeader(headers).buildHeaders());
      if (head.length > bodyStart) return Buffer.concat([head, body]);
      head.copy(whole, bodyStart - head.length);
      return whole.subarray(bodyStart - head.length);
    },
  };
}
