import { addressParser } from "postal-mime";
import { addressOf, deliver } from "./deliver.ts";
import { type LogRow, newRow, type SentFile } from "./rows.ts";
import { envelopeOf, type SendBody, sendBody } from "./send_body.ts";
import { blockDuplicate, checkMail } from "./send_checks.ts";
import { type Exchange, refuse, valid } from "./wire.ts";

const SELF_HOSTED_ATTACHMENT_BYTES = 10 * 1024 * 1024;

/** `content` is attached as it stands, so base64 arrives as base64. */
function filesOf({ org, caps }: Exchange, mail: SendBody): SentFile[] {
  const files = mail.attachments.map(({ filename, content_type, content, path = "", content_id }) => {
    const bytes = content ? new TextEncoder().encode(content) : org.uploads.get(path);
    if (!bytes) refuse(400, "Attachment could not be loaded");
    return { filename, contentType: content_type, bytes, contentId: content_id };
  });
  const size = files.reduce((sum, { bytes }) => sum + bytes.length, 0);
  if (size > (caps?.attachmentBytes ?? SELF_HOSTED_ATTACHMENT_BYTES)) refuse(413, "Attachment too large");
  return files;
}

/** Suppressed recipients are dropped here, without a word. The others are logged as they were typed. */
function openLog({ org }: Exchange, mail: SendBody, files: SentFile[]): LogRow {
  const isSuppressed = (entry: string): boolean =>
    org.contacts.some(({ email, status, suppressionReason }) =>
      (status === "blocked" || suppressionReason) && email === addressOf(entry).toLowerCase()
    );
  const [toEmails = [], cc, bcc] = [mail.to, mail.cc, mail.bcc].map((list) =>
    list.filter((entry) => !isSuppressed(entry))
  );
  if (toEmails.length === 0) refuse(400, `All recipients are on the suppression list: ${mail.to.join(", ")}`);
  const log: LogRow = {
    ...newRow("eml"),
    fromEmail: envelopeOf(mail.from),
    fromName: addressParser(mail.from)[0]?.name || null,
    toEmails,
    ccEmails: cc?.length ? cc : null,
    bccEmails: bcc?.length ? bcc : null,
    replyTo: mail.reply_to.join(", ") || null,
    subject: mail.subject,
    textBody: mail.text ?? null,
    htmlBody: mail.html ?? null,
    // A file that came inline is not stored.
    attachments: mail.attachments.map(({ filename, content_type: contentType, path: storagePath = "" }, index) => (
      { id: newRow("att").id, filename, contentType, size: files[index]!.bytes.length, storagePath }
    )),
    status: "pending",
  };
  org.logs.set(log.id, log);
  return log;
}

function render({ org }: Exchange, mail: SendBody): { subject: string; htmlBody?: string } {
  const { subject, html, text, template } = mail;
  if (!template) return html || text ? { subject, htmlBody: html } : refuse(400, "Missing email body");
  const stored = org.templates.find(({ id }) => id === template.id) ?? refuse(404, "Template not found");
  const fill = (source: string): string =>
    source.replace(/\{\{\{(\w+)\}\}\}/g, (_, name) => String(template.variables[name] ?? ""));
  return { subject: fill(stored.subject), htmlBody: fill(stored.html) };
}

function receipt({ id, createdAt }: LogRow, status: string): object {
  return { success: true, id, messageId: id, status, timestamp: createdAt };
}

/** The mail service's send. Like Reloop's, it never waits for `scheduled_at`, and never compares a key's content. */
export function transmit(exchange: Exchange, body: unknown, idempotencyKey?: string): object {
  const { org, trouble } = exchange;
  const mail = valid(sendBody, body);
  const earlier = org.logsByKey.get(idempotencyKey ?? "");
  if (earlier && earlier.status !== "failed") {
    return Response.json(receipt(earlier, earlier.status), { headers: { "idempotent-replayed": "true" } });
  }
  checkMail(exchange, mail);
  const files = filesOf(exchange, mail);
  if (!idempotencyKey) blockDuplicate(exchange, mail);
  const log = openLog(exchange, mail, files);
  if (idempotencyKey) org.logsByKey.set(idempotencyKey, log);
  const rendered = render(exchange, mail);
  const envelope = [...new Set([log.toEmails, log.ccEmails ?? [], log.bccEmails ?? []].flat().map(envelopeOf))];
  deliver(org, log, { logId: log.id, envelope, headers: mail.headers, files }, rendered);
  if (trouble === "transmit_fails") {
    Object.assign(log, { status: "failed", errorMessage: "Failed to transmit email" });
    refuse(500, "Failed to transmit email");
  }
  org.threads.get(mail.thread_id ?? "")?.entries.push(log);
  return receipt(log, Date.parse(mail.scheduled_at ?? "") > Date.now() + 5000 ? "scheduled" : "sent");
}
