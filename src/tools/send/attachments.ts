import { z } from "zod";
import type { Message } from "../../backend/message.ts";
import { CALENDAR_REPLY_TYPE, type OutgoingFile } from "../../backend/sending.ts";
import { cleanLabel } from "../../context/label.ts";
import type { FileInput } from "../../files/mod.ts";
import { isFresh } from "../../outbound/seen_secrets.ts";
import type { Concern } from "../../outbound/types.ts";
import { breaksHeader } from "../../support/address.ts";
import { invalid, quote, ToolError } from "../../support/errors.ts";
import type { ToolContext } from "../define_tool.ts";
import { reference } from "../fields.ts";
import { containersOf, findFile, readThrough } from "../inbox/inner_files.ts";
import { mediaTypeOf } from "../inbox/message_view.ts";
import { fetchFile, type MailFile, readText, sizeOf } from "../inbox/reading.ts";
import { concernsAboutSource, type Source } from "../inbox/risks.ts";

/** What any service would take at most. Each has its own, lower limit. */
const MAX_TOTAL_BYTES = 25_000_000;
/** A size over IMAP is worked out from the encoded one, as if its lines were of the usual length. */
const LEAST_OF_LISTED = 0.95;
const MAX_NAME_LENGTH = 200;
/** Leaves the call time to send. The files of an archive that are left are noted when they are checked or read. */
const MAX_NOTING_MS = 20_000;
const TEXT_TYPE = /^text\/|[/+](?:json|xml)$/;
const FORMS = "{messageId, attachmentId}, {filename, text} or {file}";

const entry = z.strictObject({
  messageId: reference.optional(),
  attachmentId: reference.optional(),
  filename: z.string().trim().min(1).max(MAX_NAME_LENGTH).optional(),
  text: z.string().max(1_000_000).optional(),
  file: z.string().trim().min(1).max(1000).optional(),
});
export type AttachmentEntry = z.infer<typeof entry>;

/** The `attachments` input of the tools that send. */
export const attachmentsInput = z.array(entry).max(20).optional()
  .describe("Each {messageId, attachmentId} from a mail, {filename, text}, or {file} in the operator's folder.");

function requirePlainName(filename: string): string {
  if (!breaksHeader(filename) && !/[/\\]/.test(filename)) return filename;
  throw invalid(
    `filename must be a name, with no folder or line break: ${quote(filename)}.`,
    "Give one like notes.txt.",
  );
}

async function typeByName(filename: string): Promise<string> {
  return (await import("nodemailer/lib/mime-funcs")).detectMimeType(filename);
}

/** Gathers the files of one outgoing mail, and keeps track of where they came from. */
export class FileCollector {
  readonly files: OutgoingFile[] = [];
  /** Where each one comes from that the model did not write. */
  readonly passedOn = new Map<OutgoingFile, Message | string>();
  readonly #sources = new Map<string, Source>();

  constructor(private readonly context: ToolContext) {}

  /** Adds the files that an `attachments` input names. */
  async addAll(entries: AttachmentEntry[] = []): Promise<void> {
    for (const [index, { messageId, attachmentId, filename, text, file }] of entries.entries()) {
      const forms = [messageId ?? attachmentId, text, file].filter((field) => field !== undefined).length;
      if (filename) requirePlainName(filename);
      if (forms === 1 && messageId && attachmentId) await this.#addFromMail(messageId, attachmentId, filename);
      else if (forms === 1 && filename && text !== undefined) await this.#addText(filename, text);
      else if (forms === 1 && file) await this.#addFromFolder(file, filename);
      else throw invalid(`attachments.${index} is not one of ${FORMS}.`, "Give exactly one of those forms.");
    }
  }

  /** Adds all the files of a mail that is forwarded or of a draft that is sent, and gives them in its order. */
  async addWhole(message: Message, role: "forwarded" | "sent"): Promise<OutgoingFile[]> {
    if (message.cut) {
      const fix = "Tell the user to do it in their own mail program.";
      throw invalid(
        `Only the start of this mail can be fetched, so it cannot be ${role} whole. Nothing was done.`,
        fix,
      );
    }
    const source: Source = { message, role, files: [] };
    this.#sources.set(message.id, source);
    // The model can read a draft or a mail to the user again, and restyle it so that the code no longer looks like one.
    if (isFresh(message)) await readText(message, this.context);
    await this.#makeRoom(message.attachments);
    const files: OutgoingFile[] = [];
    for (const attachment of message.attachments) files.push(await this.#addStored(source, attachment));
    return files;
  }

  /** The concerns about the mails that are forwarded or that files were taken from. */
  async concerns(): Promise<Concern[]> {
    const concerns: Concern[] = [];
    for (const source of this.#sources.values()) concerns.push(...await concernsAboutSource(source, this.context));
    return concerns;
  }

  async #addFromMail(messageId: string, attachmentId: string, filename?: string): Promise<void> {
    const source = this.#sources.get(messageId) ??
      { message: await this.context.inbox.get(messageId), role: "attached from", files: [] };
    this.#sources.set(messageId, source);
    const attachment = await findFile(source.message, attachmentId, this.context);
    const [outer] = containersOf(attachment);
    // The model could write an archive as text, and a page taken out of it would pass as another person's file.
    if (outer && TEXT_TYPE.test(mediaTypeOf(outer.contentType))) {
      throw invalid(
        "A file cannot be taken out of an attachment that was sent as text.",
        `Attach ${quote(outer.id)} whole.`,
      );
    }
    if (filename && filename !== attachment.filename) {
      // A new ending could turn text that the model wrote earlier into a page that loads remote content.
      this.context.warn(`A mail's attachment keeps its own name, so it is not called ${quote(filename)}.`);
    }
    await this.#makeRoom([attachment]);
    await this.#addStored(source, attachment);
  }

  async #addStored(source: Source, attachment: MailFile): Promise<OutgoingFile> {
    const fetched = await fetchFile(source.message, attachment, this.context);
    source.files.push([attachment, fetched]);
    if (isFresh(source.message)) await this.#noteCodes(source.message, attachment, fetched);
    const { bytes, charset } = fetched;
    const parameter = charset && /^[\w:.-]+$/.test(charset) ? `; charset=${charset}` : "";
    const filename = cleanLabel(attachment.filename, MAX_NAME_LENGTH).replace(/[/\\]/g, "_") || "unnamed";
    const type = mediaTypeOf(attachment.contentType);
    // A calendar acts on an answer to an invitation only when the part's type says that it is one.
    const isAnswer = source.role === "sent" && type === "text/calendar" &&
      /^METHOD:REPLY\r?$/m.test(new TextDecoder().decode(bytes));
    const contentType = isAnswer ? CALENDAR_REPLY_TYPE : type + parameter;
    const file = this.#add({ filename, contentType, bytes });
    this.passedOn.set(file, source.message);
    return file;
  }

  /** Reading a file takes note of the sign-in codes in it. */
  async #noteCodes(message: Message, attachment: MailFile, fetched: FileInput): Promise<void> {
    const deadline = Date.now() + MAX_NOTING_MS;
    for await (const _ of readThrough(message, attachment, this.context, fetched)) if (Date.now() > deadline) break;
  }

  async #addText(filename: string, text: string): Promise<void> {
    const type = await typeByName(filename);
    const isText = TEXT_TYPE.test(type);
    if (!isText && /\.(?:pdf|zip|png|jpe?g|gif|docx|xlsx|pptx)$/i.test(filename)) {
      const fix =
        "text is attached as it stands and is never decoded. Name it .txt or .csv, or attach an existing file.";
      throw invalid(`${quote(filename)} names a binary format, which cannot be written as text.`, fix);
    }
    this.#add({
      filename,
      contentType: `${isText ? type : "text/plain"}; charset=utf-8`,
      bytes: new TextEncoder().encode(text),
    });
  }

  async #addFromFolder(path: string, filename: string = requirePlainName(path.split(/[/\\]/).at(-1)!)): Promise<void> {
    const { attachDir } = this.context;
    if (!attachDir) {
      throw new ToolError({
        code: "blocked_by_policy",
        message: "This server attaches no files from disk. Nothing was sent.",
        fix: "Attach from a mail or as text. Only the operator can set POSTERN_ATTACH_DIR, and only over stdio.",
      });
    }
    const { size, read } = await (await import("./attach_dir.ts")).openInFolder(attachDir, path);
    this.#requireRoom(size);
    await this.context.holding.reserve(size);
    this.passedOn.set(this.#add({ filename, contentType: await typeByName(filename), bytes: await read() }), path);
  }

  #add(file: OutgoingFile): OutgoingFile {
    this.#requireRoom(file.bytes.length);
    this.files.push(file);
    return file;
  }

  /** A listed size is only an estimate, so a mail that is near the limit is judged once its files have come. */
  async #makeRoom(attachments: MailFile[]): Promise<void> {
    this.#requireRoom(LEAST_OF_LISTED * attachments.reduce((sum, { size = 0 }) => sum + size, 0));
    await this.context.holding.reserve(
      Math.min(MAX_TOTAL_BYTES, attachments.reduce((sum, file) => sum + sizeOf(file), 0)),
    );
  }

  #requireRoom(size: number): void {
    if (this.files.reduce((sum, { bytes }) => sum + bytes.length, size) <= MAX_TOTAL_BYTES) return;
    throw invalid("The attachments come to more than 25 MB. Nothing was sent.", "Attach fewer or smaller files.");
  }
}
