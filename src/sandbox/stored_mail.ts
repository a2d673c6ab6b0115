import { Buffer } from "node:buffer";
import type { MessageRow } from "./rows.ts";

/** Reloop means to keep the `List-` headers too, but its parser files them under another name. */
const KEPT_HEADER = /^(?:x-|arc-|(?:authentication-results|received-spf|dkim-signature|auto-submitted|precedence)$)/;

/** Like Reloop's, it takes in the hidden text of an HTML-only mail. */
export function snippetOf({ textBody, htmlBody = "" }: MessageRow): string {
  return (textBody || htmlBody.slice(0, 20_000).replace(/<[^<>]*>/g, " ").trim()).slice(0, 300).replace(/\s+/g, " ");
}

/** What Reloop stores as a mail's `threadId`: a header that the sender wrote. */
export function parentHeaderOf({ inReplyTo, references }: MessageRow): string {
  return inReplyTo || references?.[0] || "";
}

function headerLinesOf({ raw, headers = {} }: MessageRow): string[][] {
  if (raw === undefined) return Object.entries(headers);
  const lines = raw.split(/\r?\n\r?\n/, 1)[0]!.replace(/\r?\n[ \t]+/g, " ").matchAll(/^([\w-]+):(.*)/gm);
  return Array.from(lines, ([, name, value]) => [name!.toLowerCase(), value!.trim()]);
}

function storedHeadersOf(message: MessageRow): Record<string, string> | null {
  const stored: Record<string, string> = {};
  for (const [name = "", written = ""] of headerLinesOf(message)) {
    const value = name === "dkim-signature" ? "[object Object]" : written;
    if (KEPT_HEADER.test(name)) stored[name] = name in stored ? `${stored[name]},${value}` : value;
  }
  return Object.keys(stored).length > 0 ? stored : null;
}

/** A received mail as the get and batch routes give it. Only the list knows its real thread. */
export function showMessage(message: MessageRow): Record<string, unknown> {
  const { files, raw: _, ...stored } = message;
  return {
    ...stored,
    fromName: message.fromName ?? null,
    replyTo: message.replyTo ?? null,
    ccEmails: message.ccEmails ?? null,
    subject: message.subject ?? "",
    textBody: message.textBody ?? "",
    htmlBody: message.htmlBody ?? "",
    snippet: snippetOf(message),
    status: message.isSpam ? "spam" : "received",
    threadId: parentHeaderOf(message),
    headers: storedHeadersOf(message),
    attachments: files.map(({ bytes, contentType, ...file }) => (
      { ...file, contentType: contentType.split(";")[0], size: bytes.length }
    )),
  };
}

function base64(content: string | Uint8Array): string {
  return Buffer.from(content as Uint8Array).toString("base64").replace(/.{76}/g, "$&\r\n");
}

function encodedWord(text: string): string {
  return `=?utf-8?B?${Buffer.from(text).toString("base64")}?=`;
}

/** The whole mail. For one that came from no `.eml` file, it is put together from the stored parts. */
export function rawOf(message: MessageRow): string {
  if (message.raw !== undefined) return message.raw;
  const { fromEmail, subject = "", textBody, htmlBody, headers = {}, files } = message;
  const part = (labels: string, content: string | Uint8Array): string =>
    `--=_part\r\nContent-Type: ${labels}\r\nContent-Transfer-Encoding: base64\r\n\r\n${base64(content)}`;
  return [
    `From: ${fromEmail}`,
    `Subject: ${encodedWord(subject)}`,
    ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`),
    'Content-Type: multipart/mixed; boundary="=_part"\r\n',
    htmlBody ? part("text/html; charset=utf-8", htmlBody) : part("text/plain; charset=utf-8", textBody ?? ""),
    ...files.map(({ filename, contentType, bytes }) =>
      part(`${contentType}\r\nContent-Disposition: attachment; filename="${encodedWord(filename)}"`, bytes)
    ),
    "--=_part--\r\n",
  ].join("\r\n");
}
