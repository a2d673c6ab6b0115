import type { Store, Table } from "../store/mod.ts";
import { ToolError, unlessFailing } from "../support/errors.ts";

const COUNTED = { name: "counted", lifetimeMs: 3600_000, inMemory: { perOwner: Infinity, inAll: 1_000_000 } };

/** Stops a runaway agent: counts each caller's sends of the last sixty minutes, in all processes that share a store. */
export class HourlyLimit {
  readonly #sends: Table<true>;

  constructor(private readonly most: number, private readonly store: Store) {
    this.#sends = store.table(COUNTED);
  }

  /** Throws `rate_limited` when the caller has no send left. */
  requireRoom(caller: string): void {
    const { count, firstEnd } = this.#sends.tally(caller);
    if (count < this.most) return;
    const retryAfterSeconds = Math.ceil((firstEnd! - Date.now()) / 1000);
    throw new ToolError({
      code: "rate_limited",
      message: `The operator's limit of ${this.most} an hour has been reached. Nothing was sent.`,
      fix: `Tell the user. Save it with draft: true, or wait ${retryAfterSeconds} seconds. ` +
        "Only the operator can raise the limit, with POSTERN_MAX_SENDS_PER_HOUR.",
      retryable: true,
      retryAfterSeconds,
    });
  }

  /** Counts a send before it starts, so that calls at the same moment cannot all pass. The result takes it back. */
  count(caller: string): () => void {
    const key = crypto.randomUUID();
    this.store.transaction(() => {
      this.requireRoom(caller);
      this.#sends.set(caller, key, true);
    });
    return () => unlessFailing(() => this.#sends.delete(caller, key));
  }
}
