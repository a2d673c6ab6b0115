import { Buffer } from "node:buffer";
import type { Organization } from "./organization.ts";
import { type Incoming, type LogRow, type MailboxRow, type MessageRow, newRow, type ThreadRow } from "./rows.ts";

/** The Message-ID header of a stored mail. */
export function headerIdOf(mail: MessageRow | LogRow): string {
  return ("mailboxId" in mail && mail.messageId) || `<${mail.id}@sandbox.test>`;
}

function threadFor(org: Organization, mailbox: MailboxRow, incoming: Incoming): ThreadRow {
  const { inReplyTo, references = [], createdAt } = incoming;
  const parents = new Set(inReplyTo ? [inReplyTo, ...references] : references);
  for (const thread of parents.size > 0 ? org.threads.values() : []) {
    if (thread.mailboxId === mailbox.id && thread.entries.some((mail) => parents.has(headerIdOf(mail)))) return thread;
  }
  const thread: ThreadRow = {
    ...newRow("thr", createdAt),
    mailboxId: mailbox.id,
    isRead: false,
    status: "active",
    entries: [],
  };
  org.threads.set(thread.id, thread);
  return thread;
}

/** Reloop's mail parser puts each picture that the HTML shows by its id into the HTML itself. */
function withPicturesEmbedded({ htmlBody, files = [] }: Incoming): string | undefined {
  return htmlBody?.replace(/\bcid:([^'"\s]+)/g, (link, id) => {
    const picture = files.find(({ contentId }) => contentId === `<${id}>`);
    return picture ? `data:${picture.contentType};base64,${Buffer.from(picture.bytes).toString("base64")}` : link;
  });
}

/** Files a mail in a mailbox as its newest, in the thread that its headers name, which leaves the archive or trash. */
export function receive(org: Organization, mailbox: MailboxRow, incoming: Incoming): MessageRow {
  const thread = threadFor(org, mailbox, incoming);
  const message: MessageRow = {
    toEmails: [mailbox.email],
    isRead: false,
    isSpam: false,
    ...incoming,
    ...newRow("inb", incoming.createdAt),
    htmlBody: withPicturesEmbedded(incoming),
    mailboxId: mailbox.id,
    threadId: thread.id,
    isStarred: false,
    files: (incoming.files ?? []).map((file) => ({ ...file, id: newRow("inbatt").id })),
  };
  org.messages.push(message);
  thread.entries.push(message);
  thread.isRead = message.isRead === true;
  thread.status = "active";
  return message;
}
