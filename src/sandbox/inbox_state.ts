import type { LogRow, Row } from "./state.ts";

/** A mail on its way into a mailbox. Only the sender is required. */
export interface Incoming {
  fromEmail: string;
  fromName?: string;
  replyTo?: string;
  toEmails?: string[];
  ccEmails?: string[];
  subject?: string;
  textBody?: string;
  htmlBody?: string;
  messageId?: string;
  inReplyTo?: string;
  references?: string[];
  isSpam?: boolean;
  isRead?: boolean;
  createdAt?: string;
  files?: { filename: string; contentType: string; bytes: Uint8Array; contentId?: string }[];
  /** Further headers, by lower-case name. They are not read when `raw` is given. */
  headers?: Record<string, string>;
  raw?: string;
}

export interface MessageRow extends Row, Omit<Incoming, "createdAt" | "files"> {
  mailboxId: string;
  /** A mail whose thread is not among the organization's has none, as when Reloop failed to make one. */
  threadId: string;
  isStarred: boolean;
  files: (NonNullable<Incoming["files"]>[number] & { id: string })[];
}

export interface ThreadRow extends Row {
  mailboxId: string;
  isRead: boolean;
  status: "active" | "archived" | "trash";
  /** Oldest first. */
  entries: (MessageRow | LogRow)[];
}
