import type { Cascade, Sources } from "../css/cascade.ts";
import { cached } from "../css/memo.ts";
import type { Match } from "../css/rule_index.ts";
import type { Element } from "../dom.ts";
import { Style } from "./style.ts";

/** How many kinds of children are remembered for one style, so that the search for a kind stays short. */
const MAX_KINDS = 16;

function isSame(one: Sources, other: Sources): boolean {
  return one.tag === other.tag && one.inline === other.inline && one.hints === other.hints &&
    one.defaults === other.defaults && one.matches.length === other.matches.length &&
    one.matches.every((match, index) => match === other.matches[index]);
}

/** Gives one style to elements that are styled alike under parents that are, as the rows and cells of a table are. */
export class StyleCache {
  readonly #cascade: Cascade;
  readonly #children = new Map<Style, { sources: Sources; style: Style }[]>();

  constructor(cascade: Cascade) {
    this.#cascade = cascade;
  }

  /** The style of `element`, which `matches` some rules and whose parent has the style `parent`. */
  styleOf(element: Element, matches: readonly Match[], parent: Style): Style {
    const sources = this.#cascade.sourcesOf(element, matches);
    const kinds = cached(this.#children, parent, () => []);
    for (const kind of kinds) if (isSame(kind.sources, sources)) return kind.style;
    const cascaded = this.#cascade.ofElement(element, sources, parent.cascaded);
    const style = new Style(cascaded, parent, sources.tag, this.#cascade.quirks);
    if (kinds.length < MAX_KINDS) kinds.push({ sources, style });
    return style;
  }
}
