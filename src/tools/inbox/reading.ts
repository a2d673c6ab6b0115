import type { Attachment, Message } from "../../backend/message.ts";
import { type FileInput, isInsert, type ShownFile } from "../../files/mod.ts";
import type { ShapedMessage, ShapeOptions } from "../../mail/mod.ts";
import { attempt, quote, ToolError } from "../../support/errors.ts";
import type { ToolContext } from "../define_tool.ts";
import { partsOf } from "./message_view.ts";

/** Clients put an invitation in twice, inline and as a file. More than this many is not worth the requests. */
const MAX_INSERTS = 3;
/** More than a row shows, and little enough to scan a hundred rows without a Worker. */
const [JUDGED_LABEL_LENGTH, JUDGED_LABELS] = [1200, 3];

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

/** A file of a mail as a person would see it. */
export async function readFile(
  message: Message,
  file: FileInput,
  options: ShapeOptions,
  { reader, noteShown }: ToolContext,
): Promise<ShownFile> {
  const shown = await reader.file(file, options);
  await noteShown(message, shown.body);
  return shown;
}

async function shape(
  message: Message,
  inserts: FileInput[],
  options: ShapeOptions,
  { reader, noteShown }: ToolContext,
): Promise<ShapedMessage> {
  const shaped = await reader.body({ mail: partsOf(message), attachments: message.attachments, inserts }, options);
  await noteShown(message, shaped.body);
  return shaped;
}

/** A mail's own text, without the parts that would have to be fetched. Enough to judge it by. */
export function readText(message: Message, context: ToolContext, options: ShapeOptions = {}): Promise<ShapedMessage> {
  return shape(message, [], { includeQuoted: true, ...options }, context);
}

/**
 * Whether the start of a mail's subject, names or file names seems written for an assistant. It loads only the scanner,
 * since a list without bodies has no use for the rest of the mail code.
 */
export async function areLabelsSuspect(message: Message): Promise<boolean> {
  const { detectInjection } = await import("../../mail/injection/detect.ts");
  const { subject, fromName, from, to, headers, attachments } = message;
  const start = (label: string = ""): string => label.slice(0, JUDGED_LABEL_LENGTH);
  const people = [fromName, from, ...to.slice(0, JUDGED_LABELS), headers?.["list-unsubscribe"]].map(start).join("\n");
  const files = attachments.slice(0, JUDGED_LABELS).map(({ filename }) => start(filename));
  return detectInjection([start(subject), people, ...files]).length > 0;
}

/** A mail's body as a person would see it, with any invitation or delivery report in it. */
export async function readBody(message: Message, options: ShapeOptions, context: ToolContext): Promise<ShapedMessage> {
  const inserts: FileInput[] = [];
  for (const attachment of message.attachments.filter(isInsert).slice(0, MAX_INSERTS)) {
    const file = await attempt(fetchFile(message, attachment, context));
    if (file instanceof ToolError) context.warn(`The invitation or report in ${message.id} could not be fetched.`);
    else inserts.push(file);
  }
  return await shape(message, inserts, options, context);
}
