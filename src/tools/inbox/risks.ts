import type { Message } from "../../backend/message.ts";
import type { FileInput } from "../../files/mod.ts";
import type { Concern } from "../../outbound/types.ts";
import { attempt, ToolError } from "../../support/errors.ts";
import { fileLabel } from "../../support/file_label.ts";
import { createPacer } from "../../support/pacer.ts";
import type { ToolContext } from "../define_tool.ts";
import { readThrough } from "./inner_files.ts";
import { type MailFile, readText } from "./reading.ts";

/** Past either of these, the files that are left count as unchecked, so that a sender cannot bury one among many. */
const MAX_FILES = 50;
const MAX_MS = 20_000;
const TOO_MANY: Concern = { text: "It has too many attachments to check them all." };

/** A mail that is being answered or passed on. */
export interface Source {
  message: Message;
  /** Ends the sentence "The mail being …". */
  role: "answered" | "forwarded" | "sent" | "attached from";
  /** The attachments that matter, each with its content where that has been fetched already. */
  files: [MailFile, FileInput?][];
}

async function concernsAboutFiles({ message, files }: Source, context: ToolContext): Promise<Concern[]> {
  const pace = createPacer(context.signal);
  const deadline = Date.now() + MAX_MS;
  const checked = new Set<string>();
  async function concernAbout(attachment: MailFile, fetched?: FileInput): Promise<Concern | undefined> {
    for await (
      const [{ id, filename }, { suspected_injection }] of readThrough(message, attachment, context, fetched)
    ) {
      if (suspected_injection) return { text: `The attachment ${fileLabel(filename)} is flagged suspected_injection.` };
      if (checked.add(id).size > MAX_FILES || (id !== attachment.id && Date.now() > deadline)) return TOO_MANY;
      await pace();
    }
    return undefined;
  }
  // Pictures are fetched too: a file is read by its bytes, so its label proves nothing.
  for (const [index, [attachment, fetched]] of files.entries()) {
    if (index >= MAX_FILES || Date.now() > deadline) return [TOO_MANY];
    const concern = await attempt(concernAbout(attachment, fetched));
    // A file that can never be fetched cannot have reached the model either.
    if (!concern || (concern instanceof ToolError && !concern.details.retryable)) continue;
    if (!(concern instanceof ToolError)) return [concern];
    return [{ text: `The attachment ${fileLabel(attachment.filename)} could not be checked.`, remedy: "Try again." }];
  }
  return [];
}

/** Whether a mail, or one of these files of it, seems written for an assistant. */
export async function concernsAboutSource(source: Source, context: ToolContext): Promise<Concern[]> {
  const { suspected_injection } = await readText(source.message, context);
  if (suspected_injection) return [{ text: `The mail being ${source.role} is flagged suspected_injection.` }];
  return await concernsAboutFiles(source, context);
}
