import type { Store, Table } from "../store/mod.ts";
import { unlessFailing } from "../support/errors.ts";
import { hashOf } from "./identity.ts";
import type { SendOptions } from "./types.ts";

/** Longer than any service keeps a sent mail's key. */
const ANSWERS = { name: "rsvp", lifetimeMs: 48 * 3600_000, inMemory: { perOwner: 500, inAll: 50_000 } };

/** Remembers the latest answer to each invitation, since a yes after a no is no repeat of the yes before it. */
export class Answers {
  readonly #latest: Table<{ answer: string; turn: number }>;

  constructor(store: Store) {
    this.#latest = store.table(ANSWERS);
  }

  /** The idempotency key to send an answer under, and what to call once it is out. */
  async turnOf(
    caller: string,
    { event, answer }: NonNullable<SendOptions["rsvp"]>,
    idempotencyKey: string | undefined,
  ): Promise<{ idempotencyKey?: string; onSent(): void }> {
    const key = await hashOf("event", event);
    const latest = this.#latest.get(caller, key);
    const turn = !latest ? 0 : latest.answer === answer ? latest.turn : latest.turn + 1;
    return {
      // The first two differ anyway, and with no key of ours a repeat of them is known without this record.
      idempotencyKey: turn > 1 ? `${idempotencyKey ?? ""} answer ${turn}` : idempotencyKey,
      onSent: () => unlessFailing(() => this.#latest.set(caller, key, { answer, turn })),
    };
  }
}
