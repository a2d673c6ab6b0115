import type {
  Attachment,
  Changed,
  Inbox,
  Listed,
  Message,
  MessageChange,
  MessageQuery,
  Thread,
} from "../../backend/inbox.ts";
import type { Call } from "../../backend/provider.ts";
import { attempt, hasCode, ToolError, unless } from "../../support/errors.ts";
import { isTooLarge } from "./failures.ts";
import { changeMails } from "./filing/change.ts";
import { Answers, hasLeft } from "./reading/answers.ts";
import { fetchAttachment } from "./reading/attachments.ts";
import { fetchDraft, scanDrafts } from "./reading/drafts.ts";
import { describeScope, noSuchFolder, THREAD_FOLDERS } from "./reading/folders.ts";
import { fetchFlags, fetchMessage, fetchThread, findThreadId } from "./reading/lookups.ts";
import { MessageList } from "./reading/message_list.ts";
import { type Content, RawMail, weightOf } from "./reading/raw_mail.ts";
import { scanReceived } from "./reading/received.ts";
import { scanSent } from "./reading/sent.ts";
import { Threads } from "./reading/threads.ts";
import type { Requester } from "./request.ts";

/** How far down the message list to look for the mail of a thread that is too large to fetch. */
const MAX_SCANNED = 200;
/** A heavier mail is not fetched a second time only for its headers. */
const MAX_WEIGHT_FOR_HEADERS = 1_000_000;

/** Reloop's received mail, sent mail and drafts. */
export class ReloopInbox implements Inbox {
  readonly #raw: RawMail;

  /** `onTrashed` is told each id that was moved to the trash, discarded or cancelled. */
  constructor(
    private readonly request: Requester,
    private readonly call: Call,
    private readonly onTrashed?: (id: string) => void,
  ) {
    this.#raw = new RawMail(request);
  }

  async *scan(query: MessageQuery): AsyncGenerator<Listed> {
    const { request, call } = this;
    const { folder } = query;
    if (folder === "sent") yield* scanSent(request, call, query);
    else if (folder === "drafts") yield* scanDrafts(request, query);
    else if (!folder || folder === "spam" || THREAD_FOLDERS.has(folder)) yield* scanReceived(request, call, query);
    else throw noSuchFolder(folder, "inbox, sent, drafts, archive, trash or spam");
  }

  describeScope(query: MessageQuery): string {
    return describeScope(query);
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
    const isLight = weightOf(message) <= MAX_WEIGHT_FOR_HEADERS;
    const [place, headers] = await Promise.all([
      attempt(this.placeInThread(message)),
      isLight ? attempt(this.#raw.headers(message)) : {},
    ]);
    return {
      ...place instanceof ToolError ? {} : place,
      headers: { ...message.headers, ...headers instanceof ToolError ? {} : headers },
    };
  }

  async thread(id: string, { includeSpam }: { includeSpam: boolean }): Promise<Thread> {
    const found = await attempt(fetchThread(this.request, id));
    if (isTooLarge(found)) return this.recentOfThread(id, includeSpam);
    if (found instanceof ToolError) throw found;
    const { messages } = found.thread;
    // Anyone can join a thread by its headers, and thread entries do not say which mail is spam.
    const received = messages.filter(({ sent }) => !sent).map(({ id }) => id);
    const flags = await fetchFlags(this.request, received);
    if (received.some((id) => !flags.has(id))) this.call.warn("Could not check which mail in this thread is spam.");
    const lastReply = messages.findLastIndex(hasLeft);
    const known = messages.map((message, index) =>
      message.sent ? message : { ...message, ...flags.get(message.id), answered: index < lastReply }
    );
    return { ...found.thread, messages: known.filter(({ spam }) => includeSpam || !spam) };
  }

  attachment(message: Message, attachment: Attachment): Promise<Content> {
    return fetchAttachment(this.request, this.#raw, message, attachment);
  }

  async change(ids: string[], change: MessageChange): Promise<Changed[]> {
    const changed = await changeMails(this.request, this.call, ids, change);
    for (const { id, outcome } of changed) if (outcome === "marked" && change.moveTo === "trash") this.onTrashed?.(id);
    return changed;
  }

  private async placeInThread(message: Message): Promise<Pick<Message, "threadId" | "answered">> {
    const { request, call } = this;
    const threadId = message.threadId ?? await findThreadId(request, message);
    const answers = new Answers(request, call, new Threads(request, message.mailboxId), message.mailboxId);
    return { threadId, answered: await answers.isAnswered({ ...message, threadId }) };
  }

  private async recentOfThread(id: string, includeSpam: boolean): Promise<Thread> {
    this.call.warn(`This thread is over 16 MB: only its received mail among the newest ${MAX_SCANNED} is shown.`);
    const messages: Message[] = [];
    const list = new MessageList(this.request, { isSpam: includeSpam ? undefined : false }, 25);
    for await (const { position, message } of list.from(0)) {
      if (message?.threadId === id) messages.unshift(message);
      if (position + 1 >= MAX_SCANNED) break;
    }
    return { id, messages };
  }
}
