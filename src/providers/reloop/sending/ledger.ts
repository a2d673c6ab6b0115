import { REPEAT_WINDOW_MS, type SendIdentity } from "../../../backend/sending.ts";
import { RecentMap } from "../../../support/recent_map.ts";

const MAX_NOTES = 24_000;

/** The clock hour that an instant is in. */
export function hourOf(instant: number): number {
  return Math.floor(instant / REPEAT_WINDOW_MS);
}

/**
 * What this process knows of its sends to Reloop, as hashes and ids. It is kept apart from the journal,
 * since anyone can cause a refusal without a valid API key, and must not push real outcomes out that way.
 */
export class Ledger {
  readonly #spentKeys = new RecentMap<number>(MAX_NOTES, REPEAT_WINDOW_MS);
  /** The identity of the mail that each log is known to belong to. */
  readonly #owners = new RecentMap<string>(MAX_NOTES, 2 * REPEAT_WINDOW_MS);
  readonly #cancelled = new RecentMap<true>(MAX_NOTES, REPEAT_WINDOW_MS);
  /** The upload keys of each mail's files. With new ones, a retry would be another request under the same key. */
  readonly uploads = new RecentMap<(string | undefined)[]>(MAX_NOTES, REPEAT_WINDOW_MS);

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
