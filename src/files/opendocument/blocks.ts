import { SMALLEST_POINTS } from "../legible.ts";
import { either, painted } from "../office/colour.ts";
import { fitsUnder, NARROWEST_BACKGROUND } from "../office/docx/drawings.ts";
import { GRAPHICS_NOT_SHOWN } from "../office/graphics.ts";
import { gathered, tableLines } from "../office/markdown.ts";
import { all, below, find, type Node } from "../office/xml.ts";
import { hideShape, objectLines } from "./chart.ts";
import { isHiddenNow } from "./conditions.ts";
import { inlineText, SHAPE, shows, trackDeletion, USUAL_POINTS } from "./inline.ts";
import { type List, nextLabel, rulesAt } from "./lists.ts";
import { type Scope, wordsIn } from "./scope.ts";
import { isGone, type Shape, shapesIn } from "./shapes.ts";
import { overlaid, points, type Properties } from "./styles.ts";
import { Axis, cellsOf, countOf, inCell, ungrouped } from "./tables.ts";

/** Elements that hold paragraphs and are displayed as they are. */
const WRAPPER =
  /^(?:section|index-(?:body|title)|table-of-content|bibliography|\w+-index|numbered-paragraph|region-\w+)$/;

/** The place of a paragraph in a list. Only the first of an item gets a label. */
interface Item {
  list: List;
  level: number;
  start?: string;
}

function isOutOfSight(paragraph: Node, layout: Properties, { pageSize }: Scope): boolean {
  const indent = (points(layout["margin-left"]) || 0) + (points(layout["text-indent"]) || 0);
  return Math.abs(indent) > pageSize / 1.5 || points(layout["line-height"]) < SMALLEST_POINTS ||
    below(paragraph, "hidden-paragraph").some(isHiddenNow);
}

/** Whether a plain, opaque rectangle lies in front of a paragraph from its first letter on. */
function covers(
  { node, fill, fillsFrame, graphic, isHidden }: Shape,
  text: string,
  size: number,
  scope: Scope,
): boolean {
  const [left, top, width, height] = ["x", "y", "width", "height"].map((name) => points(node.attributes[name]) || 0);
  const isInFront = graphic.wrap === "run-through" && graphic["run-through"] !== "background" &&
    /^(?:paragraph|char)$/.test(node.attributes["anchor-type"] ?? "");
  return isInFront && !isHidden && fillsFrame && Array.isArray(fill) && fill.every(({ a }) => a === 1) &&
    Math.max(left!, top!) <= SMALLEST_POINTS &&
    fitsUnder({ width: left! + width!, height: top! + height! }, text, size, scope.pageSize);
}

/** The layout is not worked out, so a floating shape counts as a possible background for its own paragraph only. */
function withFloats(paragraph: Node, scope: Scope): Scope {
  const floats = shapesIn(paragraph.children, scope).filter((shape) =>
    !isGone(shape, scope.pageSize) && points(shape.node.attributes.width) >= NARROWEST_BACKGROUND &&
    shape.node.attributes["anchor-type"] !== "as-char" && wordsIn(shape.node).trim() === ""
  );
  return { ...scope, back: floats.reduce((back, { fill }) => either(back, painted(fill, scope.back)), scope.back) };
}

/** The marks of a heading and the label of a list's item. A label can hold words, and has a look of its own. */
function prefixOf({ name, attributes }: Node, item: Item | undefined, look: Properties, scope: Scope): string {
  const isTitle = scope.styles.chain("paragraph", attributes["style-name"]).some((style) =>
    style.attributes.name === "Title"
  );
  const depth = name === "h" ? countOf(attributes["outline-level"]) : Number(isTitle);
  const isNumbered = name === "h" && attributes["is-list-header"] !== "true";
  const place = item ??
    (isNumbered ? { list: scope.lists.outline, level: depth - 1, start: attributes["start-value"] } : undefined);
  let label = place ? nextLabel(place.list, place.level, place.start) : "";
  if (place && /\w/.test(label)) {
    const rules = rulesAt(place.list, place.level);
    const own = [
      scope.styles.of("text", rules?.attributes["style-name"]),
      find(rules, "text-properties")?.attributes ?? {},
    ];
    if (!shows(label, own.reduce(overlaid, look), scope)) {
      scope.reading.judge(label);
      label = "";
    }
  }
  if (depth > 0) return `${"#".repeat(Math.min(6, depth))} ${label === "- " ? "" : label}`;
  return "  ".repeat(item?.level ?? 0) + label;
}

function* paragraphLines(paragraph: Node, outer: Scope, item?: Item): Generator<string> {
  const { styles, reading } = outer;
  const of = (kind: string): Properties => styles.of("paragraph", paragraph.attributes["style-name"], kind);
  const layout = of("paragraph");
  if (isOutOfSight(paragraph, layout, outer)) return hideShape(paragraph, outer);
  const back = painted(styles.fillIn(of("graphic")) ?? styles.fillIn(layout), outer.back);
  const scope = withFloats(paragraph, { ...outer, back });
  const look = overlaid(scope.look, of("text"));
  const anchored: Node[] = [];
  const text = inlineText(paragraph, look, scope, anchored).trim();
  const shapes = shapesIn(anchored, scope);
  // A paragraph that is centred or indented may stand beside the shape.
  const isAtMargin = !points(layout["margin-left"]) && !/center|right|end/.test(layout["text-align"] ?? "") &&
    !text.includes("\t");
  const isUnder = isAtMargin &&
    shapes.some((shape) => covers(shape, text, points(look["font-size"]) || USUAL_POINTS, scope));
  if (isUnder) reading.hide(text);
  reading.endPassage();
  // A paragraph that is hidden whole takes no number.
  const isThere = text !== "" || wordsIn(paragraph).trim() === "";
  const prefix = isThere ? prefixOf(paragraph, item, look, scope) : "";
  if (text !== "" && !isUnder) yield prefix + text;
  yield* floatingLines(shapes, scope);
}

function* listLines(element: Node, scope: Scope, outer?: Item): Generator<string> {
  const paragraphStyles = scope.styles.chain("paragraph", below(element, "p", "h")[0]?.attributes["style-name"]);
  const name = element.attributes["style-name"] ??
    paragraphStyles.map(({ attributes }) => attributes["list-style-name"]).find(Boolean);
  const list = outer?.list ?? scope.lists.open(element, scope.styles.get("list-style", name));
  const level = outer ? outer.level + 1 : 0;
  for (const entry of element.children) {
    const item = { list, level, start: entry.attributes["start-value"] };
    const first = entry.name === "list-item" && entry.children.find(({ name }) => /^(?:p|h|list)$/.test(name));
    for (const child of entry.children) {
      if (child.name === "list") yield* listLines(child, scope, item);
      else if (child === first) yield* paragraphLines(child, scope, item);
      else yield* linesOf(child, scope);
    }
  }
}

function* gridLines(table: Node, outer: Scope): Generator<string> {
  const { styles, repeats } = outer;
  const filled = (family: string, { attributes }: Node, scope: Scope): Scope => ({
    ...scope,
    back: painted(styles.fillIn(styles.of(family, attributes["style-name"])), scope.back),
  });
  if (styles.of("table", table.attributes["style-name"]).display === "false") return hideShape(table, outer);
  const parts = ungrouped(table);
  const [rows, columns] = [new Axis("row", styles), new Axis("column", styles)];
  for (const column of parts.filter(({ name }) => name === "table-column")) columns.add(column);
  const placed = parts.filter(({ name }) => name === "table-row").map((row) => ({
    row,
    top: rows.length,
    times: rows.add(row),
  }));
  const texts: Map<number, string>[] = [];
  for (const { row, top, times } of placed) {
    const scope = filled("table-row", row, filled("table", table, outer));
    const cells = new Map<number, string>();
    for (const { cell, column, count } of cellsOf(row)) {
      const { "style-name": own, "number-rows-spanned": down, "number-columns-spanned": across } = cell.attributes;
      // On a slide, a cell grows to fit its text.
      const hasRoom = outer.automaticInk ||
        (rows.hasRoom(top, countOf(down)) && columns.hasRoom(column, countOf(across)));
      if (cell.name !== "table-cell" || !hasRoom) {
        hideShape(cell, scope);
        continue;
      }
      const style = own ?? rows.cellStyleAt(top) ?? columns.cellStyleAt(column);
      // A table's template fills its cells, and the automatic colour follows that fill.
      const back = table.attributes["template-name"] && outer.automaticInk && !style ? "unknown" : scope.back;
      const inside = inCell(style, { ...scope, back, automaticInk: outer.automaticInk && "unknown" });
      const text = [...blockLines(cell, inside)].join("\n");
      for (let copy = 0; copy < count && text !== ""; copy++) {
        if (copy > 0) repeats.add(text);
        cells.set(column + copy, text);
      }
    }
    for (let copy = 0; copy < times && cells.size > 0; copy++) {
      if (copy > 0) { for (const text of cells.values()) repeats.add(text); }
      texts.push(cells);
    }
  }
  yield* ["", ...gathered(tableLines(texts)), ""];
}

/** The lines of a shape that is in sight: its text, table or chart. `scope` has what lies behind them. */
export function* shapeLines({ node, look }: Shape, outer: Scope): Generator<string> {
  const { reading } = outer;
  const scope = { ...outer, look };
  for (const words of [...all(node, "title"), ...all(node, "desc")]) reading.judge(words.text);
  // A frame displays the first of its children that can be displayed. The others stand in for it.
  const [content, ...others] = node.name === "frame"
    ? node.children.filter(({ name }) => /^(?:text-box|table|image|object|object-ole|plugin)$/.test(name))
    : [node];
  for (const other of others) reading.judge(wordsIn(other));
  if (content?.name === "table") return yield* gridLines(content, scope);
  if (content?.name === "object") return yield* objectLines(content, scope);
  if (/^(?:image|object-ole|plugin)$/.test(content?.name ?? "")) reading.notes.add(GRAPHICS_NOT_SHOWN);
  yield* blockLines(content, scope);
}

/** The lines of shapes that float over a text or a sheet, up to `reach` points from where they are anchored. */
export function* floatingLines(shapes: Shape[], scope: Scope, reach: number = scope.pageSize): Generator<string> {
  for (const shape of shapes) {
    if (isGone(shape, reach)) hideShape(shape.node, scope);
    else yield* shapeLines(shape, { ...scope, back: painted(shape.fill, scope.back) });
  }
}

/** The scope inside a section, unless the section is hidden. */
export function inSection(section: Node, scope: Scope): Scope | undefined {
  const { display, "style-name": style } = section.attributes;
  if (display === "none" || (display === "condition" && isHiddenNow(section))) return undefined;
  return { ...scope, back: painted(scope.styles.fillIn(scope.styles.of("section", style)), scope.back) };
}

/** The lines of a paragraph, list, table, section or shape. */
export function* linesOf(block: Node, scope: Scope): Generator<string> {
  const { name } = block;
  trackDeletion(block, scope);
  if (name === "p" || name === "h") yield* paragraphLines(block, scope);
  else if (name === "list") yield* listLines(block, scope);
  else if (name === "table") yield* gridLines(block, scope);
  else if (SHAPE.test(name) || name === "a") yield* floatingLines(shapesIn([block], scope), scope);
  else if (WRAPPER.test(name)) {
    const inside = inSection(block, scope);
    if (inside) yield* blockLines(block, inside);
    else hideShape(block, scope);
  } else if (name !== "") scope.reading.judge(wordsIn(block).trim());
}

/** The lines of all that is in a cell, text box, note or the like. */
export function* blockLines(container: Node | undefined, scope: Scope): Generator<string> {
  for (const block of container?.children ?? []) yield* linesOf(block, scope);
}
