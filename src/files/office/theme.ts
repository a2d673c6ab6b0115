import { colord } from "colord";
import type { Part } from "./archive.ts";
import { BLACK, CLEAR, type Colour, fromHex, namedColour, over, type Paint, relit, WHITE } from "./colour.ts";
import { below, find, type Node } from "./xml.ts";

/** The names that stand for a theme's colours, unless a slide master maps them otherwise. */
const USUAL_NAMES: Node["attributes"] = { bg1: "lt1", tx1: "dk1", bg2: "lt2", tx2: "dk2" };

/** DrawingML's adjustments to a colour. Each gets its amount as a share of 1. */
const ADJUSTMENTS = new Map<string, (colour: Colour, amount: number) => Colour>([
  ["alpha", (colour, amount) => ({ ...colour, a: Math.min(1, Math.max(0, amount)) })],
  ["lumMod", (colour, amount) => relit(colour, (lightness) => lightness * amount)],
  ["lumOff", (colour, amount) => relit(colour, (lightness) => lightness + amount)],
  ["tint", (colour, amount) => ({ ...over({ ...colour, a: amount }, WHITE), a: colour.a })],
  ["shade", (colour, amount) => ({ ...over({ ...colour, a: amount }, BLACK), a: colour.a })],
]);

/** A percentage, which is written in thousandths or with its sign, as a share of 1. */
export function share(value: string | undefined): number {
  return parseFloat(value ?? "") / (value?.endsWith("%") ? 100 : 100_000);
}

/** The colours of a file's theme, and the reading of DrawingML's colours and fills, which refer to them. */
export class Theme {
  readonly #scheme: Node | undefined;
  readonly #names: Node["attributes"];

  constructor(owner: Part | undefined, names: Node["attributes"] = USUAL_NAMES) {
    this.#scheme = find(owner?.related("theme")[0]?.root, "themeElements", "clrScheme");
    this.#names = names;
  }

  /** A theme colour by its name, such as "accent1" or "bg1". */
  named(name: string): Colour | undefined {
    const slot = this.#names[name] ?? name;
    const { lastClr, val } = find(this.#scheme, slot)?.children[0]?.attributes ?? {};
    return fromHex(lastClr ?? val) ?? (slot === "lt1" ? WHITE : slot === "dk1" ? BLACK : undefined);
  }

  /** The colour that `holder` has as its child. */
  colourIn(holder: Node | undefined): Colour | undefined {
    const node = holder?.children.find(({ name }) => name.endsWith("Clr"));
    const base = node && this.#baseOf(node);
    return base && node.children.reduce(
      (colour, { name, attributes }) => ADJUSTMENTS.get(name)?.(colour, share(attributes.val)) ?? colour,
      base,
    );
  }

  /** The fill that `properties` sets. Undefined where it sets none, and so inherits one. */
  fillIn(properties: Node | undefined): Paint | undefined {
    const fill = properties?.children.find(({ name }) => /^(?:no|solid|grad|blip|patt)Fill$/.test(name));
    if (!fill) return undefined;
    if (fill.name === "noFill") return [CLEAR];
    const holders = fill.name === "solidFill" ? [fill] : below(fill, "gs", "fgClr", "bgClr").slice(0, 10);
    const colours = holders.flatMap((holder) => this.colourIn(holder) ?? []);
    return colours.length > 0 ? colours : "unknown";
  }

  /** The fill of a shape: its own, or else the one that its style refers to. */
  fillOfShape(shape: Node): Paint | undefined {
    const reference = find(shape, "style", "fillRef");
    const styled = reference?.attributes.idx === "0" ? undefined : this.colourIn(reference);
    return this.fillIn(find(shape, "spPr")) ?? (styled && [styled]);
  }

  #baseOf({ name, attributes: { val = "", lastClr, r, g, b, hue, sat, lum } }: Node): Colour | undefined {
    if (name === "schemeClr") return this.named(val);
    if (name === "hslClr") return colord({ h: Number(hue) / 60_000, s: 100 * share(sat), l: 100 * share(lum) }).toRgb();
    if (name === "scrgbClr") return { r: 255 * share(r), g: 255 * share(g), b: 255 * share(b), a: 1 };
    return fromHex(lastClr ?? val) ?? namedColour(val);
  }
}
