import type { Message, Thread } from "../../../backend/message.ts";
import { attempt, ToolError, unless } from "../../../support/errors.ts";
import { isTooLarge } from "../failures.ts";
import { readMessage, readThread } from "../message_wire.ts";
import type { Requester } from "../request.ts";
import { list, objects, path, text } from "../wire.ts";
import { timeOf } from "./cursor.ts";
import { MessageList, narrowingWord } from "./message_list.ts";

/** The advice for an id that leads to no mail. */
export const ON_MESSAGE = { 404: { fix: "Use a message id from read_mailbox. A scheduled mail cannot be read." } };
const ON_THREAD = { 404: { fix: "Use a threadId from read_mailbox." } };
const MAX_BATCH_IDS = 100;

/** The flags of a received mail, as they are now. */
export type Flags = Pick<Message, "unread" | "starred" | "spam">;

/** One received or sent mail. */
export function fetchMessage(request: Requester, id: string): Promise<Message> {
  const sent = id.startsWith("eml_");
  return request({
    path: sent ? path`/api/logs/v1/emails/${id}` : path`/api/inbox/v1/messages/${id}`,
    on: ON_MESSAGE,
    read: (body) => readMessage(body, sent),
  });
}

/** A whole thread with its status. Newer installs also take the id of a mail in it. */
export function fetchThread(request: Requester, id: string): Promise<{ thread: Thread; status?: string }> {
  return request({
    path: path`/api/inbox/v1/threads/${id}`,
    on: ON_THREAD,
    read: (body) => ({ thread: readThread(body), status: text(objects([body])[0]?.status) }),
  });
}

/** The thread of a received mail. Only the list tells it, so the mail is looked for there by its sender and time. */
export async function findThreadId(request: Requester, message: Message): Promise<string | undefined> {
  const { id, mailboxId, from, sent } = message;
  const time = timeOf(message);
  if (sent || Number.isNaN(time)) return undefined;
  for await (const entry of new MessageList(request, { mailboxId, q: narrowingWord({ from }) }, 5).notAfter(time)) {
    if (entry.message?.id === id) return entry.message.threadId;
    if (entry.at < time) break;
  }
  return undefined;
}

/** What `keep` takes of each of some received mails, by id. A mail that cannot be had, for whatever reason, is left out. */
export async function fetchEach<T>(
  request: Requester,
  ids: string[],
  keep: (mail: Message) => T,
): Promise<Map<string, T>> {
  if (ids.length === 0) return new Map();
  if (ids.length <= MAX_BATCH_IDS) {
    const messages = await attempt(request({
      method: "POST",
      path: "/api/inbox/v1/messages/batch",
      body: { ids },
      read: (body) => list(body, "a list of messages").map((item) => readMessage(item)),
    }));
    if (!(messages instanceof ToolError)) return new Map(messages.map((mail) => [mail.id, keep(mail)]));
    if (!isTooLarge(messages) || ids.length === 1) return new Map();
  }
  const half = Math.ceil(ids.length / 2);
  return new Map([
    ...await fetchEach(request, ids.slice(0, half), keep),
    ...await fetchEach(request, ids.slice(half), keep),
  ]);
}

/** The flags of received mails, by id, as far as they can be had. */
export function fetchFlags(request: Requester, ids: string[]): Promise<Map<string, Flags>> {
  return fetchEach(request, ids, ({ unread, starred, spam }) => ({ unread, starred, spam }));
}

/** The thread of a received mail, where it has one. */
export async function fetchThreadOf(request: Requester, id: string): Promise<Thread | undefined> {
  // Only newer installs find a thread by a mail's id, and they make one up under that id for a mail that has none.
  const direct = (await unless(fetchThread(request, id), "not_found"))?.thread;
  if (direct?.messages.some((message) => message.id === id)) return direct.id === id ? undefined : direct;
  const threadId = await findThreadId(request, await fetchMessage(request, id));
  return threadId === undefined ? undefined : (await fetchThread(request, threadId)).thread;
}
