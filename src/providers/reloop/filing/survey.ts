import { attempt, hasCode, ToolError } from "../../../support/errors.ts";
import { isTooLarge } from "../failures.ts";
import { folderWithStatus } from "../reading/folders.ts";
import { type Entry, MessageList } from "../reading/message_list.ts";
import { type Summary, Threads } from "../reading/threads.ts";
import type { Requester } from "../request.ts";

/** A received mail, as it was before a change. */
export interface Known {
  id: string;
  threadId?: string;
  /** The Message-ID that it answers. Older installs share the read flag among all mail that answers the same one. */
  parent?: string;
  from?: string;
  unread: boolean;
  starred?: boolean;
  spam?: boolean;
  /** When it was stored. */
  at?: string;
}

const MAX_PAGE_SIZE = 200;
/** How far down the list is read, which keeps a change of 100 mails under 120 requests. */
const DEPTH = { least: 100, forEachMail: 14 };

/**
 * Learns the threads of some mails, and what other mail a change to them would touch. The list tells that for many
 * mails in one request, so a thread is fetched only for a mail that lies too far down.
 */
export class Survey {
  readonly mails = new Map<string, Known>();
  /** Why a mail could not be found, by its id. */
  readonly failures = new Map<string, ToolError>();
  /** The threads of which all received mail is known. */
  readonly #whole = new Set<string | undefined>([undefined]);
  readonly #threads: Threads;
  #hasReadList = false;

  constructor(private readonly request: Requester, private readonly ids: string[]) {
    this.#threads = new Threads(request);
  }

  /** Finds the mails, and the rest of their threads. */
  async explore(): Promise<void> {
    if (this.ids.length === 0) return;
    const listing = await attempt(this.#readList());
    // Any failure but these would meet the next mail too.
    const isGeneral = (error: unknown): error is ToolError =>
      error instanceof ToolError && !hasCode(error, "not_found", "forbidden") && !isTooLarge(error);
    let stop = isGeneral(listing) ? listing : undefined;
    // One at a time, since two of the mails may turn out to share a thread.
    for (const id of this.ids) {
      if (this.isSure(id)) continue;
      const outcome = stop ?? await attempt(this.#readThreadOf(id));
      if (outcome instanceof ToolError && !this.mails.has(id)) this.failures.set(id, outcome);
      if (isGeneral(outcome)) stop = outcome;
    }
  }

  /** Adds the mail that has arrived since, as the unread mail that it was on arrival. */
  async catchUp(): Promise<void> {
    if (!this.#hasReadList) return;
    for await (const { message, parent, position } of new MessageList(this.request, {}, 3).from(0)) {
      if (position >= DEPTH.least || (message && this.mails.has(message.id))) return;
      if (message) this.#note({ ...message, parent, unread: true });
    }
  }

  /** The folder that a mail's thread was in, where that is known. */
  folderOf(id: string): string | undefined {
    const threadId = this.mails.get(id)?.threadId;
    return threadId && folderWithStatus(this.#threads.statusOf(threadId));
  }

  /** Whether a mail was found, with all the received mail of its thread. */
  isSure(id: string): boolean {
    const mail = this.mails.get(id);
    return mail !== undefined && this.#whole.has(mail.threadId);
  }

  /** The mails that were not asked about and that share one of these with a mail in `ids`. */
  othersSharing(ids: string[], ...links: ("threadId" | "parent")[]): Known[] {
    const shared = new Set(ids.flatMap((id) => links.flatMap((link) => this.mails.get(id)?.[link] ?? [])));
    const asked = new Set(this.ids);
    return [...this.mails.values()]
      .filter((mail) => !asked.has(mail.id) && links.some((link) => shared.has(mail[link] ?? "")));
  }

  #note({ id, threadId, parent, from, unread, starred, spam, at }: Known): void {
    if (!this.mails.has(id)) this.mails.set(id, { id, threadId, parent, from, unread, starred, spam, at });
  }

  async #readList(): Promise<void> {
    const firstPage = Math.min(MAX_PAGE_SIZE, 24 + 2 * this.ids.length);
    const missing = new Set(this.ids);
    const open = new Map<string, Summary | undefined>();
    const counts = new Map<string | undefined, number>();
    let hasGap = false;
    const closeThreads = ({ at }: Pick<Entry, "at">): void => {
      for (const [threadId, summary] of open) {
        const isPassed = !hasGap && (at === -Infinity || at < (summary?.startsAt ?? NaN));
        if (!isPassed && counts.get(threadId) !== summary?.messageCount) continue;
        open.delete(threadId);
        this.#whole.add(threadId);
      }
    };

    for await (const entry of new MessageList(this.request, {}, firstPage, MAX_PAGE_SIZE).from(0)) {
      const { message, parent, position } = entry;
      this.#hasReadList = true;
      hasGap ||= !message;
      if (message) {
        this.#note({ ...message, parent });
        const { id, threadId } = message;
        counts.set(threadId, (counts.get(threadId) ?? 0) + 1);
        if (missing.delete(id) && threadId) open.set(threadId, await this.#threads.summaryOf(message));
      }
      closeThreads(entry);
      const isDone = missing.size + open.size === 0 && position + 1 >= firstPage;
      if (isDone || position + 1 >= DEPTH.least + DEPTH.forEachMail * this.ids.length) return;
    }
    closeThreads({ at: -Infinity });
  }

  async #readThreadOf(id: string): Promise<void> {
    const threadId = this.mails.get(id)?.threadId ?? await this.#threads.idOf(id);
    const outline = threadId === undefined ? undefined : await this.#threads.outline(threadId);
    if (outline && !(outline instanceof ToolError)) {
      for (const mail of outline.mails) if (!mail.sent) this.#note({ ...mail, threadId });
      this.#whole.add(threadId);
    }
    this.#note({ id, threadId, unread: false });
    if (outline instanceof ToolError) throw outline;
  }
}
