import { type Element, isElement, isText, type Node, type Text } from "../dom.ts";
import { collapse } from "./outline.ts";
import { type Page, targetOf } from "./page.ts";
import { labelOf } from "./pictures.ts";
import { formatLink } from "./urls.ts";

const MAX_LINE_LENGTH = 300;
const MAX_NODES = 200;
const STRUCK = new Set(["s", "strike", "del"]);
const NEEDS_OWN_LINES = /^(?:table|ul|ol|pre|blockquote|h[1-3])$/;

/** Short content, read as one line. */
export interface Line {
  readonly text: string;
  /** How many lines it takes on the page. */
  readonly lines: number;
  /** The alternative text of a picture in it. */
  readonly alt: string;
}

/** Whether `element` is a superscript that starts with a digit. */
export function isRaisedNumber(element: Element): boolean {
  return element.localName === "sup" && /^\d/.test(element.firstChild?.data ?? "");
}

/** Builds a {@linkcode Line}. Each method that returns a boolean says whether the content still fits on one. */
class LineBuilder {
  readonly #page: Page;
  #text = "";
  #alt = "";
  #lines = 0;
  #atLineStart = true;
  #inLink = false;
  #nodes = 0;
  #length = 0;
  #images = 0;

  constructor(page: Page) {
    this.#page = page;
  }

  get line(): Line {
    return { text: collapse(this.#text), lines: this.#lines, alt: this.#alt };
  }

  add(node: Node): boolean {
    if (++this.#nodes > MAX_NODES) return false;
    if (isText(node)) return this.#addText(node);
    if (!isElement(node)) return true;
    const url = targetOf(node, this.#page);
    if (url) return !this.#inLink && this.#addLink(node, url);
    return (this.#inLink || !NEEDS_OWN_LINES.test(node.localName)) && this.#addElement(node);
  }

  #addText(node: Text): boolean {
    const piece = collapse(node.data);
    if (piece.trim() && this.#atLineStart) {
      this.#lines++;
      this.#atLineStart = false;
    }
    this.#text += piece;
    this.#length += piece.trim().length;
    // A URL that is its own label is not prose, and must stay in one piece however long it is.
    return this.#length <= MAX_LINE_LENGTH || (this.#inLink && !/\s/.test(this.#text.trim()));
  }

  #addElement(element: Element): boolean {
    const tag = element.localName;
    // Without a mark, $19<sup>99</sup> would read as $1999.
    if (isRaisedNumber(element) && /\d/.test(this.#text.slice(-1))) this.#text += "^";
    if (tag === "img") {
      this.#images++;
      this.#alt ||= labelOf(element);
    }
    const { display = "inline", standsApart = false, isStruck = false } = this.#page.appearances.get(element) ?? {};
    const breaks = tag === "br" || (display !== "inline" && display !== "contents");
    if (breaks || standsApart) this.#addGap(breaks);
    const start = this.#text.length;
    for (let child = element.firstChild; child; child = child.nextSibling) {
      if (!this.add(child)) return false;
    }
    if (isStruck || STRUCK.has(tag)) this.#strikeFrom(start);
    if (breaks || standsApart) this.#addGap(breaks);
    return true;
  }

  #addGap(endsLine: boolean): void {
    this.#text += " ";
    if (endsLine) this.#atLineStart = true;
  }

  /** A price that is struck out must not read as the price. */
  #strikeFrom(start: number): void {
    const struck = this.#text.slice(start).trim();
    if (struck && !struck.includes("~~")) this.#text = `${this.#text.slice(0, start)} ~~${struck}~~ `;
  }

  #addLink(element: Element, url: string): boolean {
    const before = this.#text;
    const imagesBefore = this.#images;
    this.#text = "";
    this.#alt = "";
    this.#inLink = true;
    if (!this.#addElement(element)) return false;
    this.#inLink = false;

    const inside = this.#text;
    const fallback = this.#images > imagesBefore && this.#page.keepsUnlabelledLinks ? "image" : "";
    const label = collapse(inside).trim() || this.#alt || fallback;
    // A space keeps an exclamation mark from making an image of the link, and a word from joining a bare URL.
    const opening = !inside || inside.startsWith(" ") || before.endsWith("!") ? " " : "";
    const closing = !inside || inside.endsWith(" ") ? " " : "";
    this.#text = before + opening + (label && formatLink(label, url, this.#page.asPlainText)) + closing;
    return true;
  }
}

/**
 * Reads `root` as one line of Markdown. If it is a link, or for each link in it, the label is the text, or else the
 * alternative text of its image. Undefined when it is long, or holds a table, a list or a link within a link.
 */
export function readLine(root: Element, page: Page): Line | undefined {
  const builder = new LineBuilder(page);
  return builder.add(root) ? builder.line : undefined;
}
