// turndown reads each node's whole subtree, and its white-space patterns backtrack. So it is not given the mail's
// tree but this outline of it: shallow, with nothing but what Markdown can say, and with no runs of white space.
import { createDomDocument, type DomDocument, type DomElement } from "../parse.ts";

/** Stand-ins for white space that must survive turndown. Control characters are gone from the text by then. */
export const KEPT = { space: "\u0001", tab: "\u0002", newline: "\u0003" } as const;

/** How far apart two pieces of text are, weakest first. */
export const Gap = { none: 0, space: 1, line: 2, paragraph: 3 } as const;

const SEPARATORS = ["", " ", KEPT.newline, KEPT.newline.repeat(2)];

/** The inline formatting of a piece of text: a tag that turndown knows, or "". */
export type Mark = "" | "strong" | "em" | "code" | "del";

/** `text` with each run of white space as one space. U+2800 is the blank that mail templates pad with. */
export function collapse(text: string): string {
  return text.replace(/[\s\u2800]{2,}|[^\S ]|\u2800/g, " ");
}

interface Level {
  readonly tag: string;
  readonly marker?: string;
  /** Created with the first text in it, so that empty blocks leave no trace. */
  element?: DomElement;
}

/** Only makes nodes. None is ever attached to it, so it keeps nothing of a mail. */
const factory: DomDocument = createDomDocument();

/** Builds the outline from a stream of text, gaps and block boundaries. */
export class Outline {
  readonly #root: DomElement = factory.createElement("div");
  readonly #levels: Level[] = [];
  /** Holds all text up to the next block boundary, blank lines included: turndown's cost is per node. */
  #paragraph: DomElement | undefined;
  #gap: number = Gap.none;
  #pending = "";
  #mark: Mark = "";
  #length = 0;

  /** How many blocks are open. */
  get depth(): number {
    return this.#levels.length;
  }

  /** How much text has been written. */
  get length(): number {
    return this.#length;
  }

  /** Whether the next text starts a line. */
  get atLineStart(): boolean {
    return !this.#paragraph || this.#gap >= Gap.line;
  }

  /** Keeps the next text at least `gap` away from the last. */
  separate(gap: number): void {
    this.#gap = Math.max(this.#gap, gap);
  }

  /** A line break. A second one in a row ends the paragraph. */
  breakLine(): void {
    this.#gap = this.#gap >= Gap.line ? Gap.paragraph : Gap.line;
  }

  /** Adds `text`, which has no white space at its ends. */
  write(text: string, mark: Mark): void {
    const separator = this.#paragraph ? SEPARATORS[this.#gap]! : "";
    this.#paragraph ??= this.#startParagraph();
    // Formatting stops at the end of a line, so that each line can be read, or stripped, on its own.
    if (mark !== this.#mark || (mark && this.#gap >= Gap.line)) {
      if (this.#mark) this.#flush();
      this.#pending += separator;
      if (mark) this.#flush();
      this.#mark = mark;
    } else this.#pending += separator;
    this.#pending += text;
    this.#length += text.length;
    this.#gap = Gap.none;
  }

  /** Opens a block. `marker` is what a list item starts with. */
  open(tag: string, marker?: string): void {
    this.#endParagraph();
    this.#levels.push({ tag, marker });
  }

  /** Closes the block that was opened last. */
  close(): void {
    this.#endParagraph();
    this.#levels.pop();
  }

  /** The finished outline. */
  finish(): DomElement {
    this.#endParagraph();
    return this.#root;
  }

  /** The first text of an item or a heading needs no node of its own. */
  #startParagraph(): DomElement {
    const level = this.#levels.at(-1);
    const isDirect = level && !level.element && /^(?:li|h\d)$/.test(level.tag);
    return isDirect ? this.#container() : this.#container().appendChild(factory.createElement("p"));
  }

  #container(): DomElement {
    return this.#levels.reduce((parent: DomElement, level: Level): DomElement => {
      if (!level.element) {
        level.element = parent.appendChild(factory.createElement(level.tag));
        if (level.marker) level.element.setAttribute("title", level.marker);
      }
      return level.element;
    }, this.#root);
  }

  #flush(): void {
    if (this.#pending) {
      const parent = this.#mark ? this.#paragraph!.appendChild(factory.createElement(this.#mark)) : this.#paragraph!;
      parent.appendChild(factory.createTextNode(this.#pending));
    }
    this.#pending = "";
    this.#mark = "";
  }

  #endParagraph(): void {
    this.#flush();
    this.#paragraph = undefined;
    this.#gap = Gap.none;
  }
}
