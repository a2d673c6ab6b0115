import { z } from "zod";
import type { LogRow, MessageRow, ThreadRow } from "../rows.ts";
import { showMessage, snippetOf } from "../stored_mail.ts";
import { type Exchange, refuse, type Routes, valid } from "../wire.ts";

const STATUS_OF_FOLDER = new Map([["inbox", "active"], ["archive", "archived"], ["trash", "trash"]]);
const STATUS_AFTER = { restore: "active", archive: "archived", trash: "trash" } as const;

const listQuery = z.object({
  mailboxId: z.string().optional(),
  limit: z.coerce.number().int().min(1).max(200).default(50),
  offset: z.coerce.number().int().min(0).default(0),
  folder: z.string().default(""),
});
const batchBody = z.object({
  ids: z.array(z.string()).min(1).max(100),
  action: z.enum(["restore", "archive", "trash", "read", "unread"]),
});

/** Older installs set only the thread's own flag. */
export function setThreadRead({ isNewer }: Exchange, thread: ThreadRow, isRead: boolean): void {
  thread.isRead = isRead;
  for (const mail of isNewer ? thread.entries : []) if ("mailboxId" in mail) mail.isRead = isRead;
}

function summaryOf({ entries, ...thread }: ThreadRow): { messageCount: number; lastMessageAt: string } {
  const lastMessageAt = entries.map(({ createdAt }) => createdAt).sort().at(-1) ?? thread.createdAt;
  const participants = [...new Set(entries.flatMap(({ fromEmail, toEmails = [] }) => [fromEmail, ...toEmails]))];
  const summary = { ...thread, subject: entries[0]?.subject ?? "", participants };
  return { ...summary, messageCount: entries.length, lastMessageAt };
}

function list({ org, query }: Exchange): object[] {
  const { mailboxId, limit, offset, folder } = valid(listQuery, query);
  const status = STATUS_OF_FOLDER.get(folder);
  return [...org.threads.values()]
    .filter((thread) => (!mailboxId || thread.mailboxId === mailboxId) && (!status || thread.status === status))
    .map(summaryOf).sort((one, other) => Date.parse(one.lastMessageAt) - Date.parse(other.lastMessageAt))
    .reverse().slice(offset, offset + limit);
}

function showEntry(mail: MessageRow | LogRow): object {
  const entry = { id: mail.id.replace(/^[a-z]+/, "tmsg"), fromEmail: mail.fromEmail, createdAt: mail.createdAt };
  if (!("mailboxId" in mail)) return { ...entry, direction: "outbound", emailLogId: mail.id, email: mail };
  const { isSpam: _spam, status: _status, threadId: _thread, headers: _headers, ...email } = showMessage(mail);
  return { ...entry, direction: "inbound", inboundEmailId: mail.id, preview: snippetOf(mail), email };
}

function storedThread({ org, params: [id = ""] }: Exchange): ThreadRow {
  return org.threads.get(id) ?? refuse(404, "Thread not found");
}

/** Newer installs also take a mail's id, and make up a thread with that id for a mail that has none. */
function get(exchange: Exchange): object {
  const { org, params: [id], isNewer } = exchange;
  const mail = isNewer ? org.messages.find((message) => message.id === id) : undefined;
  const thread = mail ? org.threads.get(mail.threadId) ?? madeUpThread(mail) : storedThread(exchange);
  return { ...summaryOf(thread), messages: thread.entries.toReversed().map(showEntry) };
}

function madeUpThread(mail: MessageRow): ThreadRow {
  const { id, mailboxId, createdAt, updatedAt, isRead = false } = mail;
  return { id, mailboxId, createdAt, updatedAt, isRead, status: "active", entries: [mail] };
}

function batch(exchange: Exchange): object {
  const { ids, action } = valid(batchBody, exchange.body);
  const threads = ids.flatMap((id) => exchange.org.threads.get(id) ?? []);
  if (threads.length === 0) refuse(404, "No threads found");
  for (const thread of threads) {
    if (action === "read" || action === "unread") setThreadRead(exchange, thread, action === "read");
    else thread.status = STATUS_AFTER[action];
  }
  return { success: true, ids: threads.map(({ id }) => id), action };
}

function filing(status: ThreadRow["status"]): Routes[string] {
  return (exchange) => ({ success: true, id: Object.assign(storedThread(exchange), { status }).id, status });
}

export const threadRoutes: Routes = {
  "GET /api/inbox/v1/threads": list,
  "GET /api/inbox/v1/threads/*": get,
  "POST /api/inbox/v1/threads/batch": batch,
  "POST /api/inbox/v1/threads/*/archive": filing(STATUS_AFTER.archive),
  "POST /api/inbox/v1/threads/*/trash": filing(STATUS_AFTER.trash),
  "POST /api/inbox/v1/threads/*/restore": filing(STATUS_AFTER.restore),
  "PATCH /api/inbox/v1/threads/*/read": (exchange) => {
    const { isRead } = valid(z.object({ isRead: z.boolean() }), exchange.body);
    const thread = storedThread(exchange);
    setThreadRead(exchange, thread, isRead);
    return { success: true, id: thread.id, isRead };
  },
};
