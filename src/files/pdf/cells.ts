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

/** Where a table is drawn column by column, each line of a stack has other cells of its own row level with it. */
function isColumn(stack: Piece[], row: Piece[], pieces: Piece[]): boolean {
  return stack.length > 1 &&
    stack.every(({ baseline, size }) =>
      pieces.some((other) => Math.abs(other.baseline - baseline) < size / 10 && !row.includes(other))
    );
}

/** Puts a table's row on one line where the text of a cell wraps. */
export function joinCells(pieces: Piece[]): Piece[] {
  return rowsOf(stacksOf(pieces)).flatMap((row) => {
    const own = row.flat();
    if (!hasWrappedCell(row) || row.some((stack) => isColumn(stack, own, pieces))) return own;
    const baseline = Math.min(...row.map((stack) => stack[0]!.baseline));
    return row.map((stack) => ({ ...stack[0]!, baseline, text: stack.map(({ text }) => text).join(" ") }));
  });
}

/** For each cell, the one heading that it stands under. None unless each has a heading of its own. */
function columnsOf(cells: Piece[], headings: Piece[]): number[] | undefined {
  const columns = cells.map((cell) => {
    const isAbove = ({ start, end }: Piece): boolean => start < cell.end && cell.start < end;
    const column = headings.findIndex(isAbove);
    return column === headings.findLastIndex(isAbove) ? column : -1;
  });
  return columns.every((column, index) => column > (columns[index - 1] ?? -1)) ? columns : undefined;
}

/** Each line's texts, with "" for a cell that is empty: on a statement, only its column tells money in from money out. */
export function withEmptyCells(lines: Piece[][]): string[][] {
  let headings: Piece[] = [];
  return lines.map((cells) => {
    const columns = cells.length > 1 ? columnsOf(cells, headings) : undefined;
    if (!columns && cells.length > 1) headings = cells;
    if (!columns) return cells.map(({ text }) => text);
    return Array.from({ length: columns.at(-1)! + 1 }, (_, column) => cells[columns.indexOf(column)]?.text ?? "");
  });
}
