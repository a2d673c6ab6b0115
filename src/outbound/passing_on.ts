import type { Store, Table } from "../store/mod.ts";
import { addressesIn } from "../support/address.ts";
import { unlessFailing } from "../support/errors.ts";
import type { Clearance, Drafts } from "./drafts.ts";
import { hashOf } from "./identity.ts";
import type { Source } from "./sources.ts";
import { hasOneSpelling } from "./strangers.ts";
import type { Concern, PassedOn } from "./types.ts";

/** Each key is the hash of a sender and of someone who may be given that sender's mail. */
const APPROVED = { name: "pass_on", lifetimeMs: 365 * 24 * 3600_000, inMemory: { perOwner: 1000, inAll: 100_000 } };

const PASSED = { forwarded: "a mail", quoted: "a quote of a mail", draft: "a draft", file: "a file of a mail" };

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

  constructor(store: Store, private readonly drafts: Drafts) {
    this.#approved = store.table(APPROVED);
  }

  /**
   * Whom a draft that passes this on could later be sent to without a question: anyone, all of `recipients`, or nobody.
   * `approved` is the id of a source that the person has just allowed them.
   */
  async clearance(
    caller: string,
    passedOn: PassedOn,
    sources: Source[],
    recipients: string[],
    approved?: string,
  ): Promise<Clearance> {
    const areFree = await Promise.all(sources.map(({ message }) => this.drafts.isForAnyone(caller, message)));
    if (areFree.every(Boolean)) return "anyone";
    const open = sources.filter(({ message }) => message.id !== approved);
    return (await this.concerns(caller, passedOn, open, recipients)).length === 0 ? recipients : [];
  }

  /** Names those of `recipients` who would get a mail, or a file of one, that they were not on. */
  async concerns(
    caller: string,
    { original }: PassedOn,
    sources: Source[],
    recipients: string[],
  ): Promise<Concern[]> {
    const concerns = new Map<string, Concern>();
    for (const source of sources) {
      const { message, isOwn, otherAccount } = source;
      if (otherAccount) {
        const text = `Passes on mail of the account ${otherAccount} from another account, to: ${
          recipients.join(", ")
        }.`;
        if (recipients.length > 0) concerns.set(text, { text, remedy: `Give ${otherAccount} as from.` });
        continue;
      }
      const people = await peopleOn(source);
      for (const address of await this.drafts.clearedAmong(caller, message, recipients)) {
        people.add(address.toLowerCase());
      }
      const sender = await lastingSenderOf(source);
      const keys = new Map<string, string>();
      for (const address of recipients) {
        const key = await hashOf("pass on", sender, address.toLowerCase());
        const mayHaveIt = people.has(address.toLowerCase()) || (sender && this.#approved.get(caller, key));
        if (!mayHaveIt || !hasOneSpelling(address)) keys.set(address, key);
      }
      if (keys.size === 0) continue;
      const outsiders = [...keys.keys()].join(", ");
      const how = message === original?.message ? original.how : "file";
      const whose = isOwn ? " of your own" : sender ? ` from ${sender}` : "";
      const text = message.status === "draft"
        ? `The draft may hold your own words or other mail, which would go to: ${outsiders}.`
        : `Passes on ${PASSED[how]}${whose} to someone who was not on it: ${outsiders}.`;
      const remedy = how === "quoted" ? "Give quote: false." : undefined;
      const remembered = sender && {
        effect:
          `A yes is remembered for a year: any mail from ${sender} may then go to ${outsiders} without a question.`,
        onYes: (): void => keys.forEach((key) => unlessFailing(() => this.#approved.set(caller, key, true))),
      };
      concerns.set(text, { text, remedy, ...remembered });
    }
    return [...concerns.values()];
  }
}
