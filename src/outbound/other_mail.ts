// Tells from a body alone whether it has text of another mail in it.
import type { Body } from "../backend/sending.ts";

/** The line above a mail that Postern forwards. */
export const FORWARD_MARK = "---------- Forwarded message ----------";

export function holdsForward({ text = "", html = "" }: Body): boolean {
  return (text + html).includes(FORWARD_MARK);
}

export function holdsQuote({ text = "", html = "" }: Body): boolean {
  return /^>/m.test(text) || /<blockquote/i.test(html);
}
