import type { CopyResponseObject, FetchMessageObject } from "imapflow";
import { ToolError } from "../../../support/errors.ts";
import { shortHash } from "../ids.ts";
import type { Source } from "../reading/outline.ts";
import type { Connection } from "../session/connection.ts";
import { CommandRefused } from "../session/failures.ts";
import type { ImapFolder, Place } from "../session/folders.ts";
import { relabel, staysInPlace } from "./labels.ts";

/** What is fetched to know a mail again in another folder. */
export const TRAITS = {
  internalDate: true,
  size: true,
  headers: ["message-id", "subject", "from", "reply-to", "to", "cc", "date"],
};
const NAMING_FIELD = /^(?:message-id|subject)\s*:/i;

/** Where mails are after a move. */
export interface Moved {
  place: Place;
  /** The new UID of each mail by its old one. One that cannot be found again is missing. */
  uids: Map<number, number>;
  /** The mails that are still where they were. */
  stuck: number[];
  /** The mails that another app took away first. */
  vanished: number[];
}

/** What a move has learnt so far. With it, one that lost its connection can go on, and move nothing twice. */
export interface MoveNotes {
  /** The target's next UID before the move. */
  firstNew?: number;
  hasBegun?: boolean;
  /** Whether a command to move has gone out that the server did not refuse. */
  mayHaveMoved?: boolean;
  /** Called once, before the first such command. */
  onBegin(): void;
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
  return { place, uids: new Map(uids.map((uid) => [uid, uid])), stuck: [], vanished: [] };
}

function hashOfTraits({ internalDate, size }: FetchMessageObject, headers: string | undefined): string {
  return shortHash(JSON.stringify([internalDate, size, headers]), 12);
}

/**
 * What a mail that was fetched with {@linkcode TRAITS} is known by in any folder. It is stored with a move that was cut
 * off, so it holds these two headers and no others.
 */
export function markOf(mail: FetchMessageObject): string {
  const fields = mail.headers?.toString("latin1").split(/(?<=\n)(?![ \t])/);
  return hashOfTraits(mail, fields?.filter((field) => NAMING_FIELD.test(field) || !field.trim()).join(""));
}

/**
 * Pairs mails with their copies in the target. What the server `claimed` counts only where the headers agree, since
 * some servers hand out the new UIDs in another order than they say.
 */
async function findAgain(
  connection: Connection,
  mails: FetchMessageObject[],
  path: string,
  firstNew: number | undefined,
  claimed: Map<number, number>,
): Promise<Pick<Moved, "place" | "uids"> & { hasOthers: boolean }> {
  const place = await connection.open(path);
  const arrived = firstNew && place.exists > 0
    ? await connection.searchBetween(firstNew, await connection.nextUid(place) - 1)
    : [];
  const copies = await connection.fetch([...new Set([...claimed.values(), ...arrived])].sort((a, b) => a - b), TRAITS);
  const free = new Map(copies.map((copy) => [copy.uid, copy]));
  const uids = new Map<number, number>();
  const pair = (choose: (mail: FetchMessageObject, copy: FetchMessageObject) => boolean): void => {
    for (const mail of mails.filter(({ uid }) => !uids.has(uid))) {
      const copy = [free.get(claimed.get(mail.uid) ?? 0), ...free.values()].find((copy) => copy && choose(mail, copy));
      if (copy && free.delete(copy.uid)) uids.set(mail.uid, copy.uid);
    }
  };
  const marks = new Map(
    [...mails, ...copies].map((mail) => [mail, hashOfTraits(mail, mail.headers?.toString("latin1"))]),
  );
  pair((mail, copy) => marks.get(mail) === marks.get(copy));
  // Some servers give a moved mail another size or date.
  pair((mail, copy) => claimed.get(mail.uid) === copy.uid && String(mail.headers) === String(copy.headers));
  return { place, uids, hasOthers: !firstNew || free.size > 0 };
}

/** Without MOVE, a move is a copy and a removal. Mail that was copied before the connection dropped needs only that. */
async function removeCopied(
  connection: Connection,
  source: Source,
  mails: FetchMessageObject[],
  path: string,
  firstNew?: number,
): Promise<void> {
  const { uids } = await findAgain(connection, mails, path, firstNew, new Map());
  await reopen(connection, source);
  if (uids.size > 0) await connection.done(connection.client.messageDelete([...uids.keys()], { uid: true }));
}

async function reopen(connection: Connection, { place }: Source): Promise<void> {
  await connection.open(place.path, "write");
  await connection.resume(place);
}

/** Gives the command to move mails, or to copy and remove them, and answers with where the server says they went. */
async function moveOnce(
  connection: Connection,
  source: Source,
  mails: FetchMessageObject[],
  path: string,
  notes: MoveNotes,
): Promise<CopyResponseObject> {
  const { client } = connection;
  const hasMove = client.capabilities.has("MOVE");
  const { mayHaveMoved } = notes;
  notes.mayHaveMoved = true;
  // In place of MOVE, imapflow would remove the mails even after a COPY that had copied none.
  const command = client[hasMove ? "messageMove" : "messageCopy"](mails.map(({ uid }) => uid), path, { uid: true });
  const claim = await connection.done(command).catch((error) => {
    if (error instanceof CommandRefused) notes.mayHaveMoved = mayHaveMoved;
    throw error;
  });
  if (hasMove) return claim;
  if (claim.uidMap?.size) await connection.done(client.messageDelete([...claim.uidMap.keys()], { uid: true }));
  else await removeCopied(connection, source, mails, path, notes.firstNew);
  return claim;
}

/** Moves mails, fetched with {@linkcode TRAITS}, out of the open folder. A mail has moved when it is seen to have. */
export async function move(
  connection: Connection,
  source: Source,
  mails: FetchMessageObject[],
  target: ImapFolder,
  notes: MoveNotes,
): Promise<Moved> {
  const { client } = connection;
  const uids = mails.map(({ uid }) => uid);
  if (connection.hasLabels && staysInPlace(source, target)) {
    await relabel(connection, source, uids, target);
    return unmoved(source.place, uids);
  }
  if (target.path === source.folder.path) return unmoved(source.place, uids);
  const stillHere = async (): Promise<number[]> => (await reopen(connection, source), connection.searchAmong(uids));
  if (!notes.hasBegun) notes.firstNew = (await connection.done(client.status(target.path, { uidNext: true }))).uidNext;
  else if (!client.capabilities.has("MOVE")) await removeCopied(connection, source, mails, target.path, notes.firstNew);
  let left = notes.hasBegun ? await stillHere() : uids;
  if (!notes.hasBegun) notes.onBegin();
  notes.hasBegun = true;

  const claimed = new Map<number, number>();
  // A server moves nothing when another app has just removed one of the mails, and imapflow reports that as done.
  for (let tries = 2; tries > 0 && left.length > 0; tries--) {
    const asked = mails.filter(({ uid }) => left.includes(uid));
    const { uidValidity, uidMap = new Map() } = await moveOnce(connection, source, asked, target.path, notes);
    if (uids.length === 1 && uidValidity && uidMap.size === 1) {
      return { place: { path: target.path, uidValidity }, uids: uidMap, stuck: [], vanished: [] };
    }
    for (const [old, now] of uidMap) claimed.set(old, now);
    left = await stillHere();
    // Without that sign of a refusal, mail that is still here may have been copied, and must not be again.
    if (!client.capabilities.has("MOVE") && (claimed.size > 0 || left.length === asked.length)) break;
  }
  const gone = mails.filter(({ uid }) => !left.includes(uid));
  // The mail has moved, so a refusal to show it must not be reported as a failure to move it.
  const found = await findAgain(connection, gone, target.path, notes.firstNew, claimed).catch((error) =>
    error instanceof CommandRefused ? undefined : Promise.reject(error)
  );
  if (!found) return { place: source.place, uids: new Map(), stuck: left, vanished: [] };
  const unfound = gone.map(({ uid }) => uid).filter((uid) => !found.uids.has(uid) && !claimed.has(uid));
  // Where the target has new mail that is not accounted for, one of those may be it.
  return { place: found.place, uids: found.uids, stuck: left, vanished: found.hasOthers ? [] : unfound };
}
