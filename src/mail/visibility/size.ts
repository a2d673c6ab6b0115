import { type Element, isText, type Node } from "../dom.ts";
import { SLIVER } from "./clip_shape.ts";
import { CHARACTER_WIDTH, type Flow } from "./flow.ts";
import type { Style } from "./style.ts";

/** Four lengths in pixels. */
export interface Edges {
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
  readonly left: number;
}

/** The size of a box with its padding, as far as its style tells. */
export interface Size {
  readonly margin: Edges;
  readonly padding: Edges;
  /** The most that it can be. */
  readonly width: number;
  /** Whether the style sets the width, or stretches the box between two offsets. */
  readonly hasWidth: boolean;
  /** NaN when the content decides. */
  readonly height: number;
  readonly minHeight: number;
  readonly maxHeight: number;
}

const MARGINS = ["margin-top", "margin-right", "margin-bottom", "margin-left"] as const;
const PADDINGS = ["padding-top", "padding-right", "padding-bottom", "padding-left"] as const;
/** A table or cell that declares less than this is asking to shrink to its content. */
const MIN_TABLE_WIDTH = 100;
const NO_EDGES: Edges = { top: 0, right: 0, bottom: 0, left: 0 };
const NODES_TO_GLANCE_AT = 40;

function edges(style: Style, [top, right, bottom, left]: typeof MARGINS | typeof PADDINGS, whole: number): Edges {
  if (!style.isSpaced) return NO_EDGES;
  return {
    top: style.length(top, whole) || 0,
    right: style.length(right, whole) || 0,
    bottom: style.length(bottom, whole) || 0,
    left: style.length(left, whole) || 0,
  };
}

/** `number`, or `fallback` when it is NaN. */
export function or(number: number, fallback: number): number {
  return Number.isNaN(number) ? fallback : number;
}

/** The height that something other than `height` gives a box, without its padding. NaN when its content decides. */
function impliedHeight(style: Style, parent: Style, width: number): number {
  if (style.isPlain) return NaN;
  if (style.values("contain").some(({ name }) => name === "size" || name === "strict")) return 0;
  // What follows yields to the content, unless that is clipped.
  if (!/^(?:hidden|clip)$/.test(style.keyword("overflow-y"))) return NaN;
  const rows = parent.values("grid-template-rows");
  if (parent.display.endsWith("grid") && rows.length === 1 && rows[0]!.kind === "number" && rows[0]!.number === 0) {
    return 0;
  }
  const [across, , down] = style.values("aspect-ratio");
  return width * or(style.pixels(down, 1), 1) / style.pixels(across, 1);
}

/** The width of a table or of a part of one. They grow to fit their content, unless the layout is fixed. */
function tableWidth(style: Style, declared: number, available: number): number {
  // Spreadsheets give a fixed table no width, and let it grow to the widths of its columns.
  const leavesItToColumns = declared <= SLIVER && style.isPlain;
  const isFixed = declared >= 0 && style.keyword("table-layout") === "fixed" && !leavesItToColumns;
  return declared >= MIN_TABLE_WIDTH || isFixed ? declared : available;
}

/** The size of the box with `style`, in a containing block of the given size. */
export function sizeOf(style: Style, parent: Style, within: Pick<Flow, "width" | "height">): Size {
  const margin = edges(style, MARGINS, within.width);
  const padding = edges(style, PADDINGS, within.width);
  const inside = style.keyword("box-sizing") === "border-box";
  const outer = (property: string, whole: number, padded: number): number =>
    inside ? Math.max(style.length(property, whole), padded) : Math.max(0, style.length(property, whole)) + padded;
  const across = (property: string): number => outer(property, within.width, padding.left + padding.right);
  const down = (property: string): number => outer(property, within.height, padding.top + padding.bottom);
  const between = (start: string, end: string, whole: number): number =>
    style.isAbsolute ? whole - style.length(start, whole) - style.length(end, whole) : NaN;
  const available = Math.max(0, within.width - margin.left - margin.right);

  if (style.display.includes("table")) {
    const width = tableWidth(style, across("width"), available);
    return {
      margin,
      padding,
      width,
      hasWidth: false,
      height: NaN,
      minHeight: down("height") || 0,
      maxHeight: Infinity,
    };
  }
  const inRow = parent.display.endsWith("flex") && !parent.keyword("flex-direction").startsWith("column");
  const basis = or(inRow ? across("flex-basis") : NaN, across("width"));
  const declaredWidth = inRow && style.length("flex-grow", 1) > 0
    ? NaN
    : or(basis, between("left", "right", within.width));
  const width = Math.max(
    Math.min(or(declaredWidth, available), or(across("max-width"), Infinity)),
    across("min-width") || 0,
  );
  const minHeight = down("min-height") || 0;
  const clamped = style.display === "box"
    ? style.length("-webkit-line-clamp", 1) * style.lineHeight + padding.top
    : NaN;
  const maxHeight = Math.max(or(down("max-height"), clamped || Infinity), minHeight);
  const automatic = or(
    between("top", "bottom", within.height),
    impliedHeight(style, parent, width) + padding.top + padding.bottom,
  );
  const height = Math.max(Math.min(or(down("height"), automatic), maxHeight), minHeight);
  return { margin, padding, width, hasWidth: !Number.isNaN(declaredWidth), height, minHeight, maxHeight };
}

/** About how wide the text of `element` is on one line. Infinity when there is too much in it to tell at a glance. */
export function textWidth(element: Element, style: Style): number {
  let length = 0;
  const pending: (Node | null)[] = [element.firstChild];
  for (let seen = 0; pending.length > 0; seen++) {
    const node = pending.pop();
    if (seen > NODES_TO_GLANCE_AT || node?.localName === "img") return Infinity;
    if (node && isText(node)) length += node.data.length;
    if (node) pending.push(node.nextSibling, node.firstChild);
  }
  return length * CHARACTER_WIDTH * style.fontSize;
}
