import type { ErrorDetails } from "../support/errors.ts";
import type { Found, MailSet, MessageFilter, MessageQuery } from "./finding.ts";
import type { Attachment, Message, Thread } from "./message.ts";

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
  /** Makes `moveTo` if there is no such folder, where the service has folders of a person's own making. */
  createFolder?: boolean;
}

/**
 * What a move is about to do, as far as the person may have to be asked.
 * @internal
 */
export interface Stakes {
  /** Where the mail goes. */
  folder: string;
  /** Whether the mail is then gone for its owner: that is trash or spam, or it leaves someone else's folder. */
  isRemoval: boolean;
  /** Whether it lies outside the personal namespace. */
  isShared: boolean;
  /** How many mails go there, with any that go along. Neither drafts nor, in a removal, mail in trash or spam. */
  moved: number;
  /** The sender of each of those, or of a sample where they are very many. */
  senders(): Promise<string[]>;
  /** The ids of the drafts that it may discard, and of any scheduled mail that it may cancel, which cannot be read. */
  drafts: string[];
  /** Whether a discarded draft is gone for good. */
  losesDrafts: boolean;
}

/**
 * Is given the stakes of a removal, or of a move to or from a shared folder, before anything is changed, and throws to stop it.
 * @internal
 */
export type Clear = (stakes: Stakes) => Promise<void>;

/** How long a change can be undone, and so how long a provider must remember where mail went. */
export const UNDO_WINDOW_MS: number = 7 * 24 * 3600_000;

/** How a mail was before a change, in what the change altered. It is stored, so its members never change meaning. */
export interface Before extends MessageFlags {
  /** Its folder, by the service's own name for it. */
  folder?: string;
  /** Its labels, where the service files by those. */
  labels?: string[];
}

/** What came of a change to one mail. */
export interface Changed {
  /** The id that was given. */
  id: string;
  /** `skipped` when it was not tried: because of `error`, or else because it is the caller's own and stays where it is. */
  outcome: "marked" | "failed" | "skipped";
  /** The mail's id from now on, if that changed. */
  newId?: string;
  /** Set when the mail has moved and the service does not show where to. */
  isLost?: boolean;
  /** Set when it failed in such a way that it may have moved. `before` puts it back in either case. */
  isInDoubt?: boolean;
  /** Why it failed or was skipped. */
  error?: ErrorDetails;
  /** What `Inbox.restore` takes to put it back. Absent when nothing changed, or when that cannot be undone. */
  before?: Before;
}

/** The caller's mail. Reading marks nothing as read. */
export interface Inbox {
  /** The mail that matches a query, without bodies, with its count and what could not be covered. */
  find(query: MessageQuery): Promise<Found>;
  /** Rows of `find` with their bodies, of which a very long one is cut. A mail that cannot be had is left out. */
  load(rows: Message[]): Promise<Message[]>;
  /** One received or sent mail. */
  get(id: string): Promise<Message>;
  /** A thread, without spam unless that is asked for. */
  thread(id: string, options: { includeSpam: boolean }): Promise<Thread>;
  /** The bytes of an attachment, and their character set where one is declared. */
  attachment(message: Message, attachment: Attachment): Promise<{ bytes: Uint8Array; charset?: string }>;
  /** The ids in a set that `find` gave at `chosenAt`. */
  idsIn(set: MailSet, chosenAt: number): Promise<string[]>;
  /**
   * Flags and files many mails, with an outcome for each, in order. It never deletes received mail for good, but
   * `trash` discards a draft and cancels a scheduled mail. No mail that arrived after `chosenAt` goes along.
   */
  change(ids: string[], change: MessageChange, chosenAt?: number, clear?: Clear): Promise<Changed[]>;
  /** Puts mails back as they were before a change that was made at `changedAt`. */
  restore(groups: { ids: string[]; before: Before }[], changedAt: number): Promise<Changed[]>;
  /** How many unread mails each folder of `all` but the inbox holds, where it holds any. */
  unreadElsewhere(mailboxId?: string): Promise<{ folder: string; unread: number; mailbox?: string }[]>;
  /** Resolves when new mail may match, or after `ms`. Absent where the service cannot announce mail. */
  awaitArrival?(filter: MessageFilter, ms: number): Promise<void>;
  /** All of a received mail's Reply-To, and its people's names. Only where `get` leaves those out. */
  addressing?(message: Message): Promise<Pick<Message, "replyTo" | "names">>;
  /** What a mail from `get` lacks and only a full reading needs: its `threadId`, `answered` and further `headers`. */
  details(message: Message): Promise<Pick<Message, "threadId" | "answered" | "headers">>;
}
