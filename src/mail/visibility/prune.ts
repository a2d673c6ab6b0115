// Known leaks: text beside the wide band of a gradient that it would stand out from, text under an inset shadow, a cell
// with no width in a table whose cells span, and a light float that outgrows a dark parent or is nearly clear itself.
// Known losses: text over a background that a grid stacks beneath it, SVG text filled by `url()`, and very negative
// letter spacing. A `data:` or `cid:` picture counts as absent like any other, since it can be one transparent pixel.
import { Cascade } from "../css/cascade.ts";
import { cutEnd } from "../../support/cut.ts";
import { type Document, type Element, isElement, isText, Node, type Text } from "../dom.ts";
import type { Allowance } from "../limits.ts";
import type { Appearances } from "./appearance.ts";
import { runsInShutCells } from "./columns.ts";
import { pageFrame } from "./frame.ts";
import { unreadableRuns } from "./overlap.ts";
import { Style } from "./style.ts";
import { READABLE, Walk } from "./walk.ts";

/** What taking out the hidden content found. */
export interface Pruned {
  /** How each remaining element is laid out. */
  readonly appearances: Appearances;
  /** The remaining text nodes, other than plain white space. */
  readonly shown: ReadonlySet<Text>;
  readonly hadHiddenText: boolean;
  /** Whether styles or form fields show text that was not in the tree. */
  readonly hasAddedText: boolean;
  /** The marks that stand where text was nested too deeply to be judged. */
  readonly gaps: readonly Text[];
}

/** Whether `node` holds any text, other than the source code and metadata that every mail has. */
function holdsText(node: Node): boolean {
  if (isText(node)) return READABLE.test(node.data);
  if (!isElement(node) || /^(?:head|title|style|script)$/.test(node.localName)) return false;
  for (let child = (node.content ?? node).firstChild; child; child = child.nextSibling) {
    if (holdsText(child)) return true;
  }
  return false;
}

/** Empties the elements that lie past the depth limit, and leaves a mark in each that had text. */
function emptyTooDeep({ tooDeep }: Document): Text[] {
  const gaps: Text[] = [];
  for (const element of tooDeep) {
    const hadText = holdsText(element);
    while (element.firstChild) element.firstChild.remove();
    if (!hadText) continue;
    const gap = new Node("#text", "[…]");
    element.insertBefore(gap, null);
    gaps.push(gap);
  }
  return gaps;
}

/**
 * Takes everything out of `document` that a desktop browser would not show, and adds the text that it would show
 * but that is not in the tree. `styles` are the document's `<style>` and `<link>` elements, in order.
 */
export function pruneHidden(document: Document, styles: readonly Element[], allowance: Allowance): Pruned {
  const cascade = new Cascade(document, styles, allowance);
  const walk = new Walk(cascade, allowance);
  walk.visit(document.root.firstElementChild!, pageFrame(new Style(cascade.root), document.standards));
  const unreadable = unreadableRuns(walk.runs, walk.surfaces, allowance);
  const shutIn = runsInShutCells(walk.tableParts).flatMap(({ first, end }) => {
    allowance.spend((end - first) / 8);
    return walk.runs.slice(first, end);
  });
  const blank = walk.blank.concat(unreadable.concat(shutIn).map((run) => run.node));
  const hadHiddenText = blank.length + walk.cut.size > 0 || walk.absent.some(holdsText);
  for (const { parent, child, atStart } of walk.additions) {
    parent.insertBefore(child, atStart ? parent.firstChild : null);
  }
  for (const [node, room] of walk.cut) node.data = cutEnd(node.data.replace(/[ \t\n]+/g, " "), Math.max(1, room));
  // Text that seems hidden once its nesting is gone may not have been, so the marks are set before it is taken out.
  const gaps = emptyTooDeep(document);
  for (const node of blank) {
    node.data = " ";
    walk.shown.delete(node);
  }
  for (const node of walk.absent) node.remove();
  const { appearances, shown, additions } = walk;
  return { appearances, shown, hadHiddenText, hasAddedText: additions.length > 0, gaps };
}
