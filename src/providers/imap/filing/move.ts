import type { FetchMessageObject } from "imapflow";
import { ToolError } from "../../../support/errors.ts";
import type { Source } from "../reading/load.ts";
import type { Connection } from "../session/connection.ts";
import type { ImapFolder, Place } from "../session/folders.ts";

/** What is fetched to know a mail again in another folder. */
export const TRAITS = { internalDate: true, size: true, headers: ["message-id", "subject"] };

/** Where mails are after a move. A mail whose new UID the server does not give away is missing from `uids`. */
export interface Moved {
  place: Place;
  uids: Map<number, number>;
}

/** Throws unless the server can take one mail out of a folder and leave the rest alone. */
export function requireSafeMove({ canMove }: Connection): void {
  if (canMove) return;
  throw new ToolError({
    code: "forbidden",
    message: "This mail server cannot move one mail safely. Nothing was changed.",
    why: "It has neither MOVE nor UIDPLUS, so a move would also erase any other mail that is marked as deleted.",
    fix: "Ask the user to move it in their mail program. read and starred can still be set.",
  });
}

function unmoved(place: Place, uids: number[]): Moved {
  return { place, uids: new Map(uids.map((uid) => [uid, uid])) };
}

function traitsOf({ internalDate, size, headers }: FetchMessageObject): string {
  return JSON.stringify([internalDate, size, headers?.toString("latin1")]);
}

/** Without UIDPLUS the server does not say where mail went, so it is looked for among the target's new mail. */
async function findAgain(
  connection: Connection,
  mails: FetchMessageObject[],
  path: string,
  firstNew: number,
): Promise<Moved> {
  const place = await connection.open(path);
  const arrived = (await connection.search({ uid: `${firstNew}:*` })).filter((uid) => uid >= firstNew);
  const byTraits = Map.groupBy(await connection.fetch(arrived, TRAITS), traitsOf);
  const uids = new Map<number, number>();
  for (const mail of mails.toSorted((one, other) => one.uid - other.uid)) {
    const again = byTraits.get(traitsOf(mail))?.shift();
    if (again) uids.set(mail.uid, again.uid);
  }
  return { place, uids };
}

/** Mail never leaves Gmail's All Mail but for trash or spam. Filing it changes its labels, and its UID stays. */
async function relabel(connection: Connection, { place }: Source, uids: number[], target: ImapFolder): Promise<Moved> {
  const { client } = connection;
  if (target.role !== "all") await connection.done(client.messageCopy(uids, target.path, { uid: true }));
  if (target.role !== "inbox") {
    await connection.done(client.messageFlagsRemove(uids, ["\\Inbox"], { uid: true, useLabels: true }));
  }
  return unmoved(place, uids);
}

/** Moves mails, fetched with {@linkcode TRAITS}, out of the open folder. */
export async function move(
  connection: Connection,
  source: Source,
  mails: FetchMessageObject[],
  target: ImapFolder,
): Promise<Moved> {
  const { client } = connection;
  const uids = mails.map(({ uid }) => uid);
  if (connection.hasLabels && source.folder.role === "all" && target.role !== "trash" && target.role !== "spam") {
    return relabel(connection, source, uids, target);
  }
  if (target.path === source.folder.path) return unmoved(source.place, uids);
  const before = client.capabilities.has("UIDPLUS")
    ? undefined
    : await connection.done(client.status(target.path, { uidNext: true }));
  const { uidValidity, uidMap } = await connection.done(client.messageMove(uids, target.path, { uid: true }));
  if (uidValidity && uidMap) return { place: { path: target.path, uidValidity }, uids: uidMap };
  const unknown: Moved = { place: source.place, uids: new Map() };
  // The mail has moved, so a failure to find it must not be reported as a failure to move it.
  return before?.uidNext ? findAgain(connection, mails, target.path, before.uidNext).catch(() => unknown) : unknown;
}
