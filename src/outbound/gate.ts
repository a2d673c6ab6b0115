import type { Message } from "../backend/message.ts";
import type { Call, Caller, Wording } from "../backend/provider.ts";
import {
  type Delivery,
  type OutgoingMail,
  recipientsOf,
  type Sender,
  SendError,
  type SendIdentity,
} from "../backend/sending.ts";
import type { Store } from "../store/mod.ts";
import { sameAddress } from "../support/address.ts";
import { invalid, ToolError } from "../support/errors.ts";
import { requireAllowed } from "./allowlist.ts";
import { type Ask, notApproved } from "./approval.ts";
import { ChangeGuard } from "./change_guard.ts";
import { concernsAboutSideChannels, type Memory, NOTHING_PASSED_ON, reasonsToAsk } from "./concerns.ts";
import { addressesInHeaders, requireSafeHeaders } from "./headers.ts";
import { HourlyLimit } from "./hourly_limit.ts";
import { hashOf, identify } from "./identity.ts";
import { Journal } from "./journal.ts";
import { questionAbout } from "./mail_question.ts";
import { OwnDrafts } from "./own_drafts.ts";
import { PassingOn } from "./passing_on.ts";
import { includes, type Policy } from "./policy.ts";
import { Removals } from "./removals.ts";
import { reportDraft, reportSend } from "./report.ts";
import { isFresh, SeenSecrets } from "./seen_secrets.ts";
import { sourcesOf } from "./sources.ts";
import type { Outbound, SendOptions, Sent } from "./types.ts";

/** One tool call, as the gate sees it. */
export interface SendingCall {
  caller: Caller;
  call: Call;
  sender: Sender;
  ask: Ask;
  draftsOnly: boolean;
}

function requireFuture({ scheduledAt }: OutgoingMail, { whereToLook }: Wording): void {
  if (!scheduledAt || Date.parse(scheduledAt) > Date.now()) return;
  throw invalid(
    `scheduledAt is not in the future. It is now ${new Date().toISOString()}.`,
    `Give a later time. If this is a retry, first check in ${whereToLook} that the mail has not gone out.`,
  );
}

/** A service may choose a reply's recipient itself. A tool that named someone else must not reach that one unawares. */
function requireSameTarget(asked: OutgoingMail, real: OutgoingMail): void {
  const missed = asked.to.filter(({ address }) => !real.to.some((target) => sameAddress(target.address, address)));
  if (missed.length === 0) return;
  const [wanted, reached] = [missed, real.to].map((list) => list.map(({ address }) => address).join(", "));
  throw invalid(
    `This reply would go to ${reached}, not to ${wanted}. Nothing was sent.`,
    "To write to someone else, send a new mail instead of a reply.",
  );
}

/** What every send passes. Its records in the store are all that outlives a request. */
export class Gate {
  readonly #journal: Journal;
  readonly #limit: HourlyLimit | undefined;
  readonly #memory: Memory;
  readonly #ownDrafts: OwnDrafts;
  readonly #removals: Removals;

  constructor(private readonly policy: Policy, private readonly wording: Wording, store: Store) {
    this.#journal = new Journal(store);
    this.#limit = policy.maxSendsPerHour === undefined ? undefined : new HourlyLimit(policy.maxSendsPerHour, store);
    this.#memory = { passingOn: new PassingOn(store), seenSecrets: new SeenSecrets(store) };
    this.#ownDrafts = new OwnDrafts(store);
    this.#removals = new Removals(store);
  }

  /** The guard for one call's changes to mail and contacts, unless the person is never asked. */
  guardFor({ id }: Caller, ask: Ask): ChangeGuard | undefined {
    return includes(this.policy, "risky") ? new ChangeGuard(id, ask, this.#removals, this.#ownDrafts) : undefined;
  }

  /** Takes note of what the model is shown of a mail, whatever the mode: another process may share the store. */
  async noteShown({ id }: Caller, message: Message, body: string): Promise<void> {
    if (isFresh(message)) await this.#memory.seenSecrets.note(await hashOf("caller", id), message, body);
  }

  /** Opens the gate for one call. */
  open(sending: SendingCall): Outbound {
    return { own: sending.sender.own, send: (mail, options = {}) => this.#pass(mail, options, sending) };
  }

  async #pass(mail: OutgoingMail, options: SendOptions, sending: SendingCall): Promise<Sent> {
    requireSafeHeaders(mail);
    this.#requireAllowed(mail, options);
    const inReplyTo = mail.inReplyTo && (await sending.sender.lastingIdOf?.(mail.inReplyTo) ?? mail.inReplyTo);
    const identity = await identify(sending.caller.id, { ...mail, inReplyTo }, options.idempotencyKey);
    if (options.draft || sending.draftsOnly) {
      return reportDraft(await this.#saveDraft(mail, identity, options, sending), !options.draft, sending.call);
    }
    return reportSend(await this.#send(mail, identity, options, sending), mail, this.wording, sending.call);
  }

  #requireAllowed(mail: OutgoingMail, { mayAlsoReach = [] }: SendOptions): void {
    const { allowedRecipients } = this.policy;
    if (allowedRecipients) {
      requireAllowed([...recipientsOf(mail), ...mayAlsoReach, ...addressesInHeaders(mail)], allowedRecipients);
    }
  }

  async #saveDraft(
    mail: OutgoingMail,
    identity: SendIdentity,
    options: SendOptions,
    { sender, call }: SendingCall,
  ): Promise<Delivery> {
    if (options.objection) throw options.objection;
    // Opening a draft to review it would load remote content, and the review would not show a header.
    const [concern] = includes(this.policy, "strangers") ? await concernsAboutSideChannels(mail, options) : [];
    if (concern) {
      const message = `No draft was saved. ${concern.text}`;
      throw new ToolError({ code: "blocked_by_policy", message, fix: concern.remedy! });
    }
    const saved = await this.#journal.draftOnce(identity, call, () => sender.saveDraft(mail, identity));
    if (!saved.replayed && saved.receipt.id) await this.#ownDrafts.note(identity.caller, saved.receipt.id, mail);
    return saved;
  }

  async #send(
    asked: OutgoingMail,
    identity: SendIdentity,
    options: SendOptions,
    sending: SendingCall,
  ): Promise<Delivery> {
    const route = await sending.sender.route(asked);
    this.#requireAllowed(route.mail, options);
    requireSameTarget(asked, route.mail);
    let uncount: (() => void) | undefined;
    const clear = async (isRetry: boolean): Promise<void> => {
      // A retry can come after the time has passed. Refusing that would invite the same mail with another time.
      if (!isRetry) requireFuture(asked, this.wording);
      this.#limit?.requireRoom(identity.caller);
      await this.#requireApproval(route.mail, identity, options, sending);
      sending.call.signal.throwIfAborted();
      uncount = this.#limit?.count(identity.caller);
    };
    try {
      const delivery = await this.#journal.sendOnce({ identity, route, call: sending.call, clear });
      if (delivery.replayed) uncount?.();
      return delivery;
    } catch (error) {
      const mayBeOut = error instanceof SendError ? error.outcome === "unknown" : !(error instanceof ToolError);
      if (!mayBeOut) uncount?.();
      throw error;
    }
  }

  /** Returns only when nothing calls for the person's approval, or the person has approved exactly this mail. */
  async #requireApproval(
    mail: OutgoingMail,
    identity: SendIdentity,
    options: SendOptions,
    { sender, ask }: SendingCall,
  ): Promise<void> {
    const concerns = await reasonsToAsk(mail, options, { caller: identity.caller, sender }, this.policy, this.#memory);
    if (concerns.length === 0) {
      if (options.objection) throw options.objection;
      return;
    }
    if (options.objection) concerns.push({ text: options.objection.message });
    // The identity covers the files' bytes. The mail adds what an identity overlooks, such as display names.
    const binding = await hashOf(identity.mail, { ...mail, attachments: undefined });
    const { passedOn = NOTHING_PASSED_ON } = options;
    const answer = await ask(
      binding,
      async () => questionAbout(mail, concerns, passedOn, await sourcesOf(passedOn, sender)),
    );
    if (answer !== "yes") throw notApproved("mail", answer, concerns);
    for (const { onYes } of concerns) onYes?.();
  }
}
