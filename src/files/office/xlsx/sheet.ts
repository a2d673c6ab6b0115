import { SMALLEST_POINTS } from "../../legible.ts";
import { MAX_TEXT_LENGTH, tooManyCells, tooMuchText } from "../../limits.ts";
import type { Part } from "../archive.ts";
import { WHITE } from "../colour.ts";
import { noteGraphics } from "../graphics.ts";
import { tableLines } from "../markdown.ts";
import { looseShapeLines } from "../drawing/shapes.ts";
import { all, find, isTrue, type Node, wordsOf } from "../xml.ts";
import { type Book, displayed, plainText } from "./cells.ts";
import { Grid, LAST_COLUMN, type Range, rangesIn } from "./grid.ts";
import { applyRules } from "./rules.ts";

/** A column that is narrower than this, in characters, shows none. */
const NARROWEST_COLUMN = 0.5;

/** The width of each column, in characters. A hidden one has none. */
function columnWidths(sheet: Node | undefined): Float32Array {
  const usual = Number(find(sheet, "sheetFormatPr")?.attributes.defaultColWidth) === 0 ? 0 : Infinity;
  const widths = new Float32Array(LAST_COLUMN + 1).fill(usual);
  for (const { attributes: { min, max, hidden, width } } of all(find(sheet, "cols"), "col")) {
    widths.fill(isTrue(hidden) ? 0 : Number(width ?? Infinity), Number(min), Number(max) + 1);
  }
  return widths;
}

/** Whether the rows or columns from `first` to `last` measure less than `least` together. */
function isUnder(least: number, first: number, last: number, sizeOf: (index: number) => number): boolean {
  let sum = 0;
  for (let index = first; index <= last && sum < least; index++) sum += sizeOf(index);
  return sum < least;
}

function markHidden(sheet: Node | undefined, grid: Grid): void {
  const widths = columnWidths(sheet);
  const hasNoRoom = ({ top, bottom, left, right }: Range): boolean =>
    isUnder(NARROWEST_COLUMN, left, right, (column) => widths[column] ?? 0) ||
    isUnder(SMALLEST_POINTS, top, bottom, (row) => grid.heights.get(row) ?? Infinity);
  for (const [row, cells] of grid.rows) {
    for (const [column, cell] of cells) {
      cell.isHidden = hasNoRoom({ top: row, bottom: row, left: column, right: column });
    }
  }
  const merges = all(find(sheet, "mergeCells"), "mergeCell").map(({ attributes }) => attributes.ref);
  // A merged cell has the room of its whole range. Report writers often start one in a hairline column.
  for (const range of merges.flatMap((merge) => rangesIn(merge))) {
    const first = grid.rows.get(range.top)?.get(range.left);
    if (first?.isHidden) first.isHidden = hasNoRoom(range);
  }
  for (const merge of merges) {
    for (const { cell, down, across } of grid.within(merge)) cell.isHidden ||= down + across > 0;
  }
}

/** Excel's table styles are not in the file. The medium ones fill the heading, and the dark ones every row. */
function applyTableStyles(part: Part, grid: Grid): void {
  for (const { root } of part.related("table")) {
    const style = find(root, "tableStyleInfo")?.attributes.name ?? "";
    for (const { cell, down } of grid.within(root?.attributes.ref)) {
      if (style.includes("Dark") || (style !== "" && down === 0)) {
        cell.look = { ...cell.look, fill: cell.look.fill ?? "unknown" };
      }
    }
  }
}

function gridOf(part: Part, book: Book): { grid: Grid; sheet: Node | undefined } {
  const grid = new Grid();
  const sheet = part.stream({ name: "row", take: (row) => grid.add(row, book), isFull: () => grid.isFull });
  for (const comments of [...part.related("comments"), ...part.related("threadedComment")]) {
    book.reading.judge(wordsOf(comments.root));
  }
  return { grid, sheet };
}

/** Has the text of a hidden sheet judged. */
export function hideSheet(part: Part, book: Book): void {
  for (const cells of gridOf(part, book).grid.rows.values()) {
    for (const { value } of cells.values()) book.reading.hide(`${plainText(value)} `);
    book.reading.endPassage();
  }
}

/** Whether a chart's point comes from a hidden cell of this sheet. `range` is a formula such as 'Q 1'!$A$2:$A$5. */
function isHiddenIn(grid: Grid, name: string, range: string, point: number): boolean {
  const at = range.lastIndexOf("!");
  const [cells] = rangesIn(range.slice(at + 1));
  if (!cells || range.slice(0, at).replace(/^'|'$/g, "").replaceAll("''", "'") !== name) return false;
  const [row, column] = cells.top === cells.bottom ? [cells.top, cells.left + point] : [cells.top + point, cells.left];
  return grid.rows.get(row)?.get(column)?.isHidden ?? false;
}

/** Shows a sheet's name, its cells as a table, and then its text boxes. */
export function showSheet(part: Part, name: string, book: Book): void {
  const { reading, styles } = book;
  const { grid, sheet } = gridOf(part, book);
  markHidden(sheet, grid);
  applyTableStyles(part, grid);
  applyRules(sheet, grid, styles);
  // Many cells can share one long string, so no more text is gathered than could be shown.
  let length = 0;
  const rows = [...grid.rows.values()].map((cells) => {
    const texts = new Map<number, string>();
    for (const [column, { value, look, isHidden }] of cells) {
      if (length > MAX_TEXT_LENGTH) break;
      if (isHidden) reading.hide(`${plainText(value)}\n`);
      else texts.set(column, displayed(value, look, book));
      length += texts.get(column)?.length ?? 0;
    }
    return texts;
  });
  // Only now, since a name alone would pass for the start of a sheet that could not be read.
  reading.show(`## ${name}`);
  for (const line of tableLines(rows)) reading.show(line);
  if (length > MAX_TEXT_LENGTH) throw tooMuchText();
  if (grid.isFull) throw tooManyCells();

  if (part.related("comments").length > 0) reading.notes.add("Some cells have pop-up notes, which are not shown.");
  const hidesPoint = (range: string, point: number): boolean => isHiddenIn(grid, name, range, point);
  for (const drawing of part.related("drawing")) {
    noteGraphics(drawing.root, reading);
    for (const line of looseShapeLines(drawing, { reading, theme: styles.theme, back: [WHITE], hidesPoint })) {
      reading.show(line);
    }
  }
}
