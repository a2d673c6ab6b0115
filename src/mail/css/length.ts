import { identOf, isDelim, split, type Value } from "./values.ts";

/** The window that visibility is judged in, in CSS pixels. */
export const VIEWPORT = { width: 1000, height: 800 } as const;
/** The browser's default font size. */
export const MEDIUM = 16;

/** What relative units are measured against. */
export interface Scale {
  readonly em: number;
  readonly rem: number;
  /** What 100% is. NaN where that is not known. */
  readonly whole: number;
  /** Named numbers, such as the channels of a relative colour. */
  readonly names?: Readonly<Record<string, number>>;
}

/** For numbers, angles and percentages of one. */
export const UNIT_SCALE: Scale = { em: MEDIUM, rem: MEDIUM, whole: 1 };

const LENGTHS = new Map<string, number>([
  ...Object.entries({ px: 1, pt: 96 / 72, pc: 16, in: 96, cm: 96 / 2.54, mm: 96 / 25.4, q: 96 / 101.6 }),
  ...["v", "sv", "lv", "dv", "cq"].flatMap((prefix: string): [string, number][] => [
    ...["w", "i", "max"].map((axis): [string, number] => [prefix + axis, VIEWPORT.width / 100]),
    ...["h", "b", "min"].map((axis): [string, number] => [prefix + axis, VIEWPORT.height / 100]),
  ]),
]);
const FONT_LENGTHS = new Map(Object.entries({ em: 1, ex: 0.46, ch: 0.5, cap: 0.66, ic: 1, lh: 1.15 }));
const DEGREES_PER_RADIAN = 180 / Math.PI;
const OTHER_UNITS = new Map(Object.entries({ "": 1, deg: 1, grad: 0.9, rad: DEGREES_PER_RADIAN, turn: 360 }));
const CONSTANTS = new Map(Object.entries({ pi: Math.PI, e: Math.E, infinity: 1e9, "-infinity": -1e9 }));

type Calculation = (...args: number[]) => number;

/** The lists of `min`, `max` and `hypot` are folded, since a sender can make them too long to pass as arguments. */
const FOLDED = new Map(Object.entries<Calculation>({ min: Math.min, max: Math.max, hypot: Math.hypot }));
const FUNCTIONS = new Map(Object.entries<Calculation>({
  "calc": (a) => a,
  "-webkit-calc": (a) => a,
  "clamp": (low, wanted, high) => Math.max(low, Math.min(wanted, high)),
  "abs": Math.abs,
  "sign": Math.sign,
  "mod": (a, b) => a - b * Math.floor(a / b),
  "rem": (a, b) => a % b,
  "pow": Math.pow,
  "sqrt": Math.sqrt,
  "exp": Math.exp,
  "log": (a, base = Math.E) => Math.log(a) / Math.log(base),
}));
const OF_ANGLE = new Map(Object.entries<Calculation>({ sin: Math.sin, cos: Math.cos, tan: Math.tan }));
const TO_ANGLE = new Map(
  Object.entries<Calculation>({ asin: Math.asin, acos: Math.acos, atan: Math.atan, atan2: Math.atan2 }),
);
const ROUNDINGS = new Map(
  Object.entries<Calculation>({ "nearest": Math.round, "up": Math.ceil, "down": Math.floor, "to-zero": Math.trunc }),
);
const MAX_ARGUMENTS = 3;

function unitSize(unit: string, scale: Scale): number {
  if (unit === "px" || unit === "") return 1;
  if (unit === "%") return scale.whole / 100;
  const fixed = LENGTHS.get(unit) ?? OTHER_UNITS.get(unit);
  if (fixed !== undefined) return fixed;
  if (FONT_LENGTHS.has(unit)) return FONT_LENGTHS.get(unit)! * scale.em;
  return unit.startsWith("r") ? (FONT_LENGTHS.get(unit.slice(1)) ?? NaN) * scale.rem : NaN;
}

function sum(values: readonly Value[], scale: Scale): number {
  const operand = (value: Value | undefined): number =>
    value?.kind === "(" ? sum(value.children, scale) : CONSTANTS.get(identOf(value)) ?? evaluate(value, scale);
  let total = 0;
  let term = operand(values[0]);
  for (let index = 1; index < values.length; index += 2) {
    const operator = values[index]!;
    const next = operand(values[index + 1]);
    if (isDelim(operator, "*")) term *= next;
    else if (isDelim(operator, "/")) term /= next;
    else if (operator.spaced && (isDelim(operator, "+") || isDelim(operator, "-"))) {
      total += term;
      term = operator.text === "+" ? next : -next;
    } else return NaN;
  }
  return total + term;
}

/** Whether `value` has a unit anywhere in it. */
export function hasUnit(value: Value): boolean {
  return value.kind === "number" ? value.name !== "" : TO_ANGLE.has(value.name) || value.children.some(hasUnit);
}

function round(parts: readonly Value[][], scale: Scale): number {
  const named = ROUNDINGS.get(identOf(parts[0]![0]));
  const [amount = NaN, step = 1] = parts.slice(named ? 1 : 0).map((part) => sum(part, scale));
  return (named ?? Math.round)(amount / Math.abs(step)) * Math.abs(step);
}

function calculate({ name, children }: Value, scale: Scale): number {
  const parts = split(children, ",");
  if (name === "round") return round(parts, scale);
  const args = parts.map((part) => sum(part, scale));
  if (FOLDED.has(name)) return args.reduce((result, next) => FOLDED.get(name)!(result, next), FOLDED.get(name)!());
  if (args.length > MAX_ARGUMENTS) return NaN;
  // An angle with a unit was read as degrees, and one without is in radians.
  if (OF_ANGLE.has(name)) return OF_ANGLE.get(name)!(args[0]! / (children.some(hasUnit) ? DEGREES_PER_RADIAN : 1));
  if (TO_ANGLE.has(name)) return TO_ANGLE.get(name)!(...args) * DEGREES_PER_RADIAN;
  return FUNCTIONS.get(name)?.(...args) ?? NaN;
}

/** A number, length (in pixels), angle (in degrees), percentage or calculation. NaN for anything else. */
export function evaluate(value: Value | undefined, scale: Scale = UNIT_SCALE): number {
  let result = NaN;
  if (value?.kind === "number") result = value.number * unitSize(value.name, scale);
  else if (value?.kind === "ident") result = Number(scale.names?.[value.name]);
  else if (value?.kind === "function") result = calculate(value, scale);
  return Math.max(-1e9, Math.min(1e9, result));
}

/** Whether `value` is a valid length or percentage. Only quirks mode accepts a number without a unit. */
export function isLength(value: Value | undefined, quirks: boolean): boolean {
  if (!value || Number.isNaN(evaluate(value))) return false;
  if (value.kind !== "number") return hasUnit(value);
  return value.name === "" ? quirks || value.number === 0 : !OTHER_UNITS.has(value.name);
}

/** Whether `value` is a valid number or percentage. */
export function isNumber(value: Value | undefined): boolean {
  if (value?.kind === "number") return value.name === "" || value.name === "%";
  return !Number.isNaN(evaluate(value));
}
