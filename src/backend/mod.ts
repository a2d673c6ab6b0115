import type { Contacts } from "./contacts.ts";
import type { Domains } from "./domains.ts";
import type { Inbox, Mailboxes } from "./inbox.ts";
import type { Sender } from "./sending.ts";

/** One caller's view of a mail service, apart from sending. */
export interface Services {
  /** The address book. */
  contacts: Contacts;
  /** Domains and their DNS records. */
  domains: Domains;
  /** Mailboxes. */
  mailboxes: Mailboxes;
  /** Received and sent mail. */
  inbox: Inbox;
}

/** What a backend knows of the tool call that it serves. */
export interface Call {
  apiKey: string;
  signal: AbortSignal;
  /** Adds a sentence to the result's `warnings`. */
  warn(sentence: string): void;
}

/** A mail service, opened for one call. */
export type Backend = (call: Call) => Services & { sender: Sender };
