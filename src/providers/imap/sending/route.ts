import type { Buffer } from "node:buffer";
import type { Call } from "../../../backend/provider.ts";
import {
  type Delivery,
  type Doubt,
  type EarlierSend,
  type OutgoingMail,
  recipientsOf,
  type Route,
  type SendIdentity,
} from "../../../backend/sending.ts";
import type { Account } from "../../../config/account.ts";
import { attempt, hasCode, ToolError } from "../../../support/errors.ts";
import { LocalTime } from "../../../support/local_time.ts";
import { valuesOf } from "../headers.ts";
import type { Session } from "../session/session.ts";
import { compose, type Composed } from "./compose.ts";
import { type Copy, FILED_HEADER, REFUSED_HEADER } from "./copies.ts";
import { messageIdsOf } from "./message_id.ts";
import { fileSent, findSent, type Unfiled } from "./sent_folder.ts";
import { openSubmission } from "./submit.ts";
import { markAnswered, type ThreadHeaders } from "./thread.ts";

const BCC_UNKNOWN = "Sent holds the same mail from this hour, and its copy does not show who was in Bcc.";
/** Takes as much room as any real one. */
const LONGEST_STAMP = { messageId: `<${"0".repeat(300)}@invalid>`, date: "Thu, 01 Jan 1970 00:00:00 +0000" };

function sentAt(date: Date, id: string | undefined): Delivery["receipt"] {
  return { id, messageId: id, status: "sent", timestamp: date.toJSON() ?? undefined };
}

function earlierDelivery({ id, mail }: Copy): Delivery {
  const refused = (valuesOf(mail, REFUSED_HEADER)[0]?.match(/\S+/g) ?? [])
    .map((encoded) => ({ address: decodeURI(encoded), reason: "the mail server refused it." }));
  return { receipt: sentAt(new Date(valuesOf(mail, "date")[0] ?? NaN), id), replayed: true, refused };
}

/** One mail's way out: over SMTP or through Graph, with Sent as the record of what has gone. */
export class MailRoute implements Route {
  readonly howToCheck = "ask the user to find out whether the recipient has it, since Sent may not show it.";
  #firstUid?: number;
  #composed?: Composed;

  constructor(
    readonly mail: OutgoingMail,
    private readonly thread: ThreadHeaders,
    private readonly account: Account,
    private readonly session: Session,
    private readonly call: Call,
  ) {}

  /** Refuses a mail that Graph would not take, before the person is asked about it. */
  async checked(): Promise<this> {
    if (!this.account.graphUrl) return this;
    const { requireFaithful, requireRoomFor } = await import("./graph.ts");
    requireRoomFor(this.mail);
    const trial = await compose(this.mail, { ...LONGEST_STAMP, ...this.thread });
    await requireFaithful(trial.ownCopy(), this.mail);
    return this;
  }

  /** Neither way can be asked about a mail, so one that is in doubt stays so unless Sent shows it. */
  async look(identity: SendIdentity, doubt?: Doubt): Promise<EarlierSend> {
    const messageIds = messageIdsOf("sent", this.mail, identity);
    const found = await attempt(findSent(this.session, this.mail, messageIds, this.call.signal));
    if (found instanceof ToolError) {
      if (doubt) return { is: "unsure" };
      // Offering a refused password to SMTP as well would only bring a lockout nearer.
      if (hasCode(found, "unauthorized")) throw found;
      this.call.warn("Sent could not be read, so a copy that Postern has no note of would have gone unnoticed.");
      return { is: "safe" };
    }
    const { copies, nextUid } = found;
    this.#firstUid = nextUid;
    const copy = copies.find(({ bcc }) => bcc === "same");
    if (copy) {
      await this.#markAnswered();
      return { is: "out", delivery: earlierDelivery(copy) };
    }
    if (copies.length > 0) return { is: "unsure", why: BCC_UNKNOWN };
    return doubt ? { is: "unsure" } : { is: "safe" };
  }

  async send(identity: SendIdentity, beforeLeaving: () => void): Promise<Delivery> {
    const now = Date.now();
    const date = new Date(now);
    const [messageId] = messageIdsOf("sent", this.mail, identity, now);
    const refused = await this.#handOver(await this.#compose(messageId, date), beforeLeaving);
    const unfinished: Unfiled = { messageId, firstUid: this.#firstUid };
    return { receipt: sentAt(date, undefined), replayed: false, refused, unfinished };
  }

  /** Files the copy and marks the original. The mail itself is not kept, but a repeat brings it again. */
  async finish({ unfinished, ...delivery }: Delivery): Promise<Delivery> {
    const { mail, session, call } = this;
    const unfiled = unfinished as Unfiled;
    const date = new Date(delivery.receipt.timestamp!);
    const marks = {
      [FILED_HEADER]: "yes",
      [REFUSED_HEADER]: (delivery.refused ?? []).map(({ address }) => encodeURI(address)).join(" "),
    };
    const ownCopy = async (): Promise<Buffer> => (await this.#compose(unfiled.messageId, date)).ownCopy(marks);
    const filing = fileSent(session, mail, unfiled, ownCopy, call.warn).then((id) => sentAt(date, id));
    const receipt = await this.#afterSending(filing, "its copy may be missing from Sent");
    await this.#markAnswered();
    return receipt ? { ...delivery, receipt } : { ...delivery, unfinished };
  }

  async #handOver(composed: Composed, beforeLeaving: () => void): Promise<Delivery["refused"]> {
    const { account, mail } = this;
    if (!account.smtp) {
      await (await import("./graph.ts")).sendThroughGraph(account, mail, composed.ownCopy(), beforeLeaving);
      return [];
    }
    const byLowerCase = new Map(recipientsOf(mail).map((address) => [address.toLowerCase(), address]));
    using submission = await openSubmission({ ...account, smtp: account.smtp });
    const envelope = { from: mail.from.address, to: [...byLowerCase.values()] };
    return await submission.send(envelope, composed.outgoing, beforeLeaving);
  }

  async #compose(messageId: string, at: Date): Promise<Composed> {
    const date = new LocalTime(this.account.timeZone).headerDate(at.getTime());
    return this.#composed ??= await compose(this.mail, { messageId, date, ...this.thread });
  }

  async #markAnswered(): Promise<void> {
    const { inReplyTo } = this.mail;
    if (!inReplyTo) return;
    await this.#afterSending(markAnswered(this.session, inReplyTo), "the original could not be marked as answered");
  }

  /** The mail is out, so whatever goes wrong now is a warning. An error would invite the agent to send it again. */
  async #afterSending<T>(work: Promise<T>, loss: string): Promise<T | undefined> {
    try {
      return await work;
    } catch (error) {
      this.call.warn(`The mail was sent, but ${loss}.${error instanceof ToolError ? ` ${error.message}` : ""}`);
      return undefined;
    }
  }
}
