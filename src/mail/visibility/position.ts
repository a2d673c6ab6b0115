import { VIEWPORT } from "../css/length.ts";
import { alignment, type Area, type Flow, moved, type Point } from "./flow.ts";
import { or, type Size } from "./size.ts";
import type { Style } from "./style.ts";

/** How a box takes part in its parent's flow. A "line" box may wrap to the next line and a "row" box may not. */
export type Placement = "inline" | "block" | "line" | "row" | "absolute";

/** The most that one ordinary indent moves content, in pixels. */
const MAX_INDENT = 100;

/** How far `position: relative` moves a box. */
export function relativeShift(style: Style, { width, height }: Flow): [number, number] {
  if (style.position !== "relative") return [0, 0];
  return [
    or(style.length("left", width), -style.length("right", width)) || 0,
    or(style.length("top", height), -style.length("bottom", height)) || 0,
  ];
}

/** How a box with `style` is placed in a parent with the style `outer`. */
export function placementOf(style: Style, outer: Style): Placement {
  if (style.isAbsolute) return "absolute";
  if (style.display === "table-cell") return "row";
  const inRow = /flex|grid|box/.test(outer.display) && !outer.keyword("flex-direction").startsWith("column");
  return inRow || style.display.startsWith("inline") || /left|right|inline/.test(style.keyword("float"))
    ? "line"
    : "block";
}

/** At most how far along the free space beside it a box is pushed, from 0 to 1. */
export function push(style: Style, outer: Style, placement: Placement): number {
  const isArranged = outer.values("justify-content").length + outer.values("align-items").length > 0;
  if (style.keyword("float") === "right" || isArranged) return 1;
  if (style.keyword("margin-left") === "auto") return style.keyword("margin-right") === "auto" ? 0.5 : 1;
  return placement === "block" ? alignment(outer) : 0;
}

/** Where a positioned box starts in the containing block `area`. Without offsets it stays at `resting`. */
export function absoluteCorner(style: Style, area: Area, resting: Point, width: number, height: number): Point {
  const x = or(style.length("left", area.width), area.width - style.length("right", area.width) - width);
  const most = or(area.height, resting.maxY - area.maxY + VIEWPORT.height);
  const at = (whole: number): number => or(style.length("top", whole), whole - style.length("bottom", whole) - height);
  const [lowY, highY] = [at(or(area.height, Math.max(resting.minY - area.minY, height))), at(most)];
  return {
    minX: or(area.minX + x, resting.minX),
    maxX: or(area.maxX + x, resting.maxX),
    minY: or(area.minY + Math.min(lowY, highY), resting.minY),
    maxY: or(area.maxY + Math.max(lowY, highY), resting.maxY),
  };
}

/** Where the content of the box at `area` starts. `resting` is where the box would be without margins or offsets. */
export function contentOrigin(style: Style, area: Area, size: Size, resting: Point): Point {
  const content = moved(area, size.padding.left, size.padding.top);
  // These can hold their content anywhere within their height.
  const sunk = /cell|flex|grid/.test(style.display) ? or(size.height, size.minHeight) : 0;
  // Ordinary indents add up in a long chain of replies, and a reader scrolls sideways to follow them.
  const isIndent = content.minX - resting.minX <= MAX_INDENT && resting.minX < VIEWPORT.width - MAX_INDENT / 2;
  const minX = isIndent ? Math.min(content.minX, Math.max(resting.minX, VIEWPORT.width - MAX_INDENT)) : content.minX;
  return { minX, maxX: content.maxX, minY: content.minY, maxY: content.maxY + sunk / 2 };
}
