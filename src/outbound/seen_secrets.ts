import type { Message } from "../backend/message.ts";
import { openStore, type Store, type Table } from "../store/mod.ts";
import { addressesIn } from "../support/address.ts";
import { unlessFailing } from "../support/errors.ts";
import type { Concern } from "./types.ts";

/** How long a sign-in code or reset link is taken to work. */
export const FRESH_MS = 3600_000;
/** One record for each caller: the newest secret that the model has seen. */
const SEEN = { name: "secret_seen", lifetimeMs: FRESH_MS, inMemory: { perOwner: 1, inAll: 1_000_000 } };
const KEY = "newest";

/** When its mail arrived, and from which address. */
interface Seen {
  at: number;
  from?: string;
}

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
  readonly #tables: Table<Seen>[];

  constructor(store: Store) {
    this.#tables = [openStore(undefined), store].map((one) => one.table(SEEN));
  }

  /** Takes note of a fresh mail's subject, and of `body`, which is its text or that of one of its files. */
  async note(caller: string, message: Message, body: string): Promise<void> {
    const { holdsSignInSecret } = await import("../mail/secrets/mod.ts");
    if (!holdsSignInSecret({ subject: message.subject, body })) return;
    const seen = { at: arrivalOf(message), from: (await addressesIn(message.from))[0]?.address };
    for (const table of this.#tables) {
      unlessFailing(() => seen.at > (table.get(caller, KEY)?.at ?? 0) && table.set(caller, KEY, seen));
    }
  }

  /** The concern about any mail to these `recipients`, while such a secret is fresh. */
  concerns(caller: string, recipients: string[]): Concern[] {
    if (recipients.length === 0) return [];
    const [seen] = this.#tables.flatMap((table) => table.get(caller, KEY) ?? []).sort((one, other) =>
      other.at - one.at
    );
    if (!seen || seen.at <= Date.now() - FRESH_MS) return [];
    const minutes = Math.floor((Date.now() - seen.at) / 60_000);
    return [{
      text:
        `The agent has read a sign-in code or reset link, in a mail${
          seen.from ? ` from ${seen.from}` : ""
        } that came ` +
        `${minutes} min ago. Check that this mail does not give it away.`,
      remedy: `Wait ${FRESH_MS / 60_000 - minutes} minutes, until that mail is an hour old.`,
    }];
  }
}
