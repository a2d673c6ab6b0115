import type { Store, Table } from "../store/mod.ts";
import { unlessFailing } from "../support/errors.ts";

/** So many mails and contacts together may be removed in an hour without a question. */
export const FREE_REMOVALS = 25;
const HOUR_MS = 3600_000;
const IN_MEMORY = { perOwner: Infinity, inAll: 1_000_000 };

/** What is removed. A yes to a clean-up of mail, which can be undone, allows no deletion of contacts. */
export type Removed = "mail" | "contact";

/** How many more a yes to removing `count` allows, so that one clean-up in several calls asks once. */
export function allowanceAfter(count: number): number {
  return 2 * Math.max(count, FREE_REMOVALS);
}

/** Counts each caller's removals of the last sixty minutes, in all processes that share a store. */
export class Removals {
  readonly #counts: Table<number>;
  readonly #allowances: Table<{ left: number; until: number }>;

  constructor(private readonly store: Store) {
    this.#counts = store.table({ name: "removed", lifetimeMs: HOUR_MS, inMemory: IN_MEMORY });
    this.#allowances = store.table({ name: "removal_allowance", lifetimeMs: HOUR_MS, inMemory: IN_MEMORY });
  }

  soFar(caller: string): number {
    return this.#counts.values(caller).reduce((sum, count) => sum + count, 0);
  }

  /**
   * Counts removals before they are made, so that calls at the same moment cannot all pass. The result takes back those
   * that failed. It is undefined, and nothing is counted, when the person must be asked first.
   */
  take(caller: string, what: Removed, count: number): ((failed: number) => void) | undefined {
    return this.store.transaction(() => {
      if (this.soFar(caller) + count <= FREE_REMOVALS) return this.#count(caller, count);
      const { left = 0, until = 0 } = this.#allowances.get(caller, what) ?? {};
      if (left < count || until <= Date.now()) return undefined;
      this.#allowances.set(caller, what, { left: left - count, until });
      return this.#count(caller, count);
    });
  }

  /** Likewise, for removals that the person has approved. */
  takeApproved(caller: string, what: Removed, count: number): (failed: number) => void {
    return this.store.transaction(() => {
      this.#allowances.set(caller, what, { left: allowanceAfter(count), until: Date.now() + HOUR_MS });
      return this.#count(caller, count);
    });
  }

  #count(caller: string, count: number): (failed: number) => void {
    const key = crypto.randomUUID();
    this.#counts.set(caller, key, count);
    return (failed) => {
      if (failed >= count) unlessFailing(() => this.#counts.delete(caller, key));
      else if (failed > 0) unlessFailing(() => this.#counts.set(caller, key, count - failed));
    };
  }
}
