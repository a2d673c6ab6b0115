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

/** The widest gap inside a piece, in font sizes. Justified text stretches its real spaces far. */
const WIDEST_GAP = { nothing: 0.8, gap: 0.8, space: 1.6 };
/** A gap of this many font sizes parts two words. */
export const WORD_GAP = 0.2;

/** Whether two things stand on one line. Raised and lowered characters do. */
export function onOneLine(one: Piece, baseline: number, size: number): boolean {
  return Math.abs(one.baseline - baseline) <= 0.5 * Math.min(Math.max(one.size, size), 2 * Math.min(one.size, size));
}

/** Joins the seen glyphs into pieces, in the order in which they are drawn. */
export function piecesOf(glyphs: Glyph[]): Piece[] {
  const pieces: Piece[] = [];
  let isAfterSpace = false;
  for (const { text, start, end, baseline, before, isSeen, run: { size, angle } } of glyphs) {
    isAfterSpace ||= before !== "nothing";
    if (!isSeen) continue;
    const last = pieces.at(-1);
    // Measured from either end, since some scripts run from right to left.
    const gap = last ? Math.max(start - last.end, last.start - end) : 0;
    if (last?.angle === angle && onOneLine(last, baseline, size) && gap <= WIDEST_GAP[before] * size) {
      last.text += isAfterSpace ? ` ${text}` : text;
      last.start = Math.min(last.start, start);
      last.end = Math.max(last.end, end);
      if (size > last.size) Object.assign(last, { size, baseline });
    } else {
      pieces.push({ text, start, end, baseline, size, angle });
    }
    isAfterSpace = false;
  }
  return pieces;
}

/** Sorts pieces into lines from top to bottom, each from left to right. */
export function linesOf(pieces: Piece[]): Piece[][] {
  const lines: Piece[][] = [];
  for (const piece of pieces.toSorted((one, other) => one.baseline - other.baseline)) {
    const line = lines.at(-1);
    if (line && onOneLine(line[0]!, piece.baseline, piece.size)) line.push(piece);
    else lines.push([piece]);
  }
  return lines.map((line) => line.sort((one, other) => one.start - other.start));
}
