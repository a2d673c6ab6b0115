import { jumpsUp } from "./columns.ts";
import type { Piece } from "./pieces.ts";

const MAX_CELL_LINES = 8;
/** The lines of a cell follow one another more closely than this, in font sizes. */
const WIDEST_LEADING = 1.7;

/** Groups pieces that are drawn in turn, each right under the last. */
function stacksOf(pieces: Piece[]): Piece[][] {
  const stacks: Piece[][] = [];
  for (const piece of pieces) {
    const above = stacks.at(-1)?.at(-1);
    const step = above ? (piece.baseline - above.baseline) / piece.size : 0;
    const isUnder = above && step > 0.5 && step < WIDEST_LEADING && piece.start < above.end && above.start < piece.end;
    if (isUnder) stacks.at(-1)!.push(piece);
    else stacks.push([piece]);
  }
  return stacks;
}

function isBeside(left: Piece[], right: Piece[]): boolean {
  const slack = right[0]!.size / 2;
  return left.every(({ end }) => end <= right[0]!.start) && right[0]!.baseline <= left.at(-1)!.baseline + slack &&
    right.at(-1)!.baseline >= left[0]!.baseline - slack;
}

/** Groups stacks that are drawn in turn, each beside the last. */
function rowsOf(stacks: Piece[][]): Piece[][][] {
  const rows: Piece[][][] = [];
  for (const stack of stacks) {
    const row = rows.at(-1);
    if (row && isBeside(row.at(-1)!, stack)) row.push(stack);
    else rows.push([stack]);
  }
  return rows;
}

/** Stacks of equal length may be the whole columns of a table, which must be read across. */
function hasWrappedCell(row: Piece[][]): boolean {
  const lengths = row.map(({ length }) => length);
  const longer = lengths.filter((length) => length > 2);
  return lengths.includes(1) && lengths.every((length) => length <= MAX_CELL_LINES) &&
    new Set(longer).size === longer.length &&
    row.some((stack, index) => index > 0 && jumpsUp(row[index - 1]!.at(-1)!, stack[0]!));
}

/** Puts a table's row on one line where the text of a cell wraps. */
export function joinCells(pieces: Piece[]): Piece[] {
  return rowsOf(stacksOf(pieces)).flatMap((row) => {
    if (!hasWrappedCell(row)) return row.flat();
    const baseline = Math.min(...row.map((stack) => stack[0]!.baseline));
    return row.map((stack) => ({ ...stack[0]!, baseline, text: stack.map(({ text }) => text).join(" ") }));
  });
}
