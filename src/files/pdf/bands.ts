import type { Piece } from "./pieces.ts";

export interface Cell extends Piece {
  line: number;
  isAmount: boolean;
}

/** Cells of a table whose ink stands one over another: a column, or only its heading, or only its body. */
export interface Band {
  start: number;
  end: number;
  /** From the top down. */
  cells: Cell[];
  hasAmount: boolean;
}

/** Edges that are closer than this, in font sizes, are flush. */
export const FLUSH = 0.15;

export function overlap(one: Band | Cell, other: Band | Cell): boolean {
  return one.start < other.end && other.start < one.end;
}

export function middleOf({ start, end }: Band | Cell): number {
  return (start + end) / 2;
}

export function addTo(band: Band, cell: Cell): void {
  band.start = Math.min(band.start, cell.start);
  band.end = Math.max(band.end, cell.end);
  band.hasAmount ||= cell.isAmount;
  band.cells.push(cell);
}

/** Makes one band of two in `bands`. */
export function merge(bands: Band[], kept: Band, other: Band): void {
  for (const cell of other.cells) addTo(kept, cell);
  kept.cells.sort((one, next) => one.line - next.line);
  bands.splice(bands.indexOf(other), 1);
}

export function canHead(heading: Band, body: Band): boolean {
  return !heading.hasAmount && heading.cells.at(-1)!.line < body.cells[0]!.line;
}

function neighboursOf(band: Band, bands: Band[]): Band[] {
  const index = bands.indexOf(band);
  return [bands[index - 1], bands[index + 1]].filter((other) => other !== undefined);
}

/** Cells that are flush left stand to the left of their heading. Where all are of one width, another column tells. */
function standsLeftOfHeading({ cells, start, end }: Band, headed: Band[]): boolean {
  const isFlushLeft = cells.every((cell) => cell.start - start < FLUSH * cell.size);
  const isFlushRight = cells.every((cell) => end - cell.end < FLUSH * cell.size);
  if (isFlushLeft !== isFlushRight) return isFlushLeft;
  const model = (headed.findLast(({ hasAmount }) => hasAmount) ?? headed.at(-1))?.cells;
  return model !== undefined && model[0]!.start - model.at(-1)!.start > FLUSH * cells[0]!.size &&
    model[0]!.end - model.at(-1)!.end > FLUSH * cells[0]!.size;
}

/** Joins each body to the heading beside it. Those with no choice go first, which often leaves the rest with none. */
function joinHeadings(bands: Band[], bodies: Band[], firstRow: number): void {
  const headingsOf = (body: Band): Band[] =>
    neighboursOf(body, bands).filter((other) => !bodies.includes(other) && canHead(other, body));
  for (;;) {
    const open = bodies.filter((body) => headingsOf(body).length > 0);
    const body = open.find((one) => headingsOf(one).length === 1) ?? open[0];
    if (!body) return;
    const headed = bands.filter(({ cells }) => cells[0]!.line < firstRow && cells.at(-1)!.line >= firstRow);
    merge(bands, body, headingsOf(body).at(standsLeftOfHeading(body, headed) ? -1 : 0)!);
  }
}

/** Turns a table's bands into its columns. A heading may stand clear of its column's ink, as when only one is centred. */
export function joinIntoColumns(bands: Band[], firstRow: number): void {
  const bodies = bands.filter(({ cells }) => cells[0]!.line >= firstRow);
  // Words that start further down, such as a total's label, must not take a heading from the figures.
  const strays = bodies.filter(({ cells, hasAmount }) => !hasAmount && cells[0]!.line > firstRow);
  joinHeadings(bands, bodies.filter((body) => !strays.includes(body)), firstRow);
  for (const stray of strays) {
    const lines = new Set(stray.cells.map(({ line }) => line));
    const free = neighboursOf(stray, bands).filter(({ cells }) => cells.every(({ line }) => !lines.has(line)));
    const host = free.find(({ cells }) => cells.at(-1)!.line < firstRow) ?? free[0];
    if (host) merge(bands, host, stray);
  }
}
