// Short names for what is too long to pass through a model: the mail that a read found, and how to undo a change.
import type { MailSet } from "../backend/finding.ts";
import { type Before, UNDO_WINDOW_MS } from "../backend/inbox.ts";
import { ownerOf } from "../outbound/identity.ts";
import { openStore, type Store, type Table } from "../store/mod.ts";
import { unlessFailing } from "../support/errors.ts";

/** What each kind of handle stands for. These are stored, so a member never changes its meaning. */
export interface Kept {
  selection: { set: MailSet; at: number; isPartial?: boolean };
  undo: { groups: { ids: string[]; before: Before }[]; at: number };
}

/** One caller's handles. */
export interface Handles {
  keep<K extends keyof Kept>(kind: K, value: Kept[K]): Promise<string>;
  /** Undefined when it is not one of this caller's, or has expired. */
  find<K extends keyof Kept>(kind: K, handle: string): Promise<Kept[K] | undefined>;
}

const LIFETIMES = { selection: 24 * 3600_000, undo: UNDO_WINDOW_MS };
const IN_MEMORY = { perOwner: 100, inAll: 500 };

/** Keeps handles in the store, for other processes, and in memory too, so that reading goes on when the store fails. */
export function createHandles(store: Store): (callerId: string) => Handles {
  const tablesOf = (name: keyof Kept): Table<unknown>[] =>
    [openStore(undefined), store].map((one) => one.table({ name, lifetimeMs: LIFETIMES[name], inMemory: IN_MEMORY }));
  const tables = { selection: tablesOf("selection"), undo: tablesOf("undo") };
  return (callerId) => ({
    async keep(kind, value): Promise<string> {
      const owner = await ownerOf(callerId);
      const handle = kind[0] + crypto.getRandomValues(new BigUint64Array(1))[0]!.toString(36).slice(-8);
      for (const table of tables[kind]) unlessFailing(() => table.set(owner, handle, value));
      return handle;
    },
    async find<K extends keyof Kept>(kind: K, handle: string): Promise<Kept[K] | undefined> {
      const owner = await ownerOf(callerId);
      const [inMemory, stored] = tables[kind];
      return (inMemory!.get(owner, handle) ?? stored!.get(owner, handle)) as Kept[K] | undefined;
    },
  });
}
