// Brings the index's list of a folder's mails, and their flags, up to date. It reads no headers.
import type { MailboxObject, SearchObject } from "imapflow";
import type { Account } from "../../../config/account.ts";
import { type CacheFile, CacheLost } from "../../../store/cache_file.ts";
import { FLAG, type State, stateOf } from "../reading/outline.ts";
import type { Connection } from "../session/connection.ts";
import type { FolderStatus, ImapFolder, Place } from "../session/folders.ts";
import { mayHideOlder } from "../session/limits.ts";
import { applyUpdate, folderAt, type FolderRow, inFolder, selectAll, UIDS, uidsIn, type Update } from "./tables.ts";

/** Up to this many mails, one FETCH of all flags is cheaper than a search for each flag. */
const FEW_MAILS = 1000;
const MAX_TRIES = 5;

/** A folder whose rows are true as of this call, and the UID that its next mail will have. */
export interface Fresh {
  place: Place;
  uidNext: number;
}

function recipeOf({ role }: ImapFolder, { authservId = "" }: Account): string {
  return `${role === "sent"} ${authservId}`;
}

/** Without a MODSEQ, nothing tells that no flag has changed. MESSAGES and UIDNEXT together show a removal. */
function isUnchanged(row: FolderRow, { uidValidity, uidNext, messages, highestModseq }: FolderStatus): boolean {
  return row.validity === String(uidValidity) && row.messages === messages &&
    (messages === 0 || (row.uidNext === uidNext && Boolean(highestModseq) && row.modseq === String(highestModseq)));
}

/** The state of each of `uids`, for a server that cannot say what has changed. */
async function allStates(connection: Connection, uids: number[]): Promise<Map<number, State>> {
  if (uids.length <= FEW_MAILS || connection.hasLabels) {
    const rows = await connection.fetch(uids, { flags: true, labels: connection.hasLabels });
    return new Map(rows.map((row) => [row.uid, stateOf(row)]));
  }
  const flags = new Map<number, number>(uids.map((uid) => [uid, FLAG.seen]));
  const searches: [number, SearchObject][] = [
    [FLAG.seen, { seen: false }],
    [FLAG.starred, { flagged: true }],
    [FLAG.answered, { answered: true }],
    [FLAG.deleted, { deleted: true }],
    [FLAG.draft, { draft: true }],
  ];
  for (const [bit, query] of searches) {
    for (const uid of await connection.searchBetween(1, uids.at(-1)!, query)) {
      if (flags.has(uid)) flags.set(uid, flags.get(uid)! ^ bit);
    }
  }
  return new Map([...flags].map(([uid, bits]) => [uid, { flags: bits }]));
}

async function changedStates(
  connection: Connection,
  row: FolderRow,
  modseq: string | null,
  cache: CacheFile,
): Promise<Map<number, State>> {
  if (modseq !== null && modseq === row.modseq) return new Map();
  // A server that has rebuilt its own index may count from a lower number again.
  if (modseq !== null && row.modseq !== null && BigInt(modseq) > BigInt(row.modseq)) {
    const rows = await connection.fetchChanged(row.uidNext, BigInt(row.modseq));
    return new Map(rows.filter(({ uid, flags }) => uid && flags).map((row) => [row.uid, stateOf(row)]));
  }
  const known = cache.read((database) =>
    selectAll<[number, number | null, string | null]>(
      database,
      `json_array(key % ${UIDS}, flags, label)`,
      `FROM mails WHERE ${inFolder(row)}`,
    )
  );
  const states = await allStates(connection, known.map(([uid]) => uid));
  for (const [uid, flags, label] of known) {
    const state = states.get(uid);
    if (state?.flags === flags && state.label === (label ?? undefined)) states.delete(uid);
  }
  return states;
}

async function updateFor(
  connection: Connection,
  opened: MailboxObject,
  row: FolderRow | undefined,
  recipe: string,
  cache: CacheFile,
): Promise<Update> {
  // imapflow changes these as news comes in, and the update must be of one moment.
  const { path, uidValidity, exists, highestModseq, noModseq } = opened;
  const uidNext = await connection.nextUid(opened);
  const modseq = highestModseq && !noModseq && connection.client.enabled.has("CONDSTORE")
    ? String(highestModseq)
    : null;
  const isNew = row?.validity !== String(uidValidity) || row.recipe !== recipe;
  const update: Update = {
    place: { path, uidValidity },
    recipe,
    uidNext,
    modseq,
    isNew,
    added: [],
    removed: [],
    states: new Map(),
  };
  const uidsFrom = (low: number): Promise<number[]> =>
    exists === 0 ? Promise.resolve([]) : connection.searchBetween(low, uidNext - 1);
  if (!row || isNew) return { ...update, added: await uidsFrom(1) };

  update.added = await uidsFrom(row.uidNext);
  if (row.messages + update.added.length !== exists || mayHideOlder(connection, exists)) {
    const [now, known] = [new Set(await uidsFrom(1)), new Set(cache.read((database) => uidsIn(database, row)))];
    [update.added, update.removed] = [[...now.difference(known)], [...known.difference(now)]];
  }
  return exists === 0 || row.messages === 0
    ? update
    : { ...update, states: await changedStates(connection, row, modseq, cache) };
}

/** Makes the index's rows of a folder true. When nothing has changed and the folder has its `status`, it sends nothing. */
export async function refresh(
  connection: Connection,
  folder: ImapFolder,
  account: Account,
  cache: CacheFile,
): Promise<Fresh> {
  const { path } = folder;
  const recipe = recipeOf(folder, account);
  const mayTell = connection.client.capabilities.has("CONDSTORE");
  const isOpen = connection.isOpen(path);
  const status = folder.status ??
    (mayTell && !(isOpen && connection.client.enabled.has("CONDSTORE")) ? await connection.status(path) : undefined);
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const row = cache.read((database) => folderAt(database, path));
    if (status && !isOpen && row?.recipe === recipe && isUnchanged(row, status)) {
      return { place: { path, uidValidity: status.uidValidity! }, uidNext: status.uidNext ?? row.uidNext };
    }
    const update = await updateFor(connection, await connection.open(path), row, recipe, cache);
    const { isNew, added, removed, states, modseq, uidNext } = update;
    const isSame = !isNew && added.length + removed.length + states.size === 0 && modseq === row?.modseq &&
      uidNext === row.uidNext;
    if (isSame || cache.write((database) => applyUpdate(database, row, update))) return update;
  }
  throw new CacheLost();
}
