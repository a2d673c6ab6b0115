import { invalid, quote, type ToolError } from "../../../support/errors.ts";
import { removeInvisible } from "../../../support/unicode.ts";
import { findFolder } from "../folder_names.ts";
import type { Connection } from "../session/connection.ts";
import { foldersOf, type ImapFolder } from "../session/folders.ts";

const MAX_LEVELS = 10;
const MAX_LEVEL_LENGTH = 100;

function cannotMake(name: string, reason: string): ToolError {
  return invalid(`The folder ${quote(name)} cannot be made: ${reason}. Nothing was changed.`, "Give another name.");
}

/** The levels of a name that has `/` between them. */
function levelsOf(name: string, delimiter: string): string[] {
  const levels = name.normalize().split("/").map((level) => level.trim());
  const isPlain = (level: string): boolean =>
    /^[^*%\\\t\n]+$/.test(level) && !/^[.~#]/.test(level) && level.length <= MAX_LEVEL_LENGTH &&
    removeInvisible(level) === level;
  if (!levels.every(isPlain) || levels.length > MAX_LEVELS) {
    throw cannotMake(name, `it needs up to ${MAX_LEVELS} short, plain names, with a / between them`);
  }
  if (levels.some((level) => level.includes(delimiter))) {
    throw cannotMake(name, `this server takes ${quote(delimiter)} for the start of a subfolder`);
  }
  return levels;
}

/** The folder with this whole name. If there is none it is made, among the person's own, where their mail programs show it. */
export async function findOrMakeFolder(
  connection: Connection,
  name: string,
  folders: ImapFolder[],
): Promise<ImapFolder> {
  const { client } = connection;
  const { prefix = "", delimiter: known } = client.namespaces?.personal?.[0] ?? {};
  const delimiter = known || "/";
  const root = prefix.split(delimiter).filter(Boolean);
  const find = (name: string): ImapFolder | undefined =>
    findFolder(folders, name) ?? findFolder(folders, [...root, name].join("/"));
  const found = find(name);
  if (found) return found;

  const asked = levelsOf(name, delimiter);
  // As much of the name as is a folder already keeps that folder's spelling.
  const parents = asked.map((_, depth) => find(asked.slice(0, depth).join("/"))?.path.split(delimiter));
  const depth = Math.max(0, parents.findLastIndex(Boolean));
  const levels = [...parents[depth] ?? root, ...asked.slice(depth)];
  const path = levels.join(delimiter);
  // Judged as it would be listed, since an empty folder that passes for Sent could take that role.
  const entry = {
    path,
    pathAsListed: path,
    delimiter,
    name: levels.at(-1)!,
    parent: levels.slice(0, -1),
    flags: new Set<string>(),
  };
  const [planned] = foldersOf(
    [{ ...entry, parentPath: entry.parent.join(delimiter), listed: true, subscribed: false }],
    client.namespaces,
  );
  if (planned!.isShared) throw cannotMake(name, "it would not be the user's own");
  if (planned!.mayHoldOwnMail) throw cannotMake(name, "it could be taken for Sent or Drafts");
  if (folders.some((folder) => folder.mayHoldOwnMail && path.startsWith(folder.path + delimiter))) {
    throw cannotMake(name, "it would be inside Sent or Drafts");
  }
  const made = await connection.done(client.mailboxCreate(path));
  return (await connection.folders("fresh")).find((folder) => folder.path === made.path) ??
    { ...planned!, path: made.path };
}
