import { chartLines, type Column } from "../chart_table.ts";
import { isLegible, painted } from "../colour.ts";
import { formatted, usable } from "../number_format.ts";
import { all, below, find, isTrue, type Node, valueOf } from "../xml.ts";
import { type Setting, textLines } from "./text.ts";

const USUAL_SIZE = 1000;
/** Enough for a date in words, or a unit. With more, a number's format could carry words that are never drawn. */
const MOST_LETTERS = { category: 20, value: 4 };

interface Chart extends Setting {
  space: Node;
}

function isOn(node: Node | undefined, name: string): boolean {
  const option = find(node, name);
  return option !== undefined && isTrue(option.attributes.val ?? "1");
}

/** The run properties of the text that a part of a chart writes by itself. */
function lookOf(node: Node | undefined): Node | undefined {
  return find(node, "txPr", "p", "pPr", "defRPr");
}

/** Whether a legend, an axis or a set of labels is there, and its text can be read. */
function shows(node: Node | undefined, { space, theme, back }: Chart, isOnMarks: boolean = false): boolean {
  if (!node || isOn(node, "delete") || valueOf(node, "tickLblPos") === "none") return false;
  const looks = [lookOf(node), lookOf(space)];
  const size = Number(looks.find((look) => look?.attributes.sz)?.attributes.sz ?? USUAL_SIZE);
  const ink = looks.map((look) => theme.fillIn(look)).find(Boolean) ?? "unknown";
  // An axis's fill is of its line alone.
  const fill = node.name.endsWith("Ax") ? undefined : theme.fillIn(find(node, "spPr"));
  return isLegible(size / 100, ink, painted(fill, isOnMarks ? "unknown" : back));
}

function numberText(stored: string, pattern: string, mostLetters: number, { space }: Chart): string {
  const number = Number(stored || NaN);
  if (!Number.isFinite(number)) return "";
  const text = pattern === "General" ? "" : formatted(usable(pattern), number, isOn(space, "date1904"));
  const isPlain = text !== "" && text.replace(/\P{L}/gu, "").length <= mostLetters;
  return isPlain ? text : String(Number(number.toPrecision(15)));
}

/** The values that the chart keeps of a range of cells. Words are given only for the points where it draws them. */
function textsIn(source: Node | undefined, chart: Chart, drawsWords?: (point: number) => boolean): Map<number, string> {
  const [numbers] = below(source, "numCache", "numLit");
  const pattern = find(numbers, "formatCode")?.text || "General";
  const texts = new Map<number, string>();
  const range = isOn(find(chart.space, "chart"), "plotVisOnly") ? below(source, "f")[0]?.text : undefined;
  for (const point of below(source, "pt")) {
    const [index, stored] = [Number(point.attributes.idx), find(point, "v")?.text ?? ""];
    // Some programs keep the values of hidden cells, which are not drawn.
    if (range && chart.hidesPoint?.(range, index)) {
      chart.reading.hide(`${stored}\n`);
      continue;
    }
    const isDrawn = drawsWords?.(index);
    const mostLetters = MOST_LETTERS[isDrawn ? "category" : "value"];
    if (numbers) texts.set(index, numberText(stored, point.attributes.formatCode ?? pattern, mostLetters, chart));
    // Categories in several levels come innermost first.
    else if (isDrawn) texts.set(index, `${stored} ${texts.get(index) ?? ""}`.trim());
    // Ordinary charts keep words that they do not draw, so these are not called hidden.
    if (!texts.get(index)) chart.reading.judge(stored);
  }
  return texts;
}

function nameOf(holder: Node | undefined, isDrawn: boolean, chart: Chart): string {
  const name = below(find(holder, "tx"), "v").map(({ text }) => text).join(" ");
  if (!isDrawn) chart.reading.judge(name);
  return isDrawn ? name : "";
}

function titleOf(holder: Node | undefined, chart: Chart): string {
  const title = find(holder, "title");
  const rich = find(title, "tx", "rich");
  if (!rich) return nameOf(title, shows(title, chart), chart);
  const inherited = lookOf(chart.space);
  const level: Node = { name: "lvl1pPr", attributes: {}, children: inherited ? [inherited] : [], text: "" };
  const back = painted(chart.theme.fillIn(find(title, "spPr")), chart.back);
  return textLines(rich, { ...chart, back, lists: [{ ...level, children: [level] }] }).join(" ");
}

/** The columns of one plot, such as the bars of a chart that also has a line. */
function* columnsOf(plot: Node, area: Node, chart: Chart): Generator<Column & { isCategories: boolean }> {
  const whole = find(chart.space, "chart");
  const [legend, title] = [find(whole, "legend"), find(whole, "title")];
  const axis = area.children.find((child) =>
    /^(?:cat|date)Ax$/.test(child.name) && valueOf(child, "axId") === valueOf(plot, "axId")
  );
  const isRound = /^(?:pie|ofPie|doughnut)/i.test(plot.name);
  const hasTable = shows(find(area, "dTable"), chart);
  const everySeries = below(area, "ser");
  const entries = new Map(all(legend, "legendEntry").map((entry) => [Number(valueOf(entry, "idx")), entry]));
  const isListed = (index: number): boolean =>
    shows(legend, chart) && (!entries.has(index) || shows(entries.get(index), chart));
  // A title with no words of its own shows the name of the only series.
  const isTitle = everySeries.length === 1 && !find(title, "tx") && shows(title, chart);
  const first = everySeries.indexOf(find(plot, "ser")!);
  for (const [index, series] of all(plot, "ser").entries()) {
    const labels = find(series, "dLbls") ?? find(plot, "dLbls");
    const isLabel = (option: string): boolean => isOn(labels, option) && shows(labels, chart, true);
    const hasName = isTitle || hasTable || isLabel("showSerName") || (!isRound && isListed(first + index));
    const hasCategories = hasTable || isLabel("showCatName") || (!isRound && shows(axis, chart));
    const source = find(series, "cat") ?? find(series, "xVal");
    const categories = textsIn(source, chart, (point) => hasCategories || (isRound && isListed(point)));
    yield { name: "", texts: categories, isCategories: true };
    const values = textsIn(find(series, "val") ?? find(series, "yVal"), chart);
    yield { name: nameOf(series, hasName, chart), texts: values, isCategories: false };
    const sizes = find(series, "bubbleSize");
    if (sizes) yield { name: "Size", texts: textsIn(sizes, chart), isCategories: false };
  }
}

/** The lines of a chart, from the values that it keeps. Undefined for the newer kinds, such as a waterfall. */
export function linesOfChart(space: Node | undefined, setting: Setting): string[] | undefined {
  const area = find(space, "chart", "plotArea");
  const plots = area?.children.filter(({ name }) => name.endsWith("Chart")) ?? [];
  if (!space || !area || plots.length === 0) return undefined;
  const chart = {
    ...setting,
    space,
    ink: undefined,
    back: painted(setting.theme.fillIn(find(space, "spPr")), setting.back),
  };
  let lastCategories = "";
  // Series mostly share their categories, but each of a scatter chart's can have its own.
  const columns = plots.flatMap((plot) => [...columnsOf(plot, area, chart)]).filter(({ texts, isCategories }) => {
    if (!isCategories) return true;
    const before = lastCategories;
    lastCategories = JSON.stringify([...texts]);
    return lastCategories !== before;
  });
  const axes = area.children.filter(({ name }) => name.endsWith("Ax")).map((axis) => titleOf(axis, chart));
  return chartLines(titleOf(find(space, "chart"), chart), axes, columns, setting.reading);
}
