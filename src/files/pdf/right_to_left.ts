import type { Glyph } from "./glyphs.ts";

export const RIGHT_TO_LEFT = /[\p{Script=Hebrew}\p{Script=Arabic}]/u;
const LAM_ALEF = /^ل[اأإآ]$/;

/** Whether these words are read from the right. Names and figures among them do not change that. */
export function runsRightToLeft(words: string[]): boolean {
  return words.filter((word) => RIGHT_TO_LEFT.test(word)).length >= words.length / 3;
}

/** Letters that one shape draws all have that shape's place. */
function ligaturesOf(glyphs: Glyph[]): Glyph[][] {
  const shapes: Glyph[][] = [];
  for (const glyph of glyphs.filter(({ text }) => RIGHT_TO_LEFT.test(text))) {
    const last = shapes.at(-1)?.[0];
    if (last?.run === glyph.run && last.start === glyph.start && last.end === glyph.end) shapes.at(-1)!.push(glyph);
    else shapes.push([glyph]);
  }
  return shapes.filter(({ length }) => length > 1);
}

/**
 * PDFium reverses a word to put it in reading order, and with it the letters of a ligature, which were in order already.
 * It does not where a font declares each ligature as one character. Lam-alef tells which, since lam always comes first.
 */
export function mendLigatures(glyphs: Glyph[]): void {
  for (const ligatures of Map.groupBy(ligaturesOf(glyphs), ([first]) => first!.run.font).values()) {
    if (ligatures.some((letters) => LAM_ALEF.test(letters.map(({ text }) => text).join("")))) continue;
    for (const letters of ligatures) {
      letters.map(({ text }) => text).reverse().forEach((text, index) => letters[index]!.text = text);
    }
  }
}
