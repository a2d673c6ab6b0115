// `@media` and `@supports`, as a desktop browser with a light theme answers them.
import { readDeclaration } from "./declarations.ts";
import { evaluate, VIEWPORT } from "./length.ts";
import { ALIASES, LONGHANDS } from "./properties.ts";
import { parseSelectors } from "./selector.ts";
import { SHORTHANDS } from "./shorthands.ts";
import { identOf, isDelim, nameSet, split, type Value } from "./values.ts";

/** Undefined is "unknown", which stays unknown under `not` and counts as false in the end. */
type Answer = boolean | undefined;

const FEATURES = new Map<string, number | string>(Object.entries({
  "width": VIEWPORT.width,
  "inline-size": VIEWPORT.width,
  "device-width": VIEWPORT.width,
  "height": VIEWPORT.height,
  "device-height": VIEWPORT.height,
  "aspect-ratio": VIEWPORT.width / VIEWPORT.height,
  "device-aspect-ratio": VIEWPORT.width / VIEWPORT.height,
  "resolution": 1,
  "-webkit-device-pixel-ratio": 1,
  "color": 8,
  "color-index": 0,
  "monochrome": 0,
  "grid": 0,
  "orientation": "landscape",
  "hover": "hover",
  "any-hover": "hover",
  "pointer": "fine",
  "any-pointer": "fine",
  "update": "fast",
  "color-gamut": "srgb",
  "display-mode": "browser",
  "scripting": "enabled",
  "forced-colors": "none",
  "prefers-color-scheme": "light",
  "prefers-contrast": "no-preference",
  "prefers-reduced-motion": "no-preference",
}));
const RESOLUTIONS = new Map(Object.entries({ dppx: 1, x: 1, dpi: 1 / 96, dpcm: 2.54 / 96 }));
/** The first words of the standard properties that have no bearing on visibility. */
const PROPERTY_FAMILIES = nameSet(
  `accent align animation appearance aspect backdrop background border color column cursor
  flex font gap grid hyphens justify list mask object order outline overflow place pointer row scroll shape text
  transform transition user vertical word writing`,
);

function condition(values: readonly Value[], test: (term: Value) => Answer): Answer {
  const term = (value: Value | undefined): Answer => {
    if (value?.kind !== "(") return value?.kind === "function" ? test(value) : undefined;
    const [first] = value.children;
    const nested = first?.kind === "(" || identOf(first) === "not" || first?.name === "selector";
    return nested ? condition(value.children, test) : test(value);
  };
  if (identOf(values[0]) === "not") {
    const answer = values.length === 2 ? term(values[1]) : undefined;
    return answer === undefined ? undefined : !answer;
  }
  const operator = values.length === 1 ? "and" : identOf(values[1]);
  const joined = values.length % 2 === 1 &&
    values.every((value, index) => index % 2 === 0 || identOf(value) === operator);
  if (!joined || (operator !== "and" && operator !== "or")) return undefined;
  const answers = values.filter((_, index) => index % 2 === 0).map(term);
  // One true answer settles `or`, and one false answer settles `and`, even beside unknown ones.
  const decisive = operator === "or";
  if (answers.includes(decisive)) return decisive;
  return answers.includes(undefined) ? undefined : !decisive;
}

function quantity([value, slash, divisor]: readonly Value[]): number {
  if (value?.kind === "ident") return Number(FEATURES.get(value.name));
  if (value && RESOLUTIONS.has(value.name)) return value.number * RESOLUTIONS.get(value.name)!;
  return evaluate(value) / (isDelim(slash, "/") ? evaluate(divisor) : 1);
}

function compare(left: number, operator: string, right: number): boolean {
  if (left < right) return operator.includes("<");
  if (left > right) return operator.includes(">");
  return operator.includes("=");
}

/** A comparison such as `400px <= width < 700px`. */
function range(values: readonly Value[]): Answer {
  const operands: Value[][] = [[]];
  const operators: string[] = [];
  for (const value of values) {
    if (value.kind !== "delim" || !"<=>".includes(value.text)) operands.at(-1)!.push(value);
    else if (operands.at(-1)!.length === 0 && operators.length > 0) operators[operators.length - 1] += value.text;
    else {
      operators.push(value.text);
      operands.push([]);
    }
  }
  const numbers = operands.map(quantity);
  if (operators.length === 0 || numbers.some(Number.isNaN)) return undefined;
  return operators.every((operator, index) => compare(numbers[index]!, operator, numbers[index + 1]!));
}

function feature({ children }: Value): Answer {
  if (children.length > 1 && !isDelim(children[1], ":")) return range(children);
  const name = identOf(children[0]);
  const bound = /^(?:-webkit-)?(min|max)-/.exec(name)?.[1];
  const actual = FEATURES.get(bound ? name.replace(`${bound}-`, "") : name);
  if (actual === undefined) return undefined;
  if (children.length === 1) return actual !== 0 && actual !== "none" && actual !== "no-preference";
  if (typeof actual === "string") return actual === identOf(children[2]);
  const wanted = quantity(children.slice(2));
  const lacksUnit = /(?:width|height)$/.test(name) && children[2]?.name === "" && wanted !== 0;
  if (Number.isNaN(wanted) || lacksUnit) return undefined;
  if (bound === "min") return actual >= wanted;
  if (bound === "max") return actual <= wanted;
  return actual === wanted;
}

function query(values: readonly Value[]): boolean {
  const modifier = identOf(values[0]);
  const typeAt = modifier === "not" || modifier === "only" ? 1 : 0;
  const type = identOf(values[typeAt]);
  if (!type) return condition(values, feature) === true;
  const rest = values.slice(typeAt + 1);
  if (rest.length > 0 && identOf(rest[0]) !== "and") return false;
  const isScreen = type === "all" || type === "screen";
  const answer = isScreen && (rest.length === 0 || condition(rest.slice(1), feature));
  return modifier === "not" ? answer === false : answer === true;
}

/** Whether a media query list applies. */
export function matchesMedia(values: readonly Value[]): boolean {
  return values.length === 0 || split(values, ",").some(query);
}

function supportsFeature({ kind, name, children }: Value): boolean {
  if (kind === "function") return name === "selector" && parseSelectors(children) !== undefined;
  const property = ALIASES.get(identOf(children[0])) ?? identOf(children[0]);
  if (LONGHANDS.has(property) || SHORTHANDS.has(property)) return readDeclaration(children, false).length > 0;
  const known = /^(?:--|-webkit-(?!touch|overflow))/.test(property) || PROPERTY_FAMILIES.has(property.split("-")[0]!);
  return known && isDelim(children[1], ":");
}

/** Whether an `@supports` condition holds. */
export function isSupported(values: readonly Value[]): boolean {
  return condition(values, supportsFeature) === true;
}
