import { identOf } from "../css/values.ts";
import type { Element } from "../dom.ts";
import { baselineOf } from "./baseline.ts";
import { type Box, openBox, pageBox } from "./box.ts";
import { SLIVER } from "./clip_shape.ts";
import { enclosesFloats, Floats, floatSide } from "./floats.ts";
import { type Area, type Baseline, reaches } from "./flow.ts";
import { IN_FLOW, type Span } from "./overlap.ts";
import { CANVAS, type Paint, paintOf } from "./paint.ts";
import { or } from "./size.ts";
import type { Style } from "./style.ts";
import { isTransformed } from "./transform.ts";

/** Text smaller than this many pixels is a smudge. */
const MIN_FONT_SIZE = 5;
/** Letters that are pulled together by this share of their size lie on top of each other. */
const PILED_UP = -0.4;

/** All that is known about an open element. */
export interface Frame {
  readonly style: Style;
  readonly box: Box;
  readonly paint: Paint;
  /** The backdrop of the nearest box that is not inline. An inline background is not painted behind blocks. */
  readonly blockBackdrop: Paint["backdrop"];
  /** The runs inside the containing block of positioned descendants. */
  readonly anchored: Span;
  /** The stacking level: the `z-index` of the outermost ancestor that has one. */
  readonly level: number;
  /** Whether it was moved, and has had no opaque background since. */
  readonly adrift: boolean;
  /** Whether it spills out of a box with no height, which is how mail lays one thing over another. */
  readonly spills: boolean;
  /** Whether an ancestor's opaque background would be painted over a negative `z-index`. */
  readonly blanketed: boolean;
  /** Whether it is behind such a background. */
  readonly buried: boolean;
  /** Whether it is inside a clipping box whose lines have no height. */
  readonly flattened: boolean;
  readonly baseline: Baseline;
  /** The floats of the nearest box that encloses them. */
  readonly floats: Floats;
  /** Whether the document is in full standards mode. */
  readonly standards: boolean;
}

/** The frame above the root element. */
export function pageFrame(style: Style, standards: boolean): Frame {
  const anchored = { first: 0, end: Infinity };
  return {
    style,
    box: pageBox(),
    paint: CANVAS,
    blockBackdrop: CANVAS.backdrop,
    anchored,
    level: IN_FLOW,
    adrift: false,
    spills: false,
    blanketed: false,
    buried: false,
    flattened: false,
    baseline: { depth: 0, isShared: true },
    floats: new Floats(),
    standards,
  };
}

/** Opens `element` inside `parent`. `own` will hold the runs inside it. */
export function openFrame(element: Element, style: Style, parent: Frame, own: Span): Frame {
  const box = openBox(element, style, parent.style, parent.box);
  const isPage = element.localName === "html" || element.localName === "body";
  const height = box.size ? or(box.size.height, box.size.maxHeight) : Infinity;
  const leavesInline = parent.blockBackdrop !== parent.paint.backdrop &&
    (box.placement === "block" || floatSide(style) !== "");
  const paint = paintOf(
    style,
    leavesInline ? { ...parent.paint, backdrop: parent.blockBackdrop } : parent.paint,
    isPage || !box.size || (height > SLIVER && (box.size.width > SLIVER || !box.size.hasWidth)),
  );
  const isOpaque = paint.background === "opaque";
  const isAnchor = box.anchor !== parent.box.anchor;
  const zIndex = isAnchor ? style.length("z-index", 1) : NaN;
  const stacks = !Number.isNaN(zIndex) || paint.effects !== parent.paint.effects || (isAnchor && isTransformed(style));
  const isPadded = box.size !== undefined &&
    box.size.padding.top + box.size.padding.bottom + box.size.minHeight > SLIVER;
  const clipsLines = box.clip !== parent.box.clip && !style.isAbsolute && Number.isNaN(box.size?.height);
  return {
    style,
    box,
    paint,
    blockBackdrop: box.size ? paint.backdrop : parent.blockBackdrop,
    anchored: isAnchor ? own : parent.anchored,
    level: isAnchor && (parent.level === IN_FLOW || parent.level === 0) ? zIndex || 0 : parent.level,
    adrift: !isOpaque && (parent.adrift || box.displaced || height <= SLIVER),
    spills: parent.spills || height <= SLIVER,
    blanketed: !stacks && (parent.blanketed || (isOpaque && !isPage)),
    buried: parent.buried || (zIndex < 0 && parent.blanketed),
    flattened: style.lineHeight <= SLIVER / 2 && !isPadded && (clipsLines || parent.flattened),
    baseline: baselineOf(style, parent.baseline, parent.standards),
    floats: enclosesFloats(element, style, box) || /flex|grid/.test(parent.style.display)
      ? new Floats()
      : parent.floats,
    standards: parent.standards,
  };
}

/** Whether something that takes `area` in `frame` is on the page at all. */
export function isOnPage(area: Area, { style, box, buried }: Frame): boolean {
  return style.isPainted && !buried && box.scale > 0 && reaches(area, box.clip, Math.min(SLIVER, area.width / 2));
}

/** Whether the letters of a text in `frame` keep a shape that can be read, colour aside. */
export function hasReadableLetters({ style, box, paint, flattened }: Frame): boolean {
  const size = style.drawnFontSize * box.scale;
  const spacing = style.pixels(style.inherited("letter-spacing")[0], style.fontSize);
  const masked = /^(?:disc|circle|square)$/.test(identOf(style.inherited("-webkit-text-security")[0]));
  return size >= MIN_FONT_SIZE && paint.effects.blur < size / 4 && !(spacing <= PILED_UP * style.fontSize) && !masked &&
    !flattened;
}
