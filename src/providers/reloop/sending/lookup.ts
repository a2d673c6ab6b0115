import type { Delivery, EarlierSend, OutgoingMail, Receipt, SendIdentity } from "../../../backend/sending.ts";
import { attempt, ToolError } from "../../../support/errors.ts";
import { fetchThreadOf } from "../reading/lookups.ts";
import { isHeldByInbox, isMarkedDoubtful, sentUnder } from "./keys.ts";
import { hourOf, type Ledger } from "./ledger.ts";
import { droppedFrom, hasSameWords, isIdentical } from "./likeness.ts";
import { isOut, type Logged, SentLog } from "./log.ts";
import { type LogPosition, LookAlikes } from "./look_alikes.ts";
import type { Plan, ReloopCall } from "./plan.ts";

/** What is kept with a doubt. */
export interface AttemptNote {
  key: string;
  /** Where the log stood just before the attempt, if that is known. */
  before?: LogPosition;
}

/** Reloop writes a log before it sends. An attempt that has left none after this long never reached it. */
const SETTLING_MS = 5 * 60 * 1000;
/** How much later than its key a log can be dated, after a slow request or by another clock. */
const LOG_LAG_MS = 2 * 60 * 1000;
const SAFE: EarlierSend = { is: "safe" };
const UNSURE: EarlierSend = { is: "unsure" };

/** The log shows neither a template's variables nor a file's bytes. */
function logShowsContent({ template, attachments = [] }: OutgoingMail): boolean {
  return !template && attachments.length === 0;
}

/** Whether the log shows all that could make this mail another than one with the same words. */
function logShowsIdentity(mail: OutgoingMail, { isKeyed }: SendIdentity): boolean {
  const { headers = {}, tags = [], channelId, scheduledAt } = mail;
  return logShowsContent(mail) && !isKeyed && !channelId && !scheduledAt &&
    tags.length + Object.keys(headers).length === 0;
}

function isIn(mails: Logged[], { id }: Logged): boolean {
  return mails.some((logged) => logged.id === id);
}

function isFailed({ status }: Logged): boolean {
  return status === "failed";
}

function receiptOf({ id, status, createdAt }: Logged): Receipt {
  return { id, messageId: id, status, timestamp: createdAt };
}

/** A failure to transmit may still have reached some recipients, so only a mail that is out settles anything. */
function earlierSendOf(receipt: Receipt, refused?: Delivery["refused"]): EarlierSend {
  if (isOut(receipt)) return { is: "out", delivery: { receipt, replayed: true, refused } };
  const why = `Reloop logs an earlier attempt as ${receipt.status}, which does not show that no one got it. ` +
    `read_message with the id ${receipt.id} tells more.`;
  return { is: "unsure", why };
}

/** One search for an earlier send of one mail: in Reloop's log, and under its key where the log cannot tell. */
export class Lookup {
  readonly alikes: LookAlikes;

  constructor(
    private readonly plan: Plan,
    private readonly identity: SendIdentity,
    private readonly context: ReloopCall,
    private readonly ledger: Ledger,
  ) {
    this.alikes = new LookAlikes(new SentLog(context.request), plan.mail, (id) => ledger.isAnothers(id, identity));
  }

  /** Looks for a send that the journal does not know of. This hour's key needs no look, since the send itself will carry it. */
  async beforeSending(): Promise<EarlierSend> {
    const { mail, way } = this.plan;
    const lastHour = hourOf(Date.now()) - 1;
    const lastKey = this.ledger.keyOf(this.identity, lastHour);
    if (way === "scheduled") return await this.#underKey(lastKey, []) ?? SAFE;

    let suspects = await this.alikes.list();
    let attempts: Logged[] = [];
    if (logShowsIdentity(mail, this.identity)) {
      suspects = this.#withSameWords(await this.alikes.read(suspects));
      attempts = await this.#identicalAmong(suspects);
    } else if (suspects.some(isFailed)) attempts = await this.#failedAttemptsAmong(suspects);
    const found = this.#earlierSendAmong(attempts);
    if (found) return found;
    const isOfLastHour = ({ createdAt = "" }: Logged): boolean =>
      hourOf(Date.parse(createdAt) - LOG_LAG_MS) <= lastHour;
    return suspects.some(isOfLastHour) ? await this.#underKey(lastKey, suspects) ?? SAFE : SAFE;
  }

  /** Looks for an attempt whose outcome was never learnt, `ageMs` ago. */
  async inDoubt({ key, before }: AttemptNote, ageMs: number): Promise<EarlierSend> {
    const { mail, way } = this.plan;
    if (way === "scheduled") return await this.#underKey(key, []) ?? UNSURE;

    const listed = await this.alikes.list();
    const since = before && this.alikes.since(before);
    const suspects = since ?? listed;
    // What was logged since the attempt need only have its words. Anything else must be identical.
    const canTell = since ? logShowsContent(mail) : logShowsIdentity(mail, this.identity);
    const read = canTell ? await this.alikes.read(suspects) : [];
    const same = this.#withSameWords(read);
    const attempts = since ? same.filter((logged) => isIn(since, logged)) : await this.#identicalAmong(same);
    const found = this.#earlierSendAmong(attempts) ?? await this.#underKey(key, suspects);
    if (found) return found;

    const leftNoLog = this.alikes.isWhole && suspects.every((logged) => isIn(read, logged) && !isIn(same, logged));
    return leftNoLog && ageMs >= SETTLING_MS ? SAFE : UNSURE;
  }

  /** Notes that the pending log which a refusal has just left is this mail's, so that it holds up no other. */
  async claimLeftover(before: LogPosition): Promise<void> {
    await this.alikes.list();
    const leftover = this.alikes.since(before)?.find(({ status }) => status === "pending");
    this.ledger.claim(leftover?.id, this.identity);
  }

  /** A failure to transmit frees the key, so the key would not stop a second copy of these. */
  async #failedAttemptsAmong(suspects: Logged[]): Promise<Logged[]> {
    if (this.identity.isKeyed) {
      return await isMarkedDoubtful(this.context.request, this.identity) ? suspects.filter(isFailed) : [];
    }
    const same = this.#withSameWords(await this.alikes.read(suspects));
    return same.filter(({ failure = "" }) => /transmit/i.test(failure));
  }

  #withSameWords(mails: Logged[]): Logged[] {
    return mails.filter((logged) => hasSameWords(logged, this.plan.mail));
  }

  /** The same words can answer two mails, so a reply that is out must also follow its original in their thread. */
  async #identicalAmong(mails: Logged[]): Promise<Logged[]> {
    const { mail } = this.plan;
    const identical = mails.filter((logged) => isIdentical(logged, mail));
    if (!mail.inReplyTo || !identical.some(isOut)) return identical;
    const thread = await attempt(fetchThreadOf(this.context.request, mail.inReplyTo));
    const ids = thread instanceof ToolError ? [] : thread?.messages.map(({ id }) => id) ?? [];
    const later = ids.slice(ids.indexOf(mail.inReplyTo));
    return identical.filter((logged) => !isOut(logged) || later.includes(logged.id));
  }

  #earlierSendAmong(attempts: Logged[]): EarlierSend | undefined {
    const logged = attempts.find(isOut) ?? attempts[0];
    return logged && earlierSendOf(receiptOf(logged), droppedFrom(logged, this.plan.mail));
  }

  /** Undefined when Reloop keeps nothing under the key, or ignores keys. */
  async #underKey(key: string, suspects: Logged[]): Promise<EarlierSend | undefined> {
    const { request, call } = this.context;
    const { mail, way } = this.plan;
    if (way === "transactional") {
      const receipt = await sentUnder(request, key);
      return receipt && earlierSendOf(receipt);
    }
    if (!await isHeldByInbox(request, key)) return undefined;
    if (way === "scheduled") {
      call.warn("Reloop does not give a scheduled mail's id again. Without the first result it cannot be cancelled.");
      return { is: "out", delivery: { receipt: { status: "scheduled", timestamp: mail.scheduledAt }, replayed: true } };
    }
    // The inbox also holds the key of a reply that is still on its way, so the log must show that it has left.
    if (!suspects.some(isOut) || suspects.some(({ status }) => status === "pending")) return UNSURE;
    return earlierSendOf(suspects.length === 1 ? receiptOf(suspects[0]!) : { status: "sent" });
  }
}
