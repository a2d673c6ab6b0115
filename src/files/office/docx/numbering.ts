import type { Part } from "../archive.ts";
import { all, find, type Node, valueOf } from "../xml.ts";

const LEVELS = 9;
/** A label is a few characters, such as "Article 4". */
export const MAX_LABEL_LENGTH = 24;
const ROMAN = Object.entries(
  { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 },
);

function roman(count: number): string {
  const [letters, worth] = ROMAN.find(([, worth]) => worth <= count) ?? [];
  return letters && worth ? letters + roman(count - worth) : "";
}

/** A count as a list writes it, in a format that goes by Word's name for it. */
export function written(count: number, format: string = ""): string {
  if (format === "decimalZero") return String(count).padStart(2, "0");
  if (!/^(?:upper|lower)(?:Roman|Letter)$/.test(format) || count < 1 || count > 4000) return String(count);
  const letter = String.fromCharCode(97 + (count - 1) % 26);
  const lower = format.endsWith("Roman") ? roman(count) : letter.repeat(Math.ceil(count / 26));
  return format.startsWith("upper") ? lower.toUpperCase() : lower;
}

function atLevel(nodes: Node[], level: number): Node | undefined {
  return nodes.find(({ attributes }) => Number(attributes.ilvl) === level);
}

/** Counts the items of a document's lists. The numbers are not in the text, yet a contract's clauses go by them. */
export class Numbering {
  readonly #lists: Map<string | undefined, Node>;
  readonly #definitions: Map<string | undefined, Node>;
  /** Lists that share a definition count on from one another, unless one says where it starts. */
  readonly #counts = new Map<Node, number[]>();
  readonly #restarted = new Set<Node>();

  constructor(main: Part) {
    const root = main.related("numbering")[0]?.root;
    this.#lists = new Map(all(root, "num").map((list) => [list.attributes.numId, list]));
    this.#definitions = new Map(all(root, "abstractNum").map((each) => [each.attributes.abstractNumId, each]));
  }

  /** The label of the next item of a list, with its indentation and a space after it, and the look that it has. */
  next(listId: string, level: number): { label: string; look: Node | undefined } | undefined {
    const list = this.#lists.get(listId);
    const definition = this.#definitions.get(valueOf(list, "abstractNumId") ?? "");
    if (!definition || !(level >= 0 && level < LEVELS)) return undefined;
    const overrides = all(list, "lvlOverride");
    const rulesAt = (depth: number) => find(atLevel(overrides, depth), "lvl") ?? atLevel(all(definition, "lvl"), depth);
    const startAt = (depth: number): number => Number(valueOf(rulesAt(depth), "start") ?? 1);

    const counts = this.#counts.get(definition)?.slice(0, level + 1) ?? [];
    const restart = find(atLevel(overrides, level), "startOverride");
    const isRestart = restart && !this.#restarted.has(restart);
    counts[level] = isRestart ? Number(restart.attributes.val) : (counts[level] ?? startAt(level) - 1) + 1;
    if (restart) this.#restarted.add(restart);
    this.#counts.set(definition, counts);

    const pattern = valueOf(rulesAt(level), "numFmt") === "bullet" ? "-" : valueOf(rulesAt(level), "lvlText") ?? "";
    const label = pattern.replace(/%([1-9])/g, (_, place: string) => {
      const depth = Number(place) - 1;
      return written(counts[depth] ?? startAt(depth), valueOf(rulesAt(depth), "numFmt"));
    });
    if (label === "" || label.length > MAX_LABEL_LENGTH) return undefined;
    return { label: `${"  ".repeat(level)}${label} `, look: find(rulesAt(level), "rPr") };
  }
}
