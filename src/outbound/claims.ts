import { setTimeout as sleep } from "node:timers/promises";
import type { Store, Table } from "../store/mod.ts";
import { ToolError, unlessFailing } from "../support/errors.ts";
import { Turns } from "../support/turns.ts";

const RENEW_MS = 1000;
/** A claim that has not been renewed for this long is taken to be a dead process's. */
const LAPSE_MS = 5000;
const POLL_MS = 50;
/** Leaves a call time to send after the wait, before its client gives up. */
const LONGEST_WAIT_MS = 25_000;

const CLAIMS = { name: "claim", lifetimeMs: 24 * 3600_000, inMemory: { perOwner: Infinity, inAll: Infinity } };

interface Claim {
  holder: string;
  renewedAt: number;
}

/** Runs `change` in a transaction, if the claim is still held. Gives whether it was. */
export type IfHeld = (change: () => void) => boolean;

function heldElsewhere(): ToolError {
  return new ToolError({
    code: "conflict",
    message: "Another Postern process on this machine is busy with this very mail, so this call left it alone.",
    why: "It may be waiting for the person's approval in another window.",
    fix: "Retry shortly with unchanged input, which gives that process's result and does not send twice.",
    retryable: true,
  });
}

/**
 * Lets one call at a time, in any process, work on a mail. A process that was only paused can lose its claim, so the
 * holder makes each change that matters through {@linkcode IfHeld}.
 */
export class Claims {
  readonly #table: Table<Claim>;
  readonly #turns = new Turns();

  constructor(private readonly store: Store) {
    this.#table = store.table(CLAIMS);
  }

  /** Waits for the claim on `key`, and holds it while `work` runs. */
  hold<T>(owner: string, key: string, signal: AbortSignal, work: (ifHeld: IfHeld) => Promise<T>): Promise<T> {
    return this.#turns.take(key, async () => {
      const holder = crypto.randomUUID();
      const renew = (): void => this.#table.set(owner, key, { holder, renewedAt: Date.now() });
      const ifHeld: IfHeld = (change) =>
        this.store.transaction(() => {
          if (this.#table.get(owner, key)?.holder !== holder) return false;
          change();
          return true;
        });

      const giveUpAt = performance.now() + LONGEST_WAIT_MS;
      while (!this.#takeIfFree(owner, key, renew)) {
        if (performance.now() > giveUpAt) throw heldElsewhere();
        await sleep(POLL_MS);
        signal.throwIfAborted();
      }
      // A claim that cannot be renewed or given back lapses by itself.
      const timer = setInterval(() => unlessFailing(() => ifHeld(renew)), RENEW_MS);
      try {
        return await work(ifHeld);
      } finally {
        clearInterval(timer);
        unlessFailing(() => ifHeld(() => this.#table.delete(owner, key)));
      }
    });
  }

  #takeIfFree(owner: string, key: string, take: () => void): boolean {
    return this.store.transaction(() => {
      const claim = this.#table.get(owner, key);
      // A time in the future is from before the clock was set back.
      if (claim && Math.abs(Date.now() - claim.renewedAt) < LAPSE_MS) return false;
      take();
      return true;
    });
  }
}
