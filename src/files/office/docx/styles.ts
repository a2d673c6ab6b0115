import type { Part } from "../archive.ts";
import { BLACK, type Colour, fromHex, isLegible, namedColour, type Paint, painted, relit } from "../colour.ts";
import { share, Theme } from "../theme.ts";
import { all, below, find, isTrue, type Node, valueOf } from "../xml.ts";

/** Sets of properties, the one that wins first. */
export type Layers = (Node | undefined)[];

const MAX_INHERITANCE = 20;
/** Text that is squeezed to less than this share of its width is a blot. */
export const NARROWEST = 0.2;

/** The property of that name that wins. */
export function winning(layers: Layers, name: string): Node | undefined {
  for (const layer of layers) {
    const property = find(layer, name);
    if (property) return property;
  }
  return undefined;
}

/** Whether a switch is there and on. It is on unless it says otherwise. */
export function isOn(property: Node | undefined): boolean {
  return property !== undefined && isTrue(property.attributes.val ?? "1");
}

/** The size of type. It is given in half points, unless it names its unit. */
export function pointsOf(layers: Layers): number {
  const size = winning(layers, "sz")?.attributes.val ?? "";
  return (parseFloat(size) || 20) / (size.endsWith("pt") ? 1 : 2);
}

/** A document's styles and theme. */
export class Styles {
  readonly theme: Theme;
  /** The run properties of last resort. */
  readonly defaults: Node | undefined;
  readonly #byId: Map<string | undefined, Node>;
  readonly #usual: Map<string | undefined, Node>;

  constructor(main: Part) {
    const root = main.related("styles")[0]?.root;
    const styles = all(root, "style");
    this.theme = new Theme(main);
    this.defaults = find(root, "docDefaults", "rPrDefault", "rPr");
    this.#byId = new Map(styles.map((style) => [style.attributes.styleId, style]));
    this.#usual = new Map(
      styles.filter(({ attributes }) => isTrue(attributes.default)).map((style) => [style.attributes.type, style]),
    );
  }

  /** A style and those that it is based on. Without an id, the default style of the type. */
  chain(type: "paragraph" | "character" | "table", id: string | undefined): Node[] {
    const chain: Node[] = [];
    let style = (id && this.#byId.get(id)) || this.#usual.get(type);
    while (style && chain.length < MAX_INHERITANCE) {
      chain.push(style);
      style = this.#byId.get(valueOf(style, "basedOn") ?? "");
    }
    return chain;
  }

  /** The colour that a `shd` element gives. */
  shading(node: Node | undefined): Paint | undefined {
    const { val = "", color, fill, themeFill, themeFillTint, themeFillShade } = node?.attributes ?? {};
    if (val === "nil") return undefined;
    const ground = this.#themed(themeFill, themeFillTint, themeFillShade) ?? fromHex(fill);
    const cover = val === "solid" ? 1 : Number(/^pct(\d\d?)$/.exec(val)?.[1] ?? 0) / 100;
    const pattern = [{ ...fromHex(color) ?? BLACK, a: cover }];
    return ground ? painted(pattern, [ground]) : cover > 0 ? pattern : undefined;
  }

  /** Whether a run with these properties can be read on `back`. */
  shows(layers: Layers, back: Paint): boolean {
    const number = (name: string, otherwise: number): number =>
      parseFloat(winning(layers, name)?.attributes.val ?? "") || otherwise;
    if (isOn(winning(layers, "vanish"))) return false;
    const points = pointsOf(layers);
    // Half the size is about a letter's width, and the spacing is in twentieths of a point.
    const width = number("w", 100) / 100 + number("spacing", 0) / 20 / (points / 2);
    if (width < NARROWEST) return false;

    const shaded = painted(this.shading(winning(layers, "shd")), back);
    const highlight = namedColour(winning(layers, "highlight")?.attributes.val);
    const ink = this.#inkOf(layers);
    // The automatic colour turns white on dark shading, but not on a dark highlight.
    if (highlight) return isLegible(points, ink ?? [BLACK], [highlight]);
    return isLegible(points, ink ?? "unknown", shaded);
  }

  #inkOf(layers: Layers): Paint | undefined {
    const effect = winning(layers, "textFill");
    const fill = this.theme.fillIn(effect);
    // In a text effect, "alpha" is how transparent the colour is, not how opaque.
    const transparency = below(effect, "alpha")[0]?.attributes.val;
    if (Array.isArray(fill) && transparency) return fill.map((colour) => ({ ...colour, a: 1 - share(transparency) }));
    const { val, themeColor, themeTint, themeShade } = winning(layers, "color")?.attributes ?? {};
    const colour = this.#themed(themeColor, themeTint, themeShade) ?? fromHex(val);
    return fill ?? (colour && [colour]);
  }

  #themed(name: string | undefined, tint: string = "ff", shade: string = "ff"): Colour | undefined {
    const slot = name?.replace("background", "bg").replace("text", "tx").replace("light", "lt").replace("dark", "dk");
    const colour = slot ? this.theme.named(slot) : undefined;
    const [kept, dimmed] = [parseInt(tint, 16) / 255, parseInt(shade, 16) / 255];
    return colour && relit(colour, (lightness) => (lightness * kept + 1 - kept) * dimmed);
  }
}
