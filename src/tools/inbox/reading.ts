import type { Attachment, Message } from "../../backend/message.ts";
import {
  type BodyInput,
  type FileInput,
  type InnerFile,
  isInsert,
  type ShownBody,
  type ShownFile,
} from "../../files/mod.ts";
import type { ShapedMessage, ShapeOptions } from "../../mail/mod.ts";
import { attempt, invalid, ToolError } from "../../support/errors.ts";
import { fileLabel } from "../../support/file_label.ts";
import type { ToolContext } from "../define_tool.ts";
import { partsOf } from "./message_view.ts";

/** Clients put an invitation in twice, inline and as a file. More than this many is not worth the requests. */
const MAX_INSERTS = 3;
/** What a file counts for when its service gives no size. */
const UNKNOWN_SIZE = 8 * 1024 * 1024;
/** Reading even a small file can take as much memory as passing on one of this size. */
export const READING_SIZE = 15 * 1024 * 1024;
/** A provider may keep a file up to this size and give the same bytes again, so only a larger one can be given away. */
export const LARGEST_KEPT = 16 * 1024 * 1024;
/** More than a row shows, and little enough to scan a hundred rows without a Worker. */
const [JUDGED_LABEL_LENGTH, JUDGED_LABELS] = [1200, 3];

/** An attachment, or a file inside one. */
export interface MailFile extends Attachment, Pick<InnerFile, "charset" | "refusal"> {
  /** The file that it lies in, and its number there. */
  within?: { container: MailFile; number: number };
}

/** The room that a file needs, with those that it lies in. */
export function sizeOf({ size, within, refusal }: MailFile): number {
  return refusal ? 0 : (size ?? UNKNOWN_SIZE) + (within ? sizeOf(within.container) : 0);
}

/** A file with its content. `around` is a file that it lies in, with its content, where the call has that already. */
export async function fetchFile(
  message: Message,
  file: MailFile,
  context: ToolContext,
  around?: [MailFile, FileInput],
): Promise<FileInput> {
  const { filename, contentType, charset, refusal } = file;
  if (!file.within) return { filename, contentType, ...await context.inbox.attachment(message, file) };
  const name = fileLabel(filename);
  if (refusal) {
    throw invalid(`${name} cannot be unpacked, because ${refusal}.`, "Tell the user, who can open the file it is in.");
  }
  const place: number[] = [];
  let outer = file;
  for (; outer.within && outer !== around?.[0]; outer = outer.within.container) place.unshift(outer.within.number);
  const content = around?.[1] ?? await fetchFile(message, outer, context);
  const isSpare = !around && content.bytes.length > LARGEST_KEPT;
  const unpacked = await context.reader.unpack({ ...content, isSpare }, place, context.signal);
  if (unpacked) return { filename, contentType, charset, bytes: new Uint8Array(unpacked) };
  // It was unpacked once when it was listed, so the fault is not in the file.
  throw new ToolError({
    code: "timeout",
    message: `${name} was not unpacked in time.`,
    fix: "Try again.",
    retryable: true,
  });
}

/**
 * An attachment as a person would see it. It is fetched and read only if that was not done lately, and `fetched` is
 * its content where the call has that already.
 */
export async function readFile(
  message: Message,
  attachment: MailFile,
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
