import { MAX_TEXT_LENGTH } from "../limits.ts";
import { oneLine } from "../line.ts";
import { tableLines } from "../office/markdown.ts";
import { rangesIn } from "../office/xlsx/grid.ts";
import { all, type Node } from "../office/xml.ts";
import { floatingLines } from "./blocks.ts";
import type { BodyReader } from "./body.ts";
import { type Content, contentOf, isFilled, wordsOfCell } from "./cells.ts";
import { hideShape, withoutSheets, wordsWithCharts } from "./chart.ts";
import { holds } from "./conditions.ts";
import { shows } from "./inline.ts";
import { Repeats, type Scope, wordsIn } from "./scope.ts";
import { shapesIn } from "./shapes.ts";
import { Axis, cellsOf, countOf, inCell } from "./tables.ts";

const MAX_NAME_LENGTH = 100;

interface Cell extends Content {
  column: number;
  /** How many rows it is merged over. */
  down: number;
}

/** The cells of one sheet. They are gathered first, since what gives them room or recolours them comes after them. */
class Sheet {
  readonly #rows: Axis;
  readonly #columns: Axis;
  readonly #cells = new Map<number, Cell[]>();
  readonly #repeats = new Repeats();
  readonly #floating: string[] = [];

  constructor(readonly table: Node, private readonly scope: Scope) {
    this.#rows = new Axis("row", scope.styles);
    this.#columns = new Axis("column", scope.styles);
    scope.reading.judge(table.attributes.name);
  }

  take(node: Node, isFolded: boolean): void {
    if (node.name === "table-column") this.#columns.add(node, isFolded);
    else if (node.name === "table-row") this.#addRow(node, isFolded);
    else if (node.name === "shapes") this.#addShapes(node);
    else if (node.name === "conditional-formats") all(node, "conditional-format").forEach(this.#applyRules, this);
    else this.scope.reading.judge(wordsIn(node).trim());
  }

  /** Shows the sheet's name, its cells as a table, and then its text boxes and charts. */
  show(): void {
    const { reading } = this.scope;
    const rows = Array.from(this.#cells, ([row, cells]) =>
      new Map(cells.map(({ column, down, text }) => {
        if (this.#rows.hasRoom(row, down)) return [column, text];
        reading.hide(`${text}\n`);
        return [column, ""];
      })));
    reading.show(`## ${oneLine(this.table.attributes.name, MAX_NAME_LENGTH)}`);
    for (const line of tableLines(rows)) reading.show(line);
    for (const line of [...this.#floating, ""]) reading.show(line);
  }

  #addShapes({ children }: Node): void {
    for (const line of floatingLines(shapesIn(children, this.scope), this.scope, Infinity)) {
      this.#repeats.add(line);
      this.#floating.push(line);
    }
  }

  #addRow(row: Node, isFolded: boolean): void {
    const { reading } = this.scope;
    const top = this.#rows.length;
    const times = this.#rows.add(row, isFolded);
    const cells: Cell[] = [];
    for (const { cell, column, count } of cellsOf(row)) {
      for (const note of all(cell, "annotation")) {
        reading.judge(wordsIn(note));
        reading.notes.add("Some cells have pop-up notes, which are not shown.");
      }
      // A shape that is anchored in a cell is hidden with it.
      if (this.#rows.hasRoom(top, 1) && this.#columns.hasRoom(column, 1)) this.#addShapes(cell);
      else for (const { node } of shapesIn(cell.children, this.scope)) hideShape(node, this.scope);
      if (isFilled(cell)) { for (const copy of this.#copiesOf(cell, top, column, count)) cells.push(copy); }
    }
    for (let copy = 0; copy < times && cells.length > 0; copy++) {
      if (copy > 0) { for (const { text } of cells) this.#repeats.add(text); }
      this.#cells.set(top + copy, copy > 0 ? cells.map((cell) => ({ ...cell })) : cells);
    }
  }

  /** The columns that a repeated cell runs through can each have a width and a style of their own. */
  *#copiesOf(cell: Node, row: number, first: number, count: number): Generator<Cell> {
    const { "style-name": own, "number-rows-spanned": down, "number-columns-spanned": across } = cell.attributes;
    const isProtected = this.table.attributes.protected === "true";
    const contents = new Map<string, Content>();
    let isHidden = cell.name !== "table-cell";
    for (let column = first; column < first + count && cell.name === "table-cell"; column++) {
      const style = own ?? this.#columns.cellStyleAt(column) ?? this.#rows.cellStyleAt(row) ?? "Default";
      const hasRoom = this.#columns.hasRoom(column, countOf(across));
      if (hasRoom && !contents.has(style)) contents.set(style, contentOf(cell, style, isProtected, this.scope));
      const content = hasRoom ? contents.get(style) : undefined;
      isHidden ||= !hasRoom;
      this.#repeats.add(content?.text ?? "");
      if (content?.text) yield { ...content, column, down: countOf(down) };
    }
    if (isHidden) this.scope.reading.hide(`${wordsOfCell(cell)}\n`);
  }

  /** LibreOffice lists its conditional formats after the rows, and only the simpler ones in the cells' styles too. */
  #applyRules(format: Node): void {
    const rules = all(format, "condition").map(({ attributes }) => attributes);
    for (const { top, bottom, left, right } of rangesIn(withoutSheets(format.attributes["target-range-address"]))) {
      for (let row = top - 1; row < Math.min(bottom, this.#rows.length); row++) {
        for (const cell of this.#cells.get(row) ?? []) {
          const rule = cell.column >= left - 1 && cell.column < right &&
            rules.find(({ value }) => holds(value, cell.value));
          if (!rule) continue;
          const style = this.scope.styles.nameOf(rule["apply-style-name"]);
          const inside = inCell(style, { ...this.scope, ...cell.inside });
          if (shows(cell.text, inside.look, inside)) continue;
          this.scope.reading.hide(`${cell.text}\n`);
          cell.text = "";
        }
      }
    }
  }
}

/** Shows each visible sheet of a spreadsheet under its name. */
export class SheetReader implements BodyReader {
  #sheet?: Sheet;
  /** Handed over last, so that a large hidden sheet cannot use up the limit on text before the visible ones. */
  #hidden = "";

  constructor(private readonly scope: Scope) {}

  take(node: Node, [table, ...groups]: Node[]): void {
    if (!table) return this.scope.reading.judge(wordsIn(node).trim());
    if (this.scope.styles.of("table", table.attributes["style-name"]).display === "false") {
      if (this.#hidden.length <= MAX_TEXT_LENGTH) this.#hidden += wordsWithCharts(node, this.scope);
      return;
    }
    if (table !== this.#sheet?.table) {
      this.#showSheet();
      this.#sheet = new Sheet(table, { ...this.scope, look: this.scope.styles.defaults("table-cell", "text") });
    }
    this.#sheet.take(node, groups.some(({ attributes }) => attributes.display === "false"));
  }

  finish(): void {
    this.#showSheet();
    this.scope.reading.hide(this.#hidden);
  }

  #showSheet(): void {
    const sheet = this.#sheet;
    this.#sheet = undefined;
    sheet?.show();
  }
}
