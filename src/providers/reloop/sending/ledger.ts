import { REPEAT_WINDOW_MS, type SendIdentity } from "../../../backend/sending.ts";
import type { Store } from "../../../store/mod.ts";
import { unlessFailing } from "../../../support/errors.ts";

const MAX_NOTES = 24_000;

/** The clock hour that an instant is in. */
export function hourOf(instant: number): number {
  return Math.floor(instant / REPEAT_WINDOW_MS);
}

/** Notes of one kind, by a hash or an id of Reloop's. Losing one costs at most a needless conflict, and never an error. */
interface Notes<V> {
  get(key: string): V | undefined;
  set(key: string, value: V): void;
}

function notesIn<V>(store: Store, name: string, lifetimeMs: number = REPEAT_WINDOW_MS): Notes<V> {
  const table = store.table<V>({ name, lifetimeMs, inMemory: { perOwner: MAX_NOTES, inAll: MAX_NOTES } });
  return {
    get: (key) => unlessFailing(() => table.get("", key)),
    set: (key, value) => unlessFailing(() => table.set("", key, value)),
  };
}

/**
 * What is known of sends to Reloop beyond their outcome, as hashes and ids. It is kept apart from the journal, since
 * anyone can cause a refusal without a valid API key, and must not push real outcomes out of memory that way.
 */
export class Ledger {
  readonly #spentKeys: Notes<number>;
  /** The identity of the mail that each log is known to belong to. */
  readonly #owners: Notes<string>;
  readonly #cancelled: Notes<true>;
  /** The upload keys of each mail's files. With new ones, a retry would be another request under the same key. */
  readonly uploads: Notes<(string | null)[]>;
  /** The mail that each of Postern's replies answers. Reloop notes only that the reply follows its thread's last mail. */
  readonly answered: Notes<{ id: string; at: number }>;

  constructor(store: Store) {
    this.#spentKeys = notesIn(store, "reloop spent keys");
    this.#owners = notesIn(store, "reloop log", 2 * REPEAT_WINDOW_MS);
    this.#cancelled = notesIn(store, "reloop cancelled");
    this.uploads = notesIn(store, "reloop uploads");
    this.answered = notesIn(store, "reloop answered", 90 * 24 * 3600_000);
  }

  /** The idempotency key of a mail in a clock hour. Every replica and every release derives the same one. */
  keyOf({ mail }: SendIdentity, hour: number): string {
    return `postern.${mail}.${hour}.${this.#spentKeys.get(`${mail}.${hour}`) ?? 0}`;
  }

  /** Moves a mail on to its next key, because Reloop would replay a failure under this one. */
  spendKey({ mail }: Pick<SendIdentity, "mail">, hour: number): void {
    this.#spentKeys.set(`${mail}.${hour}`, (this.#spentKeys.get(`${mail}.${hour}`) ?? 0) + 1);
  }

  claim(logId: string | undefined, { mail }: SendIdentity): void {
    if (logId) this.#owners.set(logId, mail);
  }

  /** Frees the mail that was scheduled under this id, if there is one, to be scheduled again. */
  noteCancelled(id: string): void {
    const mail = this.#owners.get(id);
    if (!mail) return;
    this.#cancelled.set(id, true);
    const hour = hourOf(Date.now());
    this.spendKey({ mail }, hour - 1);
    this.spendKey({ mail }, hour);
  }

  wasCancelled(id: string): boolean {
    return this.#cancelled.get(id) ?? false;
  }

  /** Whether a log is known to be another mail's, however alike the two look there. */
  isAnothers(logId: string, { mail }: SendIdentity): boolean {
    return (this.#owners.get(logId) ?? mail) !== mail;
  }
}
