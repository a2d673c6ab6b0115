import { CLEAR, fromHex, type Paint } from "../office/colour.ts";
import { POINTS_A_UNIT } from "../office/docx/drawings.ts";
import { all, find, type Node } from "../office/xml.ts";

/** The attributes of one kind of properties, with what they inherit. */
export type Properties = Node["attributes"];

const MAX_INHERITANCE = 20;
/** LibreOffice's blue, for a shape that is filled and says not with what. */
const USUAL_FILL = "#729fcf";
/** The only attributes of properties that are read. Keeping to them bounds the cost of laying one set over another. */
const READ = new Set(
  ("display visibility color use-window-font-color opacity font-size font-size-asian font-size-complex text-scale " +
    "letter-spacing text-position text-line-through-style background-color background-transparency fill " +
    "fill-color fill-gradient-name opacity-name margin-left text-indent line-height row-height column-width " +
    "cell-protect page-width page-height run-through wrap text-align background-objects-visible background-visible display-label " +
    "data-label-text data-label-series image-opacity").split(" "),
);

/** A length in points. NaN where none is given, which passes every check. */
export function points(length: string = ""): number {
  return parseFloat(length) * (POINTS_A_UNIT[length.slice(-2)] ?? NaN);
}

/** A percentage as a share of 1. */
export function shareOf(percentage: string = "100%"): number {
  return parseFloat(percentage) / 100;
}

/** `own` laid over `inherited`. A size of type in percent is of the inherited size. */
export function overlaid(inherited: Properties, own: Properties): Properties {
  const result = { ...inherited };
  for (const name in own) {
    if (!READ.has(name)) continue;
    const [value = "", before = "100%"] = [own[name], inherited[name]];
    result[name] = name.startsWith("font-size") && value.endsWith("%")
      ? `${parseFloat(before) * shareOf(value)}${/[a-z%]*$/.exec(before.slice(-2))![0]}`
      : value;
  }
  // A colour of its own ends the automatic one.
  if (own.color && !own["use-window-font-color"]) result["use-window-font-color"] = "false";
  // LibreOffice gives the automatic colour an opacity of 0%, which a colour of its own does not inherit.
  if (own.color && !own.opacity) result.opacity = "100%";
  return result;
}

/** The styles that one part of a file can use: the file's common ones, and the part's automatic ones. */
export class Styles {
  readonly #byName = new Map<string, Node>();
  readonly #displayed = new Map<string | undefined, string>();
  readonly #known = new Map<string, Properties>();

  constructor(...holders: (Node | undefined)[]) {
    for (const node of holders.flatMap((holder) => holder?.children ?? [])) {
      const { family, name = "" } = node.attributes;
      const isFormat = /^(?:number|currency|percentage|date|time|boolean|text)-style$/.test(node.name);
      this.#byName.set(`${family ?? (isFormat ? "format" : node.name)} ${name}`, node);
      this.#displayed.set(node.attributes["display-name"], name);
    }
  }

  /** The name of the style that people know as `displayed`. */
  nameOf(displayed: string = ""): string {
    return this.#displayed.get(displayed) ?? displayed;
  }

  /** A style of a family, a "format" of numbers, or another named element such as a "list-style". */
  get(family: string, name: string | undefined): Node | undefined {
    return name ? this.#byName.get(`${family} ${name}`) : undefined;
  }

  /** A style and those that it is based on. */
  chain(family: string, name: string | undefined): Node[] {
    const chain: Node[] = [];
    for (let style = this.get(family, name); style && chain.length < MAX_INHERITANCE;) {
      chain.push(style);
      style = this.get(family, style.attributes["parent-style-name"]);
    }
    return chain;
  }

  /** The properties of one kind, such as "text", that a style sets. Those of the family's default are not among them. */
  of(family: string, name: string | undefined, kind: string = family): Properties {
    const key = `${kind} ${family} ${this.get(family, name) ? name : ""}`;
    if (!this.#known.has(key)) this.#known.set(key, merged(this.chain(family, name), kind));
    return this.#known.get(key)!;
  }

  /** The properties of last resort for a family. */
  defaults(family: string, kind: string): Properties {
    return merged([this.#byName.get(`${family} `)], kind);
  }

  /** The fill that properties set, in the way of drawings or in the older way of text. */
  fillIn(properties: Properties): Paint | undefined {
    const { fill, opacity, "background-color": plain, "background-transparency": transparency = "0%" } = properties;
    if (fill === "bitmap" || fill === "hatch") return "unknown";
    const gradient = this.get("gradient", properties["fill-gradient-name"])?.attributes;
    const hexes = fill === "gradient" ? [gradient?.["start-color"], gradient?.["end-color"]] : [
      fill === "solid" ? properties["fill-color"] ?? USUAL_FILL : fill === "none" ? undefined : plain,
    ];
    const a = fill ? shareOf(opacity) : 1 - shareOf(transparency);
    const colours = hexes.flatMap((hex) => fromHex(hex) ?? []).map((colour) => ({ ...colour, a }));
    if (colours.length === 0) return fill === "gradient" ? "unknown" : undefined;
    // A fill that fades is there in some places and not in others.
    return properties["opacity-name"] ? [...colours, CLEAR] : colours;
  }
}

function merged(chain: (Node | undefined)[], kind: string): Properties {
  return chain.flatMap((style) => all(style, `${kind}-properties`)).reduceRight((inherited: Properties, own) => {
    const image = find(own, "background-image")?.attributes.href;
    return overlaid(inherited, image ? { fill: "bitmap", ...own.attributes } : own.attributes);
  }, {});
}
