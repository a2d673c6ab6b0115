import { type Element, isBlank, isElement, isText } from "../dom.ts";
import type { DomElement } from "../parse.ts";
import type { Appearance } from "../visibility/appearance.ts";
import { isRaisedNumber, readLine } from "./line.ts";
import { ListLabels } from "./list.ts";
import { collapse, Gap, KEPT, type Mark, Outline } from "./outline.ts";
import { type Page, targetOf } from "./page.ts";
import { emojiOf } from "./pictures.ts";
import { dataTableLines, isOneLine, putSectionsInOrder } from "./table.ts";
import { formatLink } from "./urls.ts";

/** Quotes and lists nested deeper than this are not indented further. */
const MAX_NESTING = 12;
const MAX_KEPT_SPACES = 80;
const MARKS = new Map<string, Mark>(Object.entries<Mark>(
  { b: "strong", strong: "strong", i: "em", em: "em", code: "code", s: "del", strike: "del", del: "del" },
));

interface Formatting {
  readonly mark: Mark;
  /** Inside a heading or a code block, which take no formatting and no blocks. */
  readonly plain: boolean;
  /** Inside content that stays on one line. */
  readonly joined: boolean;
  /** The labels of the enclosing list. */
  readonly list?: ListLabels;
}

function keepSpaces(run: string): string {
  return run.slice(0, MAX_KEPT_SPACES).replace(/[^\t]/g, KEPT.space).replaceAll("\t", KEPT.tab);
}

/** Copies what is visible in a tree into an {@linkcode Outline}. */
class Simplifier {
  readonly #outline: Outline;
  readonly #page: Page;
  /** The last character written, and whether it ended a bare URL. */
  #last = "";
  #afterUrl = false;

  constructor(outline: Outline, page: Page) {
    this.#outline = outline;
    this.#page = page;
  }

  children(parent: Element, formatting: Formatting): void {
    const whiteSpace = this.#page.appearances.get(parent)?.whiteSpace ?? "";
    const keepsLines = !formatting.joined && /^(?:pre|break)/.test(whiteSpace);
    for (let child = parent.firstChild; child; child = child.nextSibling) {
      if (isElement(child)) this.#element(child, formatting);
      else if (isText(child) && keepsLines) this.#lines(child.data, whiteSpace !== "pre-line", formatting.mark);
      else if (isText(child)) this.#prose(child.data, formatting);
    }
  }

  #words(text: string, mark: Mark): void {
    const trimmed = text.trim();
    if (text.startsWith(" ") || (this.#afterUrl && /^[\p{L}\p{N}]/u.test(text))) this.#outline.separate(Gap.space);
    if (trimmed) {
      this.#outline.write(trimmed, mark);
      this.#last = trimmed.at(-1)!;
      this.#afterUrl = false;
    }
    if (text.endsWith(" ")) this.#outline.separate(Gap.space);
  }

  #prose(data: string, formatting: Formatting): void {
    if (isBlank(data)) return this.#outline.separate(data ? Gap.space : Gap.none);
    // Webmail indents pasted code with no-break spaces.
    const indent = this.#outline.atLineStart && !formatting.mark
      ? /^\u00a0[ \u00a0]{1,39}(?=\S)/.exec(data)?.[0] ?? ""
      : "";
    this.#words(keepSpaces(indent) + collapse(data.slice(indent.length)), formatting.mark);
  }

  #lines(data: string, keepsSpaces: boolean, mark: Mark): void {
    data.split("\n").forEach((line: string, index: number, all: string[]): void => {
      if (index > 0) this.#outline.breakLine();
      const text = index < all.length - 1 ? line.trimEnd() : line;
      const indented = keepsSpaces && !mark && this.#outline.atLineStart ? text.replace(/^\s+/, keepSpaces) : text;
      this.#words(collapse(keepsSpaces && !mark ? indented.replace(/\s{2,}|\t/g, keepSpaces) : indented), mark);
    });
  }

  #element(element: Element, formatting: Formatting): void {
    const tag = element.localName;
    const appearance = this.#page.appearances.get(element);
    if (tag === "br") return formatting.joined ? this.#outline.separate(Gap.space) : this.#outline.breakLine();
    const gap = this.#gapAround(element, appearance, formatting);
    this.#outline.separate(gap);
    if (tag === "img") this.#words(emojiOf(element), formatting.mark);
    // Without a mark, $19<sup>99</sup> would read as $1999.
    if (isRaisedNumber(element) && /\d/.test(this.#last)) {
      this.#words("^", formatting.mark);
    }
    const url = targetOf(element, this.#page);
    if (url) this.#link(element, url, formatting);
    else if (formatting.plain || formatting.joined || gap < Gap.line || !this.#block(element, formatting)) {
      const own = appearance?.isStruck ? "del" : MARKS.get(tag);
      // Marks do not nest, so those that change the meaning win over emphasis.
      const applies = !formatting.plain &&
        (own === "del" || (!this.#page.asPlainText && (!formatting.mark || own === "code")));
      this.children(element, own && applies ? { ...formatting, mark: own } : formatting);
    }
    this.#outline.separate(gap);
  }

  #gapAround({ localName }: Element, appearance: Appearance | undefined, { joined, plain }: Formatting): number {
    const display = appearance?.display ?? "inline";
    if (display === "inline" || display === "contents") {
      return localName === "img" || appearance?.standsApart ? Gap.space : Gap.none;
    }
    if (joined || (display.startsWith("inline") && localName !== "table")) return Gap.space;
    return !plain && /^(?:p|h[1-6]|hr|dl|blockquote|pre|figure)$/.test(localName) ? Gap.paragraph : Gap.line;
  }

  #link(element: Element, url: string, formatting: Formatting): void {
    const line = readLine(element, this.#page);
    if (line) {
      if (this.#last === "!" || !/^ ?\[/.test(line.text) && /[\p{L}\p{N}]/u.test(this.#last)) {
        this.#outline.separate(Gap.space);
      }
      const isBare = line.text.trim() === url;
      this.#words(line.text, isBare || formatting.mark === "code" ? "" : formatting.mark);
      this.#afterUrl = isBare;
      return;
    }
    const before = this.#outline.length;
    this.children(element, formatting);
    if (this.#outline.length > before) this.#words(` ${formatLink("link", url, this.#page.asPlainText)} `, "");
  }

  /** Writes `element` as the Markdown block that it is. False when it is no such block. */
  #block(element: Element, formatting: Formatting): boolean {
    const tag = element.localName;
    const nests = this.#outline.depth < MAX_NESTING;
    if (tag === "div" || tag === "td" || tag === "p" || tag === "tbody") return false;
    if (this.#page.asPlainText && /^(?:h[1-6]|pre)$/.test(tag)) return false;
    if (/^h[1-6]$/.test(tag)) this.#within(tag, element, { mark: "", plain: true, joined: true });
    else if (tag === "blockquote" && nests) this.#within(tag, element, formatting);
    else if (tag === "pre" && this.#isCode(element)) {
      this.#within(tag, element, { mark: "", plain: true, joined: false });
    } else if ((tag === "ul" || tag === "ol") && nests) {
      this.#within("ul", element, { ...formatting, list: new ListLabels(element, this.#page.appearances) });
    } else if (tag === "li" && nests) {
      this.#within(tag, element, { ...formatting, list: undefined }, formatting.list?.take(element) ?? "- ");
    } else if (tag === "tr" && isOneLine(element, this.#page)) {
      this.children(element, { ...formatting, joined: true });
    } else return tag === "table" && this.#dataTable(element, formatting);
    return true;
  }

  /** Mail clients also put prose in `<pre>`, and mark it by letting it wrap. */
  #isCode(pre: Element): boolean {
    const wraps = pre.hasAttribute("wrap") || this.#page.appearances.get(pre)?.whiteSpace !== "pre";
    return pre.firstElementChild?.localName === "code" || !wraps;
  }

  #within(tag: string, element: Element, formatting: Formatting, marker?: string): void {
    this.#outline.open(tag, marker);
    this.children(element, formatting);
    this.#outline.close();
  }

  #dataTable(table: Element, formatting: Formatting): boolean {
    putSectionsInOrder(table);
    const lines = dataTableLines(table, this.#page);
    if (!lines) return false;
    for (let child = table.firstElementChild; child; child = child.nextElementSibling) {
      if (child.localName === "caption") this.#element(child, formatting);
    }
    this.#outline.separate(Gap.paragraph);
    this.#words(collapse(lines.join(KEPT.newline)), "");
    this.#outline.separate(Gap.paragraph);
    return true;
  }
}

/** The outline of `body`, whose text must be free of control characters. */
export function simplify(body: Element, page: Page): DomElement {
  const outline = new Outline();
  new Simplifier(outline, page).children(body, { mark: "", plain: false, joined: false });
  return outline.finish();
}
