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
export function describeScope({ folder, includeSpam, from }: MessageQuery): string {
  if (folder === "drafts") return "Searched the sender, recipients, subject and text of drafts, and no other mail.";
  if (folder === "sent") {
    return "Searched the sender, recipients and subject of sent mail, and the text of only the newest 50. " +
      "Not searched: attachments, received mail, drafts and scheduled mail.";
  }
  const where = folder ? `the mail in ${folder}` : "received mail, archive and trash included";
  const left = [
    !from && "the rest of the text (give from to search it)",
    !includeSpam && folder !== "spam" && "spam (includeSpam)",
    folder ? "other folders" : "the folders sent and drafts",
    "attachments",
  ];
  return `Searched the sender, subject and ${from ? "text" : "first 300 characters"} of ${where}. ` +
    `Not searched: ${left.filter(Boolean).join(", ")}.`;
}
