import type { Attachment, Message } from "../../backend/message.ts";
import { type FileInput, isInsert, type ShownFile } from "../../files/mod.ts";
import type { ShapedMessage, ShapeOptions } from "../../mail/mod.ts";
import { attempt, quote, ToolError } from "../../support/errors.ts";
import type { ToolContext } from "../define_tool.ts";
import { partsOf } from "./message_view.ts";

/** Clients put an invitation in twice, inline and as a file. More than this many is not worth the requests. */
const MAX_INSERTS = 3;

/** The attachment of a mail that has this id. */
export function attachmentOf(message: Message, id: string): Attachment {
  const attachment = message.attachments.find((attachment) => attachment.id === id);
  if (attachment) return attachment;
  const fix = "Use an id from the attachments of this message.";
  throw new ToolError({ code: "not_found", message: `This message has no attachment ${quote(id)}.`, fix });
}

/** An attachment with its content. */
export async function fetchFile(message: Message, attachment: Attachment, { inbox }: ToolContext): Promise<FileInput> {
  const { filename, contentType } = attachment;
  return { filename, contentType, ...await inbox.attachment(message, attachment) };
}

/** A file as a person would see it. */
export function readFile(
  file: FileInput,
  options: ShapeOptions,
  { reader }: ToolContext,
): Promise<ShownFile> {
  return reader.file(file, options);
}

/** A mail's own text, without the parts that would have to be fetched. Enough to judge it by. */
export function readText(message: Message, { reader }: ToolContext): Promise<ShapedMessage> {
  return reader.body({ mail: partsOf(message), attachments: message.attachments, inserts: [] }, {
    includeQuoted: true,
  });
}

/** Whether a mail's subject, names or file names seem written for an assistant. Its body is not looked at. */
export async function areLabelsSuspect(message: Message, { reader }: ToolContext): Promise<boolean> {
  const mail = { ...partsOf(message), text: undefined, html: undefined };
  return (await reader.body({ mail, attachments: [], inserts: [] }, {})).suspected_injection;
}

/** A mail's body as a person would see it, with any invitation or delivery report in it. */
export async function readBody(message: Message, options: ShapeOptions, context: ToolContext): Promise<ShapedMessage> {
  const { reader, warn } = context;
  const inserts: FileInput[] = [];
  for (const attachment of message.attachments.filter(isInsert).slice(0, MAX_INSERTS)) {
    const file = await attempt(fetchFile(message, attachment, context));
    if (file instanceof ToolError) warn(`The invitation or report in ${message.id} could not be fetched.`);
    else inserts.push(file);
  }
  return await reader.body({ mail: partsOf(message), attachments: message.attachments, inserts }, options);
}
