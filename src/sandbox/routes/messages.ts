import { z } from "zod";
import type { MessageRow } from "../rows.ts";
import { parentHeaderOf, rawOf, showMessage, snippetOf } from "../stored_mail.ts";
import { byId, type Exchange, like, refuse, type Routes, valid } from "../wire.ts";
import { setThreadRead, threadRoutes } from "./threads.ts";

const listQuery = z.object({
  mailboxId: z.string().optional(),
  limit: z.coerce.number().int().min(1).max(200).default(100),
  offset: z.coerce.number().int().min(0).default(0),
  q: z.string().optional(),
  isSpam: z.enum(["true", "false"]).optional(),
});
const flags = z.object({ isRead: z.boolean(), isStarred: z.boolean(), isSpam: z.boolean() }).partial();

/** Mail in archived and trashed threads is listed like any other. */
function list({ org, query }: Exchange): object[] {
  const { mailboxId, limit, offset, q, isSpam } = valid(listQuery, query);
  const matches = org.messages.filter((message) =>
    (!mailboxId || message.mailboxId === mailboxId) && (!isSpam || String(message.isSpam) === isSpam) &&
    (!q || [message.subject, snippetOf(message), message.fromEmail, message.fromName].some((field) => like(field, q)))
  );
  matches.sort((one, other) => Date.parse(one.createdAt) - Date.parse(other.createdAt));
  return matches.reverse().slice(offset, offset + limit).map((message) => ({
    ...showMessage(message),
    threadId: org.threads.get(message.threadId)?.id ?? null,
  }));
}

/** The read flag spreads to the whole thread or, on older installs, to all mail that answers the same Message-ID. */
function spreadReadFlag(exchange: Exchange, message: MessageRow, isRead: boolean): void {
  const { org, isNewer } = exchange;
  const thread = org.threads.get(message.threadId);
  const parent = parentHeaderOf(message);
  if (isNewer && thread) setThreadRead(exchange, thread, isRead);
  if (isNewer || !parent) return;
  for (const other of org.messages) if (parentHeaderOf(other) === parent) other.isRead = isRead;
}

function update(exchange: Exchange): object {
  const changes = valid(flags, exchange.body);
  const message = Object.assign(byId(exchange.org.messages, exchange.params[0], "Message"), changes);
  if (changes.isRead !== undefined) spreadReadFlag(exchange, message, changes.isRead);
  return { success: true, id: message.id, ...changes };
}

export const messageRoutes: Routes = {
  "GET /api/inbox/v1/messages": list,
  "GET /api/inbox/v1/messages/*": ({ org, params }) => showMessage(byId(org.messages, params[0], "Message")),
  "POST /api/inbox/v1/messages/batch": ({ org, body }) => {
    const { ids } = valid(z.object({ ids: z.array(z.string()).max(100) }), body);
    return org.messages.filter(({ id }) => ids.includes(id)).map(showMessage);
  },
  "GET /api/inbox/v1/messages/*/raw": ({ org, params }) => {
    const message = byId(org.messages, params[0], "Message");
    return { id: message.id, messageId: message.messageId, raw: rawOf(message) };
  },
  "GET /api/inbox/v1/messages/*/attachments/*/content": ({ org, params, isNewer }) => {
    if (!isNewer) refuse(404, "NOT_FOUND");
    const file = byId(org.messages, params[0], "Message").files.find(({ id }) => id === params[1]);
    if (!file) refuse(404, "Attachment not found");
    return new Response(file.bytes.slice(), { headers: { "content-type": "application/octet-stream" } });
  },
  "PATCH /api/inbox/v1/messages/*": update,
  ...threadRoutes,
};
