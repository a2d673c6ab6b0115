import { Buffer } from "node:buffer";
import PostalMime, { type Address, type Attachment } from "postal-mime";
import { isInsert } from "./labels.ts";
import { CannotRead } from "./limits.ts";
import type { BodyInput, FileInput } from "./types.ts";

/** A mail, taken apart. */
export interface ParsedMail {
  from?: string;
  fromName?: string;
  replyTo?: string;
  to: string[];
  cc: string[];
  subject?: string;
  date?: string;
  messageId?: string;
  inReplyTo?: string;
  references?: string[];
  text?: string;
  html?: string;
  files: (FileInput & { contentId?: string })[];
  /** The mail itself, without what was in front of its first header. */
  source: Uint8Array;
}

/** What editors and mbox exports put before the first header: a byte-order mark, blank lines, a `From ` line. */
const PREAMBLE = /^(?:\xef\xbb\xbf)?\s*(?:From (?!:)[^\n]*\n)?/;
/** The header lines at the start of the mail or after a boundary. */
const PART_HEADERS = /(?:^|\n--[^\n]{1,200}\n)((?:[\w \t][^\n]{0,1000}\n){1,100})/g;
const MAX_PARTS_WITH_CHARSET = 200;

function addressesOf(entries: Address[] = []): string[] {
  return entries.flatMap((entry) => entry.group ?? [entry]).flatMap(({ address }) => address || []);
}

/**
 * The charset that each attachment declares. postal-mime does not pass it on, so each part's headers are parsed
 * again as a mail of their own. It has already turned calendars into UTF-8.
 */
async function charsetsOf(source: Uint8Array, attachments: Attachment[]): Promise<Map<Attachment, string>> {
  const charsets = new Map<Attachment, string>();
  const open = attachments.filter(({ mimeType }) => !/^(?:text\/calendar|application\/ics)$/.test(mimeType));
  if (open.length === 0) return charsets;
  const blocks = Buffer.from(source).toString("latin1").matchAll(PART_HEADERS).map((match) => match[1]!);
  for (const block of blocks.filter((block) => /charset/i.test(block)).take(MAX_PARTS_WITH_CHARSET)) {
    const { headers, attachments: [part] } = await PostalMime.parse(Buffer.from(`${block}\n.`, "latin1"));
    const charset = /;\s*charset="?([\w:.-]+)/i.exec(headers.find(({ key }) => key === "content-type")?.value ?? "");
    const owner = open.find((each) =>
      each.filename === part?.filename && each.mimeType === part.mimeType && !charsets.has(each)
    );
    if (owner && charset) charsets.set(owner, charset[1]!);
  }
  return charsets;
}

/** Reads an `.eml` file. Throws when it is not a mail. */
export async function parseMail(file: Uint8Array): Promise<ParsedMail> {
  const source = file.subarray(PREAMBLE.exec(String.fromCharCode(...file.subarray(0, 1000)))![0].length);
  if (source.includes(13) && !source.includes(10)) throw new CannotRead("its lines end in CR alone, not LF or CRLF");
  const mail = await PostalMime.parse(source).catch(() => {
    throw new CannotRead("it has too many parts or headers");
  });
  if (!mail.headers.some(({ key }) => ["from", "to", "subject", "date", "content-type"].includes(key))) {
    throw new CannotRead("it has no mail headers");
  }
  const { subject, date, messageId, inReplyTo, text, html } = mail;
  const charsets = await charsetsOf(source, mail.attachments);
  return {
    from: addressesOf(mail.from && [mail.from])[0],
    fromName: mail.from?.name,
    replyTo: addressesOf(mail.replyTo)[0],
    to: addressesOf(mail.to),
    cc: addressesOf(mail.cc),
    subject,
    date,
    messageId,
    inReplyTo,
    references: mail.references?.split(/\s+/),
    text,
    html,
    files: mail.attachments.map((attachment) => ({
      filename: attachment.filename ?? "unnamed",
      contentType: attachment.mimeType,
      charset: charsets.get(attachment),
      contentId: attachment.related ? attachment.contentId : undefined,
      bytes: new Uint8Array(attachment.content as ArrayBuffer),
    })),
    source,
  };
}

/** All of a parsed mail that goes into its body or its flag. */
export function bodyInputOf({ subject, html, text, fromName, from, replyTo, to, cc, files }: ParsedMail): BodyInput {
  const senderName = [fromName, from, replyTo, ...to, ...cc].join("\n");
  return {
    mail: { subject, html, text, senderName, attachmentNames: files.map(({ filename }) => filename) },
    attachments: files,
    inserts: files.filter((file) => isInsert({ ...file, size: file.bytes.length })),
  };
}
