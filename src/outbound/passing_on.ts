import type { Store, Table } from "../store/mod.ts";
import { addressesIn } from "../support/address.ts";
import { unlessFailing } from "../support/errors.ts";
import { hashOf } from "./identity.ts";
import type { Source } from "./sources.ts";
import { hasOneSpelling } from "./strangers.ts";
import type { Concern, PassedOn } from "./types.ts";

/** Each key is the hash of a sender and of someone who may be given that sender's mail. */
const APPROVED = { name: "pass_on", lifetimeMs: 365 * 24 * 3600_000, inMemory: { perOwner: 1000, inAll: 100_000 } };

/** Who has a mail already, or was chosen by its writer to. */
async function peopleOn({ message, mayBeDraft }: Source): Promise<Set<string>> {
  const { from, to, cc, bcc, replyTo = "", sent } = message;
  // The model can address a draft to anyone.
  const entries = mayBeDraft ? [] : sent ? [...to, ...cc, ...bcc] : [from, replyTo, ...to, ...cc];
  const people = await Promise.all(entries.filter(Boolean).map(addressesIn));
  return new Set(people.flat().map(({ address }) => address.toLowerCase()));
}

/**
 * The sender for whom a yes may be remembered. Our own address is none, since the model may forward any mail to it
 * unasked. Nor is one that is known to be forged.
 */
async function lastingSenderOf({ message, isOwn }: Source): Promise<string | undefined> {
  if (isOwn || message.senderCheck === "fail") return undefined;
  const [sender, another] = await addressesIn(message.from);
  return another ? undefined : sender?.address.toLowerCase();
}

/** Decides whom a mail or its files may be passed on to. To be known is not enough: one old mail makes anyone known. */
export class PassingOn {
  readonly #approved: Table<true>;

  constructor(store: Store) {
    this.#approved = store.table(APPROVED);
  }

  /** Names those of `recipients` who would get a mail, or a file of one, that they were not on. */
  async concerns(
    caller: string,
    { forward }: PassedOn,
    sources: Source[],
    recipients: string[],
  ): Promise<Concern[]> {
    const concerns = new Map<string, Concern>();
    for (const source of sources) {
      const people = await peopleOn(source);
      const sender = await lastingSenderOf(source);
      const keys = new Map<string, string>();
      for (const address of recipients) {
        const key = await hashOf("pass on", sender, address.toLowerCase());
        const mayHaveIt = people.has(address.toLowerCase()) || (sender && this.#approved.get(caller, key));
        if (!mayHaveIt || !hasOneSpelling(address)) keys.set(address, key);
      }
      if (keys.size === 0) continue;
      const outsiders = [...keys.keys()].join(", ");
      const what = source.message === forward?.original ? "a mail" : "a file of a mail";
      const whose = source.isOwn ? " of your own" : sender ? ` from ${sender}` : "";
      const text = `Passes on ${what}${whose} to someone who was not on it: ${outsiders}.`;
      const remembered = sender && {
        effect:
          `A yes is remembered for a year: any mail from ${sender} may then go to ${outsiders} without a question.`,
        onYes: (): void => keys.forEach((key) => unlessFailing(() => this.#approved.set(caller, key, true))),
      };
      concerns.set(text, { text, ...remembered });
    }
    return [...concerns.values()];
  }
}
