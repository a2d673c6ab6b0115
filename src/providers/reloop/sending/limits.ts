import type { OutgoingMail } from "../../../backend/sending.ts";
import { invalid, quote } from "../../../support/errors.ts";
import { requireWholeAddresses } from "./addresses.ts";
import { requireSendableFiles } from "./files.ts";

export const MAX_SUBJECT_LENGTH = 255;
const MAX_TEXT_LENGTH = 100_000;
const MAX_HTML_LENGTH = 512_000;
const MAX_VARIABLE_LENGTH = 2000;
const MAX_RECIPIENTS = 50;

function requireLength(field: string, value: string | number = "", max: number): void {
  const { length } = String(value);
  if (length <= max) return;
  throw invalid(
    `${field} is too long for Reloop: ${length} characters, of which it takes ${max}. An emoji counts as two or more.`,
    `Shorten ${field}.`,
  );
}

/** Refuses what Reloop would refuse without naming the field, or would only refuse once a scheduled mail is due. */
export function requireSendable(mail: OutgoingMail): void {
  const { subject, text, html, template, to, cc = [], bcc = [], attachments = [] } = mail;
  requireWholeAddresses(mail);
  requireLength("subject", subject, MAX_SUBJECT_LENGTH);
  requireLength("text", text, MAX_TEXT_LENGTH);
  requireLength("html", html, MAX_HTML_LENGTH);
  for (const [name, value] of Object.entries(template?.variables ?? {})) {
    requireLength(`template.variables ${quote(name)}`, value, MAX_VARIABLE_LENGTH);
  }
  for (const [field, { length }] of Object.entries({ to, cc, bcc })) {
    if (length <= MAX_RECIPIENTS) continue;
    throw invalid(`${field} has ${length} addresses, and Reloop takes ${MAX_RECIPIENTS}.`, "Name fewer recipients.");
  }
  requireSendableFiles(attachments);
}

/** The inputs of this mail that only the transactional route has a field for. */
export function transactionalFields({ replyTo, headers = {}, tags, template, channelId }: OutgoingMail): string[] {
  const used = {
    replyTo: replyTo?.length,
    headers: Object.keys(headers).length,
    tags: tags?.length,
    template,
    channelId,
  };
  return Object.entries(used).filter(([, value]) => value).map(([name]) => name);
}

/** Refuses the fields that a reply or a draft would lose. */
export function requireOnlyBasicFields(mail: OutgoingMail, kind: "reply" | "draft"): void {
  const lost = [...transactionalFields(mail), ...mail.scheduledAt ? ["scheduledAt"] : []].join(" and ");
  if (lost) throw invalid(`A ${kind} on Reloop cannot have ${lost}. Nothing was done.`, `Leave out ${lost}.`);
}
