import type { MailInput } from "../mail/mod.ts";
import { oneLine } from "./line.ts";

const MAX_RECIPIENTS = 10;
const MAX_REASON_LENGTH = 300;

/** The opening words for each action of RFC 3464, and for "failure", which its drafts had. */
const OUTCOMES = new Map([
  ["failed", "Delivery failed"],
  ["failure", "Delivery failed"],
  ["delayed", "Delivery is delayed"],
  ["delivered", "Delivery succeeded"],
  ["relayed", "Passed on to another server"],
  ["expanded", "Passed on to a list"],
]);

/** What the commonest codes of RFC 3463 mean, for a report that gives no words. The class digit is left off. */
const MEANINGS = new Map([
  ["1.1", "no such mailbox"],
  ["1.2", "no such domain"],
  ["1.3", "the address is malformed"],
  ["1.6", "the mailbox has moved"],
  ["1.10", "the address takes no mail"],
  ["2.1", "the mailbox is disabled"],
  ["2.2", "the mailbox is full"],
  ["2.3", "the mail is too large"],
  ["3.4", "the mail is too large"],
  ["4.1", "the server did not answer"],
  ["4.4", "no route to the server"],
  ["4.6", "the mail went in a loop"],
  ["4.7", "delivery took too long"],
  ["7.1", "the server refused it"],
]);

const RECIPIENT_FIELD = /^(final-recipient|original-recipient|action|status|diagnostic-code)[ \t]*:(.*)$/i;
/** A group of a report's fields, from its first line to the next blank one. */
const FIELD_GROUP =
  /^(?:Reporting-MTA|Original-Envelope-Id|(?:Final|Original)-Recipient|Action(?=: *(?:failed|delayed) *$)) ?:.*(?:\n.+){0,40}\n*/gim;

const SERVER = /^(?:mailer-daemon|postmaster)@/im;
const FAILED = /fail|undeliver|not deliver|returned/i;
const DELAYED = /delay|warning|not yet|temporar/i;
const RETURNED_MAIL = /^(?:From|Received|Return-Path):/im;
/** An address that opens a line, alone or with a colon, and what is said of it up to a blank line or another one. */
const LISTED =
  /^[ \t]{0,20}<?([^\s<>@:]{1,64}@[\w.-]{1,255})>?(?::|[ \t]*$)(.*(?:\n(?![ \t]*<?(?!\1)[^\s<>@:]{1,64}@[\w.-]+>?:?$).+){0,10})/gm;
/** A code of RFC 3463, but not a part of an IP address. */
const STATUS = /(?<![\d.])[45]\.\d\.\d{1,3}(?!\.?\d)/;

/** The fields of each recipient. Some servers leave out the blank line between two, so a repeated field starts one. */
function recipientsOf(report: string): Map<string, string>[] {
  const recipients = [new Map<string, string>()];
  for (const line of report.replace(/\r?\n[ \t]+(?=\S)/g, " ").split(/\r?\n/)) {
    const [, label, value = ""] = RECIPIENT_FIELD.exec(line) ?? [];
    const name = label?.toLowerCase();
    const current = recipients.at(-1)!;
    if (name ? current.has(name) : line.trim() === "" && current.size > 1) recipients.push(new Map());
    // The type in front of a value, as in "rfc822;" or "smtp;", says nothing to a person.
    if (name) recipients.at(-1)!.set(name, value.replace(/^\s*[\w-]+\s*;/, "").trim());
  }
  return recipients;
}

function sentenceFor(fields: Map<string, string>): string[] {
  const addresses = [fields.get("original-recipient"), fields.get("final-recipient")]
    .map((address) => oneLine(address?.replace(/^<|>$/g, ""), 254)).filter(Boolean);
  const [status, statusClass, detail = ""] = /^([245])\.(\d{1,3}\.\d{1,3})/.exec(fields.get("status") ?? "") ?? [];
  const action = /^\w+/.exec(fields.get("action") ?? "")?.[0].toLowerCase() ?? "";
  const outcome = OUTCOMES.get(action) ?? (statusClass && OUTCOMES.get(statusClass === "2" ? "delivered" : "failed"));
  const [address, final] = addresses;
  if (!address || !outcome) return [];
  const forwarded = final && final.toLowerCase() !== address.toLowerCase() ? ` (at ${final})` : "";
  // Some servers put their words, or all that they have to say, in the status.
  const remark = fields.get("status")?.slice(status?.length).replace(/^\s*\((.*)\)$/, "$1");
  const reason = oneLine(fields.get("diagnostic-code") || remark, MAX_REASON_LENGTH) || MEANINGS.get(detail);
  return [`${outcome} for ${address}${forwarded}${status ? `, status ${status}` : ""}${reason ? `: ${reason}` : "."}`];
}

function describe(recipients: Map<string, string>[]): string[] {
  const lines = [...new Set(recipients.flatMap(sentenceFor))];
  const more = lines.length - MAX_RECIPIENTS;
  return more > 0 ? [...lines.slice(0, MAX_RECIPIENTS), `The report names ${more} more recipients.`] : lines;
}

/** A line for each recipient in the delivery report that `text` holds. None when it holds no report. */
export function describeReport(text: string): string[] {
  if (!/^(?:Final|Original)-Recipient[ \t]*:/im.test(text)) return [];
  return describe(recipientsOf(text));
}

/** A line for each recipient that a server's notice lists in prose, as qmail, Exim and Yahoo do in place of a report. */
export function describeNotice({ senderName, subject }: MailInput, body: string): string[] {
  if (!SERVER.test(senderName?.split("\n", 2).join("\n") ?? "")) return [];
  const [notice = ""] = body.split(RETURNED_MAIL, 1);
  const isDelay = DELAYED.test(`${subject?.split(":")[0]}\n${notice.split(LISTED, 1)[0]}`);
  if (!isDelay && !FAILED.test(subject ?? "")) return [];
  return describe([...notice.matchAll(LISTED)].flatMap(([, address = "", reason = ""]) => {
    const status = STATUS.exec(reason)?.[0] ?? "";
    const fields = { "final-recipient": address, action: isDelay ? "delayed" : "failed", status };
    return reason.trim() === "" ? [] : new Map(Object.entries({ ...fields, "diagnostic-code": reason }));
  }));
}

/** `body` without a report's raw fields, which some services store as part of the text. */
export function withoutReport(body: string): string {
  return body.replace(FIELD_GROUP, "").trimEnd();
}
