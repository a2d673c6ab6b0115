import { z } from "zod";
import type { MessageRow, ThreadRow } from "../inbox_state.ts";
import type { LogRow } from "../state.ts";
import { byId, type Exchange, like, refuse, type Routes, valid } from "../wire.ts";

const listQuery = z.object({
  mailboxId: z.string().optional(),
  limit: z.coerce.number().int().min(1).max(200).default(100),
  offset: z.coerce.number().int().min(0).default(0),
  q: z.string().optional(),
  isSpam: z.enum(["true", "false"]).optional(),
});
const flags = z.object({ isRead: z.boolean(), isStarred: z.boolean(), isSpam: z.boolean() }).partial();

/** Like Reloop's, it takes in the hidden text of an HTML-only mail. */
function snippetOf({ textBody, htmlBody = "" }: MessageRow): string {
  return (textBody || htmlBody.slice(0, 20_000).replace(/<[^<>]*>/g, " ").trim()).slice(0, 300).replace(/\s+/g, " ");
}

function show(message: MessageRow): Record<string, unknown> {
  const { files, raw: _, ...stored } = message;
  return {
    ...stored,
    fromName: message.fromName ?? null,
    replyTo: message.replyTo ?? null,
    ccEmails: message.ccEmails ?? null,
    subject: message.subject ?? "",
    textBody: message.textBody ?? "",
    htmlBody: message.htmlBody ?? "",
    snippet: snippetOf(message),
    status: message.isSpam ? "spam" : "received",
    // Only the list puts the real thread here.
    threadId: message.inReplyTo ?? "",
    attachments: files.map(({ bytes, ...file }) => ({ ...file, size: bytes.length })),
  };
}

function list({ org, query }: Exchange): object[] {
  const { mailboxId, limit, offset, q, isSpam } = valid(listQuery, query);
  const matches = org.messages.filter((message) =>
    (!mailboxId || message.mailboxId === mailboxId) && (!isSpam || String(message.isSpam) === isSpam) &&
    (!q || [message.subject, snippetOf(message), message.fromEmail, message.fromName].some((field) => like(field, q)))
  );
  return matches.reverse().slice(offset, offset + limit).map((message) => ({
    ...show(message),
    threadId: message.threadId,
  }));
}

function showEntry(mail: MessageRow | LogRow): object {
  const entry = { id: mail.id.replace(/^[a-z]+/, "tmsg"), fromEmail: mail.fromEmail, createdAt: mail.createdAt };
  if (!("mailboxId" in mail)) return { ...entry, direction: "outbound", emailLogId: mail.id, email: mail };
  const { isSpam: _spam, status: _status, threadId: _thread, ...email } = show(mail);
  return { ...entry, direction: "inbound", inboundEmailId: mail.id, preview: snippetOf(mail), email };
}

function threadOf({ org, params: [id], isNewer }: Exchange): ThreadRow {
  const throughMessage = isNewer ? org.messages.find((message) => message.id === id)?.threadId : undefined;
  return org.threads.get(throughMessage ?? id!) ?? refuse(404, "Thread not found");
}

export const messageRoutes: Routes = {
  "GET /api/inbox/v1/messages": list,
  "GET /api/inbox/v1/messages/*": ({ org, params }) => show(byId(org.messages, params[0], "Message")),
  "POST /api/inbox/v1/messages/batch": ({ org, body }) => {
    const { ids } = valid(z.object({ ids: z.array(z.string()).max(100) }), body);
    return org.messages.filter(({ id }) => ids.includes(id)).map(show);
  },
  "GET /api/inbox/v1/messages/*/raw": ({ org, params }) => {
    const { id, messageId, raw } = byId(org.messages, params[0], "Message");
    return { id, messageId, raw: raw ?? refuse(404, "Raw message not available") };
  },
  "GET /api/inbox/v1/messages/*/attachments/*/content": ({ org, params, isNewer }) => {
    if (!isNewer) refuse(404, "NOT_FOUND");
    const file = byId(org.messages, params[0], "Message").files.find(({ id }) => id === params[1]);
    if (!file) refuse(404, "Attachment not found");
    return new Response(file.bytes.slice(), { headers: { "content-type": file.contentType } });
  },
  "PATCH /api/inbox/v1/messages/*": ({ org, params, body }) => {
    const changes = valid(flags, body);
    return { success: true, id: Object.assign(byId(org.messages, params[0], "Message"), changes).id, ...changes };
  },
  "GET /api/inbox/v1/threads/*": (exchange) => {
    const { entries, ...thread } = threadOf(exchange);
    return { ...thread, messageCount: entries.length, messages: entries.toReversed().map(showEntry) };
  },
  "PATCH /api/inbox/v1/threads/*/read": (exchange) => {
    const change = valid(z.object({ isRead: z.boolean() }), exchange.body);
    return { success: true, id: Object.assign(threadOf(exchange), change).id, ...change };
  },
};
