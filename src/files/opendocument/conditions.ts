import type { Value } from "../office/xlsx/cells.ts";
import { ALWAYS_TRUE, compares, contains } from "../office/xlsx/rules.ts";
import type { Node } from "../office/xml.ts";

const OPERATORS = new Map([
  ["=", "equal"],
  ["!=", "notEqual"],
  [">", "greaterThan"],
  [">=", "greaterThanOrEqual"],
  ["<", "lessThan"],
  ["<=", "lessThanOrEqual"],
]);

/**
 * Whether a condition holds for a value. Undefined where only working out a formula could tell. The standard writes
 * `cell-content()>5` or `value()>5`, and LibreOffice's own rules write `>5`.
 */
export function holds(condition: string = "", value: Value): boolean | undefined {
  const plain = condition.replace(/^(?:\w+:)?(?:cell-content\(\)|value\(\)|cell-content-is-)?/, "");
  const [, sign = "", constant = ""] = /^([!<>]?=|[<>])(.*)$/s.exec(plain) ?? [];
  if (sign) return compares(OPERATORS.get(sign), [constant.trim()], value);
  const [, name, inside = ""] = /^([a-z-]+)\((.*)\)$/s.exec(plain) ?? [];
  if (name === "between" || name === "not-between") {
    return compares(name === "between" ? name : "notBetween", inside.split(",", 2), value);
  }
  if (/contains-text$/.test(name ?? "") && /^"[^"]*"$/.test(inside)) {
    return contains(value, inside.slice(1, -1)) === (name === "contains-text");
  }
  return /formula/.test(name ?? "") && ALWAYS_TRUE.test(inside) ? true : undefined;
}

/** Whether a section, paragraph or field is hidden by its condition. The file keeps the outcome only when it is. */
export function isHiddenNow({ attributes: { condition = "", "is-hidden": outcome } }: Node): boolean {
  const formula = condition.replace(/^\w+:/, "").trim();
  // A condition that depends on nothing and is not plainly false is there only to hide.
  const isConstant = !/^0?$/.test(formula) && !/[a-z]/i.test(formula.replace(/\b(?:true|not|and|or|n?eq)\b/gi, ""));
  return outcome === "true" || isConstant;
}
