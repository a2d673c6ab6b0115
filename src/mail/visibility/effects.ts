// Opacity, filters, masks and blending: what changes the colours of a whole subtree.
import { type Color, parseColor } from "../css/color.ts";
import type { Value } from "../css/values.ts";
import type { Style } from "./style.ts";

/** A change that a filter makes to every colour beneath it. */
export type Tint = (color: Color) => Color;

/** The effects on an element, its ancestors' included. */
export interface Effects {
  readonly opacity: number;
  /** The blur radius in pixels. */
  readonly blur: number;
  /** In the order in which they apply. */
  readonly tints: readonly Tint[];
}

/** No effect at all. */
export const NO_EFFECTS: Effects = { opacity: 1, blur: 0, tints: [] };

const MAX_TINTS = 16;
const BLENDS = new Map<string, (top: number, bottom: number) => number>(Object.entries({
  multiply: (top: number, bottom: number): number => top * bottom / 255,
  screen: (top: number, bottom: number): number => top + bottom - top * bottom / 255,
  darken: Math.min,
  lighten: Math.max,
  difference: (top: number, bottom: number): number => Math.abs(top - bottom),
  exclusion: (top: number, bottom: number): number => top + bottom - 2 * top * bottom / 255,
  overlay: (top: number, bottom: number): number =>
    bottom < 128 ? 2 * top * bottom / 255 : 255 - 2 * (255 - top) * (255 - bottom) / 255,
}));

function clamp(number: number, most: number): number {
  return Math.max(0, Math.min(most, number));
}

function eachChannel(change: (channel: number, key: "r" | "g" | "b") => number): Tint {
  return ({ r, g, b, a }) => ({
    r: clamp(change(r, "r"), 255),
    g: clamp(change(g, "g"), 255),
    b: clamp(change(b, "b"), 255),
    a,
  });
}

function tintOf(name: string, amount: number): Tint | undefined {
  if (name === "brightness") return eachChannel((channel) => channel * amount);
  if (name === "contrast") return eachChannel((channel) => (channel - 127.5) * amount + 127.5);
  if (name === "invert") return eachChannel((channel) => channel + (255 - 2 * channel) * clamp(amount, 1));
  if (name !== "grayscale" && name !== "saturate") return undefined;
  const saturation = name === "saturate" ? amount : 1 - clamp(amount, 1);
  return (color) => {
    const grey = 0.2126 * color.r + 0.7152 * color.g + 0.0722 * color.b;
    return eachChannel((channel) => grey + (channel - grey) * saturation)(color);
  };
}

/** The colours of a gradient's stops. Undefined for any other image. */
export function gradientColors(image: Value, current: Color): Color[] | undefined {
  if (image.kind !== "function" || !image.name.endsWith("gradient")) return undefined;
  // `-webkit-gradient()` wraps each colour in a function.
  const stops = image.children
    .map((value) => /^(?:from|to|color-stop)$/.test(value.name) ? value.children.at(-1) : value)
    .flatMap((value) => parseColor(value, current) ?? []);
  return stops.length > 0 ? stops : undefined;
}

function maskOpacity(style: Style): number {
  const images = style.values("mask-image").filter((value) => value.kind === "function" || value.kind === "url");
  if (images.length === 0) return 1;
  // A mask whose picture is absent lets nothing through.
  const stops = images.flatMap((image) => gradientColors(image, style.color) ?? []);
  return stops.reduce((most, { a }) => Math.max(most, a), 0);
}

/** The effects on the element with `style`, given those on its parent and the colour behind it. */
export function effectsOf(style: Style, outer: Effects, behind: Color | undefined): Effects {
  const { values } = style.cascaded;
  const hasAny = values.has("opacity") || values.has("filter") || values.has("mask-image") ||
    values.has("mix-blend-mode");
  if (!hasAny || style.display === "contents") return outer;
  const own = style.length("opacity", 1);
  let opacity = outer.opacity * (Number.isNaN(own) ? 1 : clamp(own, 1)) * maskOpacity(style);
  let blur = outer.blur;
  const tints: Tint[] = [];
  for (const { name, children: [argument] } of style.values("filter")) {
    const amount = argument ? style.pixels(argument, 1) : Number(name !== "blur");
    if (Number.isNaN(amount)) continue;
    if (name === "opacity") opacity *= clamp(amount, 1);
    if (name === "blur") blur = Math.hypot(blur, amount);
    const tint = tintOf(name, amount);
    if (tint) tints.push(tint);
  }
  const blend = BLENDS.get(style.keyword("mix-blend-mode"));
  if (blend && behind) tints.push(eachChannel((channel, key) => blend(channel, behind[key])));
  // Too many to follow: no honest mail does this, so what is beneath them is not trusted to be visible.
  if (tints.length + outer.tints.length > MAX_TINTS) return { ...NO_EFFECTS, opacity: 0 };
  return { opacity, blur, tints: tints.concat(outer.tints) };
}

/** `color` as it comes out of the filters. */
export function tinted(color: Color, { tints }: Effects): Color {
  return tints.reduce((result: Color, tint: Tint): Color => tint(result), color);
}
