// The files inside attachments. One's id is that of the file it lies in, a slash, and its number there.
import type { Message } from "../../backend/message.ts";
import { type FileInput, type InnerFile, mayHoldFiles, type ShownFile } from "../../files/mod.ts";
import type { ShapedMessage } from "../../mail/mod.ts";
import { attempt, quote, ToolError } from "../../support/errors.ts";
import type { ToolContext } from "../define_tool.ts";
import { fetchFile, type MailFile, readFile, sizeOf } from "./reading.ts";

/** What is opened to show one mail. The files in any further attachment are listed when that is read. */
const UNASKED = { count: 10, bytes: 25 * 1024 * 1024, ms: 5000 };

/** The files that a reading found in `container`, each followed by those inside it. */
function filesIn(container: MailFile, inner: InnerFile[] = []): MailFile[] {
  return inner.flatMap(({ inner: deeper, ...label }, index) => {
    const file = { ...label, id: `${container.id}/${index + 1}`, within: { container, number: index + 1 } };
    return [file, ...filesIn(file, deeper)];
  });
}

/** The files that this one lies in, from the attachment inwards. */
export function containersOf({ within }: MailFile): MailFile[] {
  return within ? [...containersOf(within.container), within.container] : [];
}

/** Lists the files in an attachment. Its text is not shown, so no code in it counts as seen. */
export async function lookInside(
  message: Message,
  attachment: MailFile,
  context: ToolContext,
  fetched?: FileInput,
): Promise<{ files: MailFile[]; notes: string[] }> {
  const unseen = { ...context, noteShown: () => Promise.resolve() };
  const { inner, notes } = await readFile(message, attachment, {}, unseen, fetched);
  return { files: filesIn(attachment, inner), notes: inner ? notes : [] };
}

/** The attachment of a mail that has this id, or the file inside one. Only a file that is listed can be had. */
export async function findFile(message: Message, id: string, context: ToolContext): Promise<MailFile> {
  const attachment = message.attachments.find((attachment) => attachment.id === id);
  if (attachment) return attachment;
  const outer = message.attachments.find((attachment) => id.startsWith(`${attachment.id}/`));
  const inside = outer && await lookInside(message, outer, context);
  const file = inside?.files.find((file) => file.id === id);
  if (file) return file;
  throw new ToolError({
    code: "not_found",
    message: `This message has no attachment ${quote(id)}.`,
    why: inside?.notes.join(" ") || undefined,
    fix: "Use an id from the attachments of this message.",
  });
}

async function filesInAll(message: Message, context: ToolContext): Promise<MailFile[]> {
  const endsAt = performance.now() + UNASKED.ms;
  let { count, bytes } = UNASKED;
  const files: MailFile[] = [];
  let isPartial = false;
  for (const attachment of message.attachments.filter(mayHoldFiles)) {
    const fits = count > 0 && sizeOf(attachment) <= bytes && performance.now() < endsAt;
    if (fits) [count, bytes] = [count - 1, bytes - sizeOf(attachment)];
    const inside = fits ? await attempt(lookInside(message, attachment, context)) : undefined;
    if (!inside || inside instanceof ToolError) isPartial = true;
    else {
      files.push(...inside.files);
      for (const note of inside.notes) context.warn(note);
    }
  }
  if (isPartial) context.warn("Not every attached mail or archive was opened. Read one to list the files in it.");
  return files;
}

/** A file that was read, if it lies in another, and the files inside it. */
async function filesAt(
  message: Message,
  id: string,
  inner: InnerFile[] | undefined,
  context: ToolContext,
): Promise<MailFile[]> {
  const file = await findFile(message, id, context);
  const [attachment] = containersOf(file);
  if (!attachment) return filesIn(file, inner);
  // The limits are the whole attachment's, so its list counts, and not that of the file's own reading.
  const { files } = await lookInside(message, attachment, context);
  return files.filter((each) => each.id === id || each.id.startsWith(`${id}/`));
}

/** A mail's body, or the reading of its file with this id, with the inner files to list beside it. Their names are judged. */
export async function withInnerFiles(
  message: Message,
  id: string | undefined,
  shown: ShapedMessage & Pick<ShownFile, "inner">,
  context: ToolContext,
): Promise<ShapedMessage & { files: MailFile[] }> {
  const files = await (id ? filesAt(message, id, shown.inner, context) : filesInAll(message, context));
  if (files.length === 0) return { ...shown, files };
  const mail = { attachmentNames: files.map(({ filename }) => filename) };
  const names = await context.reader.body({ mail, attachments: [], inserts: [] }, {}, context.signal);
  const reasons = [...new Set([...shown.reasons, ...names.reasons])];
  return { ...shown, files, reasons, suspected_injection: shown.suspected_injection || names.suspected_injection };
}

/** Reads all that a file brings with it: the files that it lies in, itself, and those inside it, from one fetch. */
export async function* readThrough(
  message: Message,
  file: MailFile,
  context: ToolContext,
  fetched?: FileInput,
): AsyncGenerator<[MailFile, ShownFile]> {
  const read = (file: MailFile, content?: FileInput): Promise<ShownFile> =>
    readFile(message, file, { includeQuoted: true }, context, content);
  for (const container of containersOf(file)) yield [container, await read(container)];
  const shown = await read(file, fetched);
  yield [file, shown];
  const inside = filesIn(file, shown.inner).filter(({ refusal }) => !refusal);
  if (inside.length === 0) return;
  const largest = Math.max(...inside.map(({ size = 0 }) => size));
  using _room = await context.holding.reserve(largest + (fetched ? 0 : sizeOf(file)));
  const content = fetched ?? await fetchFile(message, file, context);
  for (const inner of inside) {
    yield [inner, await read(inner, await fetchFile(message, inner, context, [file, content]))];
  }
}
