import type { Found, MailSet, MessageQuery } from "../../backend/finding.ts";
import type { Before, Changed, Clear, Inbox, MessageChange } from "../../backend/inbox.ts";
import type { Attachment, Message, Thread } from "../../backend/message.ts";
import type { Call } from "../../backend/provider.ts";
import { attempt, hasCode, ToolError, unless } from "../../support/errors.ts";
import { isTooLarge } from "./failures.ts";
import { changeMails } from "./filing/change.ts";
import { type Answered, Answers, answers } from "./reading/answers.ts";
import { fetchAttachment } from "./reading/attachments.ts";
import { fetchDraft } from "./reading/drafts.ts";
import { Finder } from "./reading/finder.ts";
import type { ListHeaders } from "./reading/list_headers.ts";
import { fetchEach, fetchMessage, fetchThread, findThreadId } from "./reading/lookups.ts";
import { MessageList } from "./reading/message_list.ts";
import { type Content, RawMail } from "./reading/raw_mail.ts";
import { Threads } from "./reading/threads.ts";
import type { Requester } from "./request.ts";

/** How far down the message list to look for the mail of a thread that is too large to fetch. */
const MAX_SCANNED = 200;

/** Reloop's received mail, sent mail and drafts. */
export class ReloopInbox implements Inbox {
  readonly #raw: RawMail;
  readonly #finder: Finder;

  /** `onTrashed` is told each id that was moved to the trash, discarded or cancelled. */
  constructor(
    private readonly request: Requester,
    private readonly call: Call,
    private readonly listHeaders: ListHeaders,
    private readonly answered: Answered = () => undefined,
    private readonly onTrashed?: (id: string) => void,
  ) {
    this.#raw = new RawMail(request);
    this.#finder = new Finder(
      request,
      call,
      listHeaders,
      answered,
      async (id, gaps) => (await this.#threadWithSpam(id, (gap) => gaps.add(gap))).messages,
    );
  }

  find(query: MessageQuery): Promise<Found> {
    return this.#finder.find(query);
  }

  load(rows: Message[]): Promise<Message[]> {
    return this.#finder.load(rows);
  }

  idsIn(set: MailSet): Promise<string[]> {
    return Promise.resolve([...set]);
  }

  /** Reloop's list of threads tells it in one request, so a thread counts as one mail. */
  async unreadElsewhere(mailboxId?: string): ReturnType<Inbox["unreadElsewhere"]> {
    const unread = await new Threads(this.request, mailboxId).unreadIn("archive");
    return unread > 0 ? [{ folder: "archive", unread }] : [];
  }

  async get(id: string): Promise<Message> {
    const message = await attempt(fetchMessage(this.request, id));
    if (!(message instanceof ToolError)) return message;
    // Reloop does not say what the id of a draft looks like.
    const mayBeDraft = hasCode(message, "not_found") && !/^(?:inb|eml|thr)_/.test(id);
    const draft = mayBeDraft ? await unless(fetchDraft(this.request, id), "not_found") : undefined;
    if (!draft) throw message;
    return draft;
  }

  /** Each part is left out when it cannot be had, since the mail is worth reading without it. */
  async details(message: Message): Promise<Pick<Message, "threadId" | "answered" | "headers">> {
    if (message.sent) return { threadId: message.threadId };
    const [place, headers] = await Promise.all([
      attempt(this.placeInThread(message)),
      attempt(this.listHeaders.of(message)),
    ]);
    return {
      ...place instanceof ToolError ? {} : place,
      headers: headers instanceof ToolError ? message.headers : headers,
    };
  }

  async thread(id: string, { includeSpam }: { includeSpam: boolean }): Promise<Thread> {
    const thread = await this.#threadWithSpam(id, this.call.warn);
    return { ...thread, messages: thread.messages.filter(({ spam }) => includeSpam || !spam) };
  }

  addressing(message: Message): Promise<Pick<Message, "replyTo" | "names">> {
    return this.#raw.addressing(message);
  }

  attachment(message: Message, attachment: Attachment): Promise<Content> {
    return fetchAttachment(this.request, this.#raw, message, attachment);
  }

  async change(ids: string[], change: MessageChange, chosenAt?: number, clear?: Clear): Promise<Changed[]> {
    const changed = await changeMails(this.request, this.call, ids, change, { chosenAt, clear });
    for (const { id, outcome } of changed) if (outcome === "marked" && change.moveTo === "trash") this.onTrashed?.(id);
    return changed;
  }

  async restore(groups: { ids: string[]; before: Before }[], changedAt: number): Promise<Changed[]> {
    const changed: Changed[] = [];
    // The read flag spreads through a thread, so unread goes last, and no mail that was unread ends as read.
    for (
      const { ids, before: { folder, read, starred, spam } } of groups.toSorted((a, b) =>
        Number(a.before.read === false) - Number(b.before.read === false)
      )
    ) {
      changed.push(
        ...await changeMails(this.request, this.call, ids, { moveTo: folder, read, starred, spam }, {
          chosenAt: changedAt,
          isUndo: true,
        }),
      );
    }
    return changed;
  }

  async #threadWithSpam(id: string, onGap: (sentence: string) => void): Promise<Thread> {
    const found = await attempt(fetchThread(this.request, id));
    if (isTooLarge(found)) return this.recentOfThread(id, onGap);
    if (found instanceof ToolError) throw found;
    const { messages } = found.thread;
    // Anyone can join a thread by its headers, and thread entries do not say which mail is spam or automatic.
    const received = messages.filter(({ sent }) => !sent).map(({ id }) => id);
    const flags = await fetchEach(
      this.request,
      received,
      ({ unread, starred, spam, headers }) => ({ unread, starred, spam, headers }),
    );
    if (received.some((id) => !flags.has(id))) this.call.warn("Could not check which mail in this thread is spam.");
    const known = messages.map((message, index) =>
      message.sent ? message : {
        ...message,
        ...flags.get(message.id),
        answered: messages.slice(index + 1).some((reply) => answers(reply, message, this.answered)),
      }
    );
    return { ...found.thread, messages: known };
  }

  private async placeInThread(message: Message): Promise<Pick<Message, "threadId" | "answered">> {
    const { request, call } = this;
    const threadId = message.threadId ?? await findThreadId(request, message);
    const replies = new Answers(
      request,
      call,
      new Threads(request, message.mailboxId),
      this.answered,
      message.mailboxId,
    );
    return { threadId, answered: await replies.isAnswered({ ...message, threadId }) };
  }

  private async recentOfThread(id: string, onGap: (sentence: string) => void): Promise<Thread> {
    onGap(`This thread is over 16 MB: only its received mail among the newest ${MAX_SCANNED} is shown.`);
    const messages: Message[] = [];
    const list = new MessageList(this.request, {}, 25);
    for await (const { position, message } of list.from(0)) {
      if (message?.threadId === id) messages.unshift(message);
      if (position + 1 >= MAX_SCANNED) break;
    }
    return { id, messages };
  }
}
