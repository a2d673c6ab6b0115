import type { Contacts } from "./contacts.ts";
import type { Domains } from "./domains.ts";
import type { Inbox } from "./inbox.ts";
import type { Mailboxes } from "./mailboxes.ts";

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
