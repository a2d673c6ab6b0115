import { addressParser } from "postal-mime";
import { z } from "zod";
import { headerIdOf, receive } from "./receive.ts";
import { type LogRow, newRow } from "./state.ts";
import { type Exchange, refuse, valid } from "./wire.ts";

/** One address or a list of them. */
export const recipients = z.union([z.string(), z.array(z.string()).max(50)]).transform((value) => [value].flat());

const sendBody = z.object({
  from: z.string(),
  to: recipients,
  cc: recipients.default([]),
  bcc: recipients.default([]),
  reply_to: recipients.default([]),
  subject: z.string().min(1).max(255),
  text: z.string().max(100_000).optional(),
  html: z.string().max(512_000).optional(),
  headers: z.record(z.string(), z.string()).default({}),
  template: z.object({ id: z.string(), variables: z.record(z.string(), z.unknown()).default({}) }).optional(),
  scheduled_at: z.iso.datetime({ offset: true }).optional(),
  thread_id: z.string().optional(),
});
type SendBody = z.output<typeof sendBody>;

const RESERVED_HEADER =
  /^(?:x-(?:api-key|reloop-tls-mode|email-log-id|org-id|domain-id|internal-secret)|authentication-results|dkim-signature|received|return-path|message-id|date|mime-version)$/i;

function addressOf(entry: string): string {
  return addressParser(entry)[0]?.address ?? entry;
}

function checkSender({ org, caps }: Exchange, mail: SendBody): void {
  const name = addressOf(mail.from).split("@")[1] ?? refuse(400, "Invalid sender address");
  const domain = org.domains.find(({ domain }) => domain === name) ?? refuse(404, "Domain not found");
  if (domain.status !== "active" || !domain.isSendingEmailEnabled) {
    refuse(400, `Email was not sent. ${name} failed DNS verification. Publish its records and verify it.`);
  }
  if (mail.reply_to.some((entry) => !addressOf(entry).endsWith(`@${name}`))) refuse(400, "Reply-To domain mismatch");
  if (Object.keys(mail.headers).some((header) => RESERVED_HEADER.test(header))) refuse(400, "Disallowed custom header");
  if (org.logs.size >= (caps?.sends ?? Infinity)) refuse(402, "Email quota exceeded");
}

/** Suppressed recipients are dropped here, without a word. */
function openLog({ org }: Exchange, mail: SendBody): LogRow {
  const isSuppressed = (entry: string): boolean =>
    org.contacts.some(({ email, status, suppressionReason }) =>
      email === addressOf(entry).toLowerCase() && (status === "blocked" || suppressionReason)
    );
  const [toEmails = [], cc, bcc] = [mail.to, mail.cc, mail.bcc].map((list) =>
    list.filter((entry) => !isSuppressed(entry))
  );
  if (toEmails.length === 0) refuse(400, `All recipients are on the suppression list: ${mail.to.join(", ")}`);
  const log: LogRow = {
    ...newRow("eml"),
    fromEmail: addressOf(mail.from),
    fromName: addressParser(mail.from)[0]?.name || null,
    toEmails,
    ccEmails: cc?.length ? cc : null,
    bccEmails: bcc?.length ? bcc : null,
    subject: mail.subject,
    textBody: mail.text ?? null,
    htmlBody: mail.html ?? null,
    status: "pending",
  };
  org.logs.set(log.id, log);
  return log;
}

function render({ org }: Exchange, { subject, html, text, template }: SendBody): { subject: string; html?: string } {
  if (!template) return html || text ? { subject, html } : refuse(400, "Missing email body");
  const stored = org.templates.find(({ id }) => id === template.id) ?? refuse(404, "Template not found");
  const fill = (source: string): string =>
    source.replace(/\{\{\{(\w+)\}\}\}/g, (_, name) => String(template.variables[name] ?? ""));
  return { subject: fill(stored.subject), html: fill(stored.html) };
}

function deliver(exchange: Exchange, mail: SendBody, log: LogRow): void {
  const { org, isNewer } = exchange;
  const { subject, html } = render(exchange, mail);
  log.status = "delivered";
  org.threads.get(mail.thread_id ?? "")?.entries.push(log);
  const [toEmails = [], ccEmails = [], bcc = []] = [log.toEmails, log.ccEmails, log.bccEmails].map((list) =>
    list?.map(addressOf)
  );
  const mailboxes = [...new Set([...toEmails, ...ccEmails, ...bcc].map((address) => address.toLowerCase()))]
    .flatMap((address) => org.mailboxes.filter(({ email, status }) => email === address && status === "active"));
  for (const mailbox of isNewer ? mailboxes : mailboxes.slice(0, 1)) {
    receive(org, mailbox, {
      fromEmail: log.fromEmail,
      fromName: log.fromName ?? undefined,
      replyTo: mail.reply_to.map(addressOf)[0],
      toEmails,
      ccEmails,
      subject,
      textBody: mail.text,
      htmlBody: html,
      messageId: headerIdOf(log),
      inReplyTo: mail.headers["In-Reply-To"],
    });
  }
}

/** The mail service's send. Like Reloop's, it never waits for `scheduled_at`, and never compares a key's content. */
export function transmit(exchange: Exchange, body: unknown, idempotencyKey?: string): object {
  const { org } = exchange;
  const mail = valid(sendBody, body);
  const answer = ({ id, createdAt }: LogRow, status: string): object => (
    { success: true, id, messageId: id, status, timestamp: createdAt }
  );
  const earlier = org.logsByKey.get(idempotencyKey ?? "");
  if (earlier && earlier.status !== "failed") {
    return Response.json(answer(earlier, earlier.status), { headers: { "idempotent-replayed": "true" } });
  }
  checkSender(exchange, mail);
  const log = openLog(exchange, mail);
  if (idempotencyKey) org.logsByKey.set(idempotencyKey, log);
  deliver(exchange, mail, log);
  return answer(log, Date.parse(mail.scheduled_at ?? "") > Date.now() + 5000 ? "scheduled" : "sent");
}
