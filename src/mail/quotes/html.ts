import type { Element } from "../dom.ts";
import type { Removal } from "../types.ts";

/** Takes a trailing cited block out of a reply. */
export function stripQuotedHtml(body: Element, subject: string): Removal[] {
  const last = body.lastElementChild;
  if (!/^re:/i.test(subject) || last?.getAttribute("type") !== "cite" || last !== body.lastChild) return [];
  if (last.textContent?.trim() === body.textContent?.trim()) return [];
  body.removeChild(last);
  return ["quoted_history"];
}
