import { domainOf } from "../support/hostname.ts";
import { envelopeOf, type SendBody } from "./send_body.ts";
import { type Exchange, refuse } from "./wire.ts";

const RESERVED_HEADER =
  /^(?:x-(?:api-key|reloop-tls-mode|email-log-id|org-id|domain-id|internal-secret)|authentication-results|dkim-signature|received|return-path|message-id|date|mime-version)$/i;
const REFUSED_SCRIPT = /[\p{sc=Cyrillic}\p{sc=Arabic}\p{sc=Devanagari}\p{sc=Han}\p{sc=Hangul}\p{sc=Thai}]/u;
const BRAND = /\b(?:paypal|apple|google|microsoft|amazon)\b/i;
const GENERIC_NAME = /\b(?:support|billing|security)\b/i;
const SHORTENED_LINK = /https?:\/\/(?:bit\.ly|tinyurl\.com|t\.co)\//i;
const REFUSED_FILE = /\.(?:exe|bat|js|py|sh|html?|iso|jar|doc|xls|ppt|docm|xlsm|pptm)$/i;
const DUPLICATE_BLOCK_MS = 600_000;

function isRefusedName({ isNewer }: Exchange, from: string): boolean {
  const name = from.slice(0, Math.max(0, from.lastIndexOf("<")));
  const brand = BRAND.exec(name)?.[0].toLowerCase();
  if (!isNewer) return brand !== undefined || GENERIC_NAME.test(name);
  return brand !== undefined && !domainOf(envelopeOf(from)).split(".").includes(brand);
}

function checkContent(exchange: Exchange, mail: SendBody): void {
  if (REFUSED_SCRIPT.test(mail.subject)) {
    refuse(400, "Suspicious email subject", { why: "Subject contains characters of a blocked script" });
  }
  if (isRefusedName(exchange, mail.from)) {
    refuse(400, "Sender display name not permitted", { why: "The display name resembles a protected brand" });
  }
  if (SHORTENED_LINK.test(`${mail.text} ${mail.html}`)) {
    refuse(400, "Disallowed URL in email body", { why: "A URL uses a link-shortening service" });
  }
  if (mail.attachments.some(({ filename }) => REFUSED_FILE.test(filename))) {
    refuse(400, "Attachment type not permitted");
  }
  if (Object.keys(mail.headers).some((header) => RESERVED_HEADER.test(header))) refuse(400, "Disallowed custom header");
}

/** Refuses what Reloop refuses before it writes a log. */
export function checkMail(exchange: Exchange, mail: SendBody): void {
  const { org, caps } = exchange;
  checkContent(exchange, mail);
  const name = envelopeOf(mail.from).split("@")[1] ?? refuse(400, "Invalid sender address");
  const domain = org.domains.find(({ domain }) => domain === name) ?? refuse(404, "Domain not found");
  if (domain.status !== "active" || !domain.isSendingEmailEnabled) {
    refuse(400, `Email was not sent. ${name} failed DNS verification. Publish its records and verify it.`);
  }
  if (mail.reply_to.some((entry) => domainOf(envelopeOf(entry)) !== name)) refuse(400, "Reply-To domain mismatch");
  if (org.logs.size >= (caps?.sends ?? Infinity)) refuse(402, "Email quota exceeded");
}

/** Newer installs refuse a mail without a key for ten minutes after the same one, even if that one failed. */
export function blockDuplicate({ org, isNewer, trouble }: Exchange, mail: SendBody): void {
  if (!isNewer || trouble === "cache_down") return;
  const content = JSON.stringify({ ...mail, headers: undefined });
  if (Date.now() - (org.lastSent.get(content) ?? -Infinity) < DUPLICATE_BLOCK_MS) {
    refuse(429, "Duplicate send blocked", { why: "An identical email to the same recipients was just sent" });
  }
  org.lastSent.set(content, Date.now());
}
