// Boxes that have left their place can give a text a background that no ancestor has, or cover it.
import type { Color } from "../css/color.ts";
import type { Text } from "../dom.ts";
import type { Allowance } from "../limits.ts";
import type { Effects } from "./effects.ts";
import type { Area } from "./flow.ts";
import { standsOut } from "./paint.ts";

/** The stacking level of content that is not positioned: above a negative `z-index`, below every other. */
export const IN_FLOW = -0.5;

/** A text node that is large enough and within reach. */
export interface Run {
  readonly node: Text;
  readonly area: Area;
  readonly inks: readonly Color[];
  readonly effects: Effects;
  /** The colours that its ancestors put behind it. */
  backdrop: readonly Color[];
  /** Whether it was moved, with no opaque background of its own. */
  readonly adrift: boolean;
  readonly level: number;
  /** The runs inside its nearest positioned ancestor. */
  readonly anchored: Span;
}

/** The indexes of the runs inside an element. */
export interface Span {
  readonly first: number;
  end: number;
}

/** A picture, or a box with a background. */
export interface Surface {
  readonly area: Area;
  readonly colors: readonly Color[];
  readonly displaced: boolean;
  readonly level: number;
  readonly own: Span;
  /** For an opaque, positioned box: the runs in its containing block, and the height that it is sure to have. */
  readonly cover?: { readonly runs: Span; readonly height: number };
}

/** How far a text's estimated area may stick out of a box that covers it, in pixels. */
const TOLERANCE = 3;

function includes({ first, end }: Span, index: number): boolean {
  return index >= first && index < end;
}

/** Whether two areas may have more than an edge in common. */
export function mayOverlap(one: Area, other: Area): boolean {
  const meets = (a: number, aSize: number, b: number, bSize: number): boolean =>
    a < b + bSize - TOLERANCE && b < a + aSize - TOLERANCE;
  return meets(one.minX, one.maxX - one.minX + one.width, other.minX, other.maxX - other.minX + other.width) &&
    (meets(one.minY, one.height, other.minY, other.height) || meets(one.maxY, one.height, other.maxY, other.height));
}

function contains(outer: Area, height: number, inner: Area): boolean {
  return inner.minX >= outer.minX - TOLERANCE && inner.minY >= outer.minY - TOLERANCE &&
    inner.maxX >= outer.maxX - TOLERANCE && inner.maxY >= outer.maxY - TOLERANCE &&
    inner.maxX + inner.width <= outer.maxX + outer.width + TOLERANCE &&
    inner.maxY + inner.height <= outer.maxY + height + TOLERANCE;
}

function covers({ area, cover, level, own }: Surface, run: Run, index: number): boolean {
  if (!cover || !includes(cover.runs, index) || includes(own, index)) return false;
  // A positioned box is painted over its container's own text, even text that comes after it.
  const isContainerText = level === 0 && run.anchored === cover.runs && run.effects.opacity === 1;
  const isAbove = level > run.level || (level === run.level && (index < own.first || isContainerText));
  return isAbove && contains(area, cover.height, run.area);
}

function isLegible(run: Run, index: number, onBackdrop: boolean, candidates: readonly Surface[]): boolean {
  const behind = candidates.filter((surface) =>
    !includes(surface.own, index) && surface.level <= Math.max(run.level, 0) && mayOverlap(run.area, surface.area)
  );
  if (behind.some(({ colors }) => standsOut(run.inks, colors, run.effects))) return true;
  return onBackdrop && !behind.some(({ area }) => contains(area, area.height, run.area));
}

/** The runs that cannot be read once all boxes are in place. */
export function unreadableRuns(runs: readonly Run[], surfaces: readonly Surface[], allowance: Allowance): Run[] {
  const displaced = surfaces.filter((surface) => surface.displaced);
  const covering = surfaces.filter((surface) => surface.cover);
  return runs.filter((run: Run, index: number): boolean => {
    const onBackdrop = standsOut(run.inks, run.backdrop, run.effects);
    const candidates = run.adrift ? surfaces : onBackdrop ? [] : displaced;
    allowance.spend((candidates.length + covering.length) / 8);
    return !isLegible(run, index, onBackdrop, candidates) || covering.some((surface) => covers(surface, run, index));
  });
}
