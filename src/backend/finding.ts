import type { Message } from "./message.ts";

/** A further condition on a mail. `unanswered` keeps the last mail of a conversation, from whichever folder. */
export type Condition = "starred" | "attachments" | "lists" | "people" | "unanswered";

/** Which mail is meant. All that is given must hold. */
export interface MessageFilter {
  /** Only this mailbox. */
  mailboxId?: string;
  /** `inbox`, `sent`, `drafts`, `archive`, `trash`, `spam` or a folder's name. `all` is all but the last three roles. */
  folder: string;
  /** One conversation, from any folder and in reading order. It wins over `folder`. */
  threadId?: string;
  /** Words that must all be there, in any order: in the sender, recipients, subject, file names or text. */
  search?: string;
  /** Part of the sender's address or name. */
  from?: string;
  /** Part of a recipient's address or name. */
  to?: string;
  /** Only mail stored at or after this time, in milliseconds since the epoch. */
  since?: number;
  /** Only mail stored before this time. */
  until?: number;
  /** Only unread mail. Offsets are counted before this filter, so that marking mail does not shift them. */
  unreadOnly?: boolean;
  /** Further conditions. */
  only?: readonly Condition[];
  /** Whether spam is included. */
  includeSpam?: boolean;
  /** Leaves out the caller's own mail. */
  receivedOnly?: boolean;
}

/** Where a list goes on. */
export interface Position {
  /** A place in the list, which shifts as mail arrives and leaves. */
  offset?: number;
  /** Leads past one mail, whatever has arrived or left since. Short and opaque. It wins over `offset`. */
  cursor?: string;
}

/** A question about some mail, and which part of the answer to give. */
export interface MessageQuery extends MessageFilter, Position {
  /** How many rows or senders to give. */
  limit: number;
  /** `latest` is for a look at the top of a list, `list` for going through all of it, and `senders` for counts. */
  purpose: "latest" | "list" | "senders";
  /** How long the service may work before it answers from what it has. About eight seconds when absent. */
  patienceMs?: number;
  /** Whether the same question has just found nothing, so that only new mail can match. */
  isRepeat?: boolean;
  /** Whether `after` need give no offset, which can take a request. */
  isCursorEnough?: boolean;
}

/** Some mails, in few words. Each entry is a mail's id, or stands for many in a form that `Inbox.idsIn` knows. */
export type MailSet = readonly string[];

/** The matching mail of one sender, or in sent mail of one recipient. */
export interface SenderCount {
  /** The address, in lower case. */
  address: string;
  /** How many mails. */
  count: number;
  /** How many of them are unread. */
  unread: number;
  /** The newest of them, without its body. */
  latest: Message;
}

/** The answer to a query. */
export interface Found {
  /** One page of the matching mail, newest first, without bodies. Empty for the purpose `senders`. */
  rows: Message[];
  /** For the purpose `senders`: one page of them, the most frequent first, and how many there are. */
  senders?: { page: SenderCount[]; count: number };
  /** Where the list goes on after the first `shown` rows, or undefined when it ends there. */
  after(shown: number): Promise<Position | undefined>;
  /** All the mail that matched, on every page. Absent when the service did not count it. */
  matched?: { count: number; set: MailSet };
  /** A sentence on what the query covers, and what it never does. */
  scope: string;
  /** A sentence for each part of that scope which could not be covered, with the reason. */
  gaps: string[];
}
