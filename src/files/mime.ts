import type { Address } from "postal-mime";
import { isInsert } from "./labels.ts";
import { CannotRead } from "./limits.ts";
import { isMultipart, isText, layoutOf, leavesOf, nameOf, type Part } from "./parts/layout.ts";
import { mailTextOf } from "./parts/mail_text.ts";
import { takeApart } from "./parts/postal.ts";
import { signedMailIn } from "./parts/signed.ts";
import { unwrapped } from "./parts/unwrap.ts";
import { namedCharset } from "./text.ts";
import type { BodyInput, FileInput } from "./types.ts";

/** A mail, taken apart. */
export interface ParsedMail {
  from?: string;
  fromName?: string;
  /** Its addresses, with `, ` between them. */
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
/** As deep as postal-mime gives the text of mails that are enclosed in one another. */
const MAX_DEPTH = 10;

function addressesOf(entries: Address[] = []): string[] {
  return entries.flatMap((entry) => entry.group ?? [entry]).flatMap(({ address }) => address || []);
}

function tooComplex(): never {
  throw new CannotRead("it has too many parts or headers");
}

/** An enclosed mail that is marked to be shown is part of the text, as Reloop stores it. A bounce's is not. */
function shownMailsAmong(files: Part[]): Set<Part> {
  if (files.some(({ type }) => /^message\/(?:delivery-status|feedback-report)$/.test(type))) return new Set();
  return new Set(
    files.filter(({ type, disposition = "inline", encoding }) =>
      type === "message/rfc822" && disposition === "inline" && encoding !== "base64" && encoding !== "quoted-printable"
    ),
  );
}

function relatedIn(node: Part): Part[] {
  return node.type === "multipart/related" ? leavesOf(node) : node.childNodes?.flatMap(relatedIn) ?? [];
}

async function filesOf(root: Part, depth = 0): Promise<ParsedMail["files"]> {
  const { files } = layoutOf(root);
  const [listed, related] = [new Set(files), new Set(relatedIn(root))];
  const shownMails = shownMailsAmong(depth < MAX_DEPTH ? files : []);
  // Reloop lists a spare version of the text too, and its files are found here by their order.
  const parts = leavesOf(root).filter((part) => listed.has(part) || !(isText(part) || isMultipart(part)));
  return (await Array.fromAsync(
    parts,
    async (part) =>
      shownMails.has(part) ? await filesOf(await unwrapped((await takeApart(part.content!)).root), depth + 1) : [{
        filename: nameOf(part) ?? "unnamed",
        contentType: part.type,
        charset: namedCharset(part.parameters?.charset),
        contentId: related.has(part) ? part.id : undefined,
        bytes: part.content!,
      }],
  )).flat();
}

async function contentOf(structure: Part): Promise<Pick<ParsedMail, "text" | "html" | "files">> {
  const root = await unwrapped(structure);
  const { texts, files } = layoutOf(root);
  return { ...await mailTextOf(root, [...texts, ...shownMailsAmong(files)]), files: await filesOf(root) };
}

/** Reads an `.eml` file, or the mail in an `smime.p7m`. Throws when it is not a mail. */
export async function parseMail(file: Uint8Array): Promise<ParsedMail> {
  const signed = signedMailIn(file);
  const source = signed ?? file.subarray(PREAMBLE.exec(String.fromCharCode(...file.subarray(0, 1000)))![0].length);
  if (source.includes(13) && !source.includes(10)) throw new CannotRead("its lines end in CR alone, not LF or CRLF");
  const { mail, root } = await takeApart(source).catch(tooComplex);
  if (!signed && !mail.headers.some(({ key }) => ["from", "to", "subject", "date", "content-type"].includes(key))) {
    throw new CannotRead("it has no mail headers");
  }
  const { date, messageId, inReplyTo } = mail;
  // Its library is slow to load, and few subjects need it.
  const subject = mail.subject?.includes("\ufffd")
    ? (await import("./parts/subject.ts")).subjectOf(mail)
    : mail.subject;
  return {
    from: addressesOf(mail.from && [mail.from])[0],
    fromName: mail.from?.name,
    replyTo: addressesOf(mail.replyTo).join(", ") || undefined,
    to: addressesOf(mail.to),
    cc: addressesOf(mail.cc),
    subject,
    date,
    messageId,
    inReplyTo,
    references: mail.references?.split(/\s+/),
    ...await contentOf(root).catch(tooComplex),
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
