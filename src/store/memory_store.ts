import { RecentMap } from "../support/recent_map.ts";
import type { Store, Table, TableSpec } from "./store.ts";

/** No owner can fill it alone. When it is full, the owner that has been idle longest loses a record first. */
export class MemoryTable<V> implements Table<V> {
  /** From the least to the most recently active. */
  readonly #owners = new Map<string, RecentMap<V>>();
  #size = 0;

  constructor(private readonly spec: TableSpec) {}

  /** How many records it holds, expired or not. */
  get size(): number {
    return this.#size;
  }

  get(owner: string, key: string): V | undefined {
    return this.#owners.get(owner)?.get(key);
  }

  set(owner: string, key: string, value: V): void {
    const { lifetimeMs, inMemory: { perOwner, inAll } } = this.spec;
    const records = this.#owners.get(owner) ?? new RecentMap<V>(perOwner, lifetimeMs);
    this.#owners.delete(owner);
    this.#owners.set(owner, records);
    this.#change(owner, () => records.set(key, value));
    this.#dropExpiredOwners();
    if (this.#size > inAll) this.#change(this.#owners.keys().next().value!, (idlest) => idlest.dropOldest());
  }

  delete(owner: string, key: string): void {
    this.#change(owner, (records) => records.delete(key));
  }

  values(owner: string): V[] {
    this.#change(owner, (records) => records.prune());
    return this.#owners.get(owner)?.values() ?? [];
  }

  tally(owner: string): { count: number; firstEnd?: number } {
    this.#change(owner, (records) => records.prune());
    const records = this.#owners.get(owner);
    return { count: records?.size ?? 0, firstEnd: records?.firstEnd };
  }

  /** An owner that never comes back would otherwise keep its expired records until the table is full. */
  #dropExpiredOwners(): void {
    for (const idlest of this.#owners.keys()) {
      this.#change(idlest, (records) => records.prune());
      if (this.#owners.has(idlest)) return;
    }
  }

  #change(owner: string, change: (records: RecentMap<V>) => void): void {
    const records = this.#owners.get(owner);
    if (!records) return;
    const before = records.size;
    change(records);
    this.#size += records.size - before;
    if (records.size === 0) this.#owners.delete(owner);
  }
}

/** Records for the life of one process. */
export class MemoryStore implements Store {
  table<V>(spec: TableSpec): Table<V> {
    return new MemoryTable(spec);
  }

  transaction<T>(work: () => T): T {
    return work();
  }
}
