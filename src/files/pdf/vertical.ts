import type { Glyph, Run } from "./glyphs.ts";
import { stretchesOf } from "./rows.ts";

const EAST_ASIAN =
  /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\u3000-\u303f\ufe10-\ufe4f\uff00-\uffef]/u;
/** In font sizes. Letters in a column follow one another more closely than the lines of a table do. */
const STEP = { least: 0.5, most: 1.12, aside: 0.3 };
/** Fewer letters than this, each drawn by itself, may stand under one another by chance. */
const SHORTEST_COLUMN = 3;

function isUnder(above: Glyph, glyph: Glyph): boolean {
  const { size, angle } = glyph.run;
  const [step, aside] = [glyph.baseline - above.baseline, Math.abs(glyph.origin - above.origin)];
  if (angle !== above.run.angle || step < STEP.least * size) return false;
  // Only a vertical font moves the pen down within a run.
  if (above.run === glyph.run) return aside < size;
  return step <= STEP.most * size && aside < STEP.aside * size && EAST_ASIAN.test(above.text) &&
    EAST_ASIAN.test(glyph.text) && above.run.glyphs.length === 1 && glyph.run.glyphs.length === 1;
}

function verticalRuns(glyphs: Glyph[]): Set<Run> {
  const columns = stretchesOf(glyphs, isUnder);
  const long = columns.filter((column) => column.length >= SHORTEST_COLUMN || column[0]!.run === column[1]?.run);
  return new Set(long.flat().map(({ run }) => run));
}

/** Treats columns of upright letters as lines that run down the page, and so follow one another from right to left. */
export function withColumnsTurned(glyphs: Glyph[]): Glyph[] {
  // PDFium sorts what starts at one height from left to right, which takes columns apart.
  const drawn = glyphs.toSorted((one, other) => one.run.order - other.run.order);
  const vertical = verticalRuns(drawn);
  for (const run of vertical) {
    run.angle = (run.angle + 270) % 360;
    for (const glyph of run.glyphs) {
      const { baseline, origin } = glyph;
      Object.assign(glyph, { start: baseline - run.size, end: baseline, baseline: -origin });
      if (glyph.before === "gap") glyph.before = "nothing";
    }
  }
  return vertical.size > 0 ? drawn : glyphs;
}
