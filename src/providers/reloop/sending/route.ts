import {
  type Delivery,
  type Doubt,
  type EarlierSend,
  type OutgoingMail,
  recipientsOf,
  type Route,
  SendError,
  type SendIdentity,
} from "../../../backend/sending.ts";
import { attempt, type ErrorDetails, ToolError } from "../../../support/errors.ts";
import { ApiError } from "../failures.ts";
import { nonEmpty } from "../wire.ts";
import { attachmentsOf, uploadBinaries } from "./files.ts";
import { markDoubt } from "./keys.ts";
import { hourOf, type Ledger } from "./ledger.ts";
import { droppedFrom } from "./likeness.ts";
import { SentLog } from "./log.ts";
import { type AttemptNote, Lookup } from "./lookup.ts";
import { leavesPendingLog, readReceipt, sentNothing, withAdvice } from "./outcome.ts";
import type { Plan, ReloopCall } from "./plan.ts";

const HOW_TO_CHECK: Record<Plan["way"], string> = {
  transactional: "look for the mail with read_mailbox (folder sent), or in the logs of Reloop's dashboard.",
  reply: "look for the reply in its thread, with read_mailbox and the threadId.",
  scheduled: "ask the user to look for the mail in Reloop's dashboard.",
};
const RETRY_IS_SAFE = "Or retry with unchanged input, which looks for the mail and does not send it twice.";

function pendingReplay(id: string | undefined): ErrorDetails {
  return {
    code: "conflict",
    message: "An earlier attempt at this mail is still pending in Reloop, so it is not known to be sent.",
    fix: `read_message with the id ${id} shows its status. If it stays pending, send again with a new idempotencyKey.`,
  };
}

function failedReplay(id: string | undefined): ErrorDetails {
  return {
    code: "upstream_error",
    message: "An earlier attempt at this mail failed in Reloop, and this call sent nothing.",
    fix: `read_message with the id ${id} shows why. Call again to make a new attempt.`,
  };
}

/** Carries out a plan, under an idempotency key that a retry derives again. */
export class ReloopRoute implements Route {
  readonly mail: OutgoingMail;
  readonly howToCheck: string;
  #logPosition: AttemptNote["before"];

  constructor(private readonly plan: Plan, private readonly context: ReloopCall, private readonly ledger: Ledger) {
    this.mail = plan.mail;
    this.howToCheck = HOW_TO_CHECK[plan.way];
  }

  look(identity: SendIdentity, doubt?: Doubt): Promise<EarlierSend> {
    if (!doubt) return this.#search(identity, (lookup) => lookup.beforeSending());
    const note = doubt.note as AttemptNote | undefined;
    if (!note) return Promise.resolve({ is: "unsure" });
    return this.#search(identity, (lookup) => lookup.inDoubt(note, Date.now() - Date.parse(doubt.at)));
  }

  /** An attempt in doubt is made again only once it is known never to have arrived, so it needs no key of its own. */
  async send(identity: SendIdentity, beforeLeaving: (note: AttemptNote) => void): Promise<Delivery> {
    const body = { ...this.plan.body, attachments: await this.#attachments(identity) };
    const hour = hourOf(Date.now());
    const note = { key: this.ledger.keyOf(identity, hour), before: this.#logPosition };
    beforeLeaving(note);
    const answer = await attempt(this.context.request({
      method: "POST",
      path: this.plan.path,
      body,
      howToCheck: `${this.howToCheck} ${RETRY_IS_SAFE}`,
      idempotencyKey: note.key,
      uninterruptible: true,
      read: readReceipt,
    }));

    if (answer instanceof ToolError) {
      const isRefusal = answer instanceof ApiError && sentNothing(answer);
      if (!isRefusal) return this.#afterFailure(answer, identity, note);
      if (leavesPendingLog(answer, this.plan)) {
        this.ledger.spendKey(identity, hour);
        if (note.before) await this.#lookup(identity).claimLeftover(note.before);
      }
      throw new SendError(withAdvice(answer, this.plan), "not_sent");
    }
    const { id, status } = answer.receipt;
    // The pending log is older than this attempt, so the log's position says nothing about it.
    if (status === "pending") throw new SendError(pendingReplay(id), "unknown", { key: note.key });
    if (status === "failed") {
      this.ledger.spendKey(identity, hour);
      throw new SendError(failedReplay(id), "never_sent");
    }
    this.ledger.claim(id, identity);
    const { answeredAt: at, mail: { inReplyTo } } = this.plan;
    if (id && inReplyTo && at) this.ledger.answered.set(id, { id: inReplyTo, at });
    return { ...answer, refused: await this.#dropped(id) };
  }

  wasCancelled({ receipt: { id = "" } }: Delivery): boolean {
    return this.ledger.wasCancelled(id);
  }

  #lookup(identity: SendIdentity): Lookup {
    return new Lookup(this.plan, identity, this.context, this.ledger);
  }

  async #search(identity: SendIdentity, find: (lookup: Lookup) => Promise<EarlierSend>): Promise<EarlierSend> {
    const lookup = this.#lookup(identity);
    const found = await find(lookup);
    this.#logPosition = lookup.alikes.position;
    if (found.is === "out") this.ledger.claim(found.delivery.receipt.id, identity);
    return found;
  }

  async #afterFailure(failure: ToolError, identity: SendIdentity, note: AttemptNote): Promise<Delivery> {
    const reason = failure instanceof ApiError ? failure.reason : undefined;
    if (reason !== "key_reused" && reason !== "key_in_use") {
      if (identity.isKeyed) await markDoubt(this.context.request, identity);
      throw new SendError(failure.details, "unknown", note);
    }
    // The key is an earlier attempt's, which may be in the log already. The inbox refuses to replay that one when a
    // retry is spelt otherwise, or has new upload keys.
    const earlier = { key: note.key };
    const found = await this.#search(identity, (lookup) => lookup.inDoubt(earlier, 0));
    if (found.is === "out") return found.delivery;
    throw new SendError(failure.details, "unknown", earlier);
  }

  async #attachments(identity: SendIdentity): Promise<object[] | undefined> {
    const files = nonEmpty(this.mail.attachments ?? []);
    if (!files) return undefined;
    const paths = this.ledger.uploads.get(identity.mail) ?? await uploadBinaries(this.context.request, files);
    this.ledger.uploads.set(identity.mail, paths);
    return attachmentsOf(files, paths);
  }

  async #dropped(id: string | undefined): Promise<Delivery["refused"]> {
    // Losing the only recipient is an error, so there is nothing to look up.
    if (recipientsOf(this.mail).length < 2 || !id?.startsWith("eml_")) return undefined;
    const logged = await attempt(new SentLog(this.context.request).get(id));
    return logged instanceof ToolError ? undefined : droppedFrom(logged, this.mail);
  }
}
