import { cutMiddle } from "../support/cut.ts";
import { cleanText, type Findings, readHtmlBody } from "./html_body.ts";
import { detectInjection } from "./injection/detect.ts";
import { MAX_BODY_LENGTH, OverLimitError, withoutInlineData } from "./limits.ts";
import { defuse } from "./markdown/defuse.ts";
import { shortenUrls } from "./markdown/urls.ts";
import { stripQuotedText } from "./quotes/text.ts";
import type { MailInput, ShapedMessage, ShapeOptions } from "./types.ts";

/** How much of each end of a part that is over a limit is still judged for the injection flag. */
const JUDGED_END_LENGTH = 50_000;

function bothEnds(text: string): string {
  return text.length <= 2 * JUDGED_END_LENGTH
    ? text
    : `${text.slice(0, JUDGED_END_LENGTH)}\n${text.slice(-JUDGED_END_LENGTH)}`;
}

/** Drops blank lines at the ends and runs of them, but not the indentation of the first line. */
function withoutSpareLines(text: string): string {
  const lines = text.split("\n").map((line) => /^[\s>]*$/.test(line) ? line.trimEnd() : line);
  return lines.filter((line, index) => line !== "" || Boolean(lines[index - 1])).join("\n").trimEnd();
}

/** Quotes and signatures are stripped when a `subject` is given to judge them by. */
function readTextBody(text: string, subject: string | undefined, findings: Findings): string {
  const clean = cleanText(text, findings);
  if (subject === undefined) return clean;
  const stripped = stripQuotedText(clean, subject);
  for (const removal of stripped.removed) findings.removed.add(removal);
  return stripped.text;
}

function readBody(html: string, text: string, subject: string, options: ShapeOptions, findings: Findings): string {
  if ((html || text).length > MAX_BODY_LENGTH) {
    throw new OverLimitError(`it is longer than ${MAX_BODY_LENGTH.toLocaleString("en")} characters`);
  }
  const judgedBy = options.includeQuoted ? undefined : subject;
  const body = html
    ? readHtmlBody(html, judgedBy, findings, options.asPlainText)
    : readTextBody(text, judgedBy, findings);
  if (html && !body.trim() && !findings.pictures && text.trim()) findings.removed.add("hidden_text");
  const tidy = withoutSpareLines(options.shortenUrls ? shortenUrls(body) : body);
  return options.asPlainText ? tidy : defuse(tidy);
}

/**
 * Turns a mail into the Markdown that a person would have seen, and says what was taken out and whether any part of
 * the original seems written for an assistant. Where there is HTML it is used, even if it shows nothing. A mail that
 * is over a size, depth or complexity limit gives a short notice in place of its body.
 */
export function shapeMessage(mail: MailInput, options: ShapeOptions = {}): ShapedMessage {
  const html = withoutInlineData(mail.html ?? "");
  const text = withoutInlineData(mail.text ?? "");
  const subject = bothEnds(mail.subject ?? "");
  const headers = [subject, mail.senderName ?? "", ...mail.attachmentNames ?? []].map(bothEnds);
  const texts = new Set([...headers, text.length > MAX_BODY_LENGTH ? bothEnds(text) : text]);
  const findings: Findings = { removed: new Set(), texts };
  let whole: string;
  try {
    whole = readBody(html, text, subject, options, findings);
  } catch (error) {
    if (!(error instanceof OverLimitError)) throw error;
    whole = `[This message is not shown because ${error.message}.]`;
    findings.removed.clear();
    findings.removed.add("over_limit");
    texts.add(bothEnds(html)).add(bothEnds(html).replace(/<[^<>]*>/g, ""));
  }
  texts.delete("");
  const body = cutMiddle(whole, Math.max(0, options.maxChars ?? Infinity));
  const reasons = detectInjection([...texts]);
  const truncated = body !== whole || findings.removed.has("over_limit");
  const shaped = { body, truncated, suspected_injection: reasons.length > 0, reasons, removed: [...findings.removed] };
  return findings.pictures ? { ...shaped, pictures: findings.pictures } : shaped;
}
