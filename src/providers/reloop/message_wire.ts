import type { Mailbox } from "../../backend/mailboxes.ts";
import { type Attachment, type Message, TELLING_HEADERS, type Thread } from "../../backend/message.ts";
import { count, entity, isWire, list, objects, text, texts, type Wire } from "./wire.ts";

const MAX_ID_LENGTH = 200;

/** The files of a mail, with where each is stored. Those of our own mail come in two spellings, and may lack an id. */
export function readAttachments(value: unknown): { attachment: Attachment; path?: string }[] {
  return objects(value).map((wire, index) => ({
    attachment: {
      id: text(wire.id) ?? `outatt_${index}`,
      filename: text(wire.filename) ?? "unnamed",
      contentType: text(wire.contentType ?? wire.content_type) ?? "application/octet-stream",
      size: count(wire.size),
      contentId: text(wire.contentId ?? wire.content_id)?.replace(/^<(.*)>$/, "$1"),
      inline: (text(wire.contentId) && wire.contentDisposition !== "attachment" &&
        /^image\//.test(text(wire.contentType) ?? "")) || undefined,
    },
    path: text(wire.storagePath) ?? text(wire.path),
  }));
}

/** Reloop stores a header that its parser took apart as "[object Object]". */
function readHeaders(value: unknown): Message["headers"] {
  const kept = Object.entries(isWire(value) ? value : {})
    .filter(([name, header]) => TELLING_HEADERS.includes(name) && text(header) && header !== "[object Object]");
  return kept.length > 0 ? Object.fromEntries(kept) as Record<string, string> : undefined;
}

function realThreadId(value: unknown): string | undefined {
  return typeof value === "string" && /^thr_[\w-]{1,100}$/.test(value) ? value : undefined;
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
    writtenAt: text(wire.date),
    unread: !sent && wire.isRead !== true,
    starred: wire.isStarred === true,
    spam: wire.isSpam === true,
    status: sent ? text(wire.status) : undefined,
    failure: sent ? text(wire.errorMessage) : undefined,
    attachments: readAttachments(wire.attachments).map(({ attachment }) => attachment),
    headers: sent ? undefined : readHeaders(wire.headers),
  };
}

/** An item of a list of mail, or undefined when it is too broken to show. */
export function readListedMessage(item: unknown, sent: boolean = false): Message | undefined {
  if (!isWire(item) || !text(item.id) || String(item.id).length > MAX_ID_LENGTH) return undefined;
  return { ...readMessage(item, sent), threadId: realThreadId(item.threadId) };
}

/** A draft, which names its mailbox in place of a sender. */
export function readDraft(body: unknown, mailboxes: Mailbox[]): Message {
  const wire = entity(body, "a draft");
  const { to: toEmails, cc: ccEmails, bcc: bccEmails, text: textBody, html: htmlBody } = wire;
  const { address: fromEmail, displayName: fromName } = mailboxes.find(({ id }) => id === wire.mailboxId) ?? {};
  const mail = { ...wire, fromEmail, fromName, toEmails, ccEmails, bccEmails, textBody, htmlBody, status: "draft" };
  return { ...readMessage(mail, true), threadId: realThreadId(wire.threadId) };
}

function readEntry(entry: Wire, threadId: string | undefined): Message[] {
  const sent = entry.direction === "outbound";
  const email = isWire(entry.email) ? entry.email : {};
  // The entry's own id is not a message id. Its preview is not read, since it can hold hidden text.
  const id = text(sent ? entry.emailLogId : entry.inboundEmailId) ?? text(email.id);
  return id ? [{ ...readMessage({ ...entry, ...email, id }, sent), threadId }] : [];
}

/** A thread, turned into reading order. */
export function readThread(body: unknown): Thread {
  const wire = entity(body, "a thread");
  // For a mail without a thread, Reloop makes one up under the mail's id.
  const threadId = /^(?:inb|eml)_/.test(wire.id) ? undefined : wire.id;
  const messages = objects(list(wire.messages, "a thread")).flatMap((entry) => readEntry(entry, threadId));
  const unread = typeof wire.isRead === "boolean" ? !wire.isRead : undefined;
  return { id: wire.id, unread, messages: messages.reverse() };
}
