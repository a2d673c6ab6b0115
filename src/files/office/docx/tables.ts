import { SMALLEST_POINTS } from "../../legible.ts";
import { painted } from "../colour.ts";
import { all, find, isTrue, type Node, valueOf, wordsOf } from "../xml.ts";
import type { Scope } from "./scope.ts";
import { winning } from "./styles.ts";

/** A cell that shows, with the look that its table gives it. */
interface Cell {
  cell: Node;
  column: number;
  scope: Scope;
}

/** The switches of a table's look, and the bit that older files use for each. */
const LOOK_BITS = { firstRow: 0x20, lastRow: 0x40, firstColumn: 0x80, lastColumn: 0x100, noHBand: 0x200 };

/** The children of `container`, with the content of content controls in their place. */
export function unwrapped(container: Node | undefined): Node[] {
  return container?.children.flatMap((child) => {
    if (child.name === "sdt") return unwrapped(find(child, "sdtContent"));
    return child.name === "customXml" ? unwrapped(child) : child;
  }) ?? [];
}

function named(container: Node, name: string): Node[] {
  return unwrapped(container).filter((child) => child.name === name);
}

/** The regions of a table's style that a cell lies in, the one that wins first. */
function regionsOf(look: Node | undefined, [row, rows]: number[], [column, columns]: number[]): string[] {
  const has = (name: keyof typeof LOOK_BITS): boolean => {
    const { [name]: own, val = "04a0" } = look?.attributes ?? {};
    return own ? isTrue(own) : (parseInt(val, 16) & LOOK_BITS[name]) !== 0;
  };
  const regions = {
    firstRow: has("firstRow") && row === 0,
    lastRow: has("lastRow") && row === rows! - 1,
    firstCol: has("firstColumn") && column === 0,
    lastCol: has("lastColumn") && column === columns! - 1,
    [`band${(row! + Number(has("firstRow"))) % 2 + 1}Horz`]: !has("noHBand"),
  };
  return Object.keys(regions).filter((name) => regions[name]);
}

function isRowHidden(row: Node): boolean {
  const { val, hRule } = find(row, "trPr", "trHeight")?.attributes ?? {};
  return find(row, "trPr", "del") !== undefined || (hRule === "exact" && Number(val) / 20 < SMALLEST_POINTS);
}

/** Whether the cell is deleted, or lies under one that is merged over it. */
function isCellHidden(properties: Node | undefined): boolean {
  const merge = find(properties, "vMerge");
  return find(properties, "cellDel") !== undefined || (merge !== undefined && merge.attributes.val !== "restart");
}

/** The cells that show, row by row. Each has a scope of its own, so they are made only as they are taken. */
export function rowsOf(table: Node, scope: Scope): Iterable<Cell[]> {
  const own = find(table, "tblPr");
  const styles = scope.styles.chain("table", valueOf(own, "tblStyle"));
  const formats = styles.flatMap((style) => all(style, "tblStylePr"));
  const rows = named(table, "tr");
  return rows.values().map((row, rowIndex) => {
    let next = Number(valueOf(row, "trPr", "gridBefore")) || 0;
    return named(row, "tc").flatMap((cell, index, cells) => {
      const properties = find(cell, "tcPr");
      const column = next;
      next += Math.max(1, Number(valueOf(properties, "gridSpan")) || 1);
      if (isRowHidden(row) || isCellHidden(properties)) {
        scope.reading.hide(wordsOf(cell));
        return [];
      }
      const sources = regionsOf(find(own, "tblLook"), [rowIndex, rows.length], [index, cells.length])
        .flatMap((region) => formats.filter(({ attributes }) => attributes.type === region)).concat(styles);
      const fills = [properties, find(row, "tblPrEx"), own].concat(
        sources.flatMap((source) => [find(source, "tcPr"), find(source, "tblPr")]),
      );
      const back = painted(scope.styles.shading(winning(fills, "shd")), scope.back);
      return { cell, column, scope: { ...scope, back, inherited: sources.map((source) => find(source, "rPr")) } };
    });
  });
}
