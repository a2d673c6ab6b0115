import { addTo, type Band, canHead, type Cell, FLUSH, joinIntoColumns, merge, middleOf, overlap } from "./bands.ts";
import type { Piece } from "./pieces.ts";

interface Table {
  rows: Cell[][];
  /** From left to right. */
  bands: Band[];
  /** The first line with an amount. The lines above it are headings. */
  firstRow?: number;
}

/** These two bound the work for each cell. A wider line is given as it stands. */
const [MAX_COLUMNS, CELLS_COMPARED] = [64, 8];

/** A figure, perhaps with its currency. A year is none, since it often heads a column. */
function isAmount(text: string): boolean {
  const digits = text.replace(/\b(?:19|20)\d\d\b(?![.,]\d)|\D/g, "").length;
  const letters = text.replace(/\P{L}/gu, "").length;
  return letters === 0 ? digits > 0 : digits >= Math.max(3, letters);
}

/** Whether a cell shares an edge or its middle with one above it. */
function linesUp(cell: Cell, { bands }: Table): boolean {
  return bands.filter((band) => overlap(band, cell)).flatMap(({ cells }) => cells.slice(-CELLS_COMPARED)).some((
    above,
  ) =>
    [above.start - cell.start, above.end - cell.end, middleOf(above) - middleOf(cell)]
      .some((offset) => Math.abs(offset) < FLUSH * cell.size)
  );
}

function goesOn(table: Table, row: Cell[]): boolean {
  const homes = row.flatMap((cell) => table.bands.find((band) => overlap(band, cell)) ?? []);
  if (new Set(homes).size < homes.length || table.bands.length > 2 * MAX_COLUMNS) return false;
  const hasAmount = row.some((cell) => cell.isAmount);
  if (table.firstRow !== undefined) {
    return row.filter((cell) => linesUp(cell, table)).length >= (hasAmount ? row.length / 2 : row.length);
  }
  if (hasAmount) return row.length <= table.bands.length || homes.length >= row.length / 2;
  // Headings of one line stand halfway between the lines of those that wrap.
  return homes.length === row.length || row[0]!.baseline - table.rows.at(-1)![0]!.baseline < row[0]!.size;
}

/** A cell that spans columns counts for the first, and is kept out of the bands so that it does not join them. */
function addRow(table: Table, row: Cell[]): void {
  const { bands } = table;
  table.rows.push(row);
  if (row.some((cell) => cell.isAmount)) table.firstRow ??= row[0]!.line;
  for (const cell of row) {
    const [band, second, third] = bands.filter((other) => overlap(other, cell));
    const isBridge = band && second && !third && (canHead(band, second) || canHead(second, band));
    if (isBridge && cell.isAmount) merge(bands, band, second);
    else if (second) continue;
    if (band) addTo(band, cell);
    else bands.push({ start: cell.start, end: cell.end, cells: [cell], hasAmount: cell.isAmount });
    bands.sort((one, other) => one.start - other.start);
  }
}

function tablesOf(lines: Cell[][]): Table[] {
  const tables: Table[] = [];
  for (const row of lines.filter(({ length }) => length <= MAX_COLUMNS)) {
    const table = tables.at(-1);
    if (row.length === 1) {
      if (table && row[0]!.isAmount && linesUp(row[0]!, table)) addRow(table, row);
      continue;
    }
    if (!table || !goesOn(table, row)) tables.push({ rows: [], bands: [] });
    addRow(tables.at(-1)!, row);
  }
  return tables;
}

/** Each line's texts, with "" for a cell that is empty: on a statement, only its column tells money in from money out. */
export function withEmptyCells(pieces: Piece[][]): string[][] {
  const lines = pieces.map((cells, line) => cells.map((cell) => ({ ...cell, line, isAmount: isAmount(cell.text) })));
  const texts = lines.map((cells) => cells.map(({ text }) => text));
  for (const { rows, bands, firstRow } of tablesOf(lines)) {
    joinIntoColumns(bands, firstRow ?? Infinity);
    for (const row of rows) {
      const columns = row.map((cell) => bands.findIndex((band) => overlap(band, cell)));
      if (!columns.every((column, index) => column > (columns[index - 1] ?? -1))) continue;
      texts[row[0]!.line] = Array.from(
        { length: columns.at(-1)! + 1 },
        (_, column) => row[columns.indexOf(column)]?.text ?? "",
      );
    }
  }
  return texts;
}
