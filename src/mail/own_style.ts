import { isDelim, parseValues, split, type Value } from "./css/values.ts";
import type { Element } from "./dom.ts";

/**
 * What the `style` attribute of `element` gives whichever of `properties` it declares last.
 * The cascade computes no font families, and mail clients write those inline.
 */
export function ownStyle(element: Element, ...properties: string[]): readonly Value[] {
  const css = element.getAttribute("style")?.toLowerCase();
  if (!css || !properties.some((property) => css.includes(property))) return [];
  const declaration = split(parseValues(css), ";")
    .findLast(([name, colon]) => name?.kind === "ident" && properties.includes(name.name) && isDelim(colon, ":"));
  return declaration?.slice(2) ?? [];
}
