import { MAX_LABEL_LENGTH, written } from "../office/docx/numbering.ts";
import type { Node } from "../office/xml.ts";

const LEVELS = 10;
const FORMATS = new Map([["a", "lowerLetter"], ["A", "upperLetter"], ["i", "lowerRoman"], ["I", "upperRoman"]]);

/** A list that is being counted. */
export interface List {
  style: Node | undefined;
  counts: number[];
}

/** The rules of a list's style for one level, counted from 0. */
export function rulesAt({ style }: List, level: number): Node | undefined {
  return style?.children.find(({ attributes }) => Number(attributes.level) === level + 1);
}

/** Counts the next item of a list, and gives its label with a space after it. The numbers are not in the text. */
export function nextLabel(list: List, level: number, start?: string): string {
  if (!(level >= 0 && level < LEVELS)) return "- ";
  const startAt = (depth: number): number => Number(rulesAt(list, depth)?.attributes["start-value"] ?? 1);
  list.counts.length = level + 1;
  list.counts[level] = Number(start ?? (list.counts[level] ?? startAt(level) - 1) + 1);
  const rules = rulesAt(list, level);
  if (!rules || /bullet|image/.test(rules.name)) return "- ";
  const { "num-prefix": prefix = "", "num-suffix": suffix = "", "display-levels": shown = "1" } = rules.attributes;
  if (!rules.attributes["num-format"]) return "";
  const numbers = Array.from(list.counts, (count, depth) => {
    const format = rulesAt(list, depth)?.attributes["num-format"];
    return format ? written(count ?? startAt(depth), FORMATS.get(format)) : "";
  });
  const label = prefix + numbers.slice(-Number(shown)).filter(Boolean).join(".") + suffix;
  return label.length > MAX_LABEL_LENGTH ? "" : `${label} `;
}

/** The lists of a file, any of which a later one can continue. */
export class Lists {
  /** The numbering of headings that are in no list. */
  readonly outline: List;
  readonly #byId = new Map<string | undefined, number[]>();
  readonly #byStyle = new Map<Node | undefined, number[]>();

  constructor(outlineStyle: Node | undefined) {
    this.outline = { style: outlineStyle, counts: [] };
  }

  /** Starts an outermost `list` element. */
  open({ attributes }: Node, style: Node | undefined): List {
    const continued = attributes["continue-numbering"] === "true" ? this.#byStyle.get(style) : undefined;
    const counts = this.#byId.get(attributes["continue-list"] ?? "") ?? continued ?? [];
    this.#byId.set(attributes.id, counts);
    this.#byStyle.set(style, counts);
    return { style, counts };
  }
}
