import type { Requester } from "../request.ts";
import { count, entity, isWire, list, malformed, objects, path, text, texts, type Wire } from "../wire.ts";
import { reachOf } from "./addresses.ts";

/** A mail in Reloop's log. An address is undefined where it is not certain whom Reloop delivered that entry to. */
export interface Logged {
  id: string;
  status: string;
  createdAt?: string;
  from?: string;
  subject?: string;
  to: (string | undefined)[];
  /** Whether a campaign or an automation sent it, rather than a person or a program that chose the recipient. */
  isAutomatic: boolean;
  /** The rest is missing from the log's list. */
  cc: (string | undefined)[];
  bcc: (string | undefined)[];
  fromName?: string;
  replyTo: (string | undefined)[];
  text?: string;
  html?: string;
  hasFiles: boolean;
  failure?: string;
}

/** The newest matches of a query, newest first. */
export interface LogPage {
  mails: Logged[];
  /** Whether nothing else matches. */
  isWhole: boolean;
}

/** A send must not wait long for a look at the log. */
const LOOK_TIMEOUT_MS = 5000;
const OUT = ["sent", "delivered", "opened", "clicked", "bounced", "spam", "archived"];

/** Whether a log's status shows that the mail was handed to the mail server. */
export function isOut({ status }: { status: string }): boolean {
  return OUT.includes(status);
}

function readLogged(value: unknown): Logged {
  const wire = entity(value, "an email log");
  return {
    id: wire.id,
    status: text(wire.status) ?? "unknown",
    createdAt: text(wire.createdAt),
    from: reachOf(text(wire.fromEmail) ?? ""),
    subject: text(wire.subject),
    to: texts(wire.toEmails).map(reachOf),
    isAutomatic: isWire(wire.origin) || wire.source === "campaign" || wire.source === "automation",
    cc: texts(wire.ccEmails).map(reachOf),
    bcc: texts(wire.bccEmails).map(reachOf),
    fromName: text(wire.fromName),
    replyTo: texts(wire.replyTo).flatMap((entries) => entries.split(",")).map(reachOf),
    text: text(wire.textBody),
    html: text(wire.htmlBody),
    hasFiles: wire.hasAttachments === true || objects(wire.attachments).length > 0,
    failure: text(wire.errorMessage),
  };
}

/** Reloop's three views of what it has sent. None shows the idempotency key, a template, tags or headers. */
export class SentLog {
  constructor(private readonly request: Requester) {}

  /** `search` is a substring of subject or sender. `recipient` is a To entry exactly as it was typed. */
  list(query: { limit: number; search?: string; recipient?: string; start_date?: string }): Promise<LogPage> {
    return this.request({
      path: "/api/logs/v1/emails",
      query,
      // It can follow a send, whose outcome a cancelled call must not lose.
      uninterruptible: true,
      timeoutMs: LOOK_TIMEOUT_MS,
      read: (body) => {
        const { data, total }: Wire = isWire(body) ? body : malformed("a list of email logs");
        const mails = list(data, "a list of email logs").map(readLogged);
        return { mails, isWhole: mails.length >= (count(total) ?? Infinity) };
      },
    });
  }

  /** The newest 50 with their bodies. Older installs ignore `q`, a substring of subject, text, sender or To. */
  newest(q: string | undefined): Promise<Logged[]> {
    return this.request({
      path: "/api/inbox/v1/messages/sent",
      query: { q },
      timeoutMs: LOOK_TIMEOUT_MS,
      read: (body) => list(body, "a list of sent mail").map(readLogged),
    });
  }

  /** One mail with its body. */
  get(id: string): Promise<Logged> {
    return this.request({
      path: path`/api/logs/v1/emails/${id}`,
      uninterruptible: true,
      timeoutMs: LOOK_TIMEOUT_MS,
      read: readLogged,
    });
  }
}
