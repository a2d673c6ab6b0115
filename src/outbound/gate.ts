import type { Inbox } from "../backend/inbox.ts";
import type { Message } from "../backend/message.ts";
import type { Call, Caller, Wording } from "../backend/provider.ts";
import {
  type AccountChoice,
  type Delivery,
  type OutgoingMail,
  recipientsOf,
  type Sender,
  SendError,
  type SendIdentity,
} from "../backend/sending.ts";
import type { Store } from "../store/mod.ts";
import { invalid, ToolError } from "../support/errors.ts";
import { requireAllowed } from "./allowlist.ts";
import { Answers } from "./answers.ts";
import { type Ask, notApproved } from "./approval.ts";
import { ChangeGuard } from "./change_guard.ts";
import { type Memory, NOTHING_PASSED_ON, reasonsToAsk } from "./concerns.ts";
import { Drafting } from "./drafting.ts";
import { Drafts } from "./drafts.ts";
import { addressesInHeaders, requireSafeHeaders } from "./headers.ts";
import { HourlyLimit } from "./hourly_limit.ts";
import { hashOf, identify, ownerOf } from "./identity.ts";
import { Journal } from "./journal.ts";
import { questionAbout } from "./mail_question.ts";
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
  /** Unguarded, for discarding a draft that has been replaced. */
  inbox: Inbox;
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

/** What every send passes. Its records in the store are all that outlives a request. */
export class Gate {
  readonly #journal: Journal;
  readonly #limit: HourlyLimit | undefined;
  readonly #memory: Memory;
  readonly #drafts: Drafts;
  readonly #drafting: Drafting;
  readonly #answers: Answers;
  readonly #removals: Removals;

  constructor(private readonly policy: Policy, private readonly wording: Wording, store: Store) {
    this.#journal = new Journal(store);
    this.#limit = policy.maxSendsPerHour === undefined ? undefined : new HourlyLimit(policy.maxSendsPerHour, store);
    this.#drafts = new Drafts(store);
    this.#memory = { passingOn: new PassingOn(store, this.#drafts), seenSecrets: new SeenSecrets(store) };
    this.#drafting = new Drafting(policy, this.#drafts, this.#memory.passingOn);
    this.#answers = new Answers(store);
    this.#removals = new Removals(store);
  }

  /** The guard for one call's changes to mail and contacts, unless the person is never asked. */
  guardFor({ id }: Caller, ask: Ask): ChangeGuard | undefined {
    return includes(this.policy, "risky") ? new ChangeGuard(id, ask, this.#removals, this.#drafts) : undefined;
  }

  /** Takes note of what the model is shown of a mail, whatever the mode: another process may share the store. */
  async noteShown(caller: Caller, message: Message, body: string): Promise<void> {
    if (isFresh(message)) await this.#memory.seenSecrets.note(await ownerOf(caller.id), message, body);
  }

  /** Opens the gate for one call. Among several accounts, each mail's `from` chooses one unless `isChosen`. */
  open(sending: SendingCall, isChosen: boolean = false): Outbound {
    const { caller, sender, call } = sending;
    const on = (choice: AccountChoice): SendingCall => ({ ...sending, sender: sender.forAccount?.(choice) ?? sender });
    const account = isChosen ? sender.account : undefined;
    return {
      own: (account ?? sender).own,
      account,
      forAccount: (choice) => this.open(on(choice), true),
      draftsOnly: sending.draftsOnly,
      lookUp: sender,
      send: async (mail, options = {}) =>
        await this.#pass(mail, options, isChosen ? sending : on({ from: mail.from.address })),
      repeatOf: async (draftId, request) => {
        const sent = await this.#drafts.resultOf(await ownerOf(caller.id), draftId, request);
        if (sent) call.warn("This call had already been made, so this is the first result and nothing new was done.");
        return sent && { ...sent, duplicate: true };
      },
    };
  }

  async #pass(mail: OutgoingMail, options: SendOptions, sending: SendingCall): Promise<Sent> {
    const { caller, sender, inbox, call, draftsOnly } = sending;
    const isDraft = options.draft || draftsOnly;
    requireSafeHeaders(mail);
    this.#requireAllowed(mail);
    if (!isDraft && recipientsOf(mail).length === 0) throw invalid("The mail has no recipient.", "Give to, cc or bcc.");
    const inReplyTo = mail.inReplyTo && (await sender.lastingIdOf?.(mail.inReplyTo) ?? mail.inReplyTo);
    const senderId = sender.account?.id ?? caller.id;
    const turn = options.rsvp && !isDraft
      ? await this.#answers.turnOf(await ownerOf(senderId), options.rsvp, options.idempotencyKey)
      : undefined;
    const identity = await identify(senderId, { ...mail, inReplyTo }, (turn ?? options).idempotencyKey);
    const sent = isDraft
      ? reportDraft(await this.#saveDraft(mail, identity, options, sending), !options.draft, call)
      : reportSend(await this.#send(mail, identity, options, sending), mail, this.wording, call);
    turn?.onSent();
    if (options.replaces) await this.#drafts.retire(await ownerOf(caller.id), options.replaces, sent, inbox, call);
    return sent;
  }

  #requireAllowed(mail: OutgoingMail): void {
    const { allowedRecipients } = this.policy;
    if (allowedRecipients) requireAllowed([...recipientsOf(mail), ...addressesInHeaders(mail)], allowedRecipients);
  }

  async #saveDraft(
    mail: OutgoingMail,
    identity: SendIdentity,
    options: SendOptions,
    sending: SendingCall,
  ): Promise<Delivery> {
    const { caller, sender, call, ask, draftsOnly } = sending;
    return await this.#drafting.pass(
      { caller: await ownerOf(caller.id), mail, identity, options, sender, ask, maySend: !draftsOnly },
      () => this.#journal.draftOnce(identity, call, () => sender.saveDraft(mail, identity)),
    );
  }

  async #send(
    asked: OutgoingMail,
    identity: SendIdentity,
    options: SendOptions,
    sending: SendingCall,
  ): Promise<Delivery> {
    const route = await sending.sender.route(asked);
    this.#requireAllowed(route.mail);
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
    { sender, ask, ...sending }: SendingCall,
  ): Promise<void> {
    const caller = await ownerOf(sending.caller.id);
    const concerns = await reasonsToAsk(mail, options, { caller, sender }, this.policy, this.#memory);
    concerns.push(...await this.#drafting.concernsAboutSending(caller, options));
    if (concerns.length === 0) {
      if (options.objection) throw options.objection;
      return;
    }
    if (options.objection) concerns.push({ text: options.objection.message });
    // The identity covers the files' bytes. The mail adds what an identity overlooks, such as display names, but
    // not a calendar reply, which is stamped anew in each call.
    const binding = await hashOf(identity.mail, { ...mail, attachments: undefined, calendarReply: undefined });
    const { passedOn = NOTHING_PASSED_ON } = options;
    const answer = await ask(
      binding,
      async () => questionAbout(mail, concerns, passedOn, await sourcesOf(passedOn, sender)),
    );
    if (answer !== "yes") throw notApproved("mail", answer, concerns);
    for (const { onYes } of concerns) onYes?.();
  }
}
