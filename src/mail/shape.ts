// @ts-types="@types/turndown"
import TurndownService from "turndown";
import { cutMiddle } from "./cut.ts";
import { parseHtml } from "./dom.ts";
import type { MailInput, ShapedMessage, ShapeOptions } from "./types.ts";
import { removeInvisible } from "./unicode.ts";

/** Turns a mail into the Markdown that a person would have seen. */
export function shapeMessage(mail: MailInput, options: ShapeOptions = {}): ShapedMessage {
  const root = mail.html?.trim() ? parseHtml(mail.html).body : null;
  const converted = root ? new TurndownService().remove(["style", "script"]).turndown(root as never) : mail.text ?? "";
  const whole = removeInvisible(converted).trim();
  const body = cutMiddle(whole, options.maxChars ?? Infinity);
  return { body, truncated: body !== whole, suspected_injection: false, reasons: [], removed: [] };
}
