import { SMALLEST_POINTS } from "../../legible.ts";
import { MAX_CELLS } from "../../limits.ts";
import { isTrue, type Node } from "../xml.ts";
import { type Book, type Value, valueIn } from "./cells.ts";
import type { Look } from "./styles.ts";

/** A cell that holds something. */
export interface Cell {
  value: Value;
  look: Look;
  isHidden?: boolean;
}

/** A row that holds something. Its cells go by column, counted from 1. */
type Row = Map<number, Cell>;

/** A block of cells, by its first and last row and column. */
export interface Range {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

export const LAST_ROW = 1_048_576;
export const LAST_COLUMN = 16_384;

function columnOf(reference: string): number {
  let column = 0;
  for (const letter of /[A-Z]+/.exec(reference)?.[0] ?? "") column = column * 26 + letter.charCodeAt(0) - 64;
  return column;
}

function rowOf(reference: string): number {
  return Number(/\d+/.exec(reference)?.[0] ?? 0);
}

/** The ranges in a list such as "A1:C4 E:E". */
export function rangesIn(list: string = ""): Range[] {
  return list.split(" ").filter(Boolean).map((range) => range.split(":")).map(([from = "", to = from]) => ({
    top: rowOf(from) || 1,
    bottom: Math.min(rowOf(to) || LAST_ROW, LAST_ROW),
    left: columnOf(from) || 1,
    right: Math.min(columnOf(to) || LAST_COLUMN, LAST_COLUMN),
  }));
}

/** The cells of one sheet. They are gathered first, since what covers or recolours them comes after them. */
export class Grid {
  /** By number, counted from 1. */
  readonly rows: Map<number, Row> = new Map();
  /** In points, for the rows that are hidden or too flat to show text, empty ones too. */
  readonly heights: Map<number, number> = new Map();
  #count = 0;
  #lastRow = 0;

  /** Whether rows are being left out. */
  get isFull(): boolean {
    return this.#count > MAX_CELLS;
  }

  /** Takes in a `row` element. A row or cell that gives no position follows the one before it. */
  add({ attributes, children }: Node, book: Book): void {
    const cells = new Map<number, Cell>();
    let column = 0;
    for (const cell of children) {
      column = columnOf(cell.attributes.r ?? "") || column + 1;
      const value = valueIn(cell, book);
      const look = book.styles.cells[Number(cell.attributes.s ?? 0)] ?? {};
      if (value !== undefined) cells.set(column, { value, look });
    }
    this.#count += cells.size;
    this.#lastRow = Number(attributes.r) || this.#lastRow + 1;
    if (cells.size > 0 && !this.isFull) this.rows.set(this.#lastRow, cells);
    const height = isTrue(attributes.hidden) ? 0 : Number(attributes.ht);
    if (height < SMALLEST_POINTS && this.heights.size < LAST_ROW) this.heights.set(this.#lastRow, height);
  }

  /** The cells in ranges such as "A1:C4 E:E", each with how far it lies from its range's top left corner. */
  *within(ranges: string = ""): Generator<{ cell: Cell; down: number; across: number }> {
    for (const { top, bottom, left, right } of rangesIn(ranges)) {
      for (let row = top; row <= Math.min(bottom, this.#lastRow); row++) {
        for (const [column, cell] of this.rows.get(row) ?? []) {
          if (column >= left && column <= right) yield { cell, down: row - top, across: column - left };
        }
      }
    }
  }
}
