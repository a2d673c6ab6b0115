import { SLIVER } from "./clip_shape.ts";
import { type Area, areaAt } from "./flow.ts";
import { type Frame, isOnPage } from "./frame.ts";
import type { Span, Surface } from "./overlap.ts";
import { or } from "./size.ts";

const FAINT = 0.1;
const SOLID = 0.95;

/** The area of a closed box whose content takes at most `most` pixels. */
export function areaOf({ style, box }: Frame, most: number): Area {
  const stretches = style.isAbsolute &&
    (style.length("height", 100) >= 100 || style.length("top", 0) + style.length("bottom", 0) <= 0);
  return areaAt(box.area, box.area.width, or(box.size?.height ?? NaN, stretches ? Infinity : most));
}

/** Whether nothing shows through a positioned box, anywhere in its area. */
function isCover({ style, box, paint }: Frame, parent: Frame): boolean {
  const isSolid = paint.background === "opaque" && paint.effects.opacity > SOLID && paint.effects.tints.length === 0;
  const isWhole = box.scale >= 1 && (box.size!.hasWidth || !style.isAbsolute) && style.values("clip-path").length === 0;
  return isSolid && isWhole && box.displaced && box.anchor !== parent.box.anchor;
}

/** What a closed box paints, given the `least` that it is high. Undefined when none of it is seen. */
export function surfaceOf(
  frame: Frame,
  parent: Frame,
  area: Area,
  least: number,
  own: Span,
): Surface | undefined {
  const { box, paint, level } = frame;
  const isSeen = isOnPage(area, frame) && Math.min(area.width, area.height) * box.scale > SLIVER &&
    paint.effects.opacity > FAINT;
  if (!isSeen) return undefined;
  const height = area.height === Infinity ? Infinity : least;
  const cover = isCover(frame, parent) ? { runs: parent.anchored, height } : undefined;
  return { area, colors: paint.backdrop, displaced: box.displaced || parent.spills, level, own, cover };
}
