// Letters sit in the middle of their line, so a tall line can push them out of a low box.
import { type Area, areaAt, type Baseline, moved } from "./flow.ts";
import type { Style } from "./style.ts";

/** How far letters reach above their baseline, in ems. */
const ASCENT = 0.8;

/** For content that may stick out of its box at the top as well. */
const UNKNOWN_BASELINE: Baseline = { depth: 0, isShared: false };

function liftsTallContent(style: Style): boolean {
  if (!style.display.endsWith("flex") && !style.display.endsWith("grid")) return false;
  if (style.values("height").length + style.values("max-height").length === 0) return false;
  const isColumn = style.keyword("flex-direction").startsWith("column");
  return /center|end/.test(style.keyword(isColumn ? "justify-content" : "align-items"));
}

/**
 * The baseline of text in `style`, whose parent has the baseline `around`. Only in `standards` mode does an element
 * with no text of its own make a line taller.
 */
export function baselineOf(style: Style, around: Baseline, standards: boolean): Baseline {
  const isLifted = around === UNKNOWN_BASELINE &&
    (style.display === "inline" || !/hidden|clip/.test(style.keyword("overflow-y")));
  if (isLifted || liftsTallContent(style)) return UNKNOWN_BASELINE;
  const depth = style.lineHeight / 2 + (ASCENT - 0.5) * style.fontSize;
  if (style.display !== "inline") return { depth, isShared: true };
  const isShifted = style.values("vertical-align").length > 0 && style.keyword("vertical-align") !== "baseline";
  if (isShifted) return { depth, isShared: false };
  return { depth: standards ? Math.max(depth, around.depth) : depth, isShared: around.isShared };
}

/** The part of `lines` that the letters take, when the first baseline is `depth` below its top. */
export function lettersIn(lines: Area, depth: number, { fontSize, lineHeight }: Style): Area {
  const drop = depth - ASCENT * fontSize;
  return drop > 0
    ? areaAt(moved(lines, 0, drop), lines.width, lines.height - Math.max(0, lineHeight - fontSize))
    : lines;
}
