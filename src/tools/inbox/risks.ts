import type { Attachment, Message } from "../../backend/inbox.ts";
import { cleanLabel } from "../../context/label.ts";
import type { Concern } from "../../outbound/types.ts";
import { attempt, ToolError } from "../../support/errors.ts";
import { createPacer } from "../../support/pacer.ts";
import type { ToolContext } from "../define_tool.ts";
import { fetchFile, readFile, readText } from "./reading.ts";

/** Past either of these, the files that are left count as unchecked, so that a sender cannot bury one among many. */
const MAX_FILES = 50;
const MAX_MS = 20_000;

async function concernsAboutFiles(message: Message, files: Attachment[], context: ToolContext): Promise<Concern[]> {
  const pace = createPacer(context.signal);
  const deadline = Date.now() + MAX_MS;
  // Pictures are fetched too: a file is read by its bytes, so its label proves nothing.
  for (const [index, attachment] of files.entries()) {
    if (index >= MAX_FILES || Date.now() > deadline) {
      return [{ text: "It has too many attachments to check them all." }];
    }
    await pace();
    const name = JSON.stringify(cleanLabel(attachment.filename, 60));
    const file = await attempt(fetchFile(message, attachment, context));
    // A file that can never be fetched cannot have reached the model either.
    if (file instanceof ToolError && !file.details.retryable) continue;
    if (file instanceof ToolError) {
      return [{ text: `The attachment ${name} could not be checked.`, remedy: "Try again." }];
    }
    const { suspected_injection } = await readFile(file, { includeQuoted: true }, context);
    if (suspected_injection) return [{ text: `The attachment ${name} is flagged suspected_injection.` }];
  }
  return [];
}

/**
 * Whether a mail that is being answered or passed on, or one of these files of it, seems written for an assistant.
 * `role` ends the sentence "The mail being …".
 */
export async function concernsAboutSource(
  message: Message,
  files: Attachment[],
  role: string,
  context: ToolContext,
): Promise<Concern[]> {
  const { suspected_injection } = await readText(message, context);
  if (suspected_injection) return [{ text: `The mail being ${role} is flagged suspected_injection.` }];
  return await concernsAboutFiles(message, files, context);
}
