import type { MailboxObject } from "imapflow";
import { createHash } from "node:crypto";
import { quote, ToolError } from "../../support/errors.ts";
import type { Account } from "../../config/account.ts";
import type { Connection } from "./session/connection.ts";
import type { ImapFolder, Place } from "./session/folders.ts";

const TAG_LENGTH = 5;
const MAX_UID = 2 ** 32 - 1;
const ID = new RegExp(`^([a-z0-9]{${TAG_LENGTH}}[a-z0-9]{1,13})-([a-z0-9]{1,7})$`);

/** A fixed number of letters and digits that stand for `text`. */
export function shortHash(text: string, length: number): string {
  const number = createHash("sha256").update(text).digest().readBigUInt64BE();
  return number.toString(36).padStart(length, "0").slice(-length);
}

/** Covers the account too, since a client may have two servers whose INBOX has the same UIDVALIDITY. */
function tagOf({ address }: Account, path: string): string {
  return shortHash(`${address.toLowerCase()}\n${path}`, TAG_LENGTH);
}

/** Stands for an account among several, whatever their order. */
export function accountTagOf(account: Account): string {
  return tagOf(account, "");
}

/** Whether an id points into this account's inbox, which can be told without its server. */
export function isInInbox(account: Account, id: string): boolean {
  return id.startsWith(tagOf(account, "INBOX"));
}

/** The part that all ids of a folder begin with. */
export function placeIdOf(account: Account, { path, uidValidity }: Place): string {
  return tagOf(account, path) + uidValidity.toString(36);
}

/** The id of a mail in the folder that has this `placeId`. */
export function idIn(placeId: string, uid: number): string {
  return `${placeId}-${uid.toString(36)}`;
}

/** A mail's id. It needs no memory, so it survives a restart. */
export function idOf(account: Account, place: Place, uid: number): string {
  return idIn(placeIdOf(account, place), uid);
}

/** The parts of an id, if it has the form of one. Ids with the same `place` are of the same folder. */
export function parseId(id: string): { place: string; uid: number } | undefined {
  const [, place, digits = ""] = ID.exec(id) ?? [];
  const uid = parseInt(digits, 36);
  return place && uid > 0 && uid <= MAX_UID ? { place, uid } : undefined;
}

/** The error for an id that leads to no mail. */
export function noSuchMail(id: string): ToolError {
  return new ToolError({
    code: "not_found",
    message: `There is no mail with the id ${quote(id)}.`,
    why: "A mail gets a new id when it is moved.",
    fix: "Use the newId that mark_messages gave, or find the mail again with read_mailbox.",
  });
}

function tagged(folders: ImapFolder[], account: Account, id: string): ImapFolder[] {
  return folders.filter(({ path }) => id.startsWith(tagOf(account, path)));
}

/** The folders that an id could point into. There is more than one only when their tags collide. */
export async function foldersOfId(connection: Connection, account: Account, id: string): Promise<ImapFolder[]> {
  const known = tagged(await connection.folders(), account, id);
  return known.length > 0 ? known : tagged(await connection.folders("fresh"), account, id);
}

/**
 * Opens the folder that an id points into, and throws `not_found` if that has gone or been renumbered. Whether the mail
 * is still there shows when its UID is fetched.
 */
export async function openId(
  connection: Connection,
  account: Account,
  id: string,
  mode: "read" | "write" = "read",
): Promise<{ folder: ImapFolder; place: MailboxObject; uid: number }> {
  const uid = parseId(id)?.uid;
  if (uid === undefined) throw noSuchMail(id);
  const [folder, twin] = await foldersOfId(connection, account, id);
  if (!folder || twin) throw noSuchMail(id);
  const place = await connection.open(folder.path, mode).catch(async (error) => {
    const isGone = connection.client.usable && tagged(await connection.folders("fresh"), account, id).length === 0;
    throw isGone ? noSuchMail(id) : error;
  });
  if (idOf(account, place, uid) !== id) throw noSuchMail(id);
  return { folder, place, uid };
}
