import type { MessageFilter } from "../../../backend/finding.ts";
import { quoteFolder } from "../../../context/label.ts";
import { quote } from "../../../support/errors.ts";
import { chooseFolder, roleWord } from "../folder_names.ts";
import type { Connection } from "../session/connection.ts";
import type { ImapFolder, Role } from "../session/folders.ts";
import { FLAG } from "./outline.ts";

const MAX_NAMED = 3;

/** A folder that a filter covers. */
export interface Covered {
  folder: ImapFolder;
  /** Mail with any of these flags is not covered. */
  without: number;
}

/** The folders that a filter covers, and those in which the rest of a conversation may be. */
export interface Scope {
  covered: Covered[];
  everywhere: ImapFolder[];
  /** Whether the question is about the account's own mail. */
  isOurs: boolean;
  /** All that the server lists. */
  folders: ImapFolder[];
}

/** Gmail's All Mail holds the mail of every label, and all but spam and trash. A person can hide it from IMAP. */
function allMailOf(folders: ImapFolder[], { hasLabels }: Connection): ImapFolder | undefined {
  return hasLabels ? folders.find(({ role }) => role === "all") : undefined;
}

/** The folders that between them hold each of the person's mails. */
function everywhereIn(folders: ImapFolder[], connection: Connection): ImapFolder[] {
  const allMail = allMailOf(folders, connection);
  return allMail
    ? [allMail, ...folders.filter(({ role }) => role === "spam" || role === "trash")]
    : folders.filter(({ isPersonal }) => isPersonal);
}

/** Whether a name stands for every folder. A folder that is itself called "All" can be had by that exact name. */
export function meansAll(name: string, folders: ImapFolder[] = []): boolean {
  return name === "all" || (name.toLowerCase() === "all" && !folders.some(({ path }) => path === name));
}

/** Whether a filter asks who has not answered. People file their own mail with its conversation, so that takes every folder. */
function awaitsAnswers({ folder, only }: MessageFilter): boolean {
  return folder === "sent" && Boolean(only?.includes("unanswered"));
}

/** The folders that a filter covers, among those that the server lists. */
export function coveredBy(filter: MessageFilter, folders: ImapFolder[], connection: Connection): Covered[] {
  const { folder: name, threadId, includeSpam } = filter;
  const whole = (folder: ImapFolder): Covered => ({ folder, without: FLAG.deleted });
  const everywhere = everywhereIn(folders, connection).filter(({ kind }) => includeSpam || kind !== "spam");
  if (threadId !== undefined) return everywhere.map(whole);
  if (meansAll(name, folders) || awaitsAnswers(filter)) {
    return everywhere.filter(({ kind }) => kind !== "drafts" && kind !== "trash")
      .map((folder) => ({ folder, without: FLAG.deleted | FLAG.inDrafts }));
  }
  const role = roleWord(name);
  if (!role) return [whole(chooseFolder(folders, name))];
  const allMail = role === "archive" && allMailOf(folders, connection);
  if (allMail) return [{ folder: allMail, without: FLAG.deleted | FLAG.inInbox | FLAG.inSent | FLAG.inDrafts }];
  const roles: Role[] = role === "inbox" && includeSpam ? [role, "spam"] : [role];
  return roles.flatMap((wanted) =>
    folders.filter(({ role, kind, isPersonal }) => role === wanted || (kind === wanted && isPersonal))
  ).map(whole);
}

/** What a filter covers. A role that no folder has is empty. A scope of many folders comes with their counts. */
export async function scopeOf(connection: Connection, filter: MessageFilter): Promise<Scope> {
  const isWide = filter.threadId !== undefined || meansAll(filter.folder) || filter.only?.includes("unanswered");
  // Another mail app may have made the folder a moment ago. Only the inbox is always there.
  const isInbox = filter.folder === "inbox" && !filter.includeSpam;
  const folders = await connection.folders(isWide ? "status" : isInbox ? "recent" : "fresh");
  const covered = coveredBy(filter, folders, connection);
  const isOurs = awaitsAnswers(filter) || covered.every(({ folder: { kind } }) => kind === "sent" || kind === "drafts");
  return { covered, everywhere: everywhereIn(folders, connection), isOurs, folders };
}

/** A warning that a folder which was asked for by name has folders inside it. On some servers the inbox has all others. */
export function subfoldersLeftOut({ covered: [only, another], folders }: Scope): string | undefined {
  if (!only || another || only.folder.role === "inbox") return undefined;
  const inside = folders.filter(({ slashedPath }) => slashedPath.startsWith(`${only.folder.slashedPath}/`));
  if (inside.length === 0) return undefined;
  return `This leaves out the folders inside it: ${nameFolders(inside)}. Name one, or use folder: "all".`;
}

/** A few folders by name, for a sentence. */
export function nameFolders(folders: ImapFolder[]): string {
  const names = folders.slice(0, MAX_NAMED).map(({ path }) => quoteFolder(path)).join(", ");
  return folders.length > MAX_NAMED ? `${names} and ${folders.length - MAX_NAMED} more folders` : names;
}

/** A sentence on what a filter covers. */
export function describeScope(filter: MessageFilter): string {
  const { folder, threadId, includeSpam, search } = filter;
  const spam = includeSpam ? "" : " spam,";
  const where = threadId !== undefined
    ? `this thread in every folder${includeSpam ? "" : " but spam"}`
    : meansAll(folder) || awaitsAnswers(filter)
    ? `${awaitsAnswers(filter) ? "the user's own mail in " : ""}every folder but${spam} trash and drafts`
    : `only ${folder === "inbox" ? `the inbox${includeSpam ? " and spam" : ""}` : `the folder ${quote(folder)}`}`;
  return search
    ? `Searched ${where}: people, subjects, file names and text, but not files. In text, the server may mind accents.`
    : `Covers ${where}.`;
}
