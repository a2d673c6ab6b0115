// The properties that decide visibility, and which values each accepts. A browser ignores an invalid declaration,
// so `display:none; display:nonsense` has to stay hidden.
import { parseColor } from "./color.ts";
import { evaluate, isLength, isNumber } from "./length.ts";
import { identOf, isDelim, nameSet, split, type Value } from "./values.ts";

type Check = (values: readonly Value[], quirks: boolean) => boolean;

function keyword(names: string, most: number = 1): Check {
  const allowed = nameSet(names);
  return (values) => values.length <= most && values.every((value) => allowed.has(identOf(value)));
}

function either(...checks: Check[]): Check {
  return (values, quirks) => checks.some((check) => check(values, quirks));
}

function functions(names: string, argument: (value: Value) => boolean = () => true): Check {
  const allowed = nameSet(names);
  return (values) =>
    values.every((value) => value.kind === "function" && allowed.has(value.name) && value.children.every(argument));
}

const IMAGE_FUNCTIONS = nameSet(`url image-set paint linear-gradient radial-gradient conic-gradient
  repeating-linear-gradient repeating-radial-gradient repeating-conic-gradient -webkit-image-set -webkit-cross-fade
  -webkit-gradient -webkit-linear-gradient -webkit-radial-gradient -webkit-repeating-linear-gradient
  -webkit-repeating-radial-gradient`);

/** Whether `value` is an image: a picture or a gradient. */
export function isImage(value: Value): boolean {
  return value.kind === "url" || (value.kind === "function" && IMAGE_FUNCTIONS.has(value.name));
}

/** The font size keywords, in pixels. */
export const FONT_SIZES: ReadonlyMap<string, number> = new Map(Object.entries(
  { "xx-small": 9, "x-small": 10, small: 13, medium: 16, large: 18, "x-large": 24, "xx-large": 32, "xxx-large": 48 },
));

const anything: Check = () => true;
const none = keyword("none");
const auto = keyword("auto");
const length: Check = (values, quirks) => values.length === 1 && isLength(values[0], quirks);
const size: Check = (values, quirks) => length(values, quirks) && values[0]!.number >= 0;
const number: Check = (values) => values.length === 1 && isNumber(values[0]);
const color: Check = (values) => values.length === 1 && parseColor(values[0]) !== undefined;
const numeric = (value: Value): boolean => isDelim(value, ",") || !Number.isNaN(evaluate(value));
const extent = either(size, keyword("auto min-content max-content fit-content stretch -webkit-fill-available"));
const overflow = keyword("visible hidden clip scroll auto overlay");
const images: Check = (values) =>
  split(values, ",").every(([image, extra]) => image && !extra && (isImage(image) || identOf(image) === "none"));
const transforms = functions(
  `matrix matrix3d translate translatex translatey translatez translate3d scale scalex scaley scalez scale3d rotate
   rotatex rotatey rotatez rotate3d skew skewx skewy perspective`,
  numeric,
);
const transform: Check = (values) =>
  transforms(values, false) &&
  values.every(({ name, children }) =>
    !/^translate/.test(name) || children.every((arg) => isDelim(arg, ",") || isLength(arg, false))
  );

/** The sides of a box, in the order of shorthands. */
export const SIDES = ["top", "right", "bottom", "left"] as const;

/** The longhands that are read, each with its test of a value. */
export const LONGHANDS: ReadonlyMap<string, Check> = new Map<string, Check>([
  ...SIDES.flatMap((side): [string, Check][] => [
    [side, either(length, auto)],
    [`margin-${side}`, either(length, auto)],
    [`padding-${side}`, size],
  ]),
  ...["width", "height"].flatMap((axis): [string, Check][] => [
    [axis, extent],
    [`min-${axis}`, extent],
    [`max-${axis}`, either(extent, none)],
  ]),
  ...Object.entries<Check>({
    "display": either(
      keyword(`none contents inline-block inline-flex inline-grid inline-table table-row table-cell table-caption
        table-row-group table-header-group table-footer-group table-column table-column-group ruby-text -webkit-box
        -webkit-inline-box -webkit-flex -webkit-inline-flex`),
      keyword("block inline flow flow-root flex grid table list-item ruby math", 2),
    ),
    "visibility": keyword("visible hidden collapse"),
    "content-visibility": keyword("visible hidden auto"),
    "backface-visibility": keyword("visible hidden"),
    "position": keyword("static relative absolute fixed sticky"),
    "float": keyword("none left right inline-start inline-end"),
    "clear": keyword("none left right both inline-start inline-end"),
    "column-count": either(number, auto),
    "vertical-align": either(length, keyword("baseline sub super text-top text-bottom middle top bottom")),
    "box-sizing": keyword("content-box border-box"),
    "flex-grow": number,
    "flex-basis": either(extent, keyword("content")),
    "justify-content": anything,
    "align-items": anything,
    "grid-template-rows": anything,
    "aspect-ratio": anything,
    "table-layout": keyword("auto fixed"),
    "-webkit-line-clamp": either(number, none),
    "font-size-adjust": either(number, none),
    "flex-direction": keyword("row row-reverse column column-reverse"),
    "z-index": either(number, auto),
    "overflow-x": overflow,
    "overflow-y": overflow,
    "contain": keyword("none strict content size inline-size layout style paint", 4),
    "container-type": keyword("normal size inline-size"),
    "clip": either(auto, functions("rect")),
    "clip-path": either(none, (values) => values.some((value) => value.kind === "function" || value.kind === "url")),
    "mask-image": images,
    "opacity": number,
    "filter": either(
      none,
      functions("blur brightness contrast drop-shadow grayscale hue-rotate invert opacity saturate sepia"),
    ),
    "mix-blend-mode": anything,
    "transform": either(none, transform),
    "translate": either(none, (values) => values.every((value) => isLength(value, false))),
    "scale": either(none, (values) => values.every(isNumber)),
    "rotate": anything,
    "zoom": either(number, keyword("normal")),
    "color": color,
    "fill": either(color, none, images),
    "fill-opacity": number,
    "color-scheme": anything,
    "-webkit-text-fill-color": color,
    "-webkit-text-stroke-color": color,
    "-webkit-text-stroke-width": either(size, keyword("thin medium thick")),
    "-webkit-text-security": keyword("none disc circle square"),
    "text-shadow": either(none, (values) => values.some((value) => isLength(value, false))),
    "box-shadow": anything,
    "background-color": color,
    "background-image": images,
    "background-size": anything,
    "background-clip": anything,
    "background-repeat": anything,
    "background-position": anything,
    "font-size": either(size, keyword(`${[...FONT_SIZES.keys()].join(" ")} smaller larger`)),
    "line-height": either(size, number, keyword("normal")),
    "letter-spacing": either(length, keyword("normal")),
    "text-indent": length,
    "text-align": keyword("left right center justify start end -webkit-left -webkit-right -webkit-center"),
    "direction": keyword("ltr rtl"),
    "white-space": keyword("normal nowrap pre pre-wrap pre-line break-spaces"),
    "text-decoration": anything,
    "list-style-type": anything,
    "content": anything,
    "animation-name": anything,
    "animation-fill-mode": anything,
  }),
]);

/** Other names for the same property. The logical ones are read for left-to-right text. */
export const ALIASES: ReadonlyMap<string, string> = new Map([
  ...`transform filter opacity clip-path background-clip background-size mask mask-image backface-visibility box-shadow
    box-sizing animation`.split(/\s+/).map((name): [string, string] => [`-webkit-${name}`, name]),
  ...["", "min-", "max-"].flatMap((bound): [string, string][] => [
    [`${bound}inline-size`, `${bound}width`],
    [`${bound}block-size`, `${bound}height`],
  ]),
  ...["block-start", "inline-end", "block-end", "inline-start"].flatMap((logical, index): [string, string][] => [
    [`inset-${logical}`, SIDES[index]!],
    [`margin-${logical}`, `margin-${SIDES[index]}`],
    [`padding-${logical}`, `padding-${SIDES[index]}`],
  ]),
  ["text-decoration-line", "text-decoration"],
  ["overflow-inline", "overflow-x"],
  ["overflow-block", "overflow-y"],
]);
