import type { Attachment, Message, Thread } from "../../backend/inbox.ts";
import { count, entity, isWire, list, objects, text, texts, type Wire } from "./wire.ts";

const MAX_ID_LENGTH = 200;

function readAttachment(wire: Wire): Attachment[] {
  const id = text(wire.id);
  if (!id) return [];
  const filename = text(wire.filename) ?? "unnamed";
  return [{ id, filename, contentType: text(wire.contentType) ?? "application/octet-stream", size: count(wire.size) }];
}

/** A received or sent mail, without a thread: outside the list, `threadId` is a header that the sender wrote. */
export function readMessage(body: unknown, sent: boolean = false): Message {
  const wire = entity(body, "a message");
  return {
    id: wire.id,
    mailboxId: text(wire.mailboxId),
    sent,
    from: text(wire.fromEmail) ?? "unknown",
    fromName: text(wire.fromName),
    replyTo: texts(wire.replyTo).join(", ") || undefined,
    to: texts(wire.toEmails),
    cc: texts(wire.ccEmails),
    bcc: texts(wire.bccEmails),
    subject: text(wire.subject) ?? "",
    text: text(wire.textBody),
    html: text(wire.htmlBody),
    // Not `date`, which is the sender's claim.
    at: text(wire.createdAt),
    unread: !sent && wire.isRead !== true,
    starred: wire.isStarred === true,
    spam: wire.isSpam === true,
    status: sent ? text(wire.status) : undefined,
    failure: sent ? text(wire.errorMessage) : undefined,
    attachments: objects(wire.attachments).flatMap(readAttachment),
  };
}

/** An item of the message list, or undefined when it is too broken to show. */
export function readListedMessage(item: unknown): Message | undefined {
  if (!isWire(item) || !text(item.id) || String(item.id).length > MAX_ID_LENGTH) return undefined;
  const threadId = text(item.threadId);
  return { ...readMessage(item), threadId: threadId && /^thr_[\w-]{1,100}$/.test(threadId) ? threadId : undefined };
}

/** Whether an item of the message list holds `search` literally, since Reloop reads `%` and `_` as wildcards. */
export function holdsLiterally(item: unknown, search: string = ""): boolean {
  if (!/[%_]/.test(search) || !isWire(item)) return true;
  const searched = texts([item.subject, item.snippet, item.fromEmail, item.fromName]);
  return searched.some((field) => field.toLowerCase().includes(search.toLowerCase()));
}

function readEntry(entry: Wire, threadId: string): Message[] {
  const sent = entry.direction === "outbound";
  const email = isWire(entry.email) ? entry.email : {};
  // The entry's own id is not a message id. Its preview is not read, since it can hold hidden text.
  const id = text(sent ? entry.emailLogId : entry.inboundEmailId) ?? text(email.id);
  return id ? [{ ...readMessage({ ...entry, ...email, id }, sent), threadId }] : [];
}

/** A thread, turned into reading order. */
export function readThread(body: unknown): Thread {
  const wire = entity(body, "a thread");
  const messages = objects(list(wire.messages, "a thread")).flatMap((entry) => readEntry(entry, wire.id));
  const unread = typeof wire.isRead === "boolean" ? !wire.isRead : undefined;
  return { id: wire.id, unread, messages: messages.reverse() };
}
