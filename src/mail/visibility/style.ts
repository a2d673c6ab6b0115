import type { Cascaded } from "../css/cascade.ts";
import { BLACK, type Color, parseColor } from "../css/color.ts";
import { evaluate, hasUnit, MEDIUM } from "../css/length.ts";
import { FONT_SIZES, SIDES } from "../css/properties.ts";
import { countValues, identOf, nameSet, type Value } from "../css/values.ts";

const NORMAL_LINE_HEIGHT = 1.15;
const USUAL_X_HEIGHT = 0.5;
const INHERITED = nameSet(`visibility white-space text-align text-indent direction letter-spacing text-shadow fill
  fill-opacity font-size-adjust -webkit-text-fill-color -webkit-text-stroke-color -webkit-text-stroke-width
  -webkit-text-security`);
const SHAPING = nameSet("transform translate rotate scale clip clip-path overflow-x overflow-y contain");
const SPACING = new Set(SIDES.flatMap((side) => [`margin-${side}`, `padding-${side}`]));
const NO_VALUES: readonly Value[] = [];

/** The computed style of one element: its own declarations, and what it inherits. */
export class Style {
  readonly cascaded: Cascaded;
  readonly rootFontSize: number;
  readonly fontSize: number;
  /** Whether the font size derives from the browser's default, with no length such as `px` on the way. */
  readonly #followsDefaultSize: boolean;
  readonly color: Color;
  readonly #bodyColor: Color;
  readonly display: string;
  readonly position: string;
  /** The size of the largest inherited value, which every descendant reads again. */
  readonly weight: number;
  /** Whether it declares nothing that transforms or clips it. Nearly all elements can skip that work. */
  readonly isPlain: boolean;
  /** Whether it declares a margin or padding. */
  readonly isSpaced: boolean;
  /** Inherited properties that need no computing, from the nearest element that declares each. */
  readonly #inherited: ReadonlyMap<string, readonly Value[]>;
  /** A factor of the font size, or pixels. */
  readonly #lineHeight: { readonly factor: number } | number;

  /** `parent` is absent for the style above the root element, and `tag` for that and for pseudo-elements. */
  constructor(cascaded: Cascaded, parent?: Style, tag: string = "", quirks: boolean = false) {
    this.cascaded = cascaded;
    const outerSize = parent?.fontSize ?? MEDIUM;
    const outerRootSize = parent?.rootFontSize ?? MEDIUM;
    const size = this.values("font-size")[0];
    this.fontSize = fontSize(size, outerSize, outerRootSize);
    const isRelative = !size || /^(?:em|ex|ch|%|smaller|larger|inherit)$/.test(size.name);
    this.#followsDefaultSize = isRelative ? !parent || parent.#followsDefaultSize : size.kind === "ident";
    this.rootFontSize = tag === "html" ? this.fontSize : outerRootSize;
    const bodyColor = parent ? parent.#bodyColor : BLACK;
    // In quirks mode a table takes the body's colour and not its parent's.
    const outerColor = quirks && tag === "table" && !cascaded.values.has("color") ? bodyColor : parent?.color ?? BLACK;
    this.color = this.keyword("color") === "initial"
      ? BLACK
      : parseColor(this.values("color")[0], outerColor) ?? outerColor;
    this.#bodyColor = tag === "body" ? this.color : bodyColor;
    this.position = this.keyword("position") || "static";
    this.display = this.#display(parent);
    this.#lineHeight = this.#ownLineHeight() ?? (parent ? parent.#lineHeight : { factor: NORMAL_LINE_HEIGHT });
    const outer = parent ? parent.#inherited : new Map<string, readonly Value[]>();
    let own: Map<string, readonly Value[]> | undefined;
    let weight = parent?.weight ?? 0;
    let isPlain = true;
    let isSpaced = false;
    for (const [property, values] of cascaded.values) {
      if (SPACING.has(property)) isSpaced = true;
      else if (SHAPING.has(property)) isPlain = false;
      else if (INHERITED.has(property) && identOf(values[0]) !== "inherit") {
        own ??= new Map(outer);
        own.set(property, values);
        weight = Math.max(weight, countValues(values));
      }
    }
    this.#inherited = own ?? outer;
    this.weight = weight;
    this.isPlain = isPlain;
    this.isSpaced = isSpaced;
  }

  /** The size that letters are drawn at. Chromium lets no relative size shrink the default to less than 6 pixels. */
  get drawnFontSize(): number {
    const xHeight = this.pixels(this.inherited("font-size-adjust")[0], 1);
    if (xHeight >= 0) return this.fontSize * xHeight / USUAL_X_HEIGHT;
    return this.#followsDefaultSize && this.fontSize > 0 ? Math.max(this.fontSize, 6) : this.fontSize;
  }

  /** The height of one line of text, in pixels. */
  get lineHeight(): number {
    return typeof this.#lineHeight === "number" ? this.#lineHeight : this.#lineHeight.factor * this.fontSize;
  }

  /** Whether the element is taken out of the flow by its position. */
  get isAbsolute(): boolean {
    return this.position === "absolute" || this.position === "fixed";
  }

  /** Whether `visibility` lets the element be painted. */
  get isPainted(): boolean {
    const visibility = identOf(this.inherited("visibility")[0]);
    return visibility !== "hidden" && visibility !== "collapse";
  }

  /** The element's own value of `property`. Empty when it has none. */
  values(property: string): readonly Value[] {
    return this.cascaded.values.get(property) ?? NO_VALUES;
  }

  /** The value of an inherited property. Empty when no ancestor declares it. */
  inherited(property: string): readonly Value[] {
    return this.#inherited.get(property) ?? NO_VALUES;
  }

  /** The element's own value of `property` if that is a keyword, else "". */
  keyword(property: string): string {
    return identOf(this.cascaded.values.get(property)?.[0]);
  }

  /** `value` in pixels, where 100% is `whole`. NaN when it is absent or a keyword. */
  pixels(value: Value | undefined, whole: number): number {
    return value ? evaluate(value, { em: this.fontSize, rem: this.rootFontSize, whole }) : NaN;
  }

  /** The element's own value of `property` as a number, where 100% is `whole`. NaN when it has none. */
  length(property: string, whole: number): number {
    return this.pixels(this.cascaded.values.get(property)?.[0], whole);
  }

  #ownLineHeight(): { factor: number } | number | undefined {
    const [value] = this.values("line-height");
    if (!value || identOf(value) === "inherit") return undefined;
    if (value.kind === "ident") return { factor: NORMAL_LINE_HEIGHT };
    const amount = this.pixels(value, this.fontSize);
    return hasUnit(value) ? amount : { factor: amount };
  }

  /** `display` as one keyword, after positioning, floating or a flex parent has made a block of it. */
  #display(parent: Style | undefined): string {
    const values = this.values("display");
    const first = identOf(values[0]) || "inline";
    const second = identOf(values[1]);
    if (!second && (first === "block" || first.startsWith("table"))) return first;
    let display = first.replace("-webkit-", "");
    if (second) display = first === "inline" ? (second === "flow" ? "inline" : "inline-block") : second;
    if (/^(?:initial|inherit|ruby|math)/.test(display)) display = "inline";
    const floats = this.values("float").length > 0 && !/^(?:none|initial)$/.test(this.keyword("float"));
    if (!display.startsWith("inline") || !(this.isAbsolute || floats || /flex|grid/.test(parent?.display ?? ""))) {
      return display;
    }
    return display === "inline" ? "block" : display.slice("inline-".length);
  }
}

function fontSize(value: Value | undefined, outer: number, root: number): number {
  if (!value) return outer;
  if (value.kind !== "ident") return Math.max(0, evaluate(value, { em: outer, rem: root, whole: outer }) || 0);
  if (value.name === "smaller") return outer / 1.2;
  if (value.name === "larger") return outer * 1.2;
  return value.name === "initial" ? MEDIUM : FONT_SIZES.get(value.name) ?? outer;
}
