import { parseColor } from "./color.ts";
import { isLength } from "./length.ts";
import { isImage, LONGHANDS, SIDES } from "./properties.ts";
import { identOf, isDelim, nameSet, parseValues, split, type Value } from "./values.ts";

/** One value list for each longhand, undefined where the shorthand resets it. Undefined as a whole when invalid. */
type Parts = (readonly Value[] | undefined)[] | undefined;

/** A property that sets several others. */
export interface Shorthand {
  readonly longhands: readonly string[];
  parse(values: readonly Value[]): Parts;
}

const BACKGROUND_WORDS = nameSet(`none repeat repeat-x repeat-y no-repeat space round scroll fixed local left right top
  bottom center cover contain auto border-box padding-box content-box text`);
const FONT_WORDS = nameSet(`normal italic oblique small-caps bold bolder lighter condensed expanded semi-condensed
  semi-expanded extra-condensed extra-expanded ultra-condensed ultra-expanded`);
const SYSTEM_FONTS = nameSet("caption icon menu message-box small-caption status-bar");
const SYSTEM_FONT_SIZE = parseValues("13px");
const ONE = parseValues("1");
const COMMA = parseValues(",");

function one(value: Value | undefined): Value[] | undefined {
  return value && [value];
}

function fourSides(prefix: string): Shorthand {
  return {
    longhands: SIDES.map((side) => prefix + side),
    parse: ([top, right = top, bottom = top, left = right, extra]) =>
      extra ? undefined : [top, right, bottom, left].map(one),
  };
}

function pair(first: string, second: string): Shorthand {
  return { longhands: [first, second], parse: ([a, b = a, extra]) => extra ? undefined : [one(a), one(b)] };
}

function background(values: readonly Value[]): Parts {
  const colors = values.filter((value) => parseColor(value));
  const known = (value: Value): boolean =>
    isImage(value) || BACKGROUND_WORDS.has(identOf(value)) || isLength(value, false) || isDelim(value, ",") ||
    isDelim(value, "/") || value === colors[0];
  if (colors.length > 1 || !values.every(known)) return undefined;
  const layers = split(values, ",").filter((layer) => layer.some(isImage));
  const each = (part: (layer: readonly Value[]) => readonly Value[]): Value[] | undefined =>
    layers.length > 0 ? layers.flatMap((layer) => [...COMMA, ...part(layer)]).slice(1) : undefined;
  const lengths = (some: readonly Value[] = []): Value[] => some.filter((value) => isLength(value, false));
  return [
    one(colors[0]),
    each((layer) => layer.filter(isImage)),
    each((layer) => lengths(split(layer, "/")[1])),
    one(values.find((value) => identOf(value) === "text")),
    each((layer) => layer.filter((value) => identOf(value).includes("repeat"))),
    each((layer) => lengths(split(layer, "/")[0])),
  ];
}

function font(values: readonly Value[]): Parts {
  if (values.length === 1 && SYSTEM_FONTS.has(identOf(values[0]))) return [SYSTEM_FONT_SIZE, undefined];
  const isWeight = (value: Value): boolean => value.kind === "number" && value.name === "" && value.number >= 1;
  const at = values.findIndex((value) => !FONT_WORDS.has(identOf(value)) && !isWeight(value));
  const hasLineHeight = isDelim(values[at + 1], "/");
  const family = values[at + (hasLineHeight ? 3 : 1)];
  if (at < 0 || (family?.kind !== "ident" && family?.kind !== "string")) return undefined;
  return [one(values[at]), hasLineHeight ? one(values[at + 2]) : undefined];
}

function flex(values: readonly Value[]): Parts {
  const grow = values[0]!.kind === "number" && values[0]!.name === "" ? values.slice(0, 1) : undefined;
  if (identOf(values[0]) === "none") return [undefined, undefined];
  return [grow ?? ONE, one(values.find((value, index) => value.name !== "" || index === 2))];
}

/** Beside a kind of marker, `none` is about the picture. */
function listStyle(values: readonly Value[]): Parts {
  const kinds = values.filter((value) => value.kind === "ident" && value.name !== "inside" && value.name !== "outside");
  return [one(kinds.find((value) => value.name !== "none") ?? kinds[0])];
}

function textStroke(values: readonly Value[]): Parts {
  const width = values.find((value) => !parseColor(value));
  const color = values.find((value) => parseColor(value));
  return [one(width), one(color)];
}

/** The shorthands that set a property in `LONGHANDS`. */
export const SHORTHANDS: ReadonlyMap<string, Shorthand> = new Map(Object.entries<Shorthand>({
  "margin": fourSides("margin-"),
  "padding": fourSides("padding-"),
  "inset": fourSides(""),
  "margin-inline": pair("margin-left", "margin-right"),
  "margin-block": pair("margin-top", "margin-bottom"),
  "padding-inline": pair("padding-left", "padding-right"),
  "padding-block": pair("padding-top", "padding-bottom"),
  "inset-inline": pair("left", "right"),
  "inset-block": pair("top", "bottom"),
  "overflow": pair("overflow-x", "overflow-y"),
  "background": {
    longhands: [
      "background-color",
      "background-image",
      "background-size",
      "background-clip",
      "background-repeat",
      "background-position",
    ],
    parse: background,
  },
  "font": { longhands: ["font-size", "line-height"], parse: font },
  "flex": { longhands: ["flex-grow", "flex-basis"], parse: flex },
  "list-style": { longhands: ["list-style-type"], parse: listStyle },
  "mask": { longhands: ["mask-image"], parse: (values) => [one(values.find(isImage))] },
  "container": { longhands: ["container-type"], parse: (values) => [split(values, "/")[1]] },
  "animation": { longhands: ["animation-name", "animation-fill-mode"], parse: (values) => [values, values] },
  "-webkit-text-stroke": {
    longhands: ["-webkit-text-stroke-width", "-webkit-text-stroke-color"],
    parse: textStroke,
  },
  // `all` takes only keywords such as `unset`, which never reach `parse`.
  "all": { longhands: [...LONGHANDS.keys()].filter((name) => name !== "direction"), parse: () => undefined },
}));
