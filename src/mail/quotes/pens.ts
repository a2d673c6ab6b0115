import { BLACK, type Color, difference, legacyColor, parseColor } from "../css/color.ts";
import { parseValues } from "../css/values.ts";
import type { Element, Text } from "../dom.ts";
import { ownStyle } from "../own_style.ts";
import { hasContent } from "./line.ts";

/** Colours closer than this, of 255, are the same pen. */
const SAME_PEN = 36;

/** A stretch of one line in one colour. */
export interface Stroke {
  nodes: Text[];
  text: string;
  pen: Color;
}

interface Setting {
  color: Color;
  inTable: boolean;
  /** Links, headings and the nested tables of a template are coloured by design, whoever wrote them. */
  isDesigned: boolean;
}

const PAGE: Setting = { color: BLACK, inTable: false, isDesigned: false };

/** Whether two colours look alike. */
export function isSamePen(one: Color, other: Color): boolean {
  return difference(one, other) <= SAME_PEN;
}

/** Whether `color` is other than black, white or grey. */
export function isColourful({ r, g, b }: Color): boolean {
  return Math.max(r, g, b) - Math.min(r, g, b) > SAME_PEN;
}

function settingInside(element: Element, outer: Setting): Setting {
  const tag = element.localName;
  const attribute = tag === "font" ? legacyColor(element.getAttribute("color") ?? "") : undefined;
  const value = ownStyle(element, "color")[0] ?? (attribute ? parseValues(attribute)[0] : undefined);
  const isLink = tag === "a" && element.hasAttribute("href");
  return {
    color: parseColor(value, outer.color) ?? outer.color,
    inTable: outer.inTable || tag === "table",
    isDesigned: isLink || /^h[1-6]$/.test(tag) || (tag === "table" && outer.inTable),
  };
}

/** Reads which colour each text is written in. It looks at each element once. */
export class Pens {
  readonly #settings = new Map<Element, Setting>();

  /** The texts of one line, joined wherever the colour stays the same. */
  strokesOf(nodes: readonly Text[]): Stroke[] {
    const strokes: Stroke[] = [];
    for (const node of nodes) {
      const { color, isDesigned } = this.#settingOf(node.parentElement);
      const last = strokes.at(-1);
      const isNeutral = isDesigned || !hasContent(node.data);
      if (last && (isNeutral || isSamePen(last.pen, color))) {
        last.nodes.push(node);
        last.text += node.data;
      } else if (!isNeutral) strokes.push({ nodes: [node], text: node.data, pen: color });
    }
    return strokes.map((stroke) => ({ ...stroke, text: stroke.text.replace(/\s+/g, " ").trim() }));
  }

  #settingOf(element: Element | null): Setting {
    if (!element) return PAGE;
    let setting = this.#settings.get(element);
    if (!setting) {
      const outer = this.#settingOf(element.parentElement);
      setting = outer.isDesigned ? outer : settingInside(element, outer);
      this.#settings.set(element, setting);
    }
    return setting;
  }
}
