import type { Message } from "../../../backend/message.ts";
import type { Call } from "../../../backend/provider.ts";
import { attempt, ToolError } from "../../../support/errors.ts";
import type { Requester } from "../request.ts";
import { timeOf } from "./cursor.ts";
import { fetchNewestSent, SENT_LIST_SIZE } from "./sent.ts";
import type { Threads } from "./threads.ts";

/** Enough for the longest digest. */
const MAX_THREADS_FETCHED = 26;

/** Whether a mail is one of ours that went out. */
export function hasLeft({ sent, status }: Pick<Message, "sent" | "status">): boolean {
  return sent && status !== "failed" && status !== "pending";
}

/** Gives the mail that a reply of ours answers, where that is known. */
export type Answered = (replyId: string) => { id: string; at: number } | undefined;

/** Whether a later mail of ours in its thread answers `mail`. A reply to an older mail leaves a newer one open. */
export function answers(
  reply: Pick<Message, "id" | "sent" | "status">,
  mail: Pick<Message, "id" | "at">,
  answered: Answered,
): boolean {
  if (!hasLeft(reply)) return false;
  const original = answered(reply.id);
  return !original || original.id === mail.id || original.at > timeOf(mail);
}

/** Tells whether a mail was answered. It asks the cheapest route first. */
export class Answers {
  #newestSent?: Promise<Message[] | ToolError>;

  constructor(
    private readonly request: Requester,
    private readonly call: Call,
    private readonly threads: Threads,
    private readonly answered: Answered,
    private readonly mailboxId?: string,
  ) {}

  /** Undefined when it cannot be told. */
  async isAnswered(message: Message): Promise<boolean | undefined> {
    if (!message.threadId) return undefined;
    if ((await this.threads.summaryOf(message, 1))?.messageCount === 1) return false;
    const answered = await this.#bySentList(message) ?? await this.#byThread(message.threadId, message);
    if (answered === undefined) this.call.warn("Some of this mail may have been answered although it does not say so.");
    return answered;
  }

  async #bySentList(message: Message): Promise<boolean | undefined> {
    const sent = await (this.#newestSent ??= attempt(fetchNewestSent(this.request, this.mailboxId)));
    if (sent instanceof ToolError) return undefined;
    const time = timeOf(message);
    const replies = sent.filter((mail) => mail.threadId === message.threadId && answers(mail, message, this.answered));
    if (replies.some((reply) => timeOf(reply) > time)) return true;
    // Older installs name no threads here, and only the thread can order two mails of the same millisecond.
    const namesThreads = sent.length === 0 || sent.some(({ threadId }) => threadId);
    const reachesBack = sent.length < SENT_LIST_SIZE || timeOf(sent.at(-1)!) < time;
    return namesThreads && reachesBack && replies.every((reply) => timeOf(reply) < time) ? false : undefined;
  }

  async #byThread(threadId: string, message: Message): Promise<boolean | undefined> {
    if (this.threads.listFailure || this.threads.fetched > MAX_THREADS_FETCHED) return undefined;
    const outline = await this.threads.outline(threadId);
    if (outline instanceof ToolError) return undefined;
    return outline.mails.slice(outline.mails.findIndex(({ id }) => id === message.id) + 1)
      .some((mail) => answers(mail, message, this.answered));
  }
}
