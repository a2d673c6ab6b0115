import { answersNothing } from "../../../backend/automatic_mail.ts";
import type { Message } from "../../../backend/message.ts";
import { attempt, hasCode, ToolError } from "../../../support/errors.ts";
import { isTooLarge } from "../failures.ts";
import type { Requester } from "../request.ts";
import { count, list, objects, text, texts, type Wire } from "../wire.ts";
import { timeOf } from "./cursor.ts";
import { fetchMessage, fetchThread, findThreadId } from "./lookups.ts";

/** What the thread list says of a thread. A time that it does not give is NaN. */
export interface Summary {
  id: string;
  subject: string;
  participants: string[];
  /** When its latest mail was stored. */
  endsAt: number;
  status?: string;
  messageCount?: number;
  /** No mail of the thread is older than this. */
  startsAt: number;
}

/** A thread without its bodies, which is little enough to keep. */
export interface Outline {
  status?: string;
  /** In reading order. */
  mails: (Pick<Message, "id" | "sent" | "unread" | "starred" | "status" | "at"> & { isAutomatic: boolean })[];
}

const PAGE_SIZES = { first: 50, later: 200 };
const MAX_PAGES = 25;
/** A mail and its thread get their times a moment apart, and from different clocks. */
const CLOCK_MARGIN_MS = 60_000;

function lastMailOf(thread: Wire): number {
  return timeOf({ at: text(thread.lastMessageAt) });
}

function readSummary(thread: Wire): Summary {
  const startsAt = Math.min(timeOf({ at: text(thread.createdAt) }), lastMailOf(thread)) - CLOCK_MARGIN_MS;
  return {
    id: text(thread.id) ?? "",
    subject: text(thread.subject) ?? "",
    participants: texts(thread.participants),
    endsAt: lastMailOf(thread),
    status: text(thread.status),
    messageCount: count(thread.messageCount),
    startsAt,
  };
}

/** What one operation has learnt about threads. The list is read only as far as needed, and no thread twice. */
export class Threads {
  /** Why the list could not be read, once that has happened. */
  listFailure?: ToolError;
  readonly #summaries = new Map<unknown, Summary>();
  readonly #outlines = new Map<string, Outline | ToolError>();
  #progress = { pages: 0, offset: 0, reached: Infinity };
  #findsThreadByMail = true;

  constructor(private readonly request: Requester, private readonly mailboxId?: string) {}

  /** How many threads have been fetched whole. */
  get fetched(): number {
    return this.#outlines.size;
  }

  /** The summary of a mail's thread. The list is ordered by latest mail, so the thread comes before the mail's time. */
  async summaryOf(message: Message, maxPages: number = MAX_PAGES): Promise<Summary | undefined> {
    while (!this.#summaries.has(message.threadId) && !this.listFailure) {
      const { pages, offset, reached } = this.#progress;
      if (pages >= maxPages || reached === -Infinity || reached < timeOf(message) - CLOCK_MARGIN_MS) break;
      const limit = pages === 0 ? PAGE_SIZES.first : PAGE_SIZES.later;
      const threads = await attempt(this.#list({ mailboxId: this.mailboxId, limit, offset }));
      if (threads instanceof ToolError) this.listFailure = threads;
      else this.#take(threads, limit);
    }
    return this.#summaries.get(message.threadId);
  }

  /** The threads that have mail from this one's time on, or undefined when the list could not be read that far. */
  async from(message: Message): Promise<Summary[] | undefined> {
    await this.summaryOf({ ...message, threadId: undefined });
    const start = timeOf(message) - CLOCK_MARGIN_MS;
    return this.#progress.reached < start
      ? [...this.#summaries.values()].filter(({ endsAt }) => !(endsAt < start))
      : undefined;
  }

  /** The status of a thread that has been listed or fetched. */
  statusOf(threadId: string): string | undefined {
    const outline = this.#outlines.get(threadId);
    return this.#summaries.get(threadId)?.status ?? (outline instanceof ToolError ? undefined : outline?.status);
  }

  /** How many of a folder's latest threads are unread. */
  async unreadIn(folder: string): Promise<number> {
    const threads = await this.#list({ mailboxId: this.mailboxId, folder, limit: PAGE_SIZES.later });
    return threads.filter(({ isRead }) => isRead === false).length;
  }

  /** A time before which a folder holds no mail in any mailbox, or -Infinity when one request cannot tell. */
  async startOf(folder: string): Promise<number> {
    const threads = await attempt(this.#list({ folder, limit: PAGE_SIZES.later }));
    if (threads instanceof ToolError || threads.length >= PAGE_SIZES.later) return -Infinity;
    return Math.min(...threads.map((thread) => readSummary(thread).startsAt || -Infinity));
  }

  /** The outline of a thread, or why it cannot be had. */
  async outline(threadId: string): Promise<Outline | ToolError> {
    if (!this.#outlines.has(threadId)) {
      const found = await attempt(this.#fetch(threadId));
      this.#outlines.set(threadId, found instanceof ToolError ? found : found.outline);
    }
    return this.#outlines.get(threadId)!;
  }

  /** The id of a received mail's thread, if it has one. Where that takes fetching the thread, its outline is kept. */
  async idOf(mailId: string): Promise<string | undefined> {
    const direct = this.#findsThreadByMail ? await attempt(this.#fetch(mailId)) : undefined;
    if (direct instanceof ToolError) {
      if (!hasCode(direct, "not_found") && !isTooLarge(direct)) throw direct;
    } else if (direct) {
      // For a mail without a thread, Reloop makes one up under the mail's id.
      if (direct.id === mailId) return undefined;
      this.#outlines.set(direct.id, direct.outline);
      return direct.id;
    }
    const message = await fetchMessage(this.request, mailId);
    // The install is an older one, or the next mail may lead to the same huge thread again.
    this.#findsThreadByMail = false;
    const threadId = await findThreadId(this.request, message);
    if (threadId && direct && isTooLarge(direct)) this.#outlines.set(threadId, direct);
    return threadId;
  }

  #take(threads: Wire[], limit: number): void {
    for (const thread of threads) this.#summaries.set(thread.id, readSummary(thread));
    // Pinned threads come first, however old they are.
    const last = threads.findLast(({ isPinned }) => isPinned !== true);
    const reached = threads.length < limit ? -Infinity : last ? lastMailOf(last) : Infinity;
    this.#progress = { pages: this.#progress.pages + 1, offset: this.#progress.offset + limit, reached };
  }

  #list(query: Record<string, string | number | undefined>): Promise<Wire[]> {
    const read = (body: unknown): Wire[] => objects(list(body, "a list of threads"));
    return this.request({ path: "/api/inbox/v1/threads", query, read });
  }

  async #fetch(id: string): Promise<{ id: string; outline: Outline }> {
    const { thread, status } = await fetchThread(this.request, id);
    const mails = thread.messages.map((mail) => {
      const { id, sent, unread, starred, status, at } = mail;
      return { id, sent, unread, starred, status, at, isAutomatic: answersNothing(mail) };
    });
    return { id: thread.id, outline: { status, mails } };
  }
}
