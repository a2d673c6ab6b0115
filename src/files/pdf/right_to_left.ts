import type { Glyph } from "./glyphs.ts";
import { WIDEST_GAP } from "./pieces.ts";
import { rowsOf, stretchesOf } from "./rows.ts";

const LETTER = /(?=\p{L})[\p{scx=Hebrew}\p{scx=Arabic}]/u;
const MARK = /^\p{M}/u;
const LAM_ALEF = /^ل[اأإآ]$/;
const ALEF_LAM = /^([اأإآ]\p{M}*)(ل\p{M}*)$/u;
/** In font sizes: how far a vowel sign can lift its letter off the line, and the narrowest space. */
const [LIFT, SPACE] = [0.4, 0.14];
/** One letter for each kind of character, so that patterns can be written over a line. Any other is a space. */
const KINDS = Object.entries({
  R: LETTER,
  L: /\p{L}/u,
  N: /\p{N}/u,
  B: /[()]/,
  "-": /[-+−]/,
  $: /[%‰°\p{Sc}]/u,
  ".": /[.,:/٫٬]/,
});
/** What reads from the left within a line that reads from the right: Latin words, and figures with their signs. */
const FROM_LEFT = /N*L(?:[^RB]*[LN]|[^RB]*B[^RB]*B)*|-?\$?N(?:[-.]?N)*\$?|./g;
const FROM_RIGHT = /R(?:[^L]*R)?|./g;

function isRightToLeft({ text }: Glyph): boolean {
  return LETTER.test(text);
}

/**
 * PDFium reverses a word to put it in reading order, and with it the letters of a ligature, which were in order already.
 * It does not where a font declares each ligature as one character. Lam-alef tells which, since lam always comes first.
 */
export function mendLigatures(glyphs: Glyph[]): void {
  const isOneShape = (one: Glyph, next: Glyph): boolean =>
    one.run === next.run && one.start === next.start && one.end === next.end;
  const all = stretchesOf(glyphs.filter(isRightToLeft), isOneShape).filter(({ length }) => length > 1);
  for (const ligatures of Map.groupBy(all, ([first]) => first!.run.font).values()) {
    if (ligatures.some((letters) => LAM_ALEF.test(letters.map(({ text }) => text).join("")))) continue;
    for (const letters of ligatures) {
      letters.map(({ text }) => text).reverse().forEach((text, index) => letters[index]!.text = text);
    }
  }
}

/** Puts each vowel sign with the nearest letter of those that are drawn about the same time. */
function withMarksJoined(glyphs: Glyph[]): Glyph[] {
  const copies = glyphs.map((glyph) => ({ ...glyph }));
  return copies.filter((mark, index) => {
    if (!mark.isSeen || !MARK.test(mark.text)) return true;
    const away = ({ run, origin, start, end }: Glyph): number =>
      run === mark.run && origin === mark.origin ? 0 : Math.abs(start + end - mark.start - mark.end) / 2;
    const near = copies.slice(Math.max(0, index - 3), index + 4).filter((glyph) =>
      glyph.isSeen && isRightToLeft(glyph)
    );
    const letter = near.sort((one, other) => away(one) - away(other))[0];
    if (!letter || away(letter) > mark.run.size) return true;
    letter.text += mark.text;
    return false;
  });
}

/** Parts shapes, which stand from left to right, as a pattern parts their kinds. */
function split(shapes: string[], pattern: RegExp): string[][] {
  const kinds = shapes.map((shape) => KINDS.find(([, kind]) => kind.test(shape))?.[0] ?? " ").join("");
  return [...kinds.matchAll(pattern)].map(({ index, 0: { length } }) => shapes.slice(index, index + length));
}

function fromRight(shapes: string[]): string {
  const text = split(shapes, FROM_LEFT).reverse().flat().join("");
  // A bracket may be declared by its meaning or by its shape, which is the opposite here. Its place tells which it is.
  return text.replace(/(?<!\S)\)(?=[\p{L}\p{N}])/gu, "(").replace(/(?<=\S)\((?=[.,،:]?(?!\S))/g, ")");
}

/** Where a file names the letters of a shape beside its font, PDFium shares the shape's width out among them. */
function lettersOf(shape: Glyph[]): string {
  const letters = shape.some(isRightToLeft) ? shape.toSorted((one, other) => other.start - one.start) : shape;
  return letters.map(({ text }) => text).join("").replace(ALEF_LAM, "$2$1");
}

function textOf(stretch: Glyph[]): string {
  const drawn = stretchesOf(stretch, (one, next) => one.run === next.run && one.origin === next.origin);
  const shapes = drawn.flatMap((shape, index) => {
    const [{ origin, run }, previous] = [shape[0]!, drawn[index - 1]?.at(-1)];
    return previous && origin - previous.end > SPACE * run.size ? [" ", lettersOf(shape)] : [lettersOf(shape)];
  });
  const words = shapes.join("").split(" ").filter((word) => /\p{L}/u.test(word));
  const isMainly = words.filter((word) => LETTER.test(word)).length >= words.length / 3;
  return isMainly ? fromRight(shapes) : split(shapes, FROM_RIGHT).map(fromRight).join("");
}

function areClose(one: Glyph, next: Glyph): boolean {
  const widest = one.before === "space" || next.before === "space" ? WIDEST_GAP.atSpace : WIDEST_GAP.usual;
  return next.start - one.end <= widest * next.run.size;
}

/**
 * Makes one glyph of each stretch of a line that has Hebrew or Arabic in it, with its text in reading order. That is
 * worked out from where the letters stand, since PDFium's order depends on the program that drew them.
 */
export function inReadingOrder(drawn: Glyph[]): Glyph[] {
  if (!drawn.some(isRightToLeft)) return drawn;
  const glyphs = withMarksJoined(drawn);
  const replaced = new Map<Glyph, Glyph[]>();
  for (const row of rowsOf(glyphs.filter(({ isSeen }) => isSeen), LIFT)) {
    for (const stretch of stretchesOf(row, areClose).filter((stretch) => stretch.some(isRightToLeft))) {
      for (const glyph of stretch) replaced.set(glyph, []);
      const middle = stretch.toSorted((one, other) => one.baseline - other.baseline)[stretch.length >> 1]!;
      const [start, end] = [stretch[0]!.start, stretch.at(-1)!.end];
      replaced.set(middle, [{ ...middle, text: textOf(stretch), start, end, before: "gap" }]);
    }
  }
  return glyphs.flatMap((glyph) => replaced.get(glyph) ?? glyph);
}
