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

/** How many lines of a stack have one of `others` level with them. */
function levelLines(stack: Piece[], others: Piece[]): number {
  return stack.filter(({ baseline, size }) =>
    others.some((other) => Math.abs(other.baseline - baseline) < size / 4 && !stack.includes(other))
  ).length;
}

/** Labels and figures do not wrap: each is an entry of its own. */
function isList(stack: Piece[]): boolean {
  return stack.some(({ text }) => /[:：]$/.test(text)) || stack.every(({ text }) => !/\p{L}/u.test(text));
}

function breaksInMidSentence([first, ...rest]: Piece[]): boolean {
  return !/^\p{Ll}/u.test(first!.text) && rest.some(({ text }) => /^\p{Ll}/u.test(text));
}

/** What shares a baseline belongs together, so stacks that pair off line by line need some other sign that they wrap. */
function hasWrappedCell(row: Piece[][], pieces: Piece[]): boolean {
  const tall = row.filter(({ length }) => length > 1);
  const goesBackUp = row.some((stack, index) => index > 0 && jumpsUp(row[index - 1]!.at(-1)!, stack[0]!));
  if (!goesBackUp || tall.length === row.length) return false;
  if (tall.some((stack) => stack.length > MAX_CELL_LINES || isList(stack))) return false;
  const own = row.flat();
  const outside = pieces.filter((piece) => !own.includes(piece));
  const isHeadings = row.length - tall.length > 1 && own.every(({ text }) => !/\d/.test(text));
  return tall.every((stack) =>
    levelLines(stack, pieces) < 2 || (levelLines(stack, outside) === 0 && (isHeadings || breaksInMidSentence(stack)))
  );
}

/** Puts a table's row on one line where the text of a cell wraps. */
export function joinCells(pieces: Piece[]): Piece[] {
  return rowsOf(stacksOf(pieces)).flatMap((row) => {
    if (!hasWrappedCell(row, pieces)) return row.flat();
    const baseline = Math.min(...row.map((stack) => stack[0]!.baseline));
    return row.map((stack) => ({ ...stack[0]!, baseline, text: stack.map(({ text }) => text).join(" ") }));
  });
}
