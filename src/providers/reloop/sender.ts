import { type Address, formatAddress, sameAddress } from "../../support/address.ts";
import type { Mailbox, Mailboxes } from "../../backend/inbox.ts";
import type { Call } from "../../backend/provider.ts";
import {
  type Delivery,
  type OutgoingMail,
  type Receipt,
  recipientsOf,
  type Route,
  type Sender,
} from "../../backend/sending.ts";
import { attempt, invalid, quote, ToolError, unless } from "../../support/errors.ts";
import type { Requester } from "./request.ts";
import type { SendKeys } from "./send_keys.ts";
import { asKeyedError, readReceipt, requireSent } from "./send_outcome.ts";
import { entity, nonEmpty, path, texts, type Wire } from "./wire.ts";

/** A mail that went out must not wait long for a look at its log. */
const LOG_TIMEOUT_MS = 3000;
const IN_DASHBOARD = "look for the mail in the logs of Reloop's dashboard.";
const IN_THREAD = "look for the reply in its thread, with read_mailbox and the threadId.";

function formatAll(addresses: Address[] = []): string[] | undefined {
  return nonEmpty(addresses.map(formatAddress));
}

function contentOf({ to, cc, bcc, subject, text, html }: OutgoingMail): Wire {
  return { to: formatAll(to), cc: formatAll(cc), bcc: formatAll(bcc), subject, text, html };
}

/** The inputs of this mail that the inbox send route has no field for. */
function beyondInboxRoute({ replyTo = [], headers = {}, tags = [], template, channelId }: OutgoingMail): string[] {
  const used = {
    replyTo: replyTo.length,
    headers: Object.keys(headers).length,
    tags: tags.length,
    template,
    channelId,
  };
  return Object.entries(used).filter(([, value]) => value).map(([name]) => name);
}

/** Reloop's three ways to send: transactional, from a mailbox, and as a reply. */
export class ReloopSender implements Sender {
  constructor(
    private readonly request: Requester,
    private readonly call: Call,
    private readonly mailboxes: Mailboxes,
    private readonly keys: SendKeys,
    private readonly nativeScheduling: boolean,
  ) {}

  readonly own = [];

  saveDraft(): Promise<Delivery> {
    return Promise.reject(invalid("Drafts are not supported yet.", "Leave draft out."));
  }

  mailedBefore(): Promise<string[]> {
    return Promise.resolve([]);
  }

  async route(mail: OutgoingMail): Promise<Route> {
    if (mail.inReplyTo) return this.reply(mail, mail.inReplyTo);
    if (!mail.scheduledAt) return this.transactional(mail);

    const extras = beyondInboxRoute(mail);
    const mailboxes = extras.length > 0 ? [] : await unless(this.mailboxes.list(), "not_found") ?? [];
    const mailbox = mailboxes.find(({ address }) => sameAddress(address, mail.from.address));
    if (mailbox) return this.fromMailbox(mail, mailbox);
    if (this.nativeScheduling) return this.transactional(mail);
    const obstacle = extras.length > 0 ? `it has ${extras.join(" and ")}` : "its from address is not a mailbox";
    throw invalid(
      `This mail cannot be scheduled, because ${obstacle}. Reloop would send it at once, so nothing was sent.`,
      "Send it from a mailbox (list_mailboxes, create_mailbox) without replyTo, headers, tags, template or channelId. " +
        "Or the operator can set POSTERN_NATIVE_SCHEDULING=true if this instance's send route really holds mail.",
    );
  }

  private async droppedFrom(mail: OutgoingMail, { id }: Receipt): Promise<Delivery["refused"]> {
    const recipients = recipientsOf(mail);
    // Losing the only recipient is an error, so there is nothing to look up.
    if (recipients.length < 2 || !id?.startsWith("eml_")) return undefined;
    const log = await attempt(this.request({
      path: path`/api/logs/v1/emails/${id}`,
      uninterruptible: true,
      timeoutMs: LOG_TIMEOUT_MS,
      read: (body) => entity(body, "an email log"),
    }));
    if (log instanceof ToolError || !Array.isArray(log.toEmails)) return undefined;
    const entries = [log.toEmails, log.ccEmails, log.bccEmails].flatMap(texts);
    const accepted = entries.map((entry) => entry.replace(/^.*<|>\s*$/g, "").toLowerCase());
    return recipients.filter((address) => !accepted.includes(address.toLowerCase()))
      .map((address) => ({ address, reason: "Reloop drops blocked and suppressed addresses." }));
  }

  private transactional(mail: OutgoingMail): Route {
    return this.post(mail, "mail", "/api/mail/v1/send", IN_DASHBOARD, {
      from: formatAddress(mail.from),
      ...contentOf(mail),
      reply_to: formatAll(mail.replyTo),
      headers: mail.headers,
      tags: mail.tags,
      template: mail.template,
      scheduled_at: mail.scheduledAt,
      channel_id: mail.channelId,
    });
  }

  private fromMailbox(mail: OutgoingMail, mailbox: Mailbox): Route {
    // Reloop would accept the mail now and fail it later, telling no one.
    if (mailbox.status && mailbox.status !== "active") {
      throw invalid(`The mailbox ${mailbox.address} is ${mailbox.status}.`, "Schedule it from an active mailbox.");
    }
    if (mail.from.name && mail.from.name !== mailbox.displayName) {
      this.call.warn(`Scheduled mail goes out under the mailbox's own name, not as ${quote(mail.from.name)}.`);
    }
    const body = { mailboxId: mailbox.id, ...contentOf(mail), scheduledAt: mail.scheduledAt };
    return this.post(mail, "inbox", "/api/inbox/v1/messages/send", "look for the mail in Reloop's dashboard.", body);
  }

  private reply(mail: OutgoingMail, id: string): Route {
    const { text, html, cc = [] } = mail;
    // A supplied cc replaces the list that Reloop would work out, so the mail goes to exactly those who were checked.
    const route = cc.length > 0
      ? path`/api/inbox/v1/messages/${id}/reply-all`
      : path`/api/inbox/v1/messages/${id}/reply`;
    return this.post(mail, "inbox", route, IN_THREAD, { text, html, cc: formatAll(cc) });
  }

  private post(mail: OutgoingMail, service: "mail" | "inbox", path: string, howToCheck: string, body: Wire): Route {
    const sendUnder = async (idempotencyKey: string): Promise<Delivery> => {
      const sending = { method: "POST", path, body, howToCheck, idempotencyKey, uninterruptible: true } as const;
      const outcome = await this.request({ ...sending, read: readReceipt }).catch((error) => {
        throw asKeyedError(error, service);
      });
      requireSent(outcome.receipt);
      return { ...outcome, refused: await this.droppedFrom(mail, outcome.receipt) };
    };
    return {
      mail,
      howToCheck,
      look: (identity, doubt) => Promise.resolve(this.keys.standing(service, identity, doubt)),
      send: (identity, doubt) => this.keys.send(service, identity, doubt, sendUnder),
    };
  }
}
