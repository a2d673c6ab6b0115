/** A kind of record. */
export interface TableSpec {
  /** Stored with each record, so it never changes. */
  name: string;
  /** How long a record lasts after it was last set. */
  lifetimeMs: number;
  /** How many records are kept in memory, for one owner and in all. On disk only their lifetime bounds them. */
  inMemory: { perOwner: number; inAll: number };
}

/** Records of one kind, apart for each owner. A value must come through JSON unchanged. */
export interface Table<V> {
  get(owner: string, key: string): V | undefined;
  set(owner: string, key: string, value: V): void;
  delete(owner: string, key: string): void;
  /** All of an owner's records. */
  values(owner: string): V[];
  /** How many records an owner has, and when the first of them ends. */
  tally(owner: string): { count: number; firstEnd?: number };
}

/** What Postern remembers and could not fetch again. Any call may throw a `ToolError` that says why it cannot. */
export interface Store {
  table<V>(spec: TableSpec): Table<V>;
  /** Runs `work` with no other process in between. It cannot wait for anything, so no network call can be in it. */
  transaction<T>(work: () => T): T;
}
