// Boxes that have left their place can give a text a background that no ancestor has, or cover it.
import type { Color } from "../css/color.ts";
import type { Text } from "../dom.ts";
import type { Allowance } from "../limits.ts";
import type { Effects } from "./effects.ts";
import type { Area } from "./flow.ts";
import { type Interval, Intervals } from "./intervals.ts";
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

/** A box with a background. */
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

/** Whether a box hides a run of its containing block. */
function covers({ area, cover, level, own }: Surface, run: Run, index: number): boolean {
  if (!cover || includes(own, index)) return false;
  // A positioned box is painted over its container's own text, even text that comes after it.
  const isContainerText = level === 0 && run.anchored === cover.runs && run.effects.opacity === 1;
  const isAbove = level > run.level || (level === run.level && (index < own.first || isContainerText));
  return isAbove && contains(area, cover.height, run.area);
}

/** Tells whether any of some surfaces passes `test`. It tries only those that are level with `area`. */
type Search = (area: Area, test: (surface: Surface) => boolean) => boolean;

/** A containing block, with a search among the boxes that may cover its runs. */
interface Block {
  readonly runs: Span;
  readonly search: Search;
}

function byLeastHeight({ minY, height }: Area): Interval {
  return [minY, minY + height + TOLERANCE];
}

function byMostHeight({ maxY, height }: Area): Interval {
  return [maxY, maxY + height + TOLERANCE];
}

/** Most mails need no search at all, so the surfaces are sorted on the first. */
function searchAmong(surfaces: readonly Surface[], allowance: Allowance): Search {
  let least: Intervals<Surface> | undefined;
  let most: Intervals<Surface> | undefined;
  return (area, test) => {
    least ??= new Intervals(surfaces, (surface) => byLeastHeight(surface.area), allowance);
    most ??= new Intervals(surfaces, (surface) => byMostHeight(surface.area), allowance);
    return most.some(byMostHeight(area), test) || least.some(byLeastHeight(area), test);
  };
}

/** The containing blocks that have a covering box, filed by the indexes of their runs. */
function coversByBlock(surfaces: readonly Surface[], allowance: Allowance): Intervals<Block> {
  const groups = Map.groupBy(surfaces.filter(({ cover }) => cover), ({ cover }) => cover!.runs);
  const blocks = [...groups].map(([runs, group]) => ({ runs, search: searchAmong(group, allowance) }));
  return new Intervals(blocks, ({ runs }) => [runs.first, runs.end - 1], allowance);
}

function isLegible(run: Run, index: number, onBackdrop: boolean, search: Search): boolean {
  const isBehind = ({ own, level, area }: Surface): boolean =>
    !includes(own, index) && level <= Math.max(run.level, 0) && mayOverlap(run.area, area);
  if (search(run.area, (surface) => isBehind(surface) && standsOut(run.inks, surface.colors, run.effects))) return true;
  return onBackdrop &&
    !search(run.area, (surface) => isBehind(surface) && contains(surface.area, surface.area.height, run.area));
}

/** The runs that cannot be read once all boxes are in place. */
export function unreadableRuns(runs: readonly Run[], surfaces: readonly Surface[], allowance: Allowance): Run[] {
  const amongAll = searchAmong(surfaces, allowance);
  const amongDisplaced = searchAmong(surfaces.filter((surface) => surface.displaced), allowance);
  const blocks = coversByBlock(surfaces, allowance);
  return runs.filter((run: Run, index: number): boolean => {
    if (blocks.some([index, index], ({ search }) => search(run.area, (surface) => covers(surface, run, index)))) {
      return true;
    }
    const onBackdrop = standsOut(run.inks, run.backdrop, run.effects);
    if (onBackdrop && !run.adrift) return false;
    return !isLegible(run, index, onBackdrop, run.adrift ? amongAll : amongDisplaced);
  });
}
