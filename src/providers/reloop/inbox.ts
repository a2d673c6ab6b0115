import type { Attachment, Inbox, Listed, Message, MessageFlags, MessageQuery, Thread } from "../../backend/inbox.ts";
import type { Call } from "../../backend/provider.ts";
import { attempt, ToolError, unless } from "../../support/errors.ts";
import { fetchAttachment } from "./attachments.ts";
import { isTooLarge } from "./failures.ts";
import { scanMessages } from "./message_list.ts";
import { readMessage, readThread } from "./message_wire.ts";
import type { Requester } from "./request.ts";
import { isWire, list, malformed, objects, path, type Wire } from "./wire.ts";

const ON_MESSAGE = { 404: { fix: "Use a message id from read_mailbox. A scheduled mail has none until it leaves." } };
const ON_THREAD = { 404: { fix: "Use a threadId from read_mailbox." } };
const MAX_BATCH_IDS = 100;
/** How far down the message list to look for what no route gives directly. */
const MAX_SCANNED = 200;

/** The message and thread routes of Reloop's inbox service. */
export class ReloopInbox implements Inbox {
  constructor(private readonly request: Requester, private readonly call: Call) {}

  scan(query: MessageQuery): AsyncIterable<Listed> {
    return scanMessages(this.request, this.call, query);
  }

  get(id: string): Promise<Message> {
    const sent = id.startsWith("eml_");
    return this.request({
      path: sent ? path`/api/logs/v1/emails/${id}` : path`/api/inbox/v1/messages/${id}`,
      on: ON_MESSAGE,
      read: (body) => readMessage(body, sent),
    });
  }

  async thread(id: string, { includeSpam }: { includeSpam: boolean }): Promise<Thread> {
    const thread = await attempt(this.fetchThread(id));
    if (isTooLarge(thread)) {
      this.call.warn(`This thread is over 16 MB: only its received mail among the newest ${MAX_SCANNED} is shown.`);
      const recent = await Array.fromAsync(this.recent({ includeSpam }, (message) => message.threadId === id));
      return { id, messages: recent.reverse() };
    }
    if (thread instanceof ToolError) throw thread;
    const spam = await this.spamAmong(thread.messages);
    const messages = thread.messages.map((message) => ({ ...message, spam: spam.has(message.id) }));
    return { ...thread, messages: messages.filter((message) => includeSpam || !message.spam) };
  }

  async threadOf(known: Message | string): Promise<Thread | undefined> {
    const id = typeof known === "string" ? known : known.id;
    // Only newer installs find a thread by a message's id.
    const direct = await unless(this.fetchThread(id), "not_found");
    if (direct?.messages.some((message) => message.id === id)) return direct;

    const { mailboxId, from } = typeof known === "string" ? await this.get(id) : known;
    for await (const { threadId } of this.recent({ mailboxId, search: from, includeSpam: true }, (m) => m.id === id)) {
      return threadId === undefined ? undefined : this.fetchThread(threadId);
    }
    return undefined;
  }

  attachment(message: Message, attachment: Attachment): Promise<{ bytes: Uint8Array; charset?: string }> {
    return fetchAttachment(this.request, message, attachment);
  }

  mark(id: string, { read, starred, spam }: MessageFlags): Promise<void> {
    return this.patch(path`/api/inbox/v1/messages/${id}`, { isRead: read, isStarred: starred, isSpam: spam });
  }

  markThread(id: string, read: boolean): Promise<void> {
    return this.patch(path`/api/inbox/v1/threads/${id}/read`, { isRead: read });
  }

  private async patch(path: string, body: Wire): Promise<void> {
    await this.request({
      method: "PATCH",
      path,
      body,
      howToCheck: "see its flags with read_message. Marking it again does no harm.",
      on: ON_MESSAGE,
      read: (reply) => (isWire(reply) && reply.success !== false) || malformed("a confirmed change"),
    });
  }

  private fetchThread(id: string): Promise<Thread> {
    return this.request({ path: path`/api/inbox/v1/threads/${id}`, on: ON_THREAD, read: readThread });
  }

  private async *recent(
    filter: Omit<MessageQuery, "offset" | "batch">,
    isWanted: (message: Message) => boolean,
  ): AsyncGenerator<Message> {
    for await (const { position, message } of this.scan({ ...filter, offset: 0, batch: MAX_SCANNED })) {
      if (message && isWanted(message)) yield message;
      if (position + 1 >= MAX_SCANNED) return;
    }
  }

  /** Anyone can join a thread by its headers, and thread entries do not say which mail is spam. */
  private async spamAmong(messages: Message[]): Promise<Set<unknown>> {
    const ids = messages.filter((message) => !message.sent).map((message) => message.id);
    const spam = new Set<unknown>();
    for (let start = 0; start < ids.length; start += MAX_BATCH_IDS) {
      const batch = await attempt(this.request({
        method: "POST",
        path: "/api/inbox/v1/messages/batch",
        body: { ids: ids.slice(start, start + MAX_BATCH_IDS) },
        read: (body) => objects(list(body, "a list of messages")),
      }));
      if (batch instanceof ToolError) this.call.warn("Could not check which mail in this thread is spam.");
      else for (const item of batch) if (item.isSpam === true) spam.add(item.id);
    }
    return spam;
  }
}
