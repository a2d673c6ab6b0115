import { folded } from "../../backend/matching.ts";
import { cleanSentence } from "../../context/label.ts";
import { quote, ToolError } from "../../support/errors.ts";
import type { Connection } from "./session/connection.ts";
import type { ImapFolder, Role } from "./session/folders.ts";

const ROLE_WORDS = ["inbox", "sent", "drafts", "archive", "trash", "spam"] as const;

/** A role that the tools have a word for. */
export type RoleWord = typeof ROLE_WORDS[number];

/** The role that a name stands for, if it is one of the tools' words. */
export function roleWord(name: string): RoleWord | undefined {
  return ROLE_WORDS.find((word) => word === name.toLowerCase());
}

/** The folder with a role. Where mail has labels, to be archived is to be in All Mail and not in the inbox. */
export async function folderWithRole(connection: Connection, role: Role): Promise<ImapFolder | undefined> {
  const all = role === "archive" && connection.hasLabels ? await connection.folder("all") : undefined;
  return all ?? await connection.folder(role);
}

/**
 * The folders that fit a name best: exactly, else in any letter case, else without accents, else by its last levels
 * alone. Someone else's folder takes its whole name.
 */
function bestFits(folders: ImapFolder[], name: string): ImapFolder[] {
  const wanted = folded(name);
  const tests: ((folder: ImapFolder) => boolean)[] = [
    ({ path }) => path === name,
    // The model is shown names only after they have been cleaned.
    ({ path }) => cleanSentence(path) === name,
    ({ slashedPath }) => slashedPath.normalize().toLowerCase() === name.normalize().toLowerCase(),
    ({ path, slashedPath }) => folded(path) === wanted || folded(slashedPath) === wanted,
    ({ slashedPath, isShared }) => !isShared && folded(slashedPath).endsWith(`/${wanted}`),
  ];
  return tests.map((test) => folders.filter(test)).find((fits) => fits.length > 0) ?? [];
}

/** The folder that has this whole name, however it is spelt. */
export function findFolder(folders: ImapFolder[], name: string): ImapFolder | undefined {
  const depth = name.split("/").length;
  return bestFits(folders, name).find(({ path, slashedPath }) =>
    path === name || slashedPath.split("/").length === depth
  );
}

/** The one folder that a person would mean by a name. */
export function chooseFolder(folders: ImapFolder[], name: string): ImapFolder {
  const [folder, another] = bestFits(folders, name);
  if (folder && !another) return folder;
  throw new ToolError({
    code: folder ? "validation_error" : "not_found",
    message: folder ? `More than one folder is called ${quote(name)}.` : `There is no folder ${quote(name)}.`,
    fix: "Give a folder's whole name, as list_mailboxes shows it. mark_messages makes a new one with createFolder.",
  });
}
