import type { Glyph, Run } from "./glyphs.ts";
import { stretchesOf } from "./rows.ts";

const EAST_ASIAN =
  /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\u3000-\u303f\ufe10-\ufe4f\uff00-\uffef]/u;
/** In font sizes. Letters in a column follow one another more closely than the lines of a table do. */
const STEP = { least: 0.5, most: 1.12, aside: 0.3 };
/** Fewer letters than this, each drawn by itself, may stand under one another by chance. */
const SHORTEST_COLUMN = 3;
/** A short number, or a sign such as "!?", is set upright in the room of one letter. Its width is in font sizes. */
const INSET = { text: /^[\dA-Za-z!?%.,]{1,4}$/, widest: 1.25 };

/** Only a vertical font moves the pen down within a run. */
function goesDown({ glyphs: [first, second], size }: Run): boolean {
  return second !== undefined && second.baseline - first!.baseline >= STEP.least * size;
}

function isInset(run: Run): boolean {
  const { glyphs, size } = run;
  return glyphs.at(-1)!.end - glyphs[0]!.start <= INSET.widest * size && !goesDown(run) &&
    INSET.text.test(glyphs.slice(0, 5).map(({ text }) => text).join(""));
}

function isUpright({ run, text }: Glyph): boolean {
  return goesDown(run) || isInset(run) || (run.glyphs.length === 1 && EAST_ASIAN.test(text));
}

/** The left side of the square that a glyph stands in. An inset is centred in its square. */
function sideOf({ run, origin }: Glyph): number {
  return isInset(run) ? (run.glyphs[0]!.start + run.glyphs.at(-1)!.end - run.size) / 2 : origin;
}

function isUnder(above: Glyph, glyph: Glyph): boolean {
  const { size, angle } = glyph.run;
  const step = glyph.baseline - above.baseline;
  if (above.run === glyph.run && isInset(glyph.run)) return true;
  if (angle !== above.run.angle || step < STEP.least * size) return false;
  const aside = Math.abs(sideOf(glyph) - sideOf(above));
  if (above.run === glyph.run) return aside < size;
  return step <= STEP.most * size && aside < STEP.aside * size && isUpright(above) && isUpright(glyph);
}

/** Numbers alone, or under one letter, are a table's column. */
function isVertical(column: Glyph[]): boolean {
  const letters = column.filter(({ run }) => !isInset(run));
  return letters.length > 1 && (column.length >= SHORTEST_COLUMN || letters[0]!.run === letters[1]!.run);
}

function verticalRuns(glyphs: Glyph[]): Set<Run> {
  return new Set(stretchesOf(glyphs, isUnder).filter(isVertical).flat().map(({ run }) => run));
}

function turn(run: Run): void {
  const { glyphs, size } = run;
  const [sharesSquare, sides] = [isInset(run), glyphs.map(sideOf)];
  const length = sharesSquare ? size / glyphs.length : size;
  run.angle = (run.angle + 270) % 360;
  glyphs.forEach((glyph, index) => {
    const start = glyph.baseline - size + (sharesSquare ? index * length : 0);
    Object.assign(glyph, { start, end: start + length, baseline: -sides[index]! });
    if (glyph.before === "gap") glyph.before = "nothing";
  });
}

/** Treats columns of upright letters as lines that run down the page, and so follow one another from right to left. */
export function withColumnsTurned(glyphs: Glyph[]): Glyph[] {
  // PDFium sorts what starts at one height from left to right, which takes columns apart.
  const drawn = glyphs.toSorted((one, other) => one.run.order - other.run.order);
  const vertical = verticalRuns(drawn);
  vertical.forEach(turn);
  return vertical.size > 0 ? drawn : glyphs;
}
