import { posix } from "node:path";
import { chartLines, type Column } from "../office/chart_table.ts";
import { painted } from "../office/colour.ts";
import { GRAPHICS_NOT_SHOWN } from "../office/graphics.ts";
import { rangesIn } from "../office/xlsx/grid.ts";
import { all, below, find, type Node } from "../office/xml.ts";
import { inlineText, shows } from "./inline.ts";
import { type Scope, wordsIn } from "./scope.ts";
import { Styles } from "./styles.ts";
import { ungrouped } from "./tables.ts";

/** The values that a chart keeps, row by row, and where each range of a sheet starts among them. */
interface Data {
  rows: Node[][];
  starts: Map<string, { top: number; left: number }>;
}

/** Cell addresses such as "$Sheet.$A$1:.$B$2", as Excel writes them. */
export function withoutSheets(addresses: string = ""): string {
  return addresses.replace(/'[^']*'/g, "").split(" ")
    .map((range) => range.split(":").map((cell) => cell.slice(cell.lastIndexOf(".") + 1)).join(":")).join(" ");
}

function contentOf({ attributes: { href } }: Node, { archive }: Scope): Node | undefined {
  return href ? archive.part(posix.join("/", href, "content.xml")).takeOnce() : undefined;
}

/** All the words below `node`, with those of its charts. */
export function wordsWithCharts(node: Node, scope: Scope): string {
  return wordsIn(node) + below(node, "object").map((object) => wordsIn(contentOf(object, scope))).join("");
}

/** Hands the reading the words of what is out of sight. */
export function hideShape(node: Node, scope: Scope): void {
  scope.reading.hide(wordsWithCharts(node, scope));
}

function dataOf(chart: Node): Data {
  const rows = ungrouped(find(chart, "table")).filter(({ name }) => name === "table-row").map((row) =>
    all(row, "table-cell")
  );
  const starts = rows.flatMap((cells, top) =>
    cells.map((cell, left) => [find(cell, "g", "desc")?.text ?? "", { top, left }] as const)
  );
  return { rows, starts: new Map(starts) };
}

/** The cells at an address in the chart's own table, or the copies that it keeps of a sheet's. */
function cellsAt(address: string | undefined, { rows, starts }: Data): (Node | undefined)[] {
  const [range] = rangesIn(withoutSheets(address));
  if (!address || !range) return [];
  const { top, left } = starts.get(address) ?? { top: range.top - 1, left: range.left - 1 };
  if (range.bottom === range.top) return rows[top]?.slice(left, left + range.right - range.left + 1) ?? [];
  return rows.slice(top, top + range.bottom - range.top + 1).map((cells) => cells[left]);
}

function textsOf(cells: (Node | undefined)[], drawsWords: boolean): Map<number, string> {
  return new Map(cells.map((cell, point) => {
    const number = Number(cell?.attributes.value || NaN);
    const words = drawsWords && cell?.attributes["value-type"] === "string"
      ? below(cell, "p").map(wordsIn).join("").trim()
      : "";
    return [point, Number.isFinite(number) ? String(number) : words];
  }));
}

function linesOfChart(chart: Node, outer: Scope): string[] {
  const { styles, reading } = outer;
  const of = (node: Node | undefined, kind: string) => styles.of("chart", node?.attributes["style-name"], kind);
  const on = (node: Node | undefined, scope: Scope): Scope => ({
    ...scope,
    back: painted(styles.fillIn(of(node, "graphic")), scope.back),
  });
  const scope = on(chart, outer);
  const isDrawn = (node: Node | undefined): boolean =>
    node !== undefined && shows("a", of(node, "text"), on(node, scope));
  const titleOf = (title: Node | undefined): string =>
    all(title, "p").map((line) => inlineText(line, of(title, "text"), on(title, scope), [])).join(" ").trim();

  const [area, data] = [find(chart, "plot-area"), dataOf(chart)];
  const [axes, everySeries] = [all(area, "axis"), all(area, "series")];
  const isRound = /(?:circle|ring)$/.test(chart.attributes.class ?? "");
  const hasLegend = isDrawn(find(chart, "legend"));
  const labels = (series: Node, option: string): boolean =>
    of(series, "chart")[option] === "true" && shows("a", of(series, "text"), { ...scope, back: "unknown" });
  const axis = axes.find((each) => find(each, "categories"));
  const hasCategories = everySeries.some((series) => labels(series, "data-label-text")) ||
    (isRound ? hasLegend : isDrawn(axis) && of(axis, "chart")["display-label"] !== "false");
  const column = (name: string, range: Node | undefined, drawsWords: boolean): Column[] => {
    const address = range?.attributes["cell-range-address"] ?? range?.attributes["values-cell-range-address"];
    const texts = textsOf(cellsAt(address, data), drawsWords);
    for (const text of texts.values()) scope.repeats.add(text);
    return range ? [{ name, texts }] : [];
  };
  const columns = everySeries.flatMap((series) => {
    const hasName = labels(series, "data-label-series") ||
      (hasLegend && !isRound && series.attributes["hide-legend"] !== "true");
    const name = textsOf(cellsAt(series.attributes["label-cell-address"], data), hasName).get(0) ?? "";
    return [...all(series, "domain").flatMap((domain) => column("", domain, false)), ...column(name, series, false)];
  });
  reading.judge(wordsIn(chart));
  const title = ["title", "subtitle"].map((name) => titleOf(find(chart, name))).filter(Boolean).join(": ");
  const names = axes.map((each) => titleOf(find(each, "title")));
  return chartLines(title, names, [...column("", find(axis, "categories"), hasCategories), ...columns], reading);
}

/** The lines of an embedded object, if it is a chart. */
export function objectLines(object: Node, scope: Scope): string[] {
  const root = contentOf(object, scope);
  const chart = find(root, "body", "chart", "chart");
  if (chart) {
    return linesOfChart(chart, {
      ...scope,
      styles: new Styles(find(root, "automatic-styles")),
      automaticInk: undefined,
    });
  }
  scope.reading.notes.add(GRAPHICS_NOT_SHOWN);
  scope.reading.judge(wordsIn(root ?? object));
  return [];
}
