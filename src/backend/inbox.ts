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

/** The caller's mailboxes. */
export interface Mailboxes {
  /** All of them, newest first. */
  list(): Promise<Mailbox[]>;
  /** Creates one on a domain. The address must be lower-case. */
  create(mailbox: { domainId: string; address: string; displayName?: string }): Promise<Mailbox>;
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
}

/** A mail as it is stored. Its text is raw and untrusted: shape it before a model reads it. */
export interface Message {
  /** The message's id. */
  id: string;
  /** The mailbox that holds it. */
  mailboxId?: string;
  /** Its thread, only where the real one is known. */
  threadId?: string;
  /** Whether the caller's organization sent it. */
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
  /** For sent mail, how far it got, such as `delivered` or `bounced`. */
  status?: string;
  /** For sent mail, why it failed. */
  failure?: string;
  /** The files attached. */
  attachments: Attachment[];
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

/** Which received mail to go through. */
export interface MessageQuery {
  /** Only this mailbox. */
  mailboxId?: string;
  /** Part of the subject, the sender or the start of the text. */
  search?: string;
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

/** The caller's mail. Reading marks nothing as read. */
export interface Inbox {
  /** Received mail, newest first, fetched as the caller goes. */
  scan(query: MessageQuery): AsyncIterable<Listed>;
  /** One received or sent mail. */
  get(id: string): Promise<Message>;
  /** A thread, without spam unless that is asked for. */
  thread(id: string, options: { includeSpam: boolean }): Promise<Thread>;
  /** The thread of a received mail, where it can be found. */
  threadOf(message: Message | string): Promise<Thread | undefined>;
  /** The bytes of an attachment, and their character set where one is declared. */
  attachment(message: Message, attachment: Attachment): Promise<{ bytes: Uint8Array; charset?: string }>;
  /** Sets the given flags of a received mail. */
  mark(id: string, flags: MessageFlags): Promise<void>;
  /** Sets a thread's own read flag. */
  markThread(id: string, read: boolean): Promise<void>;
}
