import type { Element } from "../dom.ts";
import type { Line } from "./line.ts";

/** What the enclosing elements say about a piece of text. */
export interface Nesting extends Omit<Line, "text"> {
  /** Whether line breaks in the source show. */
  preformatted: boolean;
  /** Whether the text is in a table row of several cells, where "--" stands for an empty value. */
  inCell: boolean;
}

/** The nesting of text directly in the body. */
export const TOP_NESTING: Nesting = { depth: 0, cited: false, literal: false, preformatted: false, inCell: false };

// Matched anywhere in a class or id, because web clients add prefixes such as "x_" and "ydp1a2b" to them.
const CITATION = /gmail_quote|protonmail_quote|blockquote_zmail|iosymail|tutanota_quote|front-blockquote|^qt$/i;
/** Containers that hold the earlier mail with no `<blockquote>` around it. */
const QUOTE_CONTAINER = /yahoo_quoted|zendesk_quote|freshdesk_quote/i;
const REPLY_HEADER = /divRplyFwdMsg/i;
const SIGNATURE =
  /gmail_signature|moz-signature|protonmail_signature_block|zmail_signature|(?:^| |x_)signature(?: |$)/i;

/** The nesting inside `element`. `opensBody` says that no text comes before it. */
export function nestingInside(element: Element, outer: Nesting, opensBody: boolean): Nesting {
  const tag = element.localName;
  if (tag === "td" || tag === "th") {
    const inCell = element.previousElementSibling !== null || element.nextElementSibling !== null;
    return inCell === outer.inCell ? outer : { ...outer, inCell };
  }
  if (tag === "code") return { ...outer, literal: true };
  if (tag !== "div" && tag !== "blockquote" && tag !== "pre") return outer;

  const names = `${element.getAttribute("class") ?? ""} ${element.getAttribute("id") ?? ""}`.trim();
  if (tag === "blockquote") {
    const cited = outer.cited || element.getAttribute("type") === "cite" || CITATION.test(names);
    return { ...outer, depth: outer.depth + 1, cited };
  }
  const mark = SIGNATURE.test(names) ? "signature" : REPLY_HEADER.test(names) ? "reply_header" : outer.mark;
  if (tag === "pre") {
    // Gateways wrap a whole plain-text mail in `<pre>`, and Thunderbird its signatures. Any other holds code.
    const isMailText = opensBody || outer.depth > 0 || names.includes("moz-");
    return { ...outer, mark, preformatted: true, literal: !isMailText };
  }
  if (QUOTE_CONTAINER.test(names)) return { ...outer, depth: outer.depth + 1, cited: true };
  return mark === outer.mark ? outer : { ...outer, mark };
}
