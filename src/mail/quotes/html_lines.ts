import { type Element, isElement, isText, type Node, type Text } from "../dom.ts";
import { type Context, contextInside, TOP_CONTEXT } from "./html_marks.ts";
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
  /** The context of the line being built. Undefined between lines. */
  #lineContext: Context | undefined;

  read(root: Element): void {
    const open: { entry: Placed; outer: Context }[] = [];
    let context: Context = TOP_CONTEXT;
    let node: Node | null = root.firstChild;
    while (node || open.length > 0) {
      if (!node) {
        const { entry, outer } = open.pop()!;
        this.#close(entry, context);
        context = outer;
        node = entry.node.nextSibling;
      } else if (isElement(node)) {
        if (BLOCKS.has(node.localName)) this.#endLine();
        open.push({ entry: this.#place(node), outer: context });
        context = contextInside(node, context, this.lines.length === 0);
        node = node.firstChild;
      } else {
        if (isText(node)) this.#readText(node, context);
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

  #close(entry: Placed, context: Context): void {
    const name = entry.node.localName;
    if (name === "img") this.#pictured = true;
    if (name === "hr") this.#append("---", context);
    else if (name === "img" || name === "br") this.#append("", context);
    else if ((name === "td" || name === "th") && this.#lineContext) this.#text += " ";
    if (name === "br" || BLOCKS.has(name)) this.#endLine();
    if (name === "p" && this.lines.at(-1)?.text) {
      this.#append("", context);
      this.#endLine();
    }
    entry.end = this.lines.length + (this.#lineContext ? 1 : 0);
    entry.after = this.placed.length;
  }

  #readText(node: Text, context: Context): void {
    if (!context.preformatted && !this.#lineContext && !/[^ \t\r\n]/.test(node.data)) return;
    const entry = this.#place(node);
    const parts = context.preformatted ? node.data.split("\n") : [node.data];
    if (parts.length === 1) this.#nodes.push(node);
    parts.forEach((part, index) => {
      if (index > 0) this.#endLine();
      this.#append(part, context);
    });
    entry.end = this.lines.length + 1;
  }

  #append(text: string, context: Context): void {
    if (this.#text === "") this.#lineContext = context;
    this.#text += text;
  }

  #endLine(): void {
    const context = this.#lineContext;
    if (!context) return;
    const raw = context.preformatted ? this.#text : this.#text.trimStart();
    // Some clients quote in HTML with typed ">" marks.
    const { depth, rest } = context.literal ? { depth: 0, rest: raw } : splitQuoteMarks(raw);
    const text = normalizeLine(rest);
    this.lines.push({
      text,
      depth: context.depth + depth,
      cited: context.cited || depth > 0,
      literal: context.literal || (context.inCell && text === "--"),
      mark: isExactDelimiter(raw) ? "delimiter" : context.mark,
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
