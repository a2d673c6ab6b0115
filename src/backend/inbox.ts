import type { ErrorDetails } from "../support/errors.ts";

/** An address that receives mail. */
export interface Mailbox {
  /** The mailbox's id. */
  id: string;
  /** Its address, as stored. */
  address: string;
  /** The name that its mail is sent under. */
  displayName?: string;
  /** Only an `active` mailbox sends and receives. */
  status?: string;
}

/** A folder of a mailbox. */
export interface Folder {
  /** Its whole name, as `folder` and `moveTo` take it. */
  name: string;
  /** `inbox`, `sent`, `drafts`, `archive`, `trash` or `spam`, for a folder that is one of those. */
  role?: string;
  /** How many of its mails are unread. */
  unread?: number;
}

/** The caller's mailboxes. */
export interface Mailboxes {
  /** All of them, newest first. */
  list(): Promise<Mailbox[]>;
  /** Creates one on a domain. The address must be lower-case. */
  create(mailbox: { domainId: string; address: string; displayName?: string }): Promise<Mailbox>;
  /** The folders, where the service has folders of a person's own making. */
  folders?(): Promise<Folder[]>;
}

/** A file attached to a mail. */
export interface Attachment {
  /** The attachment's id. */
  id: string;
  /** The file name that the sender chose. */
  filename: string;
  /** The media type that the sender claims. */
  contentType: string;
  /** In bytes. */
  size?: number;
  /** For a picture that the HTML shows as `cid:`. Without angle brackets. */
  contentId?: string;
}

/** The headers that tell automatic mail, which a provider passes on in `Message.headers`. */
export const TELLING_HEADERS: readonly string[] = [
  "auto-submitted",
  "content-type",
  "list-id",
  "list-unsubscribe",
  "precedence",
  "return-path",
  "x-autoreply",
  "x-autorespond",
  "x-failed-recipients",
];

/** A mail as it is stored. Its text is raw and untrusted: shape it before a model reads it. */
export interface Message {
  /** The message's id. */
  id: string;
  /** The mailbox that holds it. */
  mailboxId?: string;
  /** Its thread, only where the real one is known. */
  threadId?: string;
  /** Whether it is the caller's own: sent, scheduled or a draft. */
  sent: boolean;
  /** The sender's address. */
  from: string;
  /** The sender's name. */
  fromName?: string;
  /** Where the sender wants replies. */
  replyTo?: string;
  /** The To recipients. */
  to: string[];
  /** The Cc recipients. */
  cc: string[];
  /** The Bcc recipients. */
  bcc: string[];
  /** The subject. */
  subject: string;
  /** The plain-text part. */
  text?: string;
  /** The HTML part. */
  html?: string;
  /** When it was stored, by the server's clock. */
  at?: string;
  /** Whether it has not been marked as read. */
  unread: boolean;
  /** Whether it is starred. */
  starred: boolean;
  /** Whether it is spam. */
  spam: boolean;
  /** For sent mail, how far it got, such as `draft`, `delivered` or `bounced`. */
  status?: string;
  /** For sent mail, why it failed. */
  failure?: string;
  /** The files attached. */
  attachments: Attachment[];
  /** Whether a reply to it has been sent, where that is known. */
  answered?: boolean;
  /** The DMARC verdict of a server that the operator trusts. Never taken from what a sender could have written. */
  senderCheck?: "pass" | "fail";
  /**
   * The headers that tell automatic mail, by lower-case name, as far as the service gives them: `auto-submitted`,
   * `content-type`, `list-id`, `list-unsubscribe`, `precedence`, `return-path`, `x-autoreply`, `x-autorespond` and
   * `x-failed-recipients`.
   */
  headers?: Record<string, string>;
}

/** A conversation. */
export interface Thread {
  /** The thread's id. */
  id: string;
  /** The thread's own flag, which its messages' flags do not always move. */
  unread?: boolean;
  /** In reading order, sent replies included. */
  messages: Message[];
}

/** Which mail to go through. */
export interface MessageQuery {
  /** Only this mailbox. */
  mailboxId?: string;
  /**
   * `inbox`, `sent`, `drafts`, `archive`, `trash`, `spam`, or a folder's name. When absent, as much of the received
   * mail as the service can list in one go.
   */
  folder?: string;
  /** Words that must all be there, in any order: in the sender or subject, or in the body where the service can tell. */
  search?: string;
  /** Part of the sender's address or name. */
  from?: string;
  /** Only mail stored at or after this time, in milliseconds since the epoch. */
  since?: number;
  /** Only mail stored before this time. */
  until?: number;
  /** Only unread mail. Positions are counted before this filter, so that marking mail does not shift them. */
  unreadOnly?: boolean;
  /** Start after the place that had this cursor, whatever has arrived or left since. It wins over `offset`. */
  cursor?: string;
  /** Whether spam is included. */
  includeSpam: boolean;
  /** Where in the list to start. */
  offset: number;
  /** How many mails the caller expects to look at. */
  batch: number;
}

/** One place in a list of mail. */
export interface Listed {
  /** The offset that leads back here. */
  position: number;
  /** Leads to what follows this place. Short and opaque. */
  cursor?: string;
  /** The mail. Absent when it is too large or broken to load, or does not match after all. */
  message?: Message;
}

/** The flags of a received mail. */
export interface MessageFlags {
  /** Read or unread. */
  read?: boolean;
  /** Starred or not. */
  starred?: boolean;
  /** Spam or not. */
  spam?: boolean;
}

/** What to do with some mails. */
export interface MessageChange extends MessageFlags {
  /** `inbox`, `archive`, `trash`, or a folder's name, but never Sent or Drafts. */
  moveTo?: string;
}

/** What came of a change to one mail. */
export interface Changed {
  /** The id that was given. */
  id: string;
  /** `skipped` when it was not tried, because of an error that would have met it too. */
  outcome: "marked" | "failed" | "skipped";
  /** The mail's id from now on, if that changed. */
  newId?: string;
  /** Why it failed or was skipped. */
  error?: ErrorDetails;
}

/** The caller's mail. Reading marks nothing as read. */
export interface Inbox {
  /** Mail, newest first, fetched as the caller goes. A mail that fails a filter is left out or has no `message`. */
  scan(query: MessageQuery): AsyncIterable<Listed>;
  /** One received or sent mail. */
  get(id: string): Promise<Message>;
  /** A thread, without spam unless that is asked for. */
  thread(id: string, options: { includeSpam: boolean }): Promise<Thread>;
  /** The bytes of an attachment, and their character set where one is declared. */
  attachment(message: Message, attachment: Attachment): Promise<{ bytes: Uint8Array; charset?: string }>;
  /**
   * Flags and files many mails, with an outcome for each, in order. It never deletes received mail for good, but
   * `trash` discards a draft and cancels a scheduled mail.
   */
  change(ids: string[], change: MessageChange): Promise<Changed[]>;
  /** A sentence that says where a scan with this query looks and where it does not. */
  describeScope(query: MessageQuery): string;
  /** Resolves when new mail may match the query, or after `ms`. Absent where the service cannot announce mail. */
  awaitArrival?(query: MessageQuery, ms: number): Promise<void>;
  /** What a mail from `get` lacks and only a full reading needs: its `threadId`, `answered` and further `headers`. */
  details(message: Message): Promise<Pick<Message, "threadId" | "answered" | "headers">>;
}
