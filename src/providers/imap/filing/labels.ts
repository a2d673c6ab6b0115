// Filing on Gmail, where a folder is a label and one mail can have several.
import type { FetchMessageObject } from "imapflow";
import type { Source } from "../reading/outline.ts";
import type { Connection } from "../session/connection.ts";
import type { ImapFolder, Place } from "../session/folders.ts";

const BY_LABEL = { uid: true, useLabels: true };

/** Whether mail of this folder can be in the inbox as well. A move takes off only the label of the folder that it leaves. */
export function mayBeInInbox({ role }: ImapFolder): boolean {
  return role !== "inbox" && role !== "trash" && role !== "spam";
}

/** Whether filing changes only a mail's labels, so that it keeps its UID. Mail leaves All Mail only for trash or spam. */
export function staysInPlace({ folder }: Source, target: ImapFolder): boolean {
  if (folder.role === "all") return target.role !== "trash" && target.role !== "spam";
  return mayBeInInbox(folder) && (target.role === "all" || target.path === folder.path);
}

/** Files mails of the open folder that {@linkcode staysInPlace}. To archive is to take the inbox's label off. */
export async function relabel(
  connection: Connection,
  source: Source,
  uids: number[],
  target: ImapFolder,
): Promise<void> {
  const { client } = connection;
  if (target.role !== "all" && target.path !== source.folder.path) {
    await connection.done(client.messageCopy(uids, target.path, { uid: true }));
  }
  if (target.role !== "inbox") await connection.done(client.messageFlagsRemove(uids, ["\\Inbox"], BY_LABEL));
}

/** Takes mails that have gone from one label to another out of the inbox too. `uids` are the new ones, by the old. */
export async function leaveInbox(
  connection: Connection,
  mails: FetchMessageObject[],
  { place, uids }: { place: Place; uids: Map<number, number> },
): Promise<void> {
  const inInbox = mails.flatMap(({ uid, labels }) => labels?.has("\\Inbox") && uids.get(uid) || []);
  if (inInbox.length === 0) return;
  await connection.open(place.path, "write");
  await connection.done(connection.client.messageFlagsRemove(inInbox, ["\\Inbox"], BY_LABEL));
}

/** Gives mails the labels that they had. Gmail sets those of sent mail and drafts by itself. */
export async function restoreLabels(
  connection: Connection,
  { place, uids }: { place: Place; uids: Map<number, number> },
  labels: string[],
): Promise<void> {
  await connection.open(place.path, "write");
  const rows = await connection.fetch([...uids.values()], { labels: true });
  const maySet = (label: string): boolean => label !== "\\Sent" && label !== "\\Draft";
  const extra = [...new Set(rows.flatMap((row) => [...row.labels ?? []]))].filter((label) => !labels.includes(label));
  const now = rows.map(({ uid }) => uid);
  if (now.length === 0) return;
  if (labels.some(maySet)) {
    await connection.done(connection.client.messageFlagsAdd(now, labels.filter(maySet), BY_LABEL));
  }
  if (extra.some(maySet)) {
    await connection.done(connection.client.messageFlagsRemove(now, extra.filter(maySet), BY_LABEL));
  }
}
