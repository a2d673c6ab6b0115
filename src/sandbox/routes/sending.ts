import { z } from "zod";
import { headerIdOf } from "../receive.ts";
import { type MailboxRow, newRow, type Organization } from "../state.ts";
import { recipients, transmit } from "../transmit.ts";
import { byId, type Exchange, Refusal, refuse, type Routes, valid } from "../wire.ts";

const replyBody = z.object({ text: z.string(), html: z.string(), cc: recipients, bcc: recipients }).partial();
const composeBody = replyBody.extend({
  mailboxId: z.string(),
  to: recipients,
  subject: z.string(),
  scheduledAt: z.string().optional(),
});

function senderFor({ org }: Exchange, mailboxId: string): MailboxRow & { from: string } {
  const mailbox = byId(org.mailboxes, mailboxId, "Mailbox");
  if (mailbox.status !== "active") refuse(403, `Inbox ${mailbox.status}`);
  return {
    ...mailbox,
    from: mailbox.displayName ? `${JSON.stringify(mailbox.displayName)} <${mailbox.email}>` : mailbox.email,
  };
}

function reply(exchange: Exchange, isToAll: boolean): object {
  const given = valid(replyBody, exchange.body);
  const original = byId(exchange.org.messages, exchange.params[0], "Message");
  const { from, email } = senderFor(exchange, original.mailboxId);
  const to = original.replyTo || original.fromEmail;
  const others = [...original.toEmails ?? [], ...original.ccEmails ?? []].filter((one) => one !== email && one !== to);
  return transmit(exchange, {
    cc: isToAll ? others : [],
    ...given,
    from,
    to,
    subject: (original.subject ?? "").replace(/^(?!re:)/i, "Re: "),
    headers: { "In-Reply-To": headerIdOf(original) },
    thread_id: original.threadId,
  });
}

function compose(exchange: Exchange): object {
  const { mailboxId, scheduledAt, ...mail } = valid(composeBody, exchange.body);
  const { from } = senderFor(exchange, mailboxId);
  const send = (): object => transmit(exchange, { ...mail, from });
  if (!scheduledAt) return send();
  const sendAt = Date.parse(scheduledAt);
  if (Number.isNaN(sendAt)) refuse(400, "Invalid scheduledAt");
  exchange.org.scheduled.push({ sendAt, send });
  const { id } = newRow("pend");
  return { success: true, pending: true, id, messageId: id, sendAt: new Date(sendAt).toISOString() };
}

/** Sends the scheduled mail that is due. As in Reloop, no one hears of a failure. */
export function sendDueMail(org: Organization): void {
  const due = org.scheduled.filter(({ sendAt }) => sendAt <= Date.now());
  org.scheduled = org.scheduled.filter((mail) => !due.includes(mail));
  for (const { send } of due) {
    try {
      send();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }
}

export const sendingRoutes: Routes = {
  "POST /api/mail/v1/send": (exchange) => transmit(exchange, exchange.body, exchange.idempotencyKey),
  "POST /api/inbox/v1/messages/send": compose,
  "POST /api/inbox/v1/messages/*/reply": (exchange) => reply(exchange, false),
  "POST /api/inbox/v1/messages/*/reply-all": (exchange) => reply(exchange, true),
  "GET /api/logs/v1/emails/*": ({ org, params }) => org.logs.get(params[0]!) ?? refuse(404, "Email log not found"),
};
