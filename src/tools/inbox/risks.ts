import type { Attachment, Message } from "../../backend/message.ts";
import type { FileInput } from "../../files/mod.ts";
import type { Concern } from "../../outbound/types.ts";
import { attempt, ToolError } from "../../support/errors.ts";
import { fileLabel } from "../../support/file_label.ts";
import { createPacer } from "../../support/pacer.ts";
import type { ToolContext } from "../define_tool.ts";
import { readFile, readText } from "./reading.ts";

/** Past either of these, the files that are left count as unchecked, so that a sender cannot bury one among many. */
const MAX_FILES = 50;
const MAX_MS = 20_000;

/** A mail that is being answered or passed on. */
export interface Source {
  message: Message;
  /** Ends the sentence "The mail being …". */
  role: "answered" | "forwarded" | "sent" | "attached from";
  /** The attachments that matter, each with its content where that has been fetched already. */
  files: [Attachment, FileInput?][];
}

async function concernsAboutFiles({ message, files }: Source, context: ToolContext): Promise<Concern[]> {
  const pace = createPacer(context.signal);
  const deadline = Date.now() + MAX_MS;
  // Pictures are fetched too: a file is read by its bytes, so its label proves nothing.
  for (const [index, [attachment, fetched]] of files.entries()) {
    if (index >= MAX_FILES || Date.now() > deadline) {
      return [{ text: "It has too many attachments to check them all." }];
    }
    await pace();
    const name = fileLabel(attachment.filename);
    const file = await attempt(readFile(message, attachment, { includeQuoted: true }, context, fetched));
    // A file that can never be fetched cannot have reached the model either.
    if (file instanceof ToolError && !file.details.retryable) continue;
    if (file instanceof ToolError) {
      return [{ text: `The attachment ${name} could not be checked.`, remedy: "Try again." }];
    }
    if (file.suspected_injection) return [{ text: `The attachment ${name} is flagged suspected_injection.` }];
  }
  return [];
}

/** Whether a mail, or one of these files of it, seems written for an assistant. */
export async function concernsAboutSource(source: Source, context: ToolContext): Promise<Concern[]> {
  const { suspected_injection } = await readText(source.message, context);
  if (suspected_injection) return [{ text: `The mail being ${source.role} is flagged suspected_injection.` }];
  return await concernsAboutFiles(source, context);
}
