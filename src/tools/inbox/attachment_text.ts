import type { Inbox, Message } from "../../backend/inbox.ts";
import { invalid, quote, ToolError } from "../../errors.ts";
import type { MailInput } from "../../mail/types.ts";

const TEXT_TYPE = /^(?:text\/|application\/(?:[\w.-]+\+)?(?:json|xml|csv|ics|(?:x-)?yaml)\b)/i;
/** Mail clients often label these as `application/octet-stream`, or CSV as a spreadsheet. */
const TEXT_NAME = /\.(?:txt|csv|tsv|md|log|json|xml|ya?ml|ics|vcf|html?)$/i;

function notText(): ToolError {
  return invalid(
    "This attachment is not text that Postern can read.",
    "Ask the user to open it in Reloop's dashboard.",
  );
}

function decode(bytes: Uint8Array, charset: string = "utf-8"): string {
  try {
    return new TextDecoder(charset).decode(bytes);
  } catch {
    throw notText();
  }
}

/** A text attachment, as the body of a mail would be. */
export async function attachmentText(message: Message, id: string, inbox: Inbox): Promise<MailInput> {
  const attachment = message.attachments.find((attachment) => attachment.id === id);
  if (!attachment) {
    const fix = "Use an id from the attachments of this message.";
    throw new ToolError({ code: "not_found", message: `This message has no attachment ${quote(id)}.`, fix });
  }
  const { filename, contentType } = attachment;
  if (!TEXT_TYPE.test(contentType) && !TEXT_NAME.test(filename)) throw notText();
  const { bytes, charset } = await inbox.attachment(message, attachment);
  const text = decode(bytes, charset);
  if (text.includes("\0")) throw notText();
  const isHtml = /^[^;]*html/i.test(contentType) || /\.html?$/i.test(filename);
  return isHtml ? { html: text } : { text };
}
