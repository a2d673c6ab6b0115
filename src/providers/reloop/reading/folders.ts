import type { MessageFilter } from "../../../backend/finding.ts";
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

/** The folder that a thread's status stands for. A `closed` thread is in none. */
export function folderWithStatus(status: string | undefined): string | undefined {
  return [...THREAD_FOLDERS].find(([, folder]) => folder.status === status)?.[0];
}

/** A sentence on what a filter covers. */
export function describeScope({ folder, threadId, includeSpam, search }: MessageFilter): string {
  const where = threadId !== undefined
    ? `this thread${includeSpam ? "" : ", but not its spam"}`
    : folder === "all"
    ? `received and sent mail, but not ${includeSpam ? "" : "spam, "}trash, drafts or scheduled mail`
    : `only ${folder === "inbox" ? "the inbox" : `the folder ${quote(folder)}`}`;
  return search
    ? `Searched ${where}: people, subjects, file names and text, but not what files hold.`
    : `Covers ${where}.`;
}
