import { SMALLEST_POINTS } from "../../legible.ts";
import { CannotRead, MAX_CELLS, MAX_TEXT_LENGTH, tooMuchText } from "../../limits.ts";
import type { Part } from "../archive.ts";
import { WHITE } from "../colour.ts";
import { noteGraphics } from "../graphics.ts";
import { tableLines } from "../markdown.ts";
import { looseShapeLines } from "../drawing/shapes.ts";
import { all, find, isTrue, type Node, wordsOf } from "../xml.ts";
import { type Book, displayed, plainText } from "./cells.ts";
import { Grid, LAST_COLUMN } from "./grid.ts";
import { applyRules } from "./rules.ts";

/** A column that is narrower than this, in characters, shows none. */
const NARROWEST_COLUMN = 0.5;

function hiddenColumns(sheet: Node | undefined): Uint8Array {
  const isHidden = new Uint8Array(LAST_COLUMN + 1);
  if (Number(find(sheet, "sheetFormatPr")?.attributes.defaultColWidth) === 0) isHidden.fill(1);
  for (const { attributes: { min, max, hidden, width } } of all(find(sheet, "cols"), "col")) {
    isHidden.fill(Number(isTrue(hidden) || Number(width) < NARROWEST_COLUMN), Number(min), Number(max) + 1);
  }
  return isHidden;
}

function markHidden(sheet: Node | undefined, grid: Grid): void {
  const columns = hiddenColumns(sheet);
  for (const { attributes, cells } of grid.rows.values()) {
    const isFlat = Number(attributes.ht) < SMALLEST_POINTS;
    for (const [column, cell] of cells) cell.isHidden ||= isFlat || columns[column] !== 0;
  }
  for (const { attributes } of all(find(sheet, "mergeCells"), "mergeCell")) {
    for (const { cell, down, across } of grid.within(attributes.ref)) cell.isHidden ||= down + across > 0;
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
  for (const { cells } of gridOf(part, book).grid.rows.values()) {
    for (const { value } of cells.values()) book.reading.hide(`${plainText(value)} `);
    book.reading.endPassage();
  }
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
  const rows = [...grid.rows.values()].map(({ cells }) => {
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
  if (grid.isFull) throw new CannotRead(`a sheet has more than ${MAX_CELLS.toLocaleString("en")} cells`);

  if (part.related("comments").length > 0) reading.notes.add("Some cells have pop-up notes, which are not shown.");
  for (const drawing of part.related("drawing")) {
    noteGraphics(drawing.root, reading);
    for (const line of looseShapeLines(drawing, { reading, theme: styles.theme, back: [WHITE] })) reading.show(line);
  }
}
