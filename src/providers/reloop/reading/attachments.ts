import { isUtf8 } from "node:buffer";
import type { Attachment, Message } from "../../../backend/message.ts";
import { attempt, hasCode, ToolError } from "../../../support/errors.ts";
import { isInvitation } from "../../../support/file_label.ts";
import { readAttachments } from "../message_wire.ts";
import type { Requester } from "../request.ts";
import { entity, path } from "../wire.ts";
import { type Content, type RawMail, weightOf } from "./raw_mail.ts";

const IN_DASHBOARD = "Ask the user to open it in Reloop's dashboard.";
const TEXT_TYPE = /^text\/|[/+](?:json|xml|csv|ics)$/i;
const TEXT_NAME = /\.(?:txt|csv|tsv|md|log|json|xml|ya?ml|ics|vcf|html?)$/i;
/** A heavier mail would pass the cap on a reply once it is in base64. */
const MAX_WEIGHT_FOR_CHARSET = 11_000_000;
const ESCAPE = 0x1b;

function notKept(): ToolError {
  const message = "Reloop does not give this attachment's content.";
  return new ToolError({ code: "not_found", message, fix: IN_DASHBOARD });
}

function charsetOf(contentType: string | null): string | undefined {
  return contentType?.match(/;\s*charset="?([\w:.-]+)/i)?.[1];
}

/** A redirect to a file store is not followed, since the key would go with it. */
async function download(request: Requester, path: string, query?: { path: string }): Promise<Content | undefined> {
  const readBytes = (bytes: Uint8Array, headers: Headers): Content => (
    { bytes, charset: charsetOf(headers.get("content-type")) }
  );
  const content = await attempt(request({ path, query, readBytes }));
  if (hasCode(content, "not_found")) return undefined;
  if (hasCode(content, "malformed_response")) throw new ToolError({ ...content.details, fix: IN_DASHBOARD });
  if (content instanceof ToolError) throw content;
  return content;
}

/** Plain ASCII reads the same in any character set. UTF-16 has zero bytes, and ISO-2022 has escapes. */
function needsCharset({ filename, contentType }: Attachment, bytes: Uint8Array): boolean {
  const isText = TEXT_TYPE.test(contentType) || TEXT_NAME.test(filename);
  return isText && bytes.some((byte) => byte > 0x7f || byte === 0 || byte === ESCAPE);
}

/** Older installs have no route for the bytes, and on any install only the raw mail tells a character set. */
async function receivedFile(
  request: Requester,
  raw: RawMail,
  message: Message,
  file: Attachment,
): Promise<Content | undefined> {
  const content = await download(request, path`/api/inbox/v1/messages/${message.id}/attachments/${file.id}/content`);
  if (!content) return raw.file(message, file);
  if (content.charset || !needsCharset(file, content.bytes) || weightOf(message) > MAX_WEIGHT_FOR_CHARSET) {
    return content;
  }
  const part = await attempt(raw.file(message, file));
  if (!part || part instanceof ToolError) return content;
  // The parser turns a calendar into UTF-8 rather than tell its character set.
  return isInvitation(file) && !isUtf8(content.bytes) ? part : { ...content, charset: part.charset };
}

/** Our own mail only refers to its files. An upload can be fetched; a URL never is, and inline text was not kept. */
async function ownFile(request: Requester, { id, status }: Message, file: Attachment): Promise<Content | undefined> {
  const files = await request({
    path: status === "draft" ? path`/api/inbox/v1/drafts/${id}` : path`/api/logs/v1/emails/${id}`,
    read: (body) => readAttachments(entity(body, "a message").attachments),
  });
  const key = files.find(({ attachment }) => attachment.id === file.id)?.path;
  return key?.startsWith("uploads/") ? download(request, "/api/upload/v1/files/content", { path: key }) : undefined;
}

/** The content of an attachment of a received mail, a sent mail or a draft. */
export async function fetchAttachment(
  request: Requester,
  raw: RawMail,
  message: Message,
  attachment: Attachment,
): Promise<Content> {
  const content = message.sent
    ? await ownFile(request, message, attachment)
    : await receivedFile(request, raw, message, attachment);
  if (!content) throw notKept();
  return { bytes: content.bytes, charset: charsetOf(attachment.contentType) ?? content.charset };
}
