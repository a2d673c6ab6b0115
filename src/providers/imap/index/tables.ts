// The index's tables, and every write to them.
import type { DatabaseSync } from "node:sqlite";
import { CacheLost } from "../../../store/cache_file.ts";
import type { Outline, State } from "../reading/outline.ts";
import type { Place } from "../session/folders.ts";

/** Raise it with any change to the tables, or to how a stored value is worked out. The index is then filled again. */
export const VERSION = 3;

/** A mail's key is its folder's id times this, plus its UID. A folder is then one range of keys. */
export const UIDS = 2 ** 32;

/**
 * `mails` has a row for every mail of a folder, with no `at` until its headers have been read. It is kept narrow, and
 * the texts apart, since most questions go through all of it.
 */
export const SCHEMA = `
  CREATE TABLE folders (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, validity TEXT NOT NULL, recipe TEXT NOT NULL,
    revision TEXT NOT NULL, uidNext INTEGER NOT NULL, messages INTEGER NOT NULL, modseq TEXT,
    filledSince INTEGER, filledBelow INTEGER
  );
  CREATE TABLE mails (
    key INTEGER PRIMARY KEY, flags INTEGER, label TEXT, at INTEGER, traits INTEGER,
    written INTEGER, own INTEGER, parent INTEGER, root INTEGER, author TEXT
  );
  CREATE INDEX unfilled ON mails (key) WHERE at IS NULL;
  CREATE TABLE texts (key INTEGER PRIMARY KEY, sender TEXT, recipients TEXT, about TEXT, addressees TEXT);
  CREATE TABLE outlines (key INTEGER PRIMARY KEY, outline TEXT);
  CREATE TABLE mailed (key INTEGER PRIMARY KEY, authors TEXT, recipients TEXT)`;

const TABLES = ["mails", "texts", "outlines", "mailed"];

/** What a mail is for good, as bits. The last three say how its text is written, which some searches stumble on. */
export const TRAIT = {
  attachments: 1,
  lists: 2,
  people: 4,
  automatic: 8,
  surelyReceived: 16,
  aside: 32,
  html: 64,
  quotedPrintable: 128,
  base64: 256,
} as const;

/** A folder as the index last saw it. */
export interface FolderRow {
  id: number;
  path: string;
  validity: string;
  /** The settings that its rows were worked out under. */
  recipe: string;
  /** New with each update, so that a process can tell that another has been here since it looked. */
  revision: string;
  uidNext: number;
  messages: number;
  modseq: string | null;
  /** Any mail without headers whose UID is below `filledBelow` is known to have arrived before this time. */
  filledSince: number | null;
  filledBelow: number | null;
}

/** What the server says has happened in a folder. */
export interface Update extends Pick<FolderRow, "recipe" | "uidNext" | "modseq"> {
  place: Place;
  /** Whether the rows so far are worthless. */
  isNew: boolean;
  added: number[];
  removed: number[];
  states: Map<number, State>;
}

/** All that is stored of one mail's headers. */
export interface Entry extends State {
  uid: number;
  at: number;
  traits: number;
  /** Its Date header in seconds, or 0. With `own`, it tells a copy from another mail with the same Message-ID. */
  written: number;
  /** Stands for its Message-ID, or for all its headers where it has none. */
  own: number;
  parent?: number;
  root?: number;
  texts: { sender: string; recipients: string; about: string };
  outline: Outline;
  /** Only for a mail in Sent that really left the account. */
  mailed?: { authors: string[]; recipients: string[] };
}

/** The condition that a key is of this folder. */
export function inFolder({ id }: FolderRow, lowUid: number = 0, highUid: number = UIDS - 1): string {
  return `key BETWEEN ${id * UIDS + lowUid} AND ${id * UIDS + highUid}`;
}

/** The rows of a query as arrays. They come as one JSON text, which is several times faster than row by row. */
export function selectAll<T>(
  database: DatabaseSync,
  columns: string,
  rest: string,
  ...values: (string | number)[]
): T[] {
  return JSON.parse(
    database.prepare(`SELECT json_group_array(${columns}) AS json ${rest}`).get(...values)!.json as string,
  );
}

/** What the index has of a folder, if anything. */
export function folderAt(database: DatabaseSync, path: string): FolderRow | undefined {
  return database.prepare("SELECT * FROM folders WHERE path = ?").get(path) as FolderRow | undefined;
}

/** The row of a folder that this call has brought up to date. */
export function folderOf(database: DatabaseSync, { path, uidValidity }: Place): FolderRow {
  const row = folderAt(database, path);
  if (row?.validity !== String(uidValidity)) throw new CacheLost();
  return row;
}

/** The UIDs of a folder that meet a condition, lowest first. */
export function uidsIn(
  database: DatabaseSync,
  folder: FolderRow,
  condition: string = "1",
  low?: number,
  high?: number,
): number[] {
  return selectAll(database, `key % ${UIDS}`, `FROM mails WHERE ${inFolder(folder, low, high)} AND ${condition}`);
}

function removeFolder(database: DatabaseSync, folder: FolderRow): void {
  for (const table of TABLES) database.exec(`DELETE FROM ${table} WHERE ${inFolder(folder)}`);
  database.exec(`DELETE FROM folders WHERE id = ${folder.id}`);
}

/** Forgets some mails of a folder. */
export function removeMails(database: DatabaseSync, folder: FolderRow, uids: number[]): void {
  if (uids.length === 0) return;
  for (const table of TABLES) {
    database.prepare(`DELETE FROM ${table} WHERE key IN (SELECT ${folder.id * UIDS} + value FROM json_each(?))`)
      .run(JSON.stringify(uids));
  }
  recount(database, folder);
}

function recount(database: DatabaseSync, folder: FolderRow): void {
  database.prepare(
    `UPDATE folders SET revision = ?, messages = (SELECT count(*) FROM mails WHERE ${inFolder(folder)}) WHERE id = ?`,
  ).run(crypto.randomUUID(), folder.id);
}

/** The folders that the index has and that are not among `paths`. */
export function foldersBeyond(database: DatabaseSync, paths: string[]): FolderRow[] {
  const all = database.prepare("SELECT * FROM folders").all() as unknown as FolderRow[];
  return all.filter(({ path }) => !paths.includes(path));
}

/** Forgets the folders that are not among `paths`. */
export function keepOnly(database: DatabaseSync, paths: string[]): void {
  for (const folder of foldersBeyond(database, paths)) removeFolder(database, folder);
}

/** Stores an update that was worked out from `seen`. False when another process has changed the folder since. */
export function applyUpdate(database: DatabaseSync, seen: FolderRow | undefined, update: Update): boolean {
  const { place: { path, uidValidity }, recipe, uidNext, modseq, isNew, added, removed, states } = update;
  if (folderAt(database, path)?.revision !== seen?.revision) return false;
  if (seen && isNew) removeFolder(database, seen);
  database.prepare(
    `INSERT INTO folders (path, validity, recipe, revision, uidNext, messages, modseq) VALUES (?, ?, ?, '', ?, 0, ?)
     ON CONFLICT (path) DO UPDATE SET uidNext = excluded.uidNext, modseq = excluded.modseq`,
  ).run(path, String(uidValidity), recipe, uidNext, modseq);
  const folder = folderAt(database, path)!;
  const base = folder.id * UIDS;
  database.prepare(`INSERT OR IGNORE INTO mails (key) SELECT ${base} + value FROM json_each(?)`).run(
    JSON.stringify(added),
  );
  if (added.some((uid) => uid < (folder.filledBelow ?? 0))) noteFilledSince(database, folder, null, null);
  removeMails(database, folder, removed);
  const setState = database.prepare("UPDATE mails SET flags = ?, label = ? WHERE key = ?");
  for (const [uid, { flags, label = null }] of states) setState.run(flags, label, base + uid);
  recount(database, folder);
  return true;
}

/** Notes that a period's mail has all been read, so that the server need not be asked again which mail that is. */
export function noteFilledSince(
  database: DatabaseSync,
  { id }: FolderRow,
  since: number | null,
  below: number | null,
): void {
  database.prepare("UPDATE folders SET filledSince = ?, filledBelow = ? WHERE id = ?").run(since, below, id);
}

/** Stores the headers of some mails, unless they have gone or another process has stored them. */
export function fillIn(database: DatabaseSync, folder: FolderRow, entries: Entry[]): void {
  // Flags that are there came from an update, which may be later than this fetch and will not be made again.
  const fill = database.prepare(
    `UPDATE mails SET label = iif(flags IS NULL, ?, label), flags = coalesce(flags, ?), at = ?, traits = ?,
       written = ?, own = ?, parent = ?, root = ?, author = ? WHERE key = ? AND at IS NULL`,
  );
  const addTexts = database.prepare("INSERT OR REPLACE INTO texts VALUES (?, ?, ?, ?, ?)");
  const addOutline = database.prepare("INSERT OR REPLACE INTO outlines VALUES (?, ?)");
  const addMailed = database.prepare("INSERT OR REPLACE INTO mailed VALUES (?, ?, ?)");
  for (
    const { uid, flags, label = null, at, traits, written, own, parent = null, root = null, texts, outline, mailed }
      of entries
  ) {
    const key = folder.id * UIDS + uid;
    if (fill.run(label, flags, at, traits, written, own, parent, root, outline.from.toLowerCase(), key).changes === 0) {
      continue;
    }
    const addressees = [...outline.to, ...outline.cc, ...outline.bcc].join("\n").toLowerCase();
    addTexts.run(key, texts.sender, texts.recipients, texts.about, addressees);
    addOutline.run(key, JSON.stringify(outline));
    if (mailed) addMailed.run(key, JSON.stringify(mailed.authors), JSON.stringify(mailed.recipients));
  }
}
