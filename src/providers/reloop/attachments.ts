import type { Attachment, Message } from "../../backend/inbox.ts";
import { attempt, hasCode, ToolError } from "../../support/errors.ts";
import type { Requester } from "./request.ts";
import { entity, path } from "./wire.ts";

type Content = { bytes: Uint8Array; charset?: string };

const IN_DASHBOARD = "Ask the user to open it in Reloop's dashboard.";

function charsetOf(contentType: string | null): string | undefined {
  return contentType?.match(/;\s*charset="?([\w:.-]+)/i)?.[1];
}

/** Older installs have no route for an attachment's bytes, but they keep the whole mail. */
async function fromRawMail(request: Requester, message: Message, attachment: Attachment): Promise<Content> {
  const { raw } = await request({
    path: path`/api/inbox/v1/messages/${message.id}/raw`,
    read: (body) => entity(body, "a raw message", "raw"),
  });
  const { default: PostalMime } = await import("postal-mime");
  const parts = await PostalMime.parse(raw).then((mail) => mail.attachments, () => []);
  const earlierNamesakes = message.attachments.filter(({ filename }) => filename === attachment.filename)
    .indexOf(attachment);
  const part = parts.filter(({ filename }) => (filename ?? "unnamed") === attachment.filename)[earlierNamesakes];
  if (part) return { bytes: new Uint8Array(part.content as ArrayBuffer), charset: charsetOf(attachment.contentType) };
  throw new ToolError({
    code: "not_found",
    message: "Reloop does not have this attachment's content.",
    fix: IN_DASHBOARD,
  });
}

/** The content of an attachment. A redirect to a file store is not followed, since the key would go with it. */
export async function fetchAttachment(request: Requester, message: Message, attachment: Attachment): Promise<Content> {
  const download = request({
    path: path`/api/inbox/v1/messages/${message.id}/attachments/${attachment.id}/content`,
    readBytes: (bytes, headers) => ({
      bytes,
      charset: charsetOf(headers.get("content-type")) ?? charsetOf(attachment.contentType),
    }),
  });
  const content = await attempt(download);
  if (hasCode(content, "not_found")) return fromRawMail(request, message, attachment);
  if (hasCode(content, "malformed_response")) throw new ToolError({ ...content.details, fix: IN_DASHBOARD });
  if (content instanceof ToolError) throw content;
  return content;
}
