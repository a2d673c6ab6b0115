// Which colours of an element's gradients are wide enough to be behind its text.
import { type Color, parseColor } from "../css/color.ts";
import { isImage } from "../css/properties.ts";
import { identOf, split, type Value } from "../css/values.ts";
import { gradientColors } from "./effects.ts";
import type { Style } from "./style.ts";

/** The size that a percentage is taken of: about that of a mail. */
const USUAL_BOX = 600;
/** Less than this of a colour is a line or an edge, and no letter can be read against it. */
const NARROWEST_BAND = 8;

/** The colours of a gradient, without those that it keeps to a sliver at either end. */
function broadColors(image: Value, style: Style): Color[] | undefined {
  if (image.name !== "linear-gradient" && image.name !== "radial-gradient") return gradientColors(image, style.color);
  const stops = split(image.children, ",").flatMap((parts) => {
    const color = parts.map((part) => parseColor(part, style.color)).find(Boolean);
    return color ? [{ color, at: style.pixels(parts.find(({ kind }) => kind === "number"), USUAL_BOX) }] : [];
  });
  // A colour reaches from the stop before it to the stop after it.
  const broad = stops.filter((_, index) => {
    const [from, to] = [stops[index - 1]?.at ?? NaN, stops[index + 1]?.at ?? NaN];
    return !(to < NARROWEST_BAND || from > USUAL_BOX - NARROWEST_BAND);
  });
  return broad.length > 0 ? broad.map(({ color }) => color) : gradientColors(image, style.color);
}

/** Whether a layer is drawn as a speck or a line, or outside its box. */
function isOutOfTheWay(style: Style, layer: number): boolean {
  const valuesOf = (property: string): readonly Value[] => {
    const all = split(style.values(property), ",");
    return all[layer % all.length] ?? [];
  };
  const pixelsOf = (property: string): number[] => valuesOf(property).map((value) => style.pixels(value, USUAL_BOX));
  const sizes = pixelsOf("background-size");
  if (sizes.some((size) => size <= 0)) return true;
  const repeat = valuesOf("background-repeat").map(identOf);
  if (repeat.includes("repeat-x") || repeat.includes("repeat-y")) {
    return (sizes[repeat.includes("repeat-x") ? 1 : 0] ?? NaN) < NARROWEST_BAND;
  }
  return repeat.includes("no-repeat") &&
    (sizes.some((size) => size < NARROWEST_BAND) ||
      pixelsOf("background-position").some((at) => Math.abs(at) > USUAL_BOX));
}

/** The element's gradients from the bottom up, each as the colours that it may show behind text. */
export function gradientLayers(style: Style): Color[][] {
  return style.values("background-image").filter(isImage).flatMap((image, layer) => {
    const colors = isOutOfTheWay(style, layer) ? undefined : broadColors(image, style);
    return colors ? [colors] : [];
  }).reverse();
}
