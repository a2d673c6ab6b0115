/** A stored row, already in the shape that Reloop sends. */
export interface Row {
  id: string;
  createdAt: string;
  updatedAt: string;
}

export interface ContactRow extends Row {
  email: string;
  firstName: string | null;
  lastName: string | null;
  status: string;
  suppressionReason: string | null;
  properties: Record<string, string | number>;
  /** Reloop keeps removed values, and its list shows them. */
  everSet: Record<string, string | number>;
  groupIds: string[];
  enrolments: { channelId: string; subscription: string }[];
}

export interface RecordRow extends Row {
  recordType: string;
  recordTypeName: string;
  purpose: string;
  name: string;
  value: string;
  priority: number | null;
  status: string;
}

export interface DomainRow extends Row {
  domain: string;
  status: string;
  isSendingEmailEnabled: boolean;
  isReceivingEmailEnabled: boolean;
  isClickTrackingEnabled: boolean;
  isOpenTrackingEnabled: boolean;
  dnsRecords: RecordRow[];
  /** When the pretend DNS was first checked. */
  firstCheckedAt?: number;
}

export interface MailboxRow extends Row {
  email: string;
  domainId: string;
  displayName: string | null;
  status: string;
}

export interface LogRow extends Row {
  fromEmail: string;
  fromName: string | null;
  toEmails: string[];
  ccEmails: string[] | null;
  bccEmails: string[] | null;
  subject: string;
  textBody: string | null;
  htmlBody: string | null;
  status: string;
  replyTo?: string | null;
  errorMessage?: string | null;
  /** `automation` or `campaign` where Reloop itself sent the mail. */
  source?: string;
  attachments?: { id: string; filename: string; contentType: string; size: number; storagePath: string }[];
}

/** A file as its recipient gets it. */
export interface SentFile {
  filename: string;
  contentType: string;
  bytes: Uint8Array;
  contentId?: string;
}

/** What was handed to the mail server. No route shows it, and the log may say otherwise. */
export interface Transmission {
  logId: string;
  envelope: string[];
  headers: Record<string, string>;
  files: SentFile[];
}

export interface DraftRow extends Row {
  mailboxId: string;
  to: string[];
  cc: string[];
  bcc: string[];
  subject: string;
  text: string;
  html: string;
  attachments: { id: string; filename: string; path: string; url: string; content_type: string; size: string }[];
  kind?: string;
  threadId?: string | null;
  inReplyToMessageId?: string | null;
}

export interface ScheduledRow {
  id: string;
  sendAt: number;
  send(): void;
}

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
  /** The Date header. */
  date?: string;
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

/** A new row, with an id as long and as random as Reloop's. */
export function newRow(prefix: string, at: string = new Date(Date.now()).toISOString()): Row {
  const random = Array.from(crypto.getRandomValues(new Uint8Array(24)), (byte) => (byte % 36).toString(36));
  return { id: `${prefix}_${random.join("")}`, createdAt: at, updatedAt: at };
}
