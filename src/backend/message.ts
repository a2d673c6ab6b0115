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
  /** Whether the sender means it as a part of the text, such as a logo. */
  inline?: boolean;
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
  /** The address of its account, where the caller has several. */
  mailbox?: string;
  /** Its thread, only where the real one is known. */
  threadId?: string;
  /** Whether it is the caller's own: sent, scheduled or a draft. */
  sent: boolean;
  /** The sender's address. */
  from: string;
  /** The sender's name. */
  fromName?: string;
  /** Where the sender wants replies: one address, or several with commas between. */
  replyTo?: string;
  /** The To recipients. */
  to: string[];
  /** The Cc recipients. */
  cc: string[];
  /** The Bcc recipients. */
  bcc: string[];
  /** The name that goes with an address of `to`, `cc`, `bcc` or `replyTo`, where the entry itself has none. */
  names?: Record<string, string>;
  /** The subject. */
  subject: string;
  /** The plain-text part. */
  text?: string;
  /** The HTML part. */
  html?: string;
  /** When it was stored, by the server's clock. */
  at?: string;
  /** When its sender says that it was written. */
  writtenAt?: string;
  /** The name of its folder, where that is known. */
  folder?: string;
  /** Whether it has not been marked as read. */
  unread: boolean;
  /** Whether it is starred. */
  starred: boolean;
  /** Whether it is spam. */
  spam: boolean;
  /** For sent mail, how far it got, such as `draft`, `delivered` or `bounced`. */
  status?: string;
  /**
   * Set when it shows signs of having been saved as a draft, wherever it is filed now.
   * @internal
   */
  wasDraft?: boolean;
  /**
   * Set on a draft that Postern surely did not save.
   * @internal
   */
  isPersonsDraft?: boolean;
  /**
   * Set when only its start could be fetched: of its text, or of a part that may hold files too.
   * @internal
   */
  cut?: "text" | "files";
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
