import { type Element, isElement, isText, type Node } from "../dom.ts";
import { cutEnd } from "../../support/cut.ts";
import { removeInvisible } from "../../support/unicode.ts";
import type { Appearances } from "../visibility/appearance.ts";
import { formatLink, linkTarget } from "./urls.ts";

/** Alternative text is not seen once an image loads, so it gets no more room than a button's label needs. */
const MAX_ALT_LENGTH = 60;
const MAX_LINE_LENGTH = 300;
const MAX_NODES = 200;
const STRUCK = new Set(["s", "strike", "del"]);

/** Short content, read as one line. */
export interface Line {
  readonly text: string;
  /** How many lines it takes on the page. */
  readonly lines: number;
  /** The alternative text of a picture in it. */
  readonly alt: string;
}

/** `text` with each run of white space as one space. U+2800 is the blank that mail templates pad with. */
export function collapse(text: string): string {
  return text.replace(/[\s\u2800]{2,}|[^\S ]|\u2800/g, " ");
}

/** Whether `element` is a superscript that starts with a digit. */
export function isRaisedNumber(element: Element): boolean {
  return element.localName === "sup" && /^\d/.test(element.firstChild?.data ?? "");
}

function altLabel(alt: string): string {
  return alt && cutEnd(collapse(removeInvisible(alt)).trim(), MAX_ALT_LENGTH);
}

/** Where `element` leads, if it is a link that leads anywhere. */
export function targetOf(element: Element): string | undefined {
  return element.localName === "a" ? linkTarget(element.getAttribute("href") ?? "") : undefined;
}

/**
 * Reads `root` as one line of Markdown. If it is a link, or for each link in it, the label is the text, or else the
 * alternative text of its image. Undefined when it is long, or holds a table, a list or a link within a link.
 */
export function readLine(root: Element, appearances: Appearances): Line | undefined {
  let [text, alt, lines, nodes, length, images, atLineStart] = ["", "", 0, 0, 0, 0, true];
  const read = (node: Node, inLink: boolean): boolean => {
    if (++nodes > MAX_NODES) return false;
    if (isText(node)) {
      const piece = collapse(node.data);
      if (piece.trim() && atLineStart) [lines, atLineStart] = [lines + 1, false];
      text += piece;
      length += piece.trim().length;
      // A URL that is its own label is not prose, and must stay in one piece however long it is.
      return length <= MAX_LINE_LENGTH || (inLink && !/\s/.test(text.trim()));
    }
    if (!isElement(node)) return true;
    const url = targetOf(node);
    if ((url && inLink) || (!inLink && /^(?:table|ul|ol|pre|blockquote|h[1-3])$/.test(node.localName))) return false;
    // Without a mark, $19<sup>99</sup> would read as $1999.
    if (isRaisedNumber(node) && /\d/.test(text.slice(-1))) text += "^";
    if (node.localName === "img") [images, alt] = [images + 1, alt || (node.getAttribute("alt") ?? "").trim()];
    const { display = "inline", standsApart = false, isStruck = false } = appearances.get(node) ?? {};
    const breaks = node.localName === "br" || (display !== "inline" && display !== "contents");
    const before = url ? text : "";
    const imagesBefore = images;
    if (url) [text, alt] = ["", ""];
    if (breaks || standsApart) [text, atLineStart] = [`${text} `, atLineStart || breaks];
    const start = text.length;
    for (let child = node.firstChild; child; child = child.nextSibling) {
      if (!read(child, inLink || url !== undefined)) return false;
    }
    // A price that is struck out must not read as the price.
    if ((isStruck || STRUCK.has(node.localName)) && text.slice(start).trim() && !text.includes("~~", start)) {
      text = `${text.slice(0, start)} ~~${text.slice(start).trim()}~~ `;
    }
    if (breaks || standsApart) [text, atLineStart] = [`${text} `, atLineStart || breaks];
    if (url) {
      const label = collapse(text).trim() || altLabel(alt) ||
        (images > imagesBefore ? "image" : "");
      const link = label && formatLink(label, url);
      // A space keeps an exclamation mark from making an image of the link, and a word from joining a bare URL.
      const opening = text.startsWith(" ") || before.endsWith("!") || !text ? " " : "";
      text = before + opening + link + (text.endsWith(" ") || !text ? " " : "");
    }
    return true;
  };
  return read(root, false) ? { text: collapse(text), lines, alt: altLabel(alt) } : undefined;
}
