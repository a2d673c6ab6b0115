import { SMALLEST_POINTS } from "../legible.ts";
import { painted } from "../office/colour.ts";
import { LAST_COLUMN, LAST_ROW } from "../office/xlsx/grid.ts";
import type { Node } from "../office/xml.ts";
import type { Scope } from "./scope.ts";
import { overlaid, points, type Styles } from "./styles.ts";

/** The elements that only gather rows or columns. */
export const GROUP = /^table-(?:header-)?(?:rows|columns)$|^table-(?:row|column)-group$/;

/** A stretch of equal rows or columns. */
interface Run {
  end: number;
  /** The room that lies before its end, in points. */
  roomToEnd: number;
  size: number;
  cellStyle: string | undefined;
}

/** A count of repeats or of merged cells. */
export function countOf(value: string | undefined): number {
  return Math.min(LAST_ROW, Math.max(1, Math.floor(Number(value)) || 1));
}

/** The rows or the columns of a table, counted from 0. They are kept as runs, since a million can be one element. */
export class Axis {
  readonly #runs: Run[] = [];

  constructor(private readonly kind: "row" | "column", private readonly styles: Styles) {}

  get length(): number {
    return this.#runs.at(-1)?.end ?? 0;
  }

  /** Takes in a `table-row` or `table-column` element, and tells how many it stands for. */
  add({ attributes }: Node, isFolded: boolean = false): number {
    const isRow = this.kind === "row";
    const count = Math.min(
      countOf(attributes[`number-${this.kind}s-repeated`]),
      (isRow ? LAST_ROW : LAST_COLUMN) - this.length,
    );
    const given = points(
      this.styles.of(`table-${this.kind}`, attributes["style-name"])[isRow ? "row-height" : "column-width"],
    );
    const isShown = !isFolded && (attributes.visibility ?? "visible") === "visible";
    // All that matters of a size is whether it is too small for text.
    const size = !isShown ? 0 : given < SMALLEST_POINTS ? Math.max(0, given) : SMALLEST_POINTS;
    const cellStyle = attributes["default-cell-style-name"];
    const last = this.#runs.at(-1);
    const run = { end: this.length + count, roomToEnd: (last?.roomToEnd ?? 0) + count * size, size, cellStyle };
    if (last?.size === size && last.cellStyle === cellStyle) this.#runs.pop();
    if (count > 0 || this.length < run.end) this.#runs.push(run);
    return count;
  }

  /** The style of the cells at an index that have none of their own. */
  cellStyleAt(index: number): string | undefined {
    return this.#runAt(index)?.cellStyle;
  }

  /** Whether `count` rows or columns from `first` on have room for text between them. */
  hasRoom(first: number, count: number): boolean {
    // The sums of many sizes are not exact.
    return this.#roomBefore(first + count) - this.#roomBefore(first) > SMALLEST_POINTS - 0.01;
  }

  #roomBefore(index: number): number {
    const run = this.#runAt(index);
    if (run) return run.roomToEnd - (run.end - index) * run.size;
    return (this.#runs.at(-1)?.roomToEnd ?? 0) + (index - this.length) * SMALLEST_POINTS;
  }

  #runAt(index: number): Run | undefined {
    let [low, high] = [0, this.#runs.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.#runs[middle]!.end > index) high = middle;
      else low = middle + 1;
    }
    return this.#runs[low];
  }
}

/** The cells of a row, each with its first column and how many it stands for. */
export function* cellsOf(row: Node): Generator<{ cell: Node; column: number; count: number }> {
  let column = 0;
  for (const cell of row.children.filter(({ name }) => name.endsWith("table-cell"))) {
    const count = Math.min(countOf(cell.attributes["number-columns-repeated"]), LAST_COLUMN - column);
    yield { cell, column, count };
    column += count;
  }
}

/** The scope inside a cell of a style. A table on a slide fills its cells as shapes are filled. */
export function inCell(style: string | undefined, scope: Scope): Scope {
  const of = (kind: string) => scope.styles.of("table-cell", style, kind);
  const fill = scope.styles.fillIn(of("table-cell")) ?? scope.styles.fillIn(of("graphic"));
  return { ...scope, back: painted(fill, scope.back), look: overlaid(scope.look, of("text")) };
}

/** The rows and columns of a table, out of their groups. */
export function ungrouped(table: Node | undefined): Node[] {
  return table?.children.flatMap((child) => GROUP.test(child.name) ? ungrouped(child) : child) ?? [];
}
