import {
  type Doubt,
  type OutgoingMail,
  type Receipt,
  REPEAT_WINDOW_MS,
  type SendIdentity,
  type Standing,
} from "../../../backend/sending.ts";
import { attempt, hasCode, ToolError } from "../../../support/errors.ts";
import { isHeldByInbox, sentUnder } from "./keys.ts";
import { hourOf, type Ledger } from "./ledger.ts";
import { droppedFrom, hasSameWords, isIdentical, resembles, searchFor, topicOf } from "./likeness.ts";
import { isOut, type Logged, type LogPage, SentLog } from "./log.ts";
import type { Context, Plan } from "./plan.ts";

/** What is kept with a doubt. */
export interface AttemptNote {
  key: string;
  /** Where the log stood just before the attempt: at its newest look-alike, if any. Absent if it could not be read. */
  before?: { newestId?: string };
}

const LOG_PAGE = 100;
/** Reloop writes a log before it sends. An attempt that has left none after this long never reached it. */
const SETTLING_MS = 5 * 60 * 1000;
const SAFE: Standing = { is: "safe" };
const UNSURE: Standing = { is: "unsure" };

/** The log shows neither a template's variables nor a file's bytes. */
function logShowsContent({ template, attachments = [] }: OutgoingMail): boolean {
  return !template && attachments.length === 0;
}

/** Whether the log shows all that makes this mail another than one with the same words. */
function logShowsIdentity(mail: OutgoingMail, { isKeyed }: SendIdentity): boolean {
  const { headers = {}, tags = [], channelId, scheduledAt } = mail;
  return logShowsContent(mail) && !isKeyed && !channelId && !scheduledAt &&
    tags.length + Object.keys(headers).length === 0;
}

function isIn(mails: Logged[], { id }: Logged): boolean {
  return mails.some((logged) => logged.id === id);
}

function receiptOf({ id, status, createdAt }: Logged): Receipt {
  return { id, messageId: id, status, timestamp: createdAt };
}

/** A failure to transmit may still have reached some recipients, so only a mail that is out settles anything. */
function standingOf(receipt: Receipt, refused?: ReturnType<typeof droppedFrom>): Standing {
  if (isOut(receipt)) return { is: "out", delivery: { receipt, replayed: true, refused } };
  const why = `Reloop's log shows an earlier attempt as ${receipt.status}, so it is not known to be sent or unsent. ` +
    `read_message with the id ${receipt.id} shows more.`;
  return { is: "unsure", why };
}

/** One search for an earlier send of one mail: first in Reloop's log, and under a key where the log cannot tell. */
export class Lookup {
  readonly #log: SentLog;
  /** The last hour's mail that the list cannot tell from this one. Undefined when the log could not be read. */
  #alike: LogPage | undefined;

  constructor(
    private readonly plan: Plan,
    private readonly identity: SendIdentity,
    private readonly context: Context,
    private readonly ledger: Ledger,
  ) {
    this.#log = new SentLog(context.request);
  }

  /** Where the log stood at this look. */
  get position(): AttemptNote["before"] {
    return this.#alike && { newestId: this.#alike.mails[0]?.id };
  }

  /** Looks for another process's send, before this process has made any that is in doubt. */
  async beforeSending(): Promise<Standing> {
    const lastHour = hourOf(Date.now()) - 1;
    // This hour's key needs no look, as the send itself will carry it.
    const lastKey = this.ledger.keyOf(this.identity, lastHour);
    if (this.plan.way === "scheduled") return await this.#underKey(lastKey) ?? SAFE;

    const canReadOn = await this.#list();
    let suspects = this.#unclaimed(this.#alike?.mails);
    if (canReadOn && logShowsIdentity(this.plan.mail, this.identity)) {
      suspects = (await this.#withBodies(suspects)).filter((logged) => hasSameWords(logged, this.plan.mail));
      const standing = this.#standingAmong(await this.#identicalAmong(suspects));
      if (standing) return standing;
    }
    if (!suspects.some(({ createdAt = "" }) => hourOf(Date.parse(createdAt)) <= lastHour)) return SAFE;
    return await this.#underKey(lastKey) ?? SAFE;
  }

  /** Looks for this process's own attempt, whose outcome is not known. */
  async inDoubt({ at, note }: Doubt): Promise<Standing> {
    if (!note) return UNSURE;
    const { key, before } = note as AttemptNote;
    if (this.plan.way === "scheduled") return await this.#underKey(key) ?? UNSURE;

    const canReadOn = await this.#list();
    const { mail } = this.plan;
    const suspects = this.#unclaimed(this.#alike?.mails);
    const since = before && this.#loggedSince(before);
    // What was logged since the attempt need only have its words. Without that knowledge it must be identical.
    const isTelling = since ? logShowsContent(mail) : logShowsIdentity(mail, this.identity);
    const read = canReadOn && isTelling ? await this.#withBodies(since ?? suspects) : [];
    const same = read.filter((logged) => hasSameWords(logged, mail));
    const attempts = since ? same.filter((logged) => isIn(since, logged)) : await this.#identicalAmong(same);
    const standing = this.#standingAmong(attempts) ?? await this.#underKey(key);
    if (standing) return standing;

    const isRuledOut = (logged: Logged): boolean => isIn(read, logged) && !isIn(same, logged);
    const leftNoLog = this.#alike?.isWhole && (since ?? suspects).every(isRuledOut);
    return leftNoLog && Date.now() - Date.parse(at) >= SETTLING_MS ? SAFE : UNSURE;
  }

  /** What it means that the inbox holds this mail's key: it took the mail, or is still at it. */
  #whenKeyIsHeld(): Standing {
    if (this.plan.way === "scheduled") {
      this.context.call.warn("Reloop does not give a scheduled mail's id again, so this one cannot be cancelled here.");
      const receipt = { status: "scheduled", timestamp: this.plan.mail.scheduledAt };
      return { is: "out", delivery: { receipt, replayed: true } };
    }
    const suspects = this.#unclaimed(this.#alike?.mails);
    if (suspects.length === 0 || suspects.some(({ status }) => status === "pending")) return UNSURE;
    return standingOf(suspects.length === 1 ? receiptOf(suspects[0]!) : { status: "sent" });
  }

  #loggedSince({ newestId }: { newestId?: string }): Logged[] | undefined {
    const mails = this.#alike?.mails;
    const seenFrom = mails?.findIndex(({ id }) => id === newestId) ?? -1;
    return mails && this.#unclaimed(seenFrom < 0 ? mails : mails.slice(0, seenFrom));
  }

  /** Reads the log's list. Gives whether another request is worth making. */
  async #list(): Promise<boolean> {
    const { mail } = this.plan;
    const since = Date.now() - REPEAT_WINDOW_MS;
    const search = searchFor(topicOf(mail.subject, mail));
    const page = await attempt(this.#log.list({ search, start_date: new Date(since).toISOString(), limit: LOG_PAGE }));
    if (page instanceof ToolError) return !hasCode(page, "timeout", "network_error", "unauthorized", "rate_limited");
    this.#alike = { ...page, mails: page.mails.filter((logged) => this.#isRecentlyAlike(logged)) };
    return true;
  }

  #isRecentlyAlike(logged: Logged): boolean {
    return Date.parse(logged.createdAt ?? "") > Date.now() - REPEAT_WINDOW_MS && resembles(logged, this.plan.mail);
  }

  #unclaimed(mails: Logged[] = []): Logged[] {
    return mails.filter(({ id }) => !this.ledger.isAnothers(id, this.identity));
  }

  /** In one request: a lone suspect by its id, and otherwise whichever look-alikes the sent list still shows. */
  async #withBodies(suspects: Logged[]): Promise<Logged[]> {
    const { mail } = this.plan;
    if (this.#alike?.isWhole && suspects.length === 0) return [];
    const read = await attempt(
      this.#alike?.isWhole && suspects.length === 1
        ? this.#log.get(suspects[0]!.id).then((logged) => [logged])
        : this.#log.newest(searchFor(mail.text ?? topicOf(mail.subject, mail))),
    );
    return read instanceof ToolError ? [] : this.#unclaimed(read).filter((logged) => this.#isRecentlyAlike(logged));
  }

  /** The same words can answer two mails, so a reply that is out must also follow its original in their thread. */
  async #identicalAmong(mails: Logged[]): Promise<Logged[]> {
    const { mail } = this.plan;
    const identical = mails.filter((logged) => isIdentical(logged, mail));
    if (!mail.inReplyTo || !identical.some(isOut)) return identical;
    const thread = await attempt(this.context.inbox.threadOf(mail.inReplyTo));
    const ids = thread instanceof ToolError ? [] : thread?.messages.map(({ id }) => id) ?? [];
    const later = ids.slice(ids.indexOf(mail.inReplyTo));
    return identical.filter((logged) => !isOut(logged) || later.includes(logged.id));
  }

  #standingAmong(attempts: Logged[]): Standing | undefined {
    const logged = attempts.find(isOut) ?? attempts[0];
    return logged && standingOf(receiptOf(logged), droppedFrom(logged, this.plan.mail));
  }

  async #underKey(key: string): Promise<Standing | undefined> {
    const { request } = this.context;
    if (this.plan.way !== "transactional") return await isHeldByInbox(request, key) ? this.#whenKeyIsHeld() : undefined;
    const receipt = await sentUnder(request, key);
    return receipt && standingOf(receipt);
  }
}
