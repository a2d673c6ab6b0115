import type { Inbox } from "../backend/inbox.ts";
import { addressIn } from "../backend/matching.ts";
import type { Message } from "../backend/message.ts";
import type { Call } from "../backend/provider.ts";
import type { OutgoingMail } from "../backend/sending.ts";
import type { Store, Table } from "../store/mod.ts";
import { sameAddress } from "../support/address.ts";
import { attempt, hasCode, ToolError, unlessFailing } from "../support/errors.ts";
import { hashOf } from "./identity.ts";
import { holdsForward, holdsQuote } from "./other_mail.ts";
import type { Replaced, Sent } from "./types.ts";

const IN_MEMORY = { perOwner: 500, inAll: 50_000 };
const SAVED = { name: "draft", lifetimeMs: 30 * 24 * 3600_000, inMemory: IN_MEMORY };
const REPLACED = { name: "replaced", lifetimeMs: 24 * 3600_000, inMemory: IN_MEMORY };

/** Who may be given all that a draft holds of other mail, without a question. */
export type Clearance = "anyone" | string[];

/** What is known of a draft that Postern saved. It holds only while the draft's content has this hash. */
interface Saved {
  hash: string;
  /** False when it carries words of the person's own. */
  isOurs: boolean;
  /** With hashes for the addresses. */
  cleared: Clearance;
  /** Whether it answers or passes on a mail that would have called for a question. */
  isRisky: boolean;
}

function recipientsIn({ to, cc = [], bcc = [] }: OutgoingMail | Message): string[] {
  return [...to, ...cc, ...bcc].map((one) => addressIn(typeof one === "string" ? one : one.address));
}

/** Whether a draft is addressed to `address`. */
export function isOn(draft: Message, address: string): boolean {
  return recipientsIn(draft).some((one) => sameAddress(one, address));
}

/** Whether the recipients of a draft with no record may have it. Postern may have saved it and lost the record. */
function isFairlyAddressed(draft: Message): boolean {
  return draft.isPersonsDraft || !(draft.attachments.length > 0 || holdsForward(draft) || holdsQuote(draft));
}

/** Without white space, which a service may change. */
function hashOfContent(mail: OutgoingMail | Message): Promise<string> {
  const { subject, text, html, attachments = [], calendarReply } = mail as OutgoingMail;
  const words = [subject, text, html].map((part = "") => part.replace(/\s+/g, ""));
  return hashOf(words, recipientsIn(mail).sort(), attachments.length + (calendarReply ? 1 : 0));
}

function hashOfAddress(address: string): Promise<string> {
  return hashOf("recipient", address.toLowerCase());
}

/** Remembers the drafts that Postern saved and replaced. One that the person has edited since is the person's. */
export class Drafts {
  readonly #saved: Table<Saved>;
  readonly #replaced: Table<Sent>;

  constructor(store: Store) {
    this.#saved = store.table(SAVED);
    this.#replaced = store.table(REPLACED);
  }

  async noteSaved(caller: string, id: string, mail: OutgoingMail, facts: Omit<Saved, "hash">): Promise<void> {
    const cleared = facts.cleared === "anyone" ? facts.cleared : await Promise.all(facts.cleared.map(hashOfAddress));
    const saved = { ...facts, hash: await hashOfContent(mail), cleared };
    unlessFailing(() => this.#saved.set(caller, id, saved));
  }

  async isOurs(caller: string, draft: Message): Promise<boolean> {
    return (await this.#recordOf(caller, draft))?.isOurs ?? false;
  }

  async isRisky(caller: string, draft: Message): Promise<boolean> {
    return (await this.#recordOf(caller, draft))?.isRisky ?? false;
  }

  async isForAnyone(caller: string, draft: Message): Promise<boolean> {
    return (await this.#recordOf(caller, draft))?.cleared === "anyone";
  }

  /** Those of `addresses` that may be given what a draft holds. */
  async clearedAmong(caller: string, draft: Message, addresses: string[]): Promise<string[]> {
    if (draft.status !== "draft") return [];
    const { cleared } = await this.#recordOf(caller, draft) ?? {};
    if (!cleared) return isFairlyAddressed(draft) ? addresses.filter((address) => isOn(draft, address)) : [];
    if (cleared === "anyone") return addresses;
    const hashes = await Promise.all(addresses.map(hashOfAddress));
    return addresses.filter((_, index) => cleared.includes(hashes[index]!));
  }

  async resultOf(caller: string, draftId: string, request: unknown): Promise<Sent | undefined> {
    return this.#replaced.get(caller, await hashOf(draftId, request));
  }

  /** Discards a draft whose successor is out or saved. That has worked, so any failure here is a warning. */
  async retire(caller: string, { draft, request }: Replaced, sent: Sent, inbox: Inbox, { warn }: Call): Promise<void> {
    if (sent.id === draft.id) return;
    const key = await hashOf(draft.id, request);
    unlessFailing(() => this.#replaced.set(caller, key, sent));
    // The person may have edited it while they were being asked.
    const now = await attempt(inbox.get(draft.id));
    if (hasCode(now, "not_found")) return;
    if (!(now instanceof ToolError) && await hashOfContent(now) !== await hashOfContent(draft)) {
      return warn("The old draft has just been edited, so it stays in Drafts.");
    }
    const changed = now instanceof ToolError ? now : await attempt(inbox.change([draft.id], { moveTo: "trash" }));
    const error = changed instanceof ToolError ? changed.details : changed[0]?.error;
    if (error && error.code !== "not_found") {
      warn(`The old draft is still in Drafts, and must not be sent. ${error.message}`);
    }
  }

  async #recordOf(caller: string, draft: Message): Promise<Saved | undefined> {
    const saved = draft.status === "draft" ? this.#saved.get(caller, draft.id) : undefined;
    return saved && saved.hash === await hashOfContent(draft) ? saved : undefined;
  }
}
