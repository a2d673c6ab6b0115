// Where an element's box is, and what clips its content.
import { VIEWPORT } from "../css/length.ts";
import { nameSet } from "../css/values.ts";
import type { Element } from "../dom.ts";
import { isClippedAway, SLIVER } from "./clip_shape.ts";
import { alignment, type Area, areaAt, type Clip, Flow, moved } from "./flow.ts";
import { absoluteCorner, contentOrigin, type Placement, placementOf, push, relativeShift } from "./position.ts";
import { or, type Size, sizeOf, textWidth } from "./size.ts";
import type { Style } from "./style.ts";
import { isTransformed, transformOf } from "./transform.ts";

/** A box that is moved this far below its place in the flow is past where anyone scrolls. */
const OUT_OF_REACH = 4000;
const POSITIONED = nameSet("relative absolute fixed sticky");
const NOWHERE: Clip = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };

/** The containing block of positioned descendants. Its height is NaN when the content decides. */
export interface Anchor {
  readonly area: Area;
  readonly clip: Clip;
}

/** The layout of an open element. */
export interface Box {
  /** An inline element shares its parent's flow, and has no size. */
  readonly flow: Flow;
  readonly size?: Size;
  readonly area: Area;
  /** How far relative positioning has moved inline content. */
  readonly shift: readonly [x: number, y: number];
  readonly clip: Clip;
  readonly anchor: Anchor;
  /** The factor of zooms and transforms. Zero when nothing inside can be seen, however it is positioned. */
  readonly scale: number;
  /** Whether the box has left its place, so that it may lie over or under others. */
  readonly displaced: boolean;
  readonly placement: Placement;
}

/** The window, which scrolls only downwards. */
export function pageBox(): Box {
  const area = areaAt({ minX: 0, maxX: 0, minY: 0, maxY: 0 }, VIEWPORT.width, VIEWPORT.height);
  const clip = { left: 0, right: VIEWPORT.width, top: 0, bottom: Infinity };
  const flow = new Flow(area, area.width, area.height, 0, 0);
  return { flow, area, shift: [0, 0], clip, anchor: { area, clip }, scale: 1, displaced: false, placement: "block" };
}

const WINDOW: Anchor = { area: pageBox().area, clip: { ...pageBox().clip, bottom: VIEWPORT.height } };

function zoomOf(style: Style): number {
  const zoom = style.length("zoom", 1);
  return zoom > 0 ? zoom : 1;
}

function inlineBox(element: Element, style: Style, parent: Box): Box {
  const { flow, clip } = parent;
  if (style.cascaded.values.size === 0 || style.display === "contents") {
    return parent.placement === "inline"
      ? parent
      : { ...parent, size: undefined, displaced: false, placement: "inline" };
  }
  const [x, y] = relativeShift(style, flow);
  const shift = [
    parent.shift[0] + x + Math.min(0, style.length("margin-left", flow.width) || 0),
    parent.shift[1] + y,
  ] as const;
  const area = areaAt(moved(flow.nextOnLine(0), ...shift), flow.width, NaN);
  const gone = y > OUT_OF_REACH || (style.values("clip-path").length > 0 &&
    isClippedAway(style, Math.min(flow.width, textWidth(element, style)), style.fontSize));
  const anchor = style.position === "relative" ? { area, clip } : parent.anchor;
  const scale = gone ? 0 : parent.scale * zoomOf(style);
  return { flow, area, shift, clip, anchor, scale, displaced: Math.hypot(x, y) > SLIVER, placement: "inline" };
}

/** The keyword of an `overflow` property, or "" when content may spill. */
function overflowOf(style: Style, property: string): string {
  const keyword = style.keyword(property);
  return /^(?:visible|initial|inherit)$/.test(keyword) ? "" : keyword;
}

/** What `overflow` leaves of `outer`. What can be scrolled to counts as visible. */
function clipInside(element: Element, style: Style, area: Area, size: Size, outer: Clip): Clip {
  const contained = style.values("contain").some(({ name }) => /^(?:paint|strict|content)$/.test(name));
  const x = contained ? "clip" : overflowOf(style, "overflow-x");
  const y = contained ? "clip" : overflowOf(style, "overflow-y");
  // The overflow of the root and of the body belongs to the window, and table rows have none.
  if ((!x && !y) || /^(?:html|body)$/.test(element.localName) || /^table-(?!cell|caption)/.test(style.display)) {
    return outer;
  }
  const height = or(size.height, size.maxHeight);
  // Any keyword but `clip` acts on the other direction too.
  const clipsX = x !== "" || y !== "clip";
  const clipsY = y !== "" || x !== "clip";
  if ((clipsX && area.width <= SLIVER) || (clipsY && height <= SLIVER)) return NOWHERE;
  const cuts = (overflow: string): boolean => overflow === "hidden" || overflow === "clip";
  return {
    left: clipsX ? Math.max(outer.left, area.maxX) : outer.left,
    top: clipsY ? Math.max(outer.top, area.maxY) : outer.top,
    right: cuts(x) ? Math.min(outer.right, area.minX + area.width) : outer.right,
    bottom: cuts(y) ? Math.min(outer.bottom, area.minY + height) : outer.bottom,
  };
}

/** Lays out the start of `element`, whose parent has the style `outer` and the box `parent`. */
export function openBox(element: Element, style: Style, outer: Style, parent: Box): Box {
  const isBareSection = style.display === "table-row-group" && style.cascaded.values.size === 1;
  if (isBareSection) return { ...parent, size: undefined, displaced: false };
  if (style.display === "contents" || (style.display === "inline" && element.localName !== "img")) {
    return inlineBox(element, style, parent);
  }
  const placement = element.localName === "img" && style.display === "inline" ? "line" : placementOf(style, outer);
  const anchor = style.position === "fixed" ? WINDOW : parent.anchor;
  const size = sizeOf(style, outer, style.isAbsolute ? anchor.area : parent.flow);
  const { margin, padding } = size;
  if (placement === "block") parent.flow.endLine();

  // Offsets in percent, or from the right, need the real size of a box that shrinks to its text.
  const shrinks = placement !== "block" && !size.hasWidth;
  const text = style.isAbsolute || isTransformed(style) || style.values("clip-path").length > 0
    ? textWidth(element, style)
    : Infinity;
  const width = shrinks ? Math.min(size.width, text + padding.left + padding.right) : size.width;
  const lines = Math.max(1, Math.ceil(Math.min(text / (width || 1), 20)) || 1);
  const height = or(size.height, lines * Math.max(style.lineHeight, style.fontSize) + padding.top + padding.bottom);

  const resting = moved(placement === "block" ? parent.flow.cursor : parent.flow.nextOnLine(width), ...parent.shift);
  const corner = style.isAbsolute ? absoluteCorner(style, anchor.area, resting, width, height) : resting;
  const [shiftX, shiftY] = relativeShift(style, parent.flow);
  const transform = transformOf(style, width, height);
  const placed = moved(corner, margin.left + shiftX + transform.x, margin.top + shiftY + transform.y);
  const fills = size.hasWidth || (style.display === "table" ? style.values("width").length > 0 : placement === "block");
  const slack = style.isAbsolute
    ? 0
    : push(style, outer, placement) * Math.max(0, parent.flow.width - (fills ? width : 0));
  const area = {
    minX: placed.minX,
    maxX: placed.maxX + slack,
    minY: placed.minY,
    maxY: placed.maxY,
    width,
    height: size.height,
  };

  const around = style.isAbsolute ? anchor.clip : parent.clip;
  const clip = style.isPlain
    ? around
    : clipInside(element, style, { ...area, maxX: placed.maxX, width: size.width }, size, around);
  const isFar = placed.minY - margin.top - resting.maxY > OUT_OF_REACH + (parent.flow.height || 0);
  const gone = isFar || isClippedAway(style, width, height);
  const inner = Math.max(0, width - padding.left - padding.right);
  const indent = style.pixels(style.inherited("text-indent")[0], inner) || 0;
  const origin = contentOrigin(style, area, size, resting);
  return {
    flow: new Flow(
      origin,
      inner,
      size.height - padding.top - padding.bottom,
      indent,
      shrinks && style.isAbsolute ? 0 : alignment(style),
    ),
    size,
    area,
    shift: [0, 0],
    clip,
    anchor: POSITIONED.has(style.position) || isTransformed(style) ? { area, clip } : parent.anchor,
    scale: gone ? 0 : parent.scale * transform.scale * zoomOf(style),
    displaced: style.isAbsolute || Math.min(margin.top, margin.left) < -SLIVER ||
      Math.abs(shiftX + transform.x) + Math.abs(shiftY + transform.y) > SLIVER,
    placement,
  };
}

/** Lays out the end of a box, and returns the least and the most that it is high. `spacing` is its default margin. */
export function closeBox({ size, flow, area, placement }: Box, parent: Box, spacing: number): [number, number] {
  if (!size) return [0, 0];
  const { margin, padding, minHeight, maxHeight } = size;
  const heightFor = (content: number): number =>
    or(size.height, Math.max(minHeight, Math.min(maxHeight, content + padding.top + padding.bottom)));
  const least = heightFor(flow.leastHeight);
  const most = heightFor(flow.mostHeight);
  const low = least + margin.top + Math.min(0, margin.bottom);
  const high = most + margin.top + margin.bottom + spacing;
  if (placement === "block") parent.flow.addBlock(low, high);
  else if (placement !== "absolute") parent.flow.addToLine(area.width, low, high, placement === "row");
  return [least, most];
}
