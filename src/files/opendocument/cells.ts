import { either } from "../office/colour.ts";
import type { Value } from "../office/xlsx/cells.ts";
import { all, find, type Node } from "../office/xml.ts";
import { blockLines } from "./blocks.ts";
import { holds } from "./conditions.ts";
import { type Scope, wordsIn } from "./scope.ts";
import { overlaid } from "./styles.ts";
import { inCell } from "./tables.ts";

/** Where a cell keeps its value, for a program that writes no text to go with it. */
const STORED = ["string-value", "date-value", "time-value", "boolean-value", "value"];

/** What a sheet's cell displays, and what a conditional format needs to judge it again. */
export interface Content {
  text: string;
  value: Value;
  /** The scope inside the cell, with its look and its fill. */
  inside: Pick<Scope, "look" | "back">;
}

/** Whether a cell has anything in it but its look. */
export function isFilled({ children, attributes }: Node): boolean {
  return children.some(({ name }) => name === "p") || STORED.some((name) => attributes[name]) ||
    "formula" in attributes;
}

/** What a cell holds, whether it is displayed or not. */
export function wordsOfCell(cell: Node): string {
  return all(cell, "p").map(wordsIn).join("").trim() ||
    (STORED.map((name) => cell.attributes[name]).find(Boolean) ?? "");
}

/** The part of a number format that a value gets. Text gets none, unless the format has a part for it. */
function formatFor(value: Value, chain: Node[], { styles }: Scope): Node | undefined {
  const format = styles.get("format", chain.map(({ attributes }) => attributes["data-style-name"]).find(Boolean));
  if (typeof value !== "number") return format?.name === "text-style" ? format : undefined;
  const mapped = all(format, "map").find(({ attributes }) => holds(attributes.condition, value));
  return styles.get("format", mapped?.attributes["apply-style-name"]) ??
    (format?.name === "text-style" ? undefined : format);
}

/** Lays a style's conditional formats over a cell. The first that holds wins. */
function underConditions(chain: Node[], value: Value, scope: Scope): Scope {
  let { back } = scope;
  for (const { attributes: { condition, "apply-style-name": name } } of all(chain[0], "map")) {
    const verdict = holds(condition, value);
    if (verdict) return inCell(name, { ...scope, back });
    // A fill that may or may not be there can be what makes pale text readable.
    if (verdict === undefined) back = either(back, inCell(name, scope).back);
  }
  return { ...scope, back };
}

/** A cell as the sheet displays it, in a style. What cannot be seen is handed to the reading as hidden. */
export function contentOf(cell: Node, style: string, isProtected: boolean, outer: Scope): Content {
  const { styles, reading } = outer;
  const words = wordsOfCell(cell);
  const number = Number(cell.attributes.value || NaN);
  const value = Number.isFinite(number) ? number : [{ text: words }];
  const chain = styles.chain("table-cell", style);
  const format = formatFor(value, chain, outer);
  const conditional = underConditions(chain, value, inCell(style, outer));
  const look = overlaid(conditional.look, find(format, "text-properties")?.attributes ?? {});
  const inside = { look, back: conditional.back };

  let paragraphs = all(cell, "p");
  const isBlank = format?.children.every(({ name, text }) =>
    /^(?:|text|map|text-properties)$/.test(name) && text.trim() === ""
  );
  const isLocked = isProtected && styles.of("table-cell", style)["cell-protect"] === "hidden-and-protected";
  if (isBlank || isLocked || (paragraphs.length > 0 && paragraphs.every((each) => wordsIn(each).trim() === ""))) {
    // A format that shows nothing for zero hides nothing of note.
    if (value !== 0) reading.hide(`${words}\n`);
    return { text: "", value, inside };
  }
  if (paragraphs.length === 0) {
    if (words === "") reading.notes.add("Some formulas were saved without their results, which are shown as =….");
    paragraphs = [{ name: "p", attributes: {}, children: [], text: words || "=…" }];
  }
  return {
    text: [...blockLines({ ...cell, children: paragraphs }, { ...outer, ...inside })].join("\n"),
    value,
    inside,
  };
}
