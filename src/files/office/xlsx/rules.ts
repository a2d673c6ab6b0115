import { either, painted, WHITE } from "../colour.ts";
import { all, type Node } from "../xml.ts";
import { plainText, type Value } from "./cells.ts";
import type { Grid } from "./grid.ts";
import type { Look, Styles } from "./styles.ts";

/** A formula that needs no working out. */
export const ALWAYS_TRUE = /^(?:TRUE(?:\(\))?|1|(\d+)=\1)$/i;

const COMPARISONS = new Map<string | undefined, (value: number, first: number, second: number) => boolean>([
  ["equal", (value, first) => value === first],
  ["notEqual", (value, first) => value !== first],
  ["greaterThan", (value, first) => value > first],
  ["greaterThanOrEqual", (value, first) => value >= first],
  ["lessThan", (value, first) => value < first],
  ["lessThanOrEqual", (value, first) => value <= first],
  ["between", (value, first, second) => value >= first && value <= second],
  ["notBetween", (value, first, second) => value < first || value > second],
]);

/** Whether a comparison holds for a value. Undefined where it is not with a constant. */
export function compares(operator: string | undefined, formulas: string[], value: Value): boolean | undefined {
  const quoted = /^"([^"]*)"$/.exec(formulas[0] ?? "")?.[1];
  if (quoted !== undefined && (operator === "equal" || operator === "notEqual")) {
    return (plainText(value).toLowerCase() === quoted.toLowerCase()) === (operator === "equal");
  }
  const [first = NaN, second = 0] = formulas.map(Number);
  if (Number.isNaN(first + second)) return undefined;
  // To Excel, any text is greater than any number.
  return COMPARISONS.get(operator)?.(typeof value === "number" ? value : Infinity, first, second);
}

/** Whether a value has a text in it, whatever the case. */
export function contains(value: Value, text: string): boolean {
  return plainText(value).toLowerCase().includes(text.toLowerCase());
}

/** Whether a rule holds for a value. Undefined where only working out a formula could tell. */
function holds(rule: Node, value: Value): boolean | undefined {
  const { type, operator, text = "" } = rule.attributes;
  const formulas = all(rule, "formula").map(({ text }) => text.trim());
  if (type === "cellIs") return compares(operator, formulas, value);
  if (type === "containsText") return contains(value, text);
  if (type === "notContainsText") return !contains(value, text);
  if (type === "notContainsBlanks" || type === "notContainsErrors") return true;
  return type === "expression" && ALWAYS_TRUE.test(formulas[0] ?? "") ? true : undefined;
}

function lookUnder(rule: Node, added: Look, look: Look, value: Value): Look {
  const verdict = holds(rule, value);
  if (verdict) {
    const { ink = look.ink, fill = look.fill, pattern = look.pattern } = added;
    return { ...look, ink, fill, pattern };
  }
  // A fill that may or may not be there can be what makes pale text readable.
  if (verdict === undefined && added.fill) return { ...look, fill: either(painted(look.fill, [WHITE]), added.fill) };
  return look;
}

/** Lays a sheet's conditional formats over its cells. The rule with the lowest priority number wins. */
export function applyRules(sheet: Node | undefined, grid: Grid, styles: Styles): void {
  const rules = all(sheet, "conditionalFormatting")
    .flatMap((group) => all(group, "cfRule").map((rule) => ({ rule, ranges: group.attributes.sqref })))
    .sort((one, other) => Number(other.rule.attributes.priority) - Number(one.rule.attributes.priority));
  for (const { rule, ranges } of rules) {
    const added = styles.conditional[Number(rule.attributes.dxfId)];
    if (!added) continue;
    for (const { cell } of grid.within(ranges)) cell.look = lookUnder(rule, added, cell.look, cell.value);
  }
}
