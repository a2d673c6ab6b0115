import { type Glyph, TOUCHING } from "./glyphs.ts";
import { RIGHT_TO_LEFT, runsRightToLeft } from "./right_to_left.ts";

/** Words that stand together on a line: a line of prose, or of a table's cell. */
export interface Piece {
  text: string;
  start: number;
  end: number;
  /** Grows down the page. */
  baseline: number;
  size: number;
  angle: number;
}

interface Word extends Piece {
  before: Glyph["before"];
}

/** The widest gap inside a piece, in font sizes. Justified text stretches its spaces, between small letters most. */
export const WIDEST_GAP = { usual: 0.8, atSpace: 1.6, inSentence: 4 };

/** Whether two pieces stand on one line. Raised and lowered characters do. */
export function onOneLine(one: Piece, other: Piece): boolean {
  const size = Math.min(Math.max(one.size, other.size), 2 * Math.min(one.size, other.size));
  return one.angle === other.angle && Math.abs(one.baseline - other.baseline) <= size / 2;
}

/** The gap in font sizes. It is measured from either end, since some scripts run from right to left. */
function gapBetween(one: Piece, next: Piece): number {
  return onOneLine(one, next) ? Math.max(next.start - one.end, one.start - next.end) / next.size : Infinity;
}

function extend(piece: Piece, { start, end, size, baseline }: Piece): void {
  piece.start = Math.min(piece.start, start);
  piece.end = Math.max(piece.end, end);
  if (size > piece.size) Object.assign(piece, { size, baseline });
}

function isLeftToRight(text: string): boolean {
  return /\p{L}/u.test(text) && !RIGHT_TO_LEFT.test(text);
}

function isRightToLeftLetter(text: string): boolean {
  return /\p{L}/u.test(text) && RIGHT_TO_LEFT.test(text);
}

function changesDirection(one: string, next: string): boolean {
  return RIGHT_TO_LEFT.test(one) ? isLeftToRight(next) : RIGHT_TO_LEFT.test(next) && isLeftToRight(one);
}

function wordsOf(glyphs: Glyph[]): Word[] {
  const words: Word[] = [];
  glyphs.forEach(({ text, start, end, baseline, before, isSeen, run: { size, angle } }, index) => {
    if (!isSeen) return;
    const [word, previous] = [words.at(-1), glyphs[index - 1]];
    const letter = { text, start, end, baseline, size, angle, before };
    const goesOn = previous?.isSeen && before === "nothing" && !changesDirection(previous.text, text);
    if (word && goesOn && gapBetween(word, letter) <= WIDEST_GAP.usual) {
      // A footnote's mark or a power would otherwise become one more digit of the number before it.
      const isRaisedDigit = previous.baseline - baseline > size / 4 && /^\d\d$/.test(previous.text + text);
      // Letters that are drawn one by one can come from the left, whichever way they are read.
      const isBackwards = start > (word.start + 3 * word.end) / 4 && end > word.end && isRightToLeftLetter(text) &&
        isRightToLeftLetter(previous.text);
      word.text = isBackwards ? text + word.text : word.text + (isRaisedDigit ? `^${text}` : text);
      extend(word, letter);
    } else {
      words.push(letter);
    }
  });
  return words;
}

function widestGap(previous: Word, word: Word): number {
  if (word.before !== "space") return WIDEST_GAP.usual;
  const isInSentence = /^[\p{Ll},]\p{Ll}$/u.test(previous.text.at(-1)! + word.text[0]);
  return isInSentence ? WIDEST_GAP.inSentence : WIDEST_GAP.atSpace;
}

/** PDFium puts the letters of a Hebrew or Arabic word in reading order, but not always the words of a line. */
function inReadingOrder(words: Word[]): Word[] {
  if (!runsRightToLeft(words.map(({ text }) => text))) return words;
  const stretches: Word[][] = [];
  let wasLatin = false;
  for (const word of words.toSorted((one, other) => other.start - one.start)) {
    const isLatin = isLeftToRight(word.text);
    if (isLatin && wasLatin) stretches.at(-1)!.unshift(word);
    else stretches.push([word]);
    wasLatin = isLatin;
  }
  return stretches.flat();
}

/** PDFium parts a Hebrew or Arabic word from its punctuation, and at a vowel sign. */
function spaced(word: Word, index: number, words: Word[]): string {
  const previous = words[index - 1];
  const isJoined = !previous ||
    (RIGHT_TO_LEFT.test(previous.text) && !/^\p{N}/u.test(word.text) && word.start < previous.start &&
      gapBetween(previous, word) < TOUCHING / 2);
  return isJoined ? word.text : ` ${word.text}`;
}

/** Joins the seen glyphs into pieces, in the order in which they are drawn. */
export function piecesOf(glyphs: Glyph[]): Piece[] {
  const groups: { piece: Piece; words: Word[] }[] = [];
  for (const word of wordsOf(glyphs)) {
    const last = groups.at(-1);
    if (last && gapBetween(last.piece, word) <= widestGap(last.words.at(-1)!, word)) {
      extend(last.piece, word);
      last.words.push(word);
    } else {
      groups.push({ piece: { ...word }, words: [word] });
    }
  }
  return groups.map(({ piece, words }) => ({
    ...piece,
    text: inReadingOrder(words).map(spaced).join(""),
  }));
}

/** Sorts pieces into lines from top to bottom, each from left to right. */
export function linesOf(pieces: Piece[]): Piece[][] {
  const lines: Piece[][] = [];
  for (const piece of pieces.toSorted((one, other) => one.baseline - other.baseline)) {
    const line = lines.at(-1);
    if (line && onOneLine(line[0]!, piece)) line.push(piece);
    else lines.push([piece]);
  }
  return lines.map((line) => line.sort((one, other) => one.start - other.start));
}
