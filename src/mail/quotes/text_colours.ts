import { BLACK, type Color, difference } from "../css/color.ts";
import type { Element, Text } from "../dom.ts";
import type { Appearance, Appearances } from "../visibility/appearance.ts";
import { hasContent } from "./line.ts";

/** Colours closer than this, of 255, count as one. */
const SAME_COLOUR = 36;

/** Gmail paints the text that it has seen earlier in a thread in this purple. Nobody chose it. */
const GMAIL_REPEAT: Color = { r: 80, g: 0, b: 80, a: 1 };

/** A stretch of one line in one colour. */
export interface ColouredRun {
  nodes: Text[];
  text: string;
  /** The colour of the highlighter, if there is one, or else of the letters. */
  colour: Color;
  inTemplate: boolean;
}

interface Setting {
  color: Color;
  highlight?: Color;
  inTable: boolean;
  /** Whether it is in a table that lays out a page: one that is nested, painted or says so. */
  inTemplate: boolean;
  /** Links and headings are coloured by design, whoever wrote them. */
  isDesigned: boolean;
}

const PAGE: Setting = { color: BLACK, inTable: false, inTemplate: false, isDesigned: false };

/** Whether two colours look alike. */
export function isSameColour(one: Color, other: Color): boolean {
  return difference(one, other) <= SAME_COLOUR;
}

/** Whether `color` is other than black, white or grey. */
export function isColourful({ r, g, b }: Color): boolean {
  return Math.max(r, g, b) - Math.min(r, g, b) > SAME_COLOUR;
}

function laysOutPage(table: Element, outer: Setting): boolean {
  return outer.inTable || table.hasAttribute("bgcolor") || table.getAttribute("role") === "presentation";
}

function settingInside(element: Element, outer: Setting, appearance: Appearance | undefined): Setting {
  if (!appearance) return outer;
  const { color, background, display } = appearance;
  const tag = element.localName;
  // A highlighter marks words. The background of a block is a template's.
  const isHighlighted = display === "inline" && background && background.a > 0 && isColourful(background);
  return {
    color: difference(color, GMAIL_REPEAT) === 0 ? outer.color : color,
    highlight: isHighlighted ? background : outer.highlight,
    inTable: outer.inTable || tag === "table",
    inTemplate: outer.inTemplate || (tag === "table" && laysOutPage(element, outer)),
    isDesigned: (tag === "a" && element.hasAttribute("href")) || /^h[1-6]$/.test(tag),
  };
}

/** Reads which colour each text is written in. It looks at each element once. */
export class TextColours {
  readonly #settings = new Map<Element, Setting>();
  readonly #appearances: Appearances;

  constructor(appearances: Appearances) {
    this.#appearances = appearances;
  }

  /** The texts of one line, joined wherever the colour stays the same. */
  runsOf(nodes: readonly Text[]): ColouredRun[] {
    const runs: ColouredRun[] = [];
    for (const node of nodes) {
      const { color, highlight, inTemplate, isDesigned } = this.#settingOf(node.parentElement);
      const colour = highlight ?? color;
      const last = runs.at(-1);
      const isNeutral = isDesigned || !hasContent(node.data);
      if (last && (isNeutral || isSameColour(last.colour, colour))) {
        last.nodes.push(node);
        last.text += node.data;
      } else if (!isNeutral) runs.push({ nodes: [node], text: node.data, colour, inTemplate });
    }
    return runs.map((run) => ({ ...run, text: run.text.replace(/\s+/g, " ").trim() }));
  }

  #settingOf(element: Element | null): Setting {
    if (!element) return PAGE;
    let setting = this.#settings.get(element);
    if (!setting) {
      const outer = this.#settingOf(element.parentElement);
      setting = outer.isDesigned ? outer : settingInside(element, outer, this.#appearances.get(element));
      this.#settings.set(element, setting);
    }
    return setting;
  }
}
