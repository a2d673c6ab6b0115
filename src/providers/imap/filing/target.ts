import type { MessageChange } from "../../../backend/inbox.ts";
import { invalid, quote, type ToolError } from "../../../support/errors.ts";
import { chooseFolder, folderWithRole, roleWord } from "../folder_names.ts";
import type { Connection } from "../session/connection.ts";
import type { ImapFolder } from "../session/folders.ts";
import { requireSafeMove } from "./move.ts";
import { findOrMakeFolder } from "./new_folder.ts";

/** The name under which a folder is made when none has its role. */
const NEW_NAMES = { inbox: "INBOX", archive: "Archive", trash: "Trash", spam: "Junk" };

/** What is in Sent decides who is a stranger, and what is in Drafts is taken for the person's own words. */
function ownMailOnly(name: string): ToolError {
  return invalid(
    `Mail cannot be moved into ${quote(name)}, which is or could be taken for Sent or Drafts. Nothing was changed.`,
    "Give inbox, archive, trash or another folder.",
  );
}

async function folderFor(connection: Connection, name: string, mayCreate: boolean): Promise<ImapFolder> {
  const role = roleWord(name);
  if (role === "sent" || role === "drafts") throw ownMailOnly(name);
  const folders = await connection.folders("fresh");
  if (!role && mayCreate) return await findOrMakeFolder(connection, name, folders);
  if (!role) return chooseFolder(folders, name);
  return await folderWithRole(connection, role) ?? await connection.ensureFolder(role, NEW_NAMES[role]);
}

/** The folder that a change moves every mail to, if it does. A missing archive, trash or spam folder is made. */
export async function targetOf(
  connection: Connection,
  { moveTo, spam, createFolder = false }: MessageChange,
): Promise<ImapFolder | undefined> {
  const name = moveTo ?? (spam ? "spam" : undefined);
  if (name === undefined) return undefined;
  requireSafeMove(connection);
  const target = await folderFor(connection, name, createFolder);
  if (target.mayHoldOwnMail) throw ownMailOnly(name);
  if (spam !== undefined && spam !== (target.role === "spam")) {
    throw invalid("spam and moveTo disagree: here spam is a folder. Nothing was changed.", "Give only one of them.");
  }
  return target;
}
