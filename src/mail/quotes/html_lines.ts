import { type Element, isElement, isText, type Node, type Text } from "../dom.ts";
import { type Nesting, nestingInside, TOP_NESTING } from "./html_marks.ts";
import { type Line, normalizeLine, type Span } from "./line.ts";
import { isExactDelimiter, markFencedCode, splitQuoteMarks } from "./text_lines.ts";

/** A node and the lines that it shows on. */
export interface Placed extends Span {
  node: Node;
  /** The position, in document order, of the first node after this one's descendants. */
  after: number;
}

/** A line, and the texts that it is made of. */
export interface HtmlLine extends Line {
  nodes: Text[];
}

const BLOCKS: ReadonlySet<string> = new Set(
  ("address article aside blockquote caption center dd details div dl dt fieldset figcaption figure footer form " +
    "h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table tr ul").split(" "),
);

/** Lays a tree out as lines of text, and remembers which lines each node is on. */
class LineReader {
  readonly lines: HtmlLine[] = [];
  readonly placed: Placed[] = [];
  #text = "";
  #nodes: Text[] = [];
  #pictured = false;
  /** The nesting of the line being built. Undefined between lines. */
  #lineContext: Nesting | undefined;

  read(root: Element): void {
    const open: { entry: Placed; outer: Nesting }[] = [];
    let nesting: Nesting = TOP_NESTING;
    let node: Node | null = root.firstChild;
    while (node || open.length > 0) {
      if (!node) {
        const { entry, outer } = open.pop()!;
        this.#close(entry, nesting);
        nesting = outer;
        node = entry.node.nextSibling;
      } else if (isElement(node)) {
        if (BLOCKS.has(node.localName)) this.#endLine();
        open.push({ entry: this.#place(node), outer: nesting });
        nesting = nestingInside(node, nesting, this.lines.length === 0);
        node = node.firstChild;
      } else {
        if (isText(node)) this.#readText(node, nesting);
        node = node.nextSibling;
      }
    }
    this.#endLine();
  }

  #place(node: Node): Placed {
    const start = this.lines.length;
    const entry: Placed = { node, start, end: start, after: this.placed.length + 1 };
    this.placed.push(entry);
    return entry;
  }

  #close(entry: Placed, nesting: Nesting): void {
    const name = entry.node.localName;
    if (name === "img") this.#pictured = true;
    if (name === "hr") this.#append("---", nesting);
    else if (name === "img" || name === "br") this.#append("", nesting);
    else if ((name === "td" || name === "th") && this.#lineContext) this.#text += " ";
    if (name === "br" || BLOCKS.has(name)) this.#endLine();
    if (name === "p" && this.lines.at(-1)?.text) {
      this.#append("", nesting);
      this.#endLine();
    }
    entry.end = this.lines.length + (this.#lineContext ? 1 : 0);
    entry.after = this.placed.length;
  }

  #readText(node: Text, nesting: Nesting): void {
    if (!nesting.preformatted && !this.#lineContext && !/[^ \t\r\n]/.test(node.data)) return;
    const entry = this.#place(node);
    const parts = nesting.preformatted ? node.data.split("\n") : [node.data];
    if (parts.length === 1) this.#nodes.push(node);
    parts.forEach((part, index) => {
      if (index > 0) this.#endLine();
      this.#append(part, nesting);
    });
    entry.end = this.lines.length + 1;
  }

  #append(text: string, nesting: Nesting): void {
    if (this.#text === "") this.#lineContext = nesting;
    this.#text += text;
  }

  #endLine(): void {
    const nesting = this.#lineContext;
    if (!nesting) return;
    const raw = nesting.preformatted ? this.#text : this.#text.trimStart();
    // Some clients quote in HTML with typed ">" marks.
    const { depth, rest } = nesting.literal ? { depth: 0, rest: raw } : splitQuoteMarks(raw);
    const text = normalizeLine(rest);
    this.lines.push({
      text,
      depth: nesting.depth + depth,
      cited: nesting.cited || depth > 0,
      literal: nesting.literal || (nesting.inCell && text === "--"),
      mark: isExactDelimiter(raw) ? "delimiter" : nesting.mark,
      indented: /^\s/.test(raw),
      pictured: this.#pictured,
      nodes: this.#nodes,
    });
    this.#text = "";
    this.#nodes = [];
    this.#pictured = false;
    this.#lineContext = undefined;
  }
}

/** The lines that `root` shows, and its nodes in document order with the lines that each is on. */
export function readHtmlLines(root: Element): { lines: HtmlLine[]; placed: Placed[] } {
  const reader = new LineReader();
  reader.read(root);
  markFencedCode(reader.lines);
  return { lines: reader.lines, placed: reader.placed };
}
