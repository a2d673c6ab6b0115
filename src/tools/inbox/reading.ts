import type { Attachment, Message } from "../../backend/message.ts";
import { type BodyInput, type FileInput, isInsert, type ShownBody, type ShownFile } from "../../files/mod.ts";
import type { ShapedMessage, ShapeOptions } from "../../mail/mod.ts";
import { attempt, quote, ToolError } from "../../support/errors.ts";
import type { ToolContext } from "../define_tool.ts";
import { partsOf } from "./message_view.ts";

/** Clients put an invitation in twice, inline and as a file. More than this many is not worth the requests. */
const MAX_INSERTS = 3;
/** What a file counts for when its service gives no size. */
const UNKNOWN_SIZE = 8 * 1024 * 1024;
/** Reading even a small file can take as much memory as passing on one of this size. */
export const READING_SIZE = 15 * 1024 * 1024;
/** A provider may keep a file up to this size and give the same bytes again, so only a larger one can be given away. */
const LARGEST_KEPT = 16 * 1024 * 1024;
/** More than a row shows, and little enough to scan a hundred rows without a Worker. */
const [JUDGED_LABEL_LENGTH, JUDGED_LABELS] = [1200, 3];

/** The attachment of a mail that has this id. */
export function attachmentOf(message: Message, id: string): Attachment {
  const attachment = message.attachments.find((attachment) => attachment.id === id);
  if (attachment) return attachment;
  const fix = "Use an id from the attachments of this message.";
  throw new ToolError({ code: "not_found", message: `This message has no attachment ${quote(id)}.`, fix });
}

/** The room that an attachment needs. */
export function sizeOf({ size }: Attachment): number {
  return size ?? UNKNOWN_SIZE;
}

/** An attachment with its content. */
export async function fetchFile(message: Message, attachment: Attachment, { inbox }: ToolContext): Promise<FileInput> {
  const { filename, contentType } = attachment;
  return { filename, contentType, ...await inbox.attachment(message, attachment) };
}

/**
 * An attachment as a person would see it. It is fetched and read only if that was not done lately, and `fetched` is
 * its content where the call has that already.
 */
export async function readFile(
  message: Message,
  attachment: Attachment,
  options: ShapeOptions,
  context: ToolContext,
  fetched?: FileInput,
): Promise<ShownFile & { picture?: Uint8Array }> {
  const { reader, readOnce, holding, noteShown, signal } = context;
  // A call that has the content must not wait for another's reading, which may be waiting for this call's room.
  const key = JSON.stringify([message.id, attachment, options, Boolean(fetched)]);
  const shown = await readOnce(key, async () => {
    using _room = await holding.reserve(fetched ? 0 : sizeOf(attachment) + READING_SIZE);
    const file = fetched ?? await fetchFile(message, attachment, context);
    const isSpare = !fetched && file.bytes.length > LARGEST_KEPT;
    const read = await reader.file({ ...file, isSpare }, options, signal);
    return read.imageType ? { ...read, picture: file.bytes } : read;
  });
  await noteShown(message, shown.body);
  return shown;
}

async function shape(
  message: Message,
  more: Pick<BodyInput, "inserts" | "invitationMs">,
  options: ShapeOptions,
  { reader, noteShown, signal }: ToolContext,
): Promise<ShownBody> {
  const shaped = await reader.body(
    { mail: partsOf(message), attachments: message.attachments, ...more },
    options,
    signal,
  );
  await noteShown(message, shaped.body);
  return shaped;
}

/** A mail's own text, without the parts that would have to be fetched. Enough to judge it by. */
export function readText(message: Message, context: ToolContext, options: ShapeOptions = {}): Promise<ShapedMessage> {
  return shape(message, { inserts: [] }, { includeQuoted: true, ...options }, context);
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
export async function readBody(
  message: Message,
  options: ShapeOptions,
  context: ToolContext,
  invitationMs?: number,
): Promise<ShownBody> {
  const inserts: FileInput[] = [];
  for (const attachment of message.attachments.filter(isInsert).slice(0, MAX_INSERTS)) {
    const file = await attempt(fetchFile(message, attachment, context));
    if (file instanceof ToolError) context.warn(`The invitation or report in ${message.id} could not be fetched.`);
    else inserts.push(file);
  }
  return await shape(message, { inserts, invitationMs }, options, context);
}
