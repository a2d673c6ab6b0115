// Asks the person before a change that loses much, loses their own words, or hands mail to someone else.
import type { Contacts } from "../backend/contacts.ts";
import type { Inbox, Stakes } from "../backend/inbox.ts";
import type { Message } from "../backend/message.ts";
import { cleanLabel, quoteFolder } from "../context/label.ts";
import { sameAddress } from "../support/address.ts";
import { ToolError, unless } from "../support/errors.ts";
import { type Ask, notApproved } from "./approval.ts";
import type { Drafts } from "./drafts.ts";
import { hashOf, ownerOf } from "./identity.ts";
import type { Question } from "./question.ts";
import { allowanceAfter, FREE_REMOVALS, type Removals, type Removed } from "./removals.ts";
import type { Concern } from "./types.ts";

const MAX_NAMED = 8;

type Fields = Question["fields"];

/** A service with one method replaced. The others still run on the service itself, which may have private members. */
function withMethod<S extends object, K extends keyof S>(service: S, name: K, method: S[K]): S {
  return new Proxy(service, {
    get(_service, key): unknown {
      const member = service[key as keyof S];
      return key === name ? method : typeof member === "function" ? member.bind(service) : member;
    },
  });
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

async function senderFields({ senders }: Stakes, count: number): Promise<Fields> {
  const all = await senders();
  const ranked = [...Map.groupBy(all, (address) => address.toLowerCase())].sort((a, b) => b[1].length - a[1].length);
  const named = ranked.slice(0, MAX_NAMED).map(([address, { length }]) => `${cleanLabel(address, 100)} (${length})`);
  const others = ranked.length > MAX_NAMED ? [`and ${counted(ranked.length - MAX_NAMED, "other")}`] : [];
  if (named.length === 0) return [];
  return [[
    all.length < count ? `Main senders, in ${all.length} of them` : "Main senders",
    [...named, ...others].join(", "),
  ]];
}

/** A draft in one line. */
export function draftField({ subject, to, text = "" }: Message): Fields[number] {
  const recipients = to.length > 0 ? ` to ${cleanLabel(to.join(", "), 100)}` : "";
  return ["Draft", `${JSON.stringify(cleanLabel(subject, 120))}${recipients}: ${cleanLabel(text, 200)}`];
}

/** One change, as the person would be asked about it. */
interface Change {
  what: Removed;
  /** How many it removes. */
  count: number;
  /** The reasons to ask, apart from that count. */
  concerns: Concern[];
  /** Whatever tells it from any other change. */
  identity: unknown;
  prompt: string;
  fields(): Promise<Fields>;
}

/** Guards the changes of one tool call. */
export class ChangeGuard {
  constructor(
    private readonly callerId: string,
    private readonly ask: Ask,
    private readonly removals: Removals,
    private readonly drafts: Drafts,
  ) {}

  /** The same inbox, whose changes are guarded. */
  inbox(inbox: Inbox): Inbox {
    return withMethod(inbox, "change", async (ids, change, chosenAt) => {
      let takeBack: ((failed: number) => void) | undefined;
      const changed = await inbox.change(ids, change, chosenAt, async (stakes) => {
        takeBack = await this.#clear(await this.#ofMail(stakes, [ids, change], inbox));
      });
      takeBack?.(changed.filter(({ error, isInDoubt }) => error?.retryable && !isInDoubt).length);
      return changed;
    });
  }

  /** The same contacts, whose deletions are guarded. So is giving one another address, which loses it just as well. */
  contacts(contacts: Contacts): Contacts {
    const emailOf = async (id: string): Promise<string> => (await contacts.get(id)).email;
    const remove: Contacts["delete"] = (id) =>
      this.#removeContact(
        [id],
        "Delete this contact? That cannot be undone.",
        () => emailOf(id),
        () => contacts.delete(id),
      );
    const update: Contacts["update"] = async (id, changes) => {
      const { email } = changes;
      const old = email && await emailOf(id);
      if (!old || sameAddress(old, email)) return await contacts.update(id, changes);
      const prompt = `Change this contact's address to ${cleanLabel(email, 254)}?`;
      return await this.#removeContact(
        [id, changes],
        prompt,
        () => Promise.resolve(old),
        () => contacts.update(id, changes),
      );
    };
    return withMethod(withMethod(contacts, "delete", remove), "update", update);
  }

  async #removeContact<T>(
    identity: unknown,
    prompt: string,
    email: () => Promise<string>,
    work: () => Promise<T>,
  ): Promise<T> {
    const fields = async (): Promise<Fields> => [["Contact", cleanLabel(await email(), 254)]];
    const takeBack = await this.#clear({ what: "contact", count: 1, concerns: [], identity, prompt, fields });
    return await work().catch((error) => {
      // Only a refusal shows that the contact is still there, or never was.
      if (error instanceof ToolError && (error.details.status ?? 500) < 500) takeBack?.(1);
      throw error;
    });
  }

  async #ofMail(stakes: Stakes, identity: unknown, inbox: Inbox): Promise<Change> {
    const { isRemoval, folder, isShared } = stakes;
    let { moved } = stakes;
    const caller = await ownerOf(this.callerId);
    const drafts: Message[] = [];
    for (const id of stakes.drafts) {
      const draft = await unless(inbox.get(id), "not_found");
      if (!draft) moved++;
      else if (!await this.drafts.isOurs(caller, draft)) drafts.push(draft);
    }
    const concerns = [
      ...isShared && moved > 0
        ? [`${quoteFolder(folder)} is not your own folder, so other people can read what is in it.`]
        : [],
      ...drafts.length > 0 ? [`Discards ${counted(drafts.length, "draft")} that Postern did not write.`] : [],
    ];
    const actions = [
      ...moved > 0 ? [`Move ${counted(moved, "mail")} to ${quoteFolder(folder)}?`] : [],
      ...drafts.length > 0
        ? [`Discard ${counted(drafts.length, "draft")}${stakes.losesDrafts ? " for good" : ""}?`]
        : [],
    ];
    return {
      what: "mail",
      count: isRemoval ? moved : 0,
      concerns: concerns.map((text) => ({ text })),
      identity: [identity, moved, drafts.map(({ subject, text, html }) => [subject, text, html])],
      prompt: actions.join(" "),
      fields: async () => [...await senderFields(stakes, moved), ...drafts.slice(0, MAX_NAMED).map(draftField)],
    };
  }

  /** Returns when the change may go ahead, with a way to take back the count of removals that then fail. */
  async #clear(change: Change): Promise<((failed: number) => void) | undefined> {
    const { what, count, identity, prompt } = change;
    const caller = await ownerOf(this.callerId);
    const takeBack = count > 0 ? this.removals.take(caller, what, count) : undefined;
    const isTooMany = count > 0 && !takeBack;
    const concerns = [...change.concerns];
    if (isTooMany) {
      const total = this.removals.soFar(caller) + count;
      concerns.push({
        text:
          `This makes ${total} mails and contacts removed within an hour, and ${FREE_REMOVALS} are allowed unasked.`,
        effect: `A yes also lets the agent remove up to ${allowanceAfter(count)} more ${what}s in the next hour.`,
      });
    }
    if (concerns.length === 0) return takeBack;
    // The question may end the call, and the count would then stand for nothing.
    takeBack?.(count);
    const answer = await this.ask(await hashOf("change", caller, what, identity, isTooMany), async () => ({
      about: "change",
      reasons: concerns.map(({ text }) => text),
      prompt,
      effects: concerns.flatMap(({ effect }) => effect ?? []),
      fields: await change.fields(),
      parts: [],
    }));
    if (answer !== "yes") throw notApproved("change", answer, concerns);
    if (isTooMany) return this.removals.takeApproved(caller, what, count);
    return count > 0 ? this.removals.take(caller, what, count) : undefined;
  }
}
