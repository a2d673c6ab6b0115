import { type Colord, colord, extend, type Plugin } from "colord";
import hwb from "colord/plugins/hwb";
import lab from "colord/plugins/lab";
import lch from "colord/plugins/lch";
import names from "colord/plugins/names";
import oklab from "colord/plugins/oklab";
import oklch from "colord/plugins/oklch";
import { evaluate, UNIT_SCALE } from "./length.ts";
import { identOf, isDelim, split, type Value } from "./values.ts";

extend([names, hwb, lab, lch, oklab, oklch] as unknown as Plugin[]);

/** An sRGB colour: channels from 0 to 255, alpha from 0 to 1. */
export interface Color {
  readonly r: number;
  readonly g: number;
  readonly b: number;
  readonly a: number;
}

/** The default text colour. */
export const BLACK: Color = { r: 0, g: 0, b: 0, a: 1 };
/** The default page colour. */
export const WHITE: Color = { r: 255, g: 255, b: 255, a: 1 };

const SYSTEM_COLORS = new Map<string, string>(
  Object.entries({
    "#fff": "canvas field window background menu infobackground scrollbar appworkspace activecaption inactivecaption " +
      "highlighttext selecteditemtext accentcolortext",
    "#000": "canvastext fieldtext windowtext buttontext menutext infotext captiontext marktext buttonborder " +
      "windowframe activeborder inactiveborder threedshadow threeddarkshadow threedhighlight threedlightshadow",
    "#efefef": "buttonface buttonhighlight buttonshadow threedface",
    "#00e": "linktext -webkit-link visitedtext highlight selecteditem accentcolor",
    "#808080": "graytext inactivecaptiontext",
    "#ff0": "mark",
    "#f00": "activetext",
  }).flatMap(([hex, list]) => list.split(" ").map((name): [string, string] => [name, hex])),
);

/** The colour space of a CSS function. */
interface Space {
  /** What 100% is for each channel. */
  readonly wholes: readonly number[];
  build(first: number, second: number, third: number): Colord;
  read(color: Colord): object;
}

const SPACES = new Map(Object.entries<Space>({
  rgb: { wholes: [255, 255, 255], build: (r, g, b) => colord({ r, g, b }), read: (color) => color.toRgb() },
  hsl: { wholes: [NaN, 100, 100], build: (h, s, l) => colord({ h, s, l }), read: (color) => color.toHsl() },
  hwb: { wholes: [NaN, 100, 100], build: (h, w, b) => colord(`hwb(${h} ${w}% ${b}%)`), read: (color) => color.toHwb() },
  lab: { wholes: [100, 125, 125], build: (l, a, b) => colord({ l, a, b } as never), read: (color) => color.toLab() },
  lch: { wholes: [100, 150, NaN], build: (l, c, h) => colord(`lch(${l}% ${c} ${h})`), read: (color) => color.toLch() },
  oklab: {
    wholes: [1, 0.4, 0.4],
    build: (l, a, b) => colord(`oklab(${l} ${a} ${b})`),
    read: (color) => color.toOklab(),
  },
  oklch: {
    wholes: [1, 0.4, NaN],
    build: (l, c, h) => colord(`oklch(${l} ${c} ${h})`),
    read: (color) => color.toOklch(),
  },
  // The wide-gamut spaces are read as sRGB: they share its greys, and only contrast matters here.
  color: {
    wholes: [1, 1, 1],
    build: (r, g, b) => colord({ r: r * 255, g: g * 255, b: b * 255 }),
    read: ({ rgba }) => ({ r: rgba.r / 255, g: rgba.g / 255, b: rgba.b / 255 }),
  },
}));

function rgbOf(parsed: Colord): Color | undefined {
  return parsed.isValid() ? parsed.toRgb() : undefined;
}

/** The colour that a CSS keyword names. */
function namedColor(name: string): Color | undefined {
  return /^[a-z]+$/.test(name) && name !== "constructor" ? rgbOf(colord(name)) : undefined;
}

function fromChannels(name: string, values: readonly Value[], current: Color): Color | undefined {
  const space = SPACES.get(name);
  if (!space) return undefined;
  const relative = identOf(values[0]) === "from";
  const origin = relative ? parseColor(values[1], current) : undefined;
  if (relative && !origin) return undefined;
  const rest = values.slice((relative ? 2 : 0) + (name === "color" ? 1 : 0));
  const args = rest.filter((value) => !isDelim(value, ",") && !isDelim(value, "/"));
  const commas = rest.filter((value) => isDelim(value, ",")).length;
  const wellFormed = commas > 0
    ? commas === args.length - 1 && (name === "rgb" || name === "hsl")
    : rest.length === 3 || isDelim(rest[3], "/");
  if (!wellFormed || args.length < 3 || args.length > 4) return undefined;
  // In `rgb(from … r g b)` and its kin, the channels of the origin can be named.
  const channels = origin && { ...space.read(colord(origin)), alpha: origin.a };
  const [first, second, third, alpha = origin?.a ?? 1] = args.map((arg: Value, index: number): number => {
    const scale = { ...UNIT_SCALE, whole: space.wholes[index] ?? 1, names: channels };
    return identOf(arg) === "none" ? 0 : Number(evaluate(arg, scale).toFixed(5));
  });
  if (Number.isNaN(first! + second! + third! + alpha)) return undefined;
  const color = rgbOf(space.build(first!, second!, third!));
  return color && { ...color, a: Math.max(0, Math.min(1, alpha)) };
}

/** `color-mix()`, always in sRGB: the other spaces give the same ends and a similar middle. */
function mix(values: readonly Value[], current: Color): Color | undefined {
  const parts = split(values, ",").filter((part) => identOf(part[0]) !== "in");
  if (parts.length !== 2) return undefined;
  const [one, other] = parts.map((part) => parseColor(part.find((value) => value.kind !== "number"), current));
  if (!one || !other) return undefined;
  const [p, q] = parts.map((part) => part.find((value) => value.name === "%")?.number);
  const oneShare = p ?? 100 - (q ?? 50);
  const otherShare = q ?? 100 - oneShare;
  const weight = one.a * oneShare + other.a * otherShare;
  const channel = (key: "r" | "g" | "b"): number =>
    (one[key] * one.a * oneShare + other[key] * other.a * otherShare) / (weight || 1);
  return { r: channel("r"), g: channel("g"), b: channel("b"), a: weight / Math.max(100, oneShare + otherShare) };
}

const literals = new WeakMap<Value, Color | undefined>();

/** The colour that `value` spells, where `current` is `currentcolor`. Undefined when it is not a colour. */
export function parseColor(value: Value | undefined, current: Color = BLACK): Color | undefined {
  if (value?.kind === "function") {
    if (value.name === "color-mix") return mix(value.children, current);
    if (value.name === "light-dark") return parseColor(value.children[0], current);
    return fromChannels(value.name.replace(/^(rgb|hsl)a$/, "$1"), value.children, current);
  }
  if (value?.kind !== "hash" && value?.kind !== "ident") return undefined;
  if (identOf(value) === "currentcolor") return current;
  if (!literals.has(value)) {
    const hex = value.kind === "hash" ? `#${value.name}` : SYSTEM_COLORS.get(value.name);
    literals.set(value, hex ? rgbOf(colord(hex)) : namedColor(value.name));
  }
  return literals.get(value);
}

/** The CSS for a colour attribute such as `bgcolor`, where HTML's legacy rules make a colour of nearly anything. */
export function legacyColor(attribute: string): string | undefined {
  const text = attribute.trim().toLowerCase().slice(0, 128);
  if (attribute === "" || text === "transparent") return undefined;
  if (/^#(?:[0-9a-f]{3}){1,2}$/.test(text) || namedColor(text)) return text;
  const digits = text.replace(/^#/, "").replace(/[^0-9a-f]/g, "0");
  const size = Math.max(1, Math.ceil(digits.length / 3));
  let parts = [0, 1, 2].map((index) => digits.slice(index * size, (index + 1) * size).padEnd(size, "0").slice(-8));
  while (parts[0]!.length > 2 && parts.every((part) => part.startsWith("0"))) {
    parts = parts.map((part) => part.slice(1));
  }
  return `#${parts.map((part) => part.slice(0, 2).padStart(2, "0")).join("")}`;
}

/** `top` painted over the opaque `bottom`. */
export function over(top: Color, bottom: Color): Color {
  if (top.a === 1) return top;
  const channel = (key: "r" | "g" | "b"): number => top[key] * top.a + bottom[key] * (1 - top.a);
  return { r: channel("r"), g: channel("g"), b: channel("b"), a: 1 };
}

/** How different two opaque colours look, from 0 to 255. Channels count by how bright the eye finds them. */
export function difference(one: Color, other: Color): number {
  return Math.sqrt(0.3 * (one.r - other.r) ** 2 + 0.59 * (one.g - other.g) ** 2 + 0.11 * (one.b - other.b) ** 2);
}
