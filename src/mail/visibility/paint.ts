// What is behind a text, what it is drawn with, and whether the two can be told apart.
// Every picture counts as absent, as in a mail client that blocks them. An embedded one does too, since it can be a
// transparent pixel.
import { BLACK, type Color, difference, over, parseColor, WHITE } from "../css/color.ts";
import { isImage } from "../css/properties.ts";
import { identOf, split } from "../css/values.ts";
import { type Effects, effectsOf, NO_EFFECTS, tinted } from "./effects.ts";
import { gradientLayers } from "./gradients.ts";
import type { Style } from "./style.ts";

/** The least colour difference that is read, out of 255. On white, `#eee` is below it and `#e5e5e5` above. */
const MIN_DIFFERENCE = 20;
/** Of a background with more colours than this, the darkest and the lightest stand for all. */
const MAX_COLORS = 8;

/** What an element's text is painted onto. */
export interface Paint {
  /** The opaque colours that may be behind the text. */
  readonly backdrop: readonly Color[];
  readonly effects: Effects;
  /** What `background-clip: text` fills the letters with. */
  readonly letterFill: readonly Color[];
  /** Whether the element itself paints a background, and whether nothing shows through that. */
  readonly background: "none" | "translucent" | "opaque";
}

/** The empty window. */
export const CANVAS: Paint = { backdrop: [WHITE], effects: NO_EFFECTS, letterFill: [], background: "none" };

/** The element's background layers from the bottom up, each as the colours that it may show. */
function layersOf(style: Style): (readonly Color[])[] {
  const color = parseColor(style.values("background-color")[0], style.color);
  const layers: (readonly Color[])[] = color && color.a > 0 ? [[color]] : [];
  layers.push(...gradientLayers(style));
  for (const shadow of split(style.values("box-shadow"), ",")) {
    const isWide = shadow.some((value) => Math.abs(style.pixels(value, 0)) >= style.fontSize);
    const fill = shadow.map((value) => parseColor(value, style.color)).find(Boolean) ?? style.color;
    if (isWide && shadow.some((value) => identOf(value) === "inset")) layers.push([fill, { ...fill, a: 0 }]);
  }
  return layers;
}

function extremes(colors: readonly Color[]): Color[] {
  const darkestFirst = colors.toSorted((one, other) => difference(one, BLACK) - difference(other, BLACK));
  return [darkestFirst[0]!, darkestFirst.at(-1)!];
}

function cover(backdrop: readonly Color[], layer: readonly Color[], effects: Effects): readonly Color[] {
  let result: Color[] = [];
  for (const top of layer) {
    for (const bottom of backdrop) {
      const color = over(tinted(top, effects), bottom);
      if (result.every((known) => difference(known, color) > 2)) result.push(color);
      if (result.length > MAX_COLORS) result = extremes(result);
    }
  }
  return result;
}

/** The paint inside the element with `style`. `hasArea` is false for a box too thin to be behind any text. */
export function paintOf(style: Style, outer: Paint, hasArea: boolean): Paint {
  const { values } = style.cascaded;
  // The bare window is not part of the page, so nothing blends with it.
  const blendsWith = outer.backdrop.length === 1 && outer.backdrop !== CANVAS.backdrop ? outer.backdrop[0] : undefined;
  const effects = effectsOf(style, outer.effects, blendsWith);
  const declares = values.has("background-color") || values.has("background-image") || values.has("box-shadow");
  const layers = declares && hasArea && style.isPainted && style.display !== "contents" ? layersOf(style) : [];
  if (layers.length === 0) {
    return effects === outer.effects && outer.background === "none" ? outer : { ...outer, effects, background: "none" };
  }
  if (style.keyword("background-clip") === "text") {
    return { backdrop: outer.backdrop, effects, letterFill: layers.flat().slice(0, MAX_COLORS), background: "none" };
  }
  const backdrop = layers.reduce((below, layer) => cover(below, layer, effects), outer.backdrop);
  const isOpaque = layers.some((layer) => layer.every(({ a }) => a === 1));
  return { backdrop, effects, letterFill: outer.letterFill, background: isOpaque ? "opaque" : "translucent" };
}

function svgInks(style: Style): readonly Color[] {
  const [fill] = style.inherited("fill");
  if (identOf(fill) === "none" || (fill && isImage(fill))) return [];
  const color = parseColor(fill, style.color) ?? BLACK;
  const opacity = style.pixels(style.inherited("fill-opacity")[0], 1);
  return [opacity < 1 ? { ...color, a: color.a * Math.max(0, opacity) } : color];
}

/** The colours that draw the shapes of the letters: fill, outline and sharp shadows. */
export function inksOf(style: Style, paint: Paint, isSvg: boolean): readonly Color[] {
  if (isSvg) return svgInks(style);
  const colorOf = (property: string): Color => parseColor(style.inherited(property)[0], style.color) ?? style.color;
  const fill = colorOf("-webkit-text-fill-color");
  const inks = fill.a < 1 ? [fill, ...paint.letterFill] : [fill];
  const [stroke] = style.inherited("-webkit-text-stroke-width");
  if (style.pixels(stroke, 0) >= 0.25 || /^(?:thin|medium|thick)$/.test(identOf(stroke))) {
    inks.push(colorOf("-webkit-text-stroke-color"));
  }
  const shadows = style.inherited("text-shadow");
  for (const shadow of shadows.length > 1 ? split(shadows, ",") : []) {
    const [x = Infinity, y = Infinity, blur = 0] = shadow.map((value) => style.pixels(value, 0)).filter(
      Number.isFinite,
    );
    const color = shadow.map((value) => parseColor(value, style.color)).find(Boolean) ?? style.color;
    if (Math.hypot(x, y) <= style.fontSize && blur <= style.fontSize / 2) inks.push(color);
  }
  return inks;
}

/** Whether any of `inks` can be told from any colour of `backdrop`. */
export function standsOut(inks: readonly Color[], backdrop: readonly Color[], effects: Effects): boolean {
  return inks.some((ink) => {
    const color = tinted(ink, effects);
    return backdrop.some((behind) => difference(over(color, behind), behind) * effects.opacity >= MIN_DIFFERENCE);
  });
}
