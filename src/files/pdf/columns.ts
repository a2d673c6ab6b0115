import { linesOf, onOneLine, type Piece } from "./pieces.ts";

/** A shorter side is taken for a table's cell, unless the other side is this many times as long. */
const FEWEST_LINES = 3;

/** Whether the pen goes back up the page, and to the right, between two pieces that are drawn in turn. */
export function jumpsUp(from: Piece, to: Piece): boolean {
  return to.baseline < from.baseline - 0.25 * from.size && to.start >= from.end;
}

/** How many lines break off in mid-sentence, as only running text does. Scripts with no capitals give no such sign. */
function wrappedLines(lines: Piece[][]): number {
  return lines.filter((line, index) => {
    const text = line.map((piece) => piece.text).join(" ");
    const isLong = text.split(" ").length >= 2 * line.length + 1 || /^\p{Lo}{8}/u.test(text);
    return isLong && /^[\p{Ll}\p{Lo}]/u.test(lines[index + 1]?.[0]?.text ?? "");
  }).length;
}

function isRunningText(lines: Piece[][]): boolean {
  return wrappedLines(lines) >= Math.max(2, lines.length / 5);
}

function isFigures(pieces: Piece[]): boolean {
  const text = pieces.map((piece) => piece.text).join("");
  return text.replace(/\P{L}/gu, "").length < text.length / 3;
}

/** Two sides that were drawn one after the other are columns of text, unless they read across as a table's do. */
function areColumns(left: Piece[], right: Piece[]): boolean {
  const sides = [linesOf(left), linesOf(right)];
  const [fewer, more] = sides.toSorted((one, other) => one.length - other.length) as [Piece[][], Piece[][]];
  if (fewer.length < FEWEST_LINES && more.length < FEWEST_LINES ** 2) {
    return fewer.length > 1 && sides.every((lines) => wrappedLines(lines) > 0 && lines.flat().length === lines.length);
  }
  const level = fewer.filter(([one]) => more.some(([other]) => onOneLine(one!, other!)));
  if (level.length < fewer.length / 2) return fewer.length >= FEWEST_LINES;
  if (level.length === fewer.length && (isFigures(left) || isFigures(right))) return false;
  if (sides[0]!.every((line) => /[:：]$/.test(line.at(-1)!.text))) return false;
  return sides.some(isRunningText);
}

/** The pieces drawn just before `index` that stand to its left, between its height and the one that the pen left. */
function leftOf(pieces: Piece[], index: number): Piece[] {
  const { baseline, size, start } = pieces[index]!;
  const bottom = pieces[index - 1]!.baseline + 2 * size;
  const belongs = (piece: Piece): boolean =>
    piece.baseline > baseline - size && piece.baseline < bottom && piece.end <= start;
  let first = index;
  while (first > 0 && belongs(pieces[first - 1]!)) first--;
  return pieces.slice(first, index);
}

/** The pieces drawn from `index` on that stay to the right of `edge`, up to the next column. */
function rightOf(pieces: Piece[], index: number, edge: number): Piece[] {
  const { baseline, size } = pieces[index]!;
  let last = index + 1;
  for (; last < pieces.length && pieces[last]!.start >= edge; last++) {
    const piece = pieces[last]!;
    if (piece.baseline < baseline + size && pieces[last - 1]!.baseline > piece.baseline + size) break;
  }
  return pieces.slice(index, last);
}

/** The rest of a side's rows, where it is only one column of a table: the labels of its values, or their values. */
function restOfRows(side: Piece[], pieces: Piece[], edge: number): Piece[] {
  const lines = linesOf(side);
  if (isRunningText(lines)) return [];
  const own = new Set(side);
  const beyond = pieces.filter((piece) => piece.start >= edge && !own.has(piece));
  const rest = lines.map(([first]) => beyond.filter((piece) => onOneLine(first!, piece))).filter(({ length }) =>
    length > 0
  );
  return rest.length > lines.length / 2 && !isRunningText(rest) ? rest.flat() : [];
}

function lowest(pieces: Piece[]): number {
  return pieces.reduce((most, { baseline }) => Math.max(most, baseline), -Infinity);
}

/**
 * Moves each column of text below the one to its left, and the rest of the page down to make room, so that the page
 * can be read from top to bottom. Position alone cannot tell columns from a table, but the order of drawing helps:
 * nearly every program finishes one column before it starts the next, and draws a table row by row.
 */
export function unfoldColumns(pieces: Piece[]): void {
  for (let index = 1; index < pieces.length; index++) {
    const first = pieces[index]!;
    if (!jumpsUp(pieces[index - 1]!, first)) continue;
    const left = leftOf(pieces, index);
    const edge = left.reduce((most, { end }) => Math.max(most, end), -Infinity);
    const right = rightOf(pieces, index, edge);
    if (left.length === 0 || !areColumns(left, right)) continue;
    const bottom = lowest(left);
    const drop = bottom - first.baseline + 2 * first.size;
    const moved = new Set([...right, ...restOfRows(right, pieces, edge)]);
    for (const piece of pieces) {
      if (moved.has(piece) || piece.baseline > bottom + first.size / 2) piece.baseline += drop;
    }
  }
}

/** The column of `columns` that a piece goes on, if it starts where that does and stops short of the next. */
function columnFor(piece: Piece, columns: Piece[][]): Piece[] | undefined {
  return columns.find((column, index) => {
    const step = (piece.baseline - column.at(-1)!.baseline) / piece.size;
    return step > 0.5 && step < 3 && Math.abs(piece.start - column[0]!.start) < 2 * piece.size &&
      piece.end < (columns[index + 1]?.[0]?.start ?? Infinity);
  });
}

/** Without the order of drawing to go by, most lines must break off in mid-sentence. */
function isProse(column: Piece[]): boolean {
  const long = column.filter(({ text }) => text.split(" ").length > 3);
  return long.length >= FEWEST_LINES && wrappedLines(column.map((piece) => [piece])) > column.length / 2;
}

/** Puts columns of prose that were drawn line by line, across the page, in the order that `unfoldColumns` expects. */
export function columnByColumn(pieces: Piece[]): Piece[] {
  const blocks: { drawn: Piece[]; columns: Piece[][] }[] = [];
  for (const piece of pieces) {
    const block = blocks.at(-1);
    const previous = block?.drawn.at(-1);
    const isOnFirstLine = previous && block?.drawn.length === block?.columns.length && onOneLine(previous, piece);
    const column = block && block.columns.length > 1 ? columnFor(piece, block.columns) : undefined;
    if (block && (column || isOnFirstLine)) {
      block.drawn.push(piece);
      if (column) column.push(piece);
      else block.columns.push([piece]);
    } else {
      blocks.push({ drawn: [piece], columns: [[piece]] });
    }
  }
  return blocks.flatMap(({ drawn, columns }) => columns.every(isProse) ? columns.flat() : drawn);
}
