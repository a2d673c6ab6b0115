import { type Glyph, TOUCHING } from "./glyphs.ts";
import { WIDEST_GAP } from "./pieces.ts";
import { rowsOf, stretchesOf } from "./rows.ts";

/** How far a copy may be off: along the line in widths of its letter, and across it in font sizes. */
const OFFSET = { along: 0.6, across: 0.2 };
/** How many glyphs back a copy is looked for. */
const REACH = 8;

function isCopy(one: Glyph, other: Glyph): boolean {
  const { size } = one.run;
  return one.text === other.text && one.run !== other.run && Math.abs(size - other.run.size) < size / 4 &&
    Math.abs(one.baseline - other.baseline) <= OFFSET.across * size &&
    Math.abs(one.start - other.start) <= OFFSET.along * (one.end - one.start);
}

/** Each letter of a row, as all the glyphs that draw it. */
function lettersOf(row: Glyph[]): Glyph[][] {
  const letters: Glyph[][] = [];
  for (const glyph of row) {
    const letter = letters.slice(-REACH).find((copies) =>
      isCopy(copies[0]!, glyph) && copies.at(-1)!.run !== glyph.run
    );
    if (letter) letter.push(glyph);
    else letters.push([glyph]);
  }
  return letters;
}

function areClose([one]: Glyph[], [next]: Glyph[]): boolean {
  return next!.start - one!.end <= WIDEST_GAP.usual * next!.run.size;
}

/** Whether other text is printed over it, such as an answer on a row of underscores. Sorting would mix the two. */
function isOverprinted(stretch: Glyph[][]): boolean {
  return stretch.slice(1).some((letter, index) => {
    const previous = stretch[index]!;
    const [one, next] = [previous[0]!, letter[0]!];
    return !letter.some(({ run }) => previous.some((glyph) => glyph.run === run)) &&
      one.end - next.start > 0.75 * Math.max(one.end - one.start, next.end - next.start);
  });
}

/** A copy may lack some letters, so a gap in it proves no space. Where copies disagree, the distance decides. */
function joined(letter: Glyph[], previous: Glyph | undefined): Glyph {
  const glyph = letter.find(({ isSeen }) => isSeen)!;
  if (glyph.before !== "gap" && letter.every(({ before }) => before === glyph.before)) return glyph;
  if (previous && glyph.start - previous.end < TOUCHING * glyph.run.size) return { ...glyph, before: "nothing" };
  return { ...glyph, before: letter.some(({ before }) => before === "space") ? "space" : "gap" };
}

/**
 * Gives once what is drawn several times in one place: for bold, for a shadow, or by a printer driver that paints the
 * page in bands, each with the letters that reach into it. A letter is seen if any copy of it is.
 */
export function withoutCopies(glyphs: Glyph[]): Glyph[] {
  const order = new Map(glyphs.map((glyph, index) => [glyph, index]));
  const earliest = (all: Glyph[]): Glyph =>
    all.reduce((one, other) => order.get(one)! < order.get(other)! ? one : other);
  const replaced = new Map<Glyph, Glyph[]>();
  for (const row of rowsOf(glyphs, OFFSET.across)) {
    const seen = lettersOf(row).filter((letter) => letter.some(({ isSeen }) => isSeen));
    for (const stretch of stretchesOf(seen, areClose)) {
      if (stretch.every(({ length }) => length === 1)) continue;
      for (const glyph of stretch.flat()) replaced.set(glyph, []);
      if (isOverprinted(stretch)) {
        for (const first of stretch.map(earliest)) replaced.set(first, [{ ...first, isSeen: true }]);
      } else {
        replaced.set(earliest(stretch.flat()), stretch.map((letter, index) => joined(letter, stretch[index - 1]?.[0])));
      }
    }
  }
  return glyphs.flatMap((glyph) => replaced.get(glyph) ?? glyph);
}
