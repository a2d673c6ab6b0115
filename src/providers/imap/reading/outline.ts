// A mail without its body, from the server's answer or from the index.
import type { FetchMessageObject as Row } from "imapflow";
import type { Email } from "postal-mime";
import type { Message } from "../../../backend/message.ts";
import type { Account } from "../../../config/account.ts";
import { layoutOf } from "../../../files/parts/layout.ts";
import { subjectOf } from "../../../files/parts/subject.ts";
import { describe, headerOf, HEADERS, linksOf } from "../headers.ts";
import { isIdOfDraft } from "../sending/message_id.ts";
import type { Connection } from "../session/connection.ts";
import type { ImapFolder, Place } from "../session/folders.ts";
import { headersAsked } from "../session/limits.ts";
import { completeNames } from "./names.ts";
import { attachmentOf } from "./parts.ts";
import { serverThreadIdOf, threadIdOf } from "./thread_ids.ts";

/** The flags that Postern reads, as bits. The last three are Gmail's labels. */
export const FLAG = {
  seen: 1,
  starred: 2,
  answered: 4,
  deleted: 8,
  draft: 16,
  inInbox: 32,
  inSent: 64,
  inDrafts: 128,
} as const;

const BITS: Record<string, number> = {
  "\\seen": FLAG.seen,
  "\\flagged": FLAG.starred,
  "\\answered": FLAG.answered,
  "\\deleted": FLAG.deleted,
  "\\draft": FLAG.draft,
};
const LABEL_BITS: Record<string, number> = { "\\Inbox": FLAG.inInbox, "\\Sent": FLAG.inSent, "\\Draft": FLAG.inDrafts };

/** A folder that has been opened. */
export interface Source {
  folder: ImapFolder;
  place: Place;
}

/** What stays the same about a mail, wherever it is filed. */
export type Outline =
  & ReturnType<typeof describe>
  & Pick<Message, "threadId" | "attachments" | "wasDraft">
  /** Gmail labels a received mail as sent when its From is the account's. Only received mail has been authenticated. */
  & { isSurelyReceived?: boolean };

/** What can change about a mail. */
export interface State {
  flags: number;
  /** On Gmail, the first of the person's own labels. */
  label?: string;
}

/** The flags and labels of a fetched mail. */
export function stateOf({ flags = new Set(), labels = new Set() }: Row): State {
  let bits = 0;
  for (const flag of flags) bits |= BITS[flag.toLowerCase()] ?? 0;
  for (const label of labels) bits |= LABEL_BITS[label] ?? 0;
  return { flags: bits, label: [...labels].find((label) => !label.startsWith("\\")) };
}

/** When a fetched mail arrived, in milliseconds, or 0 if the server's date cannot be read. */
export function arrivalOf({ internalDate }: Row): number {
  return new Date(internalDate ?? 0).getTime() || 0;
}

/** imapflow drops a whole answer whose structure it cannot parse, so a missing mail is asked for again without it. */
export async function fetchOutlines(
  connection: Connection,
  uids: number[],
  headers: string[] = HEADERS,
): Promise<Row[]> {
  const { hasLabels } = connection;
  const query = {
    flags: true,
    internalDate: true,
    headers: headersAsked(connection, headers),
    labels: hasLabels,
    threadId: hasLabels,
  };
  // News of a changed flag looks like an answer, but has no date.
  const isAnswer = (row: Row): boolean => row.internalDate !== undefined;
  const rows = (await connection.fetch(uids, { ...query, bodyStructure: true })).filter(isAnswer);
  await completeNames(connection, rows);
  const fetched = new Set(rows.map(({ uid }) => uid));
  return [...rows, ...(await connection.fetch(uids.filter((uid) => !fetched.has(uid)), query)).filter(isAnswer)];
}

/** The outline of a fetched mail whose headers have been parsed. */
export function outlineOf(row: Row, mail: Email, { authservId }: Account): Outline {
  const { root, own = "" } = linksOf(mail);
  const isNumbered = row.threadId !== undefined && /^\d+$/.test(row.threadId);
  return {
    ...describe(mail, authservId),
    subject: subjectOf(mail),
    threadId: isNumbered ? serverThreadIdOf(row.threadId!) : root && threadIdOf(root),
    attachments: layoutOf(row.bodyStructure).files.map(attachmentOf),
    wasDraft: isIdOfDraft(`<${own}>`) || undefined,
    isSurelyReceived: (row.labels && headerOf(mail, "authentication-results") !== undefined) || undefined,
  };
}

/** Whether a mail is the account's own. Its From proves nothing, and neither does a flag that any mail can carry. */
export function ownStatus(
  { kind, mayHoldOwnMail }: ImapFolder,
  flags: number,
  isSurelyReceived?: boolean,
): "sent" | "draft" | undefined {
  // Mail can be moved into a folder under Sent or Drafts, but not into a second one of those.
  const role = mayHoldOwnMail ? kind : undefined;
  if (role === "drafts" || flags & FLAG.inDrafts) return "draft";
  return !isSurelyReceived && (role === "sent" || flags & FLAG.inSent) ? "sent" : undefined;
}

/** A mail's status as it is shown. A discarded draft would otherwise read as a reply that was sent. */
export function statusOf(folder: ImapFolder, flags: number, isSurelyReceived?: boolean): "sent" | "draft" | undefined {
  return folder.kind === "trash" && flags & FLAG.draft ? "draft" : ownStatus(folder, flags, isSurelyReceived);
}

/** Every mail is in Gmail's All Mail, so there its labels say where a person would look for it. */
function folderNameOf({ role, path }: ImapFolder, { flags, label }: State): string {
  if (role !== "all") return path;
  return flags & FLAG.inInbox
    ? "INBOX"
    : label ?? (flags & FLAG.inSent ? "sent" : flags & FLAG.inDrafts ? "drafts" : path);
}

/** A mail as the tools take it, but for its body. */
export function summaryOf(
  { isSurelyReceived, ...outline }: Outline,
  { id, at, folder, ...state }: State & { id: string; at: number; folder: ImapFolder },
  account: Account,
): Message {
  const status = statusOf(folder, state.flags, isSurelyReceived);
  return {
    ...outline,
    id,
    mailboxId: account.address,
    folder: folderNameOf(folder, state),
    wasDraft: outline.wasDraft || Boolean(state.flags & FLAG.draft) || undefined,
    isPersonsDraft: (status === "draft" && !outline.wasDraft) || undefined,
    sent: status !== undefined,
    status,
    senderCheck: status ? undefined : outline.senderCheck,
    at: at === 0 ? undefined : new Date(at).toISOString(),
    unread: !status && !(state.flags & FLAG.seen),
    starred: Boolean(state.flags & FLAG.starred),
    answered: Boolean(state.flags & FLAG.answered),
    spam: folder.kind === "spam",
  };
}
