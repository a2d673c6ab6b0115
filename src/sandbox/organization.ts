import type {
  ContactRow,
  DomainRow,
  DraftRow,
  LogRow,
  MailboxRow,
  MessageRow,
  Row,
  ScheduledRow,
  ThreadRow,
  Transmission,
} from "./rows.ts";

/** Everything that one API key can see. Lists are oldest first. */
export class Organization {
  contacts: ContactRow[] = [];
  groups: (Row & { name: string })[] = [];
  channels: (Row & { name: string; defaultSubscription: string })[] = [];
  properties: (Row & { propertyName: string; propertyType: string })[] = [];
  templates: (Row & { subject: string; html: string })[] = [];
  domains: DomainRow[] = [];
  mailboxes: MailboxRow[] = [];
  messages: MessageRow[] = [];
  threads = new Map<string, ThreadRow>();
  /** Every send that got as far as a log. Those not `pending` left the building. */
  logs = new Map<string, LogRow>();
  transmissions: Transmission[] = [];
  drafts: DraftRow[] = [];
  /** The bytes under each upload key. */
  uploads = new Map<string, Uint8Array>();
  scheduled: ScheduledRow[] = [];
  /** What became of each scheduled mail that no longer waits. */
  unscheduled = new Map<string, "sent" | "failed" | "cancelled">();
  /** When each mail without a key was last sent, by its content. */
  lastSent = new Map<string, number>();
  logsByKey = new Map<string, LogRow>();
  repliesByKey = new Map<string, { request: string; reply: unknown }>();
  /** Requests a route in the current minute, when rate limits are on. */
  usage = { minute: 0, counts: new Map<string, number>() };
}
