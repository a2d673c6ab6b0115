import type { Message } from "../backend/message.ts";
import { openStore, type Store, type Table } from "../store/mod.ts";
import { unlessFailing } from "../support/errors.ts";
import type { Concern } from "./types.ts";

/** How long a sign-in code or reset link is taken to work. */
export const FRESH_MS = 3600_000;
/** One record for each caller: when the newest secret that the model has seen arrived. */
const SEEN = { name: "secret_seen", lifetimeMs: FRESH_MS, inMemory: { perOwner: 1, inAll: 1_000_000 } };
const KEY = "newest";

/** A time that is missing or lies ahead counts as now. */
function arrivalOf({ at }: Pick<Message, "at">): number {
  return Math.min(Date.parse(at ?? "") || Infinity, Date.now());
}

/** Whether a sign-in code or reset link in this mail may still work. */
export function isFresh(message: Pick<Message, "at">): boolean {
  return arrivalOf(message) > Date.now() - FRESH_MS;
}

/**
 * Remembers that the model has seen a fresh sign-in code or reset link. It could retype or spell that out, so no look
 * at an outgoing mail can tell whether it is in there.
 */
export class SeenSecrets {
  /** In memory too, so that reading goes on when the store fails, and is still not forgotten. */
  readonly #tables: Table<number>[];

  constructor(store: Store) {
    this.#tables = [openStore(undefined), store].map((one) => one.table(SEEN));
  }

  /** Takes note of a fresh mail's subject, and of `body`, which is its text or that of one of its files. */
  async note(caller: string, message: Message, body: string): Promise<void> {
    const { holdsSignInSecret } = await import("../mail/secrets/mod.ts");
    if (!holdsSignInSecret({ subject: message.subject, body })) return;
    const at = arrivalOf(message);
    for (const table of this.#tables) {
      unlessFailing(() => at > (table.get(caller, KEY) ?? 0) && table.set(caller, KEY, at));
    }
  }

  /** The concern about any mail to these `recipients`, while such a secret is fresh. */
  concerns(caller: string, recipients: string[]): Concern[] {
    if (recipients.length === 0) return [];
    const ageMs = Date.now() - Math.max(...this.#tables.map((table) => table.get(caller, KEY) ?? 0));
    if (ageMs >= FRESH_MS) return [];
    const minutesLeft = Math.ceil((FRESH_MS - ageMs) / 60_000);
    return [{
      text:
        "The agent has read a sign-in code or reset link from the last hour. Check that this mail does not give it away.",
      remedy: `Wait ${minutesLeft} minutes, until that mail is an hour old.`,
    }];
  }
}
