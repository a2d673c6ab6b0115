import type { MessageQuery } from "../../../backend/inbox.ts";
import { quote } from "../../../support/errors.ts";
import { folderNamed, folderWithRole, roleWord } from "../folder_names.ts";
import type { Connection } from "../session/connection.ts";
import type { ImapFolder, Role } from "../session/folders.ts";

/** A folder that a query covers. */
export interface Covered {
  folder: ImapFolder;
  /** Which of its mail, in Gmail's search syntax. All of it when absent. */
  labels?: string;
}

function rolesOf({ includeSpam }: MessageQuery, role: Role | undefined, hasAllMail: boolean): Role[] {
  if (role !== undefined && role !== "inbox") return [role];
  const received: Role[] = role ? [role] : hasAllMail ? ["all"] : ["inbox", "archive"];
  return includeSpam ? [...received, "spam"] : received;
}

/** The folders that a query covers, the one where new mail would arrive first. A role that no folder has is empty. */
export async function foldersFor(connection: Connection, query: MessageQuery): Promise<Covered[]> {
  const role = roleWord(query.folder ?? "");
  if (query.folder !== undefined && !role) return [{ folder: await folderNamed(connection, query.folder) }];
  const hasAllMail = connection.hasLabels && await connection.folder("all") !== undefined;
  const covered: Covered[] = [];
  for (const wanted of rolesOf(query, role, hasAllMail)) {
    // Another mail app may have made the folder a moment ago.
    if (wanted === role && !await folderWithRole(connection, wanted)) await connection.folders("fresh");
    const folder = await folderWithRole(connection, wanted);
    const labels = role === "archive" ? "-in:inbox -in:sent -in:drafts" : "-in:drafts";
    if (folder) covered.push(folder.role === "all" ? { folder, labels } : { folder });
  }
  return covered;
}

/** A sentence on where a query looks. It is asked for before the server is known, so it speaks for every server. */
export function describeScope({ folder, includeSpam, search }: MessageQuery): string {
  const fields = search ? "the sender, subject and text, but not attachments," : "the sender";
  const spam = includeSpam && (folder === undefined || folder === "inbox") ? " and spam" : "";
  const where = folder === undefined ? "the inbox and the archive (on Gmail, All Mail)" : `the folder ${quote(folder)}`;
  return `Searched ${fields} of the mail in ${where}${spam}, and no other folder. To search another, such as sent, ` +
    "spam or trash, give it as folder.";
}
