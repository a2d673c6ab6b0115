import { SMALLEST_POINTS } from "../../legible.ts";
import { painted } from "../colour.ts";
import { tableLines } from "../markdown.ts";
import { find, type Node, valueOf, wordsOf } from "../xml.ts";
import { floatsOf, graphicsOf, isCovered } from "./drawings.ts";
import { inlineText, type Line } from "./runs.ts";
import type { Scope } from "./scope.ts";
import { type Layers, pointsOf, winning } from "./styles.ts";
import { rowsOf, unwrapped } from "./tables.ts";

const TWIPS_A_POINT = 20;

function isOutOfSight(layers: Layers, { pageSize }: Scope): boolean {
  const { left, start } = winning(layers, "ind")?.attributes ?? {};
  const { line, lineRule } = winning(layers, "spacing")?.attributes ?? {};
  return Math.abs(Number(left ?? start)) / TWIPS_A_POINT > pageSize / 1.5 ||
    (lineRule === "exact" && Number(line) > 0 && Number(line) / TWIPS_A_POINT < SMALLEST_POINTS);
}

/** The label of a list's item. It can hold words, and has a look of its own that can hide them. */
function labelOf(layers: Layers, { numbering, styles, back, reading }: Scope): string {
  const lists = layers.map((layer) => find(layer, "numPr"));
  const listId = winning(lists, "numId")?.attributes.val;
  const item = listId && numbering.next(listId, Number(winning(lists, "ilvl")?.attributes.val ?? 0));
  if (!item) return "";
  if (styles.shows([item.look], back)) return item.label;
  reading.hide(item.label);
  return "";
}

/** The marks of a heading and the label of a list's item. */
function prefixOf(layers: Layers, styles: Node[], scope: Scope): string {
  const label = labelOf(layers, scope);
  const [isHeading, depth = "1"] = /^(?:heading ([1-6])|title)$/i.exec(valueOf(styles[0], "name") ?? "") ?? [];
  return isHeading ? `${"#".repeat(Number(depth))} ${label.trimStart()}` : label;
}

function* paragraphLines(paragraph: Node, scope: Scope): Generator<string> {
  const own = find(paragraph, "pPr");
  const styles = scope.styles.chain("paragraph", valueOf(own, "pStyle"));
  const layers = [own, ...styles.map((style) => find(style, "pPr"))];
  if (isOutOfSight(layers, scope)) return scope.reading.hide(wordsOf(paragraph));

  const line: Line = { drawings: [], fields: [] };
  const back = painted(scope.styles.shading(winning(layers, "shd")), scope.back);
  const { behind, textBoxes } = floatsOf(paragraph, { ...scope, back });
  const inherited = [...styles.map((style) => find(style, "rPr")), ...scope.inherited];
  const text = inlineText(paragraph, { ...scope, back: behind, inherited }, line).trimEnd();
  const points = pointsOf([find(paragraph, "r", "rPr"), ...inherited, scope.styles.defaults]);
  // A paragraph that is centred or indented may stand beside the shape.
  const isAtMargin = !winning(layers, "ind") && !/center|right|end/.test(winning(layers, "jc")?.attributes.val ?? "");
  const isUnderShape = isAtMargin && !text.includes("\t") && isCovered(paragraph, text, points, scope);
  if (isUnderShape) scope.reading.hide(text);
  scope.reading.endPassage();
  // A paragraph whose mark is deleted or hidden takes no number.
  const isGone = text === "" && (find(own, "rPr", "del") ?? find(own, "rPr", "vanish"));
  const prefix = isGone ? "" : prefixOf(layers, styles, { ...scope, back: behind });
  if (text !== "" && !isUnderShape) yield prefix + text;
  yield* graphicsOf(paragraph, line.drawings, { ...scope, back });
  for (const { drawing, content, scope: inside } of textBoxes) {
    if (inside && line.drawings.includes(drawing)) yield* blockLines(content, inside);
    else scope.reading.hide(wordsOf(content));
  }
}

function* gridLines(table: Node, scope: Scope): Generator<string> {
  const rows = Array.from(
    rowsOf(table, scope),
    (cells) => new Map(cells.map(({ column, cell, scope }) => [column, [...blockLines(cell, scope)].join("\n")])),
  );
  yield "";
  yield* tableLines(rows);
  yield "";
}

/** The lines of the paragraphs and tables in a body, cell, text box or note. */
export function* blockLines(container: Node | undefined, scope: Scope): Generator<string> {
  for (const block of unwrapped(container)) {
    if (block.name === "p") yield* paragraphLines(block, scope);
    if (block.name === "tbl") yield* gridLines(block, scope);
    if (block.name === "altChunk") scope.reading.notes.add("The file embeds another document, which is not shown.");
  }
}
