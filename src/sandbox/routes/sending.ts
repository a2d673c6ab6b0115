import { z } from "zod";
import type { Organization } from "../organization.ts";
import { headerIdOf } from "../receive.ts";
import { type MailboxRow, newRow } from "../rows.ts";
import { attachments, recipients } from "../send_body.ts";
import { transmit } from "../transmit.ts";
import { byId, ErrorReply, type Exchange, refuse, type Routes, valid } from "../wire.ts";

const replyBody = z.object({ text: z.string(), html: z.string(), cc: recipients, bcc: recipients, attachments })
  .partial();
const newerReplyBody = replyBody.extend({ to: recipients.optional() });
const olderReplyAllBody = replyBody.omit({ cc: true });
const composeBody = replyBody.extend({
  mailboxId: z.string(),
  to: recipients,
  subject: z.string(),
  scheduledAt: z.string().optional(),
});

function activeMailbox({ org }: Exchange, mailboxId: string): MailboxRow {
  const mailbox = byId(org.mailboxes, mailboxId, "Mailbox");
  return mailbox.status === "active" ? mailbox : refuse(403, `Inbox ${mailbox.status}`);
}

/** The inbox hands a mail to the mail service without its key, and passes on only the reason of a refusal. */
function relay(exchange: Exchange, { displayName, email }: MailboxRow, mail: object): object {
  try {
    return transmit(exchange, { ...mail, from: displayName ? `${JSON.stringify(displayName)} <${email}>` : email });
  } catch (error) {
    if (!(error instanceof ErrorReply)) throw error;
    refuse(error.status, String(error.extra.why ?? error.message), { fix: "See the mail service's logs" });
  }
}

function reply(exchange: Exchange, isToAll: boolean): object {
  const { org, isNewer, params, body } = exchange;
  const given = valid(isNewer ? newerReplyBody : isToAll ? olderReplyAllBody : replyBody, body);
  const original = byId(org.messages, params[0], "Message");
  const mailbox = activeMailbox(exchange, original.mailboxId);
  const to = original.replyTo || original.fromEmail;
  const everyone = [...original.toEmails ?? [], ...original.ccEmails ?? []];
  return relay(exchange, mailbox, {
    to,
    cc: isToAll ? everyone.filter((one) => one !== mailbox.email && one !== to) : [],
    ...given,
    subject: (original.subject ?? "").replace(isNewer ? /^(?!re:)/i : /^(?!Re:)/, "Re: "),
    headers: { "In-Reply-To": headerIdOf(original) },
    thread_id: original.threadId,
  });
}

/** Only the mailbox and the time of a scheduled mail are checked before it is due. */
function compose(exchange: Exchange): object {
  const { mailboxId, scheduledAt, ...mail } = valid(composeBody, exchange.body);
  const mailbox = activeMailbox(exchange, mailboxId);
  const send = (): object => relay(exchange, mailbox, mail);
  if (!scheduledAt) return send();
  const sendAt = Date.parse(scheduledAt);
  if (Number.isNaN(sendAt)) refuse(400, "Invalid scheduledAt");
  const { id } = newRow("pout");
  exchange.org.scheduled.push({ id, sendAt, send });
  return { success: true, pending: true, id, messageId: id, sendAt: new Date(sendAt).toISOString() };
}

function cancel({ org, params: [id = ""] }: Exchange): object {
  const state = org.unscheduled.get(id);
  if (state) refuse(400, "Cannot cancel email", { why: `The email is already ${state}` });
  if (!org.scheduled.some((mail) => mail.id === id)) refuse(404, "Pending email not found");
  org.scheduled = org.scheduled.filter((mail) => mail.id !== id);
  org.unscheduled.set(id, "cancelled");
  return { success: true, id };
}

/** Sends the scheduled mail that is due. As in Reloop, no one hears of a failure. */
export function sendDueMail(org: Organization): void {
  const due = org.scheduled.filter(({ sendAt }) => sendAt <= Date.now());
  org.scheduled = org.scheduled.filter((mail) => !due.includes(mail));
  for (const { id, send } of due) {
    try {
      send();
      org.unscheduled.set(id, "sent");
    } catch (error) {
      if (!(error instanceof ErrorReply)) throw error;
      org.unscheduled.set(id, "failed");
    }
  }
}

export const sendingRoutes: Routes = {
  "POST /api/mail/v1/send": (exchange) => transmit(exchange, exchange.body, exchange.idempotencyKey),
  "POST /api/inbox/v1/messages/send": compose,
  "POST /api/inbox/v1/messages/*/reply": (exchange) => reply(exchange, false),
  "POST /api/inbox/v1/messages/*/reply-all": (exchange) => reply(exchange, true),
  "POST /api/inbox/v1/messages/pending/*/cancel": cancel,
};
