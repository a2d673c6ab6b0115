import type { Element } from "../dom.ts";
import { readLine } from "./line.ts";
import type { Page } from "./page.ts";

/** A span adds empty cells only up to this column, so that a huge one costs nothing. */
const MAX_SPANNED_COLUMN = 20;

function childrenNamed(parent: Element, pattern: RegExp): Element[] {
  const found: Element[] = [];
  for (let child = parent.firstElementChild; child; child = child.nextElementSibling) {
    if (pattern.test(child.localName)) found.push(child);
  }
  return found;
}

function cellsOf(row: Element): Element[] {
  return childrenNamed(row, /^t[dh]$/);
}

function spanOf(cell: Element, name: string): number {
  return Math.max(1, parseInt(cell.getAttribute(name) ?? "") || 1);
}

/** A URL stays exact even so: it matters more than the column. */
function escapePipes(text: string): string {
  return text.replace(/https?:\/\/\S*|\|/g, (match) => match === "|" ? "\\|" : match);
}

/** The text of each cell by row and column, without empty rows and columns. */
function gridOf(rows: readonly Element[], lines: ReadonlyMap<Element, string>): string[][] {
  const takenUntil: number[] = [];
  const grid = rows.map((row: Element, index: number): string[] => {
    const texts: string[] = [];
    for (const cell of cellsOf(row)) {
      while ((takenUntil[texts.length] ?? 0) > index) texts.push("");
      const first = texts.push(lines.get(cell)!) - 1;
      const end = Math.min(first + spanOf(cell, "colspan"), MAX_SPANNED_COLUMN);
      for (let column = first; column < end; column++) {
        if (column > first) texts.push("");
        takenUntil[column] = index + spanOf(cell, "rowspan");
      }
    }
    return texts;
  }).filter((texts) => texts.some(Boolean));
  const used = new Set(grid.flatMap((texts) => texts.flatMap((text, column) => text ? column : [])));
  return grid.map((texts) => texts.filter((_, column) => used.has(column)));
}

/** Moves the head of `table` to its top and the foot to its bottom, where a browser draws them. */
export function putSectionsInOrder(table: Element): void {
  const [head] = childrenNamed(table, /^thead$/);
  const [foot] = childrenNamed(table, /^tfoot$/);
  if (head) {
    head.remove();
    table.insertBefore(head, childrenNamed(table, /^t(?:body|foot|head)$/)[0] ?? null);
  }
  if (foot) {
    foot.remove();
    table.insertBefore(foot, null);
  }
}

/** The lines of a Markdown table for `table`. Undefined when it lays out a page and holds no data. */
export function dataTableLines(table: Element, page: Page): string[] | undefined {
  const rows = childrenNamed(table, /^t(?:head|body|foot)$/).flatMap((section) => childrenNamed(section, /^tr$/));
  if (rows.length < 2) return undefined;
  const cells = rows.flatMap(cellsOf);
  if (cells.length <= rows.length) return undefined;
  const hasHeaders = cells.some((cell) => cell.localName === "th");
  const lines = new Map<Element, string>();
  for (const cell of cells) {
    const line = readLine(cell, page);
    if (!line || (!hasHeaders && line.lines > 2)) return undefined;
    // Under headings, a cell that holds only a tick or a cross would otherwise read as empty.
    lines.set(cell, line.text.trim() || (hasHeaders ? line.alt : ""));
  }
  const grid = gridOf(rows, lines);
  const columns = grid.reduce((most, texts) => Math.max(most, texts.length), 0);
  const isDeclaredLayout = /^(?:presentation|none)$/i.test(table.getAttribute("role") ?? "");
  const isDeclaredData = hasHeaders || (!isDeclaredLayout && parseInt(table.getAttribute("border") ?? "") > 0);
  const rowsWith = (count: number): number => grid.filter((texts) => texts.filter(Boolean).length >= count).length;
  const isGrid = isDeclaredData ? rowsWith(2) >= 1 : rowsWith(3) >= 2 || (!isDeclaredLayout && rowsWith(2) >= 3);
  if (grid.length < 2 || !isGrid) return undefined;
  if (page.asPlainText) return grid.map((texts) => texts.join(" | "));
  const format = (texts: string[]): string => `| ${texts.map((text) => escapePipes(text)).join(" | ")} |`;
  const [header, ...body] = grid;
  const padded = header!.concat(Array<string>(columns - header!.length).fill(""));
  return [format(padded), `${"|-".repeat(columns)}|`].concat(body.map(format));
}

/** Whether a layout row belongs on one line: a label beside a value, or a code with a box for each character. */
export function isOneLine(row: Element, page: Page): boolean {
  const cells = cellsOf(row);
  if (cells.length < 2) return false;
  let [filled, longest] = [0, 0];
  for (const cell of cells) {
    const line = readLine(cell, page);
    if (!line || line.lines > 1) return false;
    const { length } = line.text.trim();
    longest = Math.max(longest, length);
    if (length > 0 && ++filled > 2 && longest > 1) return false;
  }
  return filled >= 2;
}
