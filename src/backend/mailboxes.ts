/** An address that receives mail. */
export interface Mailbox {
  /** The mailbox's id. */
  id: string;
  /** Its address, as stored. */
  address: string;
  /** The name that its mail is sent under. */
  displayName?: string;
  /** Its other addresses, which it may send from too. */
  aliases?: string[];
  /** Only an `active` mailbox sends and receives. */
  status?: string;
}

/** A folder of a mailbox. */
export interface Folder {
  /** The address of its account, where the caller has several. */
  mailbox?: string;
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
