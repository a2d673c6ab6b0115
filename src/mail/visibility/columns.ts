// A cell is as wide as its column, so only the whole table tells whether a cell that asks for no width gets none.
import { VIEWPORT } from "../css/length.ts";
import { cached } from "../css/memo.ts";
import type { Element } from "../dom.ts";
import { SLIVER } from "./clip_shape.ts";
import type { Span } from "./overlap.ts";
import { or } from "./size.ts";
import type { Style } from "./style.ts";

/** A table, or a part of one. */
export interface TablePart {
  readonly element: Element;
  readonly style: Style;
  /** The style of its parent. */
  readonly outer: Style;
  readonly runs: Span;
  /** Whether anything in it takes width. */
  readonly isFilled: boolean;
}

interface Cell extends TablePart {
  /** On the left and the right together. */
  readonly padding: number;
}

interface Table {
  readonly rows: Map<Element, Cell[]>;
  /** Whether a caption or a `<col>` may widen any column. */
  isPropped: boolean;
}

function across(style: Style, property: string): number {
  return style.length(property, VIEWPORT.width);
}

function hasWidth(style: Style): boolean {
  return across(style, "width") > SLIVER || across(style, "min-width") > SLIVER;
}

/** A cell has a pixel of padding on each side unless it or its table says otherwise. */
function paddingOf({ localName }: Element, style: Style, table: Element): number {
  const usual = /^t[dh]$/.test(localName) ? or(parseInt(table.getAttribute("cellpadding") ?? ""), 1) : 0;
  return or(across(style, "padding-left"), usual) + or(across(style, "padding-right"), usual);
}

/** Whether `property` leaves a cell no more than a sliver. */
function isNarrow({ style, padding }: Cell, property: string): boolean {
  return across(style, property) + padding <= SLIVER && !(across(style, "min-width") > SLIVER);
}

function clips({ style }: TablePart): boolean {
  return /hidden|clip|auto|scroll/.test(style.keyword("overflow-x")) ||
    /hidden|auto|scroll/.test(style.keyword("overflow-y"));
}

function wantsWidth(cell: Cell): boolean {
  return !isNarrow(cell, "max-width") && (cell.isFilled || hasWidth(cell.style) || cell.padding > SLIVER);
}

function takesShare({ style }: Cell): boolean {
  return style.values("width")[0]?.name === "%";
}

function hasNothing({ style, padding, isFilled }: Cell): boolean {
  return padding === 0 && (!isFilled || across(style, "max-width") === 0);
}

/** In a fixed layout the first row sets the widths. Columns without one take the rest, or else all grow in proportion. */
function shutWhenFixed(columns: readonly Cell[][], width: number): Cell[][] {
  if (width <= SLIVER) return columns.filter(([first]) => !hasWidth(first!.style));
  const narrow = columns.filter(([first]) => isNarrow(first!, "width"));
  if (columns.some(([first]) => Number.isNaN(across(first!.style, "width")))) return narrow;
  return narrow.length < columns.length ? narrow.filter(([first]) => first!.padding === 0) : [];
}

/** Otherwise content does, and a table that `isStretched` shares out the rest in proportion. */
function shutWhenAutomatic(columns: readonly Cell[][], isStretched: boolean): Cell[][] {
  const wide = columns.filter((column) => column.some(wantsWidth));
  const growsByShares = wide.some((column) => column.some(takesShare));
  const takesRest = columns.some((column) => !column.every(hasNothing) && !column.some(({ style }) => hasWidth(style)));
  return columns.filter((column) => {
    if (column.some(wantsWidth)) return false;
    if (column.some(takesShare)) return !isStretched && wide.length === 0 && column.every(hasNothing);
    if (!isStretched && !growsByShares) return true;
    return takesRest && column.every(hasNothing);
  });
}

function shutCells({ rows, isPropped }: Table, table: TablePart | undefined): Cell[] {
  if (isPropped) return [];
  const columns: Cell[][] = [];
  const spans = ({ element }: Cell): boolean => element.hasAttribute("colspan") || element.hasAttribute("rowspan");
  // Cells that span are not sorted into columns, so any cell may then widen any other.
  const isIrregular = rows.size > 1 && [...rows.values()].some((row) => row.some(spans));
  for (const row of rows.values()) row.forEach((cell, index) => (columns[isIrregular ? 0 : index] ??= []).push(cell));
  if (table?.style.keyword("table-layout") === "fixed" && across(table.style, "width") >= 0) {
    return shutWhenFixed(columns, across(table.style, "width")).flat();
  }
  const isStretched = table !== undefined && (hasWidth(table.style) || /flex|grid/.test(table.outer.display));
  return shutWhenAutomatic(columns, isStretched).flat();
}

/** The runs in each cell that clips its content and gets no width. `all` has the cells of a row in order. */
export function runsInShutCells(all: readonly TablePart[]): Span[] {
  const mayShut = (part: TablePart): boolean => part.style.display === "table-cell" && clips(part);
  if (!all.some(mayShut)) return [];
  const parts = new Map(all.map((part) => [part.element, part]));
  const tables = new Map<Element, Table>();
  for (const [element, part] of parts) {
    const { display } = part.style;
    if (!/^table-(?:cell|caption|column)/.test(display)) continue;
    let owner = element.parentElement;
    if (!owner) continue;
    for (let up = 0; up < 2 && /^table-.*(?:row|group)$/.test(parts.get(owner)?.style.display ?? ""); up++) {
      owner = owner.parentElement ?? owner;
    }
    const table = cached(tables, owner, (): Table => ({ rows: new Map(), isPropped: false }));
    if (display === "table-cell") {
      const padding = paddingOf(element, part.style, owner);
      cached(table.rows, element.parentElement!, () => []).push({ ...part, padding });
    } else table.isPropped ||= part.isFilled || hasWidth(part.style);
  }
  return [...tables].flatMap(([element, table]) => shutCells(table, parts.get(element)))
    .filter(clips).map(({ runs }) => runs);
}
