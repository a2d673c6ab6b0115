import type { Message } from "../../backend/inbox.ts";
import { invalid, quote, ToolError } from "../../support/errors.ts";
import { cleanLabel } from "../../context/label.ts";
import type { MailInput } from "../../mail/types.ts";
import type { ToolContext } from "../define_tool.ts";

const TEXT_TYPE = /^(?:text\/|application\/(?:[\w.-]+\+)?(?:json|xml|csv|ics|(?:x-)?yaml)\b)/i;
/** Mail clients often label these as `application/octet-stream`, or CSV as a spreadsheet. */
const TEXT_NAME = /\.(?:txt|csv|tsv|md|log|json|xml|ya?ml|ics|vcf|html?)$/i;

function notText(problem: string): ToolError {
  return invalid(
    `This attachment ${problem}.`,
    "Ask the user to open it in Reloop's dashboard.",
  );
}

function decode(bytes: Uint8Array, charset: string = "utf-8"): string {
  try {
    return new TextDecoder(charset).decode(bytes);
  } catch {
    throw notText("is in an unknown character set");
  }
}

/** A text attachment, as the body of a mail would be. */
export async function attachmentText(message: Message, id: string, { inbox, warn }: ToolContext): Promise<MailInput> {
  const attachment = message.attachments.find((attachment) => attachment.id === id);
  if (!attachment) {
    const fix = "Use an id from the attachments of this message.";
    throw new ToolError({ code: "not_found", message: `This message has no attachment ${quote(id)}.`, fix });
  }
  const { filename, contentType } = attachment;
  if (!TEXT_TYPE.test(contentType) && !TEXT_NAME.test(filename)) throw notText("is not text");
  const { bytes, charset } = await inbox.attachment(message, attachment);
  const text = decode(bytes, charset);
  if (text.includes("\0")) throw notText("is binary, or UTF-16 that does not say so");
  if (text.includes("\ufffd")) {
    warn(`Some characters are lost, as the file is not valid ${cleanLabel(charset ?? "UTF-8", 30)}.`);
  }
  const isHtml = /^[^;]*html/i.test(contentType) || /\.html?$/i.test(filename);
  return isHtml ? { html: text } : { text };
}
