import { SMALLEST_POINTS } from "../../legible.ts";
import { either, type Paint, painted } from "../colour.ts";
import { EMU_A_POINT } from "../graphics.ts";
import { type Frame, type Layer, shareInside } from "./placement.ts";

/** A shape under less than this share of a text's frame is not what the text stands on. */
const SLIGHTEST_BACKGROUND = 0.1;
/** A shape with less than this share on the slide has its text beyond the edge. */
const LEAST_ON_SLIDE = 0.1;
const NEARLY_ALL = 0.95;

/** What lies behind a shape's text, given the shapes under it. */
export function backOf({ frame, fill }: Layer, under: Layer[], ground: Paint): Paint {
  let back = ground;
  for (const other of under) {
    const share = frame && other.frame && !other.isHidden ? shareInside(frame, other.frame) : 0;
    if (share >= NEARLY_ALL) back = painted(other.fill, back);
    else if (share >= SLIGHTEST_BACKGROUND && other.fill) back = either(back, painted(other.fill, back));
  }
  return painted(fill, back);
}

/** Whether a shape is switched off, lies beyond the slide's edge, or is under a picture or an opaque rectangle. */
export function isOutOfSight({ frame, isHidden }: Layer, above: Layer[], slide?: Frame): boolean {
  if (isHidden || !frame) return isHidden;
  if (slide && shareInside(frame, slide) < LEAST_ON_SLIDE) return true;
  return above.some(({ fill, frame: other, isHidden, fillsFrame }) =>
    other && fill && !isHidden && fillsFrame && shareInside(frame, other) >= NEARLY_ALL &&
    (fill === "unknown" || fill.every(({ a }) => a >= NEARLY_ALL))
  );
}

/** Whether a frame is too small for a chart or SmartArt, which shrink with it, where a text box overflows. */
export function isSpeck(frame: Frame | undefined): boolean {
  return frame !== undefined && Math.min(frame.width, frame.height) < SMALLEST_POINTS * EMU_A_POINT;
}
