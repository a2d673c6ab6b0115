import type { Glyph } from "./glyphs.ts";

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

function wordsOf(glyphs: Glyph[]): Word[] {
  const words: Word[] = [];
  glyphs.forEach(({ text, start, end, baseline, before, isSeen, run: { size, angle } }, index) => {
    if (!isSeen) return;
    const [word, previous] = [words.at(-1), glyphs[index - 1]];
    const letter = { text, start, end, baseline, size, angle, before };
    if (word && previous?.isSeen && before === "nothing" && gapBetween(word, letter) <= WIDEST_GAP.usual) {
      // A footnote's mark or a power would otherwise become one more digit of the number before it.
      const isRaisedDigit = previous.baseline - baseline > size / 4 && /^\d\d$/.test(previous.text + text);
      word.text += isRaisedDigit ? `^${text}` : text;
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
    text: words.map(({ text }) => text).join(" "),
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
