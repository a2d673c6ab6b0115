// Finishes a body as a mail program would: a text part beside the HTML, the signature, and the quoted original.
import type { Message } from "../../backend/message.ts";
import type { Body } from "../../backend/sending.ts";
import { cleanLabel } from "../../context/label.ts";
import { cutEnd } from "../../support/cut.ts";
import { escapeHtml } from "../../support/html.ts";
import type { ToolContext } from "../define_tool.ts";
import { readText } from "../inbox/reading.ts";

/** With its marks this leaves room for a long reply in the 100,000 characters that every service takes. */
const MAX_QUOTE_LENGTH = 40_000;
/** What the reader gives in place of a text that there is not, or that it could not read. */
const NOTICE = /^\[This message [^\n]*\]/;
const MAX_QUOTE_DEPTH = 5;
const QUOTE_STYLE = "margin:0 0 0 .8ex;border-left:1px solid #ccc;padding-left:1ex";

/** What a person saw of a stored mail, as plain text. Empty when it shows none. */
export async function visibleText(message: Message, context: ToolContext): Promise<string> {
  const { body } = await readText(message, context, { asPlainText: true });
  return NOTICE.test(body) ? "" : body;
}

/** When a mail says that it was written, or else when it arrived. NaN when neither is known. */
export function writtenTime({ writtenAt, at }: Message): number {
  return Date.parse(writtenAt ?? "") || Date.parse(at ?? "");
}

/** A mail's sender, with any name. */
export function senderLine({ from, fromName }: Message): string {
  return fromName ? `${fromName} <${from}>` : from;
}

function asHtml(text: string): string {
  return escapeHtml(text).replace(/^ +/gm, (indent) => "&nbsp;".repeat(indent.length)).replaceAll("\n", "<br>\n");
}

/** Text as a quote in HTML, with the quotes that it holds nested in it. */
function asHtmlQuote(text: string, depth: number = 0): string {
  const runs = depth < MAX_QUOTE_DEPTH ? text.split(/^((?:>.*(?:\n|$))+)/m) : [text];
  const inner = runs.map((run, index) =>
    index % 2 === 1 ? asHtmlQuote(run.replace(/^> ?/gm, "").trimEnd(), depth + 1) : asHtml(run)
  );
  return `<blockquote type="cite" style="${QUOTE_STYLE}">${inner.join("")}</blockquote>`;
}

function appended({ text, html }: Body, more: Required<Body>): Body {
  const end = html?.search(/<\/(?:body|html)\s*>/i) ?? -1;
  return {
    text: text || !html ? [text?.trimEnd(), more.text].filter(Boolean).join("\n\n") : undefined,
    html: html && (end < 0 ? `${html}\n${more.html}` : `${html.slice(0, end)}${more.html}\n${html.slice(end)}`),
  };
}

/** The body with the signature under it, unless the agent has already ended it with that. */
export function signed(body: Body, { signature }: ToolContext): Body {
  const squeezed = (text: string = ""): string => text.replace(/\s+/g, "");
  const text = signature?.replace(/^-- ?\n/, "");
  if (!text || squeezed(body.text ?? body.html?.replace(/<[^<>]*>/g, "")).endsWith(squeezed(text))) return body;
  return appended(body, { text: `-- \n${text}`, html: `<div>-- <br>\n${asHtml(text)}</div>` });
}

/** The body with a text part, which is made from the HTML where the agent gave only that. */
export async function withTextPart(body: Body): Promise<Body> {
  if (body.text || !body.html) return body;
  const { shapeMessage } = await import("../../mail/mod.ts");
  const shaped = shapeMessage({ html: body.html }, {
    includeQuoted: true,
    asPlainText: true,
    maxChars: MAX_QUOTE_LENGTH,
  });
  return { ...body, text: NOTICE.test(shaped.body) ? undefined : shaped.body || undefined };
}

/** The body with the original under it, or undefined when that shows no text. Nothing hidden or remote comes along. */
export async function withQuote(body: Body, original: Message, context: ToolContext): Promise<Body | undefined> {
  const visible = await visibleText(original, context);
  if (!visible) return undefined;
  const time = writtenTime(original);
  const opening = `${time ? `On ${context.time.inWords(time)}, ` : ""}${cleanLabel(senderLine(original), 300)} wrote:`;
  const marked = cutEnd(
    visible.replace(/^(>?)(.?)/gm, (_start, mark, first) => `>${mark || (first && " ")}${first}`),
    MAX_QUOTE_LENGTH,
  );
  return appended(body, {
    text: `${opening}\n${marked}\n`,
    html: `<br>\n<div>${escapeHtml(opening)}</div>\n${asHtmlQuote(cutEnd(visible, MAX_QUOTE_LENGTH))}`,
  });
}
