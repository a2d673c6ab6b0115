import { MAX_CELLS, MAX_TEXT_LENGTH, tooManyCells, tooMuchText } from "../limits.ts";
import type { Archive } from "../office/archive.ts";
import type { Paint } from "../office/colour.ts";
import type { Node } from "../office/xml.ts";
import type { Reading } from "../reading.ts";
import type { Lists } from "./lists.ts";
import type { Properties, Styles } from "./styles.ts";

/** Counts what repeats make of a file, since one cell can stand for a whole sheet of them. */
export class Repeats {
  #cells = 0;
  #length = 0;

  /** Counts one more cell. */
  add(text: string): void {
    if (++this.#cells > MAX_CELLS) throw tooManyCells();
    if ((this.#length += text.length) > MAX_TEXT_LENGTH) throw tooMuchText();
  }
}

/** What is known of the place in a file that is being read. */
export interface Scope {
  reading: Reading;
  archive: Archive;
  styles: Styles;
  lists: Lists;
  repeats: Repeats;
  /** The page's longer side, in points. What is moved further than this is off the page. */
  pageSize: number;
  /** The layers that are switched off. */
  hiddenLayers: Set<string | undefined>;
  /** The ids of the tracked deletions, and of those among them whose start has been passed but not their end. */
  deletions: { all: Set<string | undefined>; open: Set<string | undefined> };
  /** The footnotes and comments that shown text refers to. Without this list, comments are left out. */
  notes?: { note: Node; mark: string }[];
  /** What lies behind the text. */
  back: Paint;
  /** The text properties that a cell or shape gives to the text in it. */
  look: Properties;
  /** What the automatic colour is here, where it does not follow all that lies behind the text. */
  automaticInk?: Paint;
}

/** All the words below `node`, with a line for each paragraph. */
export function wordsIn(node: Node | undefined): string {
  if (!node || node.name === "binary-data") return "";
  const end = /^(?:p|h|line-break|tab)$/.test(node.name) ? "\n" : node.name === "s" ? " " : "";
  return node.children.map(wordsIn).join("") + node.text + end;
}
