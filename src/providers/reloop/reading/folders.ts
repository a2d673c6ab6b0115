import type { MessageQuery } from "../../../backend/inbox.ts";
import { quote, ToolError } from "../../../support/errors.ts";

/** The folders that are a thread's status: that status, and the action that gives it. */
export const THREAD_FOLDERS: ReadonlyMap<string | undefined, { status: string; action: string }> = new Map([
  ["inbox", { status: "active", action: "restore" }],
  ["archive", { status: "archived", action: "archive" }],
  ["trash", { status: "trash", action: "trash" }],
]);

/** The error for a folder of a person's own making. `choices` names the folders that would do. */
export function noSuchFolder(name: string, choices: string): ToolError {
  const message = `Reloop has no folder ${quote(name)}, and folders cannot be made there.`;
  return new ToolError({ code: "not_found", message, fix: `Use ${choices}.` });
}

/** A sentence on where a search looks, and where it does not. */
export function describeScope({ folder, includeSpam }: MessageQuery): string {
  if (folder === "drafts") return "Searched the sender, recipients, subject and text of drafts, and no other mail.";
  if (folder === "sent") {
    return "Searched the sender, recipients and subject of sent mail, and the text of only the newest 50. " +
      "Not searched: attachments, received mail, drafts and scheduled mail.";
  }
  const where = folder ? `the mail in ${folder}` : "received mail, archive and trash included";
  const spam = includeSpam || folder === "spam" ? "" : "spam (includeSpam), ";
  return `Searched the sender, subject and first 300 characters of ${where}. Not searched: the rest of the text ` +
    `(unless from is given too), attachments, ${spam}${folder ? "other folders" : "and the folders sent and drafts"}.`;
}
