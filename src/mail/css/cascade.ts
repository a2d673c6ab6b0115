import type { Document, Element } from "../dom.ts";
import type { Allowance } from "../limits.ts";
import { matchesMedia } from "./conditions.ts";
import { embeddedSheet } from "./data_url.ts";
import { createReader, type Declaration, type DeclarationReader, expand, WIDE_KEYWORDS } from "./declarations.ts";
import { attributeStyle, DARK_PAGE, defaultStyle } from "./defaults.ts";
import { Matcher } from "./match.ts";
import { type Match, RuleIndex } from "./rule_index.ts";
import { type Rule, Sheets } from "./sheet.ts";
import { countValues, identOf, parseValues, type Value } from "./values.ts";
import { Variables } from "./variables.ts";

/** The winning value of each property that is declared for an element. `inherit` and `initial` are left as written. */
export interface Cascaded {
  readonly values: ReadonlyMap<string, readonly Value[]>;
  readonly variables: Variables;
  /** Whether this element or an ancestor answers `@container` queries. */
  readonly contained: boolean;
}

/** All that decides an element's values, apart from its parent's. The strings are CSS declarations. */
export interface Sources {
  readonly tag: string;
  readonly defaults: string;
  /** What attributes such as `bgcolor` stand for. */
  readonly hints: string;
  readonly matches: readonly Match[];
  readonly inline: string;
}

interface Ranked {
  readonly declaration: Declaration;
  readonly layer: number;
  readonly specificity: number;
  readonly order: number;
}

function weakestFirst(one: Ranked, other: Ranked): number {
  // Layers count backwards among important declarations.
  const byLayer = (one.layer - other.layer) * (one.declaration.important ? -1 : 1);
  return Number(one.declaration.important) - Number(other.declaration.important) || byLayer ||
    one.specificity - other.specificity || one.order - other.order;
}

/** Reads only the browser's own declarations, which are constants, so it can serve every mail. */
const builtIn = createReader(false);
const plain = new WeakMap<readonly Declaration[], Cascaded["values"]>();

/** The values of an element that has only the browser's own declarations, as most have. */
function plainValues(defaults: readonly Declaration[]): Cascaded["values"] {
  if (!plain.has(defaults)) plain.set(defaults, new Map(defaults.map(({ property, values }) => [property, values])));
  return plain.get(defaults)!;
}

/** Whether the page under `root` declares that it has only a dark theme, which the browser then uses. */
function isDarkOnly(root: Element, { values }: Cascaded): boolean {
  let meta = root.firstElementChild?.firstElementChild;
  while (meta && meta.getAttribute("name")?.toLowerCase() !== "color-scheme") meta = meta.nextElementSibling;
  const schemes = (values.get("color-scheme") ?? parseValues(meta?.getAttribute("content") ?? "")).map(identOf);
  return schemes.includes("dark") && !schemes.includes("light");
}

function isActive(style: Element): boolean {
  const type = style.getAttribute("type")?.toLowerCase();
  return (!type || type === "text/css") && matchesMedia(parseValues(style.getAttribute("media") ?? ""));
}

/** Works out which declarations win for each element of a walk through one document. */
export class Cascade {
  /** Whether the document is in quirks mode, as a mail without a doctype is. */
  readonly quirks: boolean;
  /** What the parent of the root element would have. */
  readonly root: Cascaded;
  readonly #sheets: Sheets;
  readonly #index: RuleIndex;
  readonly #allowance: Allowance;
  readonly #linkColor: string | undefined;
  readonly #reader: DeclarationReader;
  readonly #blocks = new Map<Rule, { declaration: Declaration; order: number }[]>();

  constructor(document: Document, styles: readonly Element[], allowance: Allowance) {
    this.quirks = document.quirks;
    this.#allowance = allowance;
    this.#reader = createReader(this.quirks);
    this.#linkColor = document.body?.getAttribute("link")?.slice(0, 128);
    this.#sheets = new Sheets(document.classes, allowance);
    // Of the sheets with a title, only those that share the first title apply.
    const title = styles.find((style) => style.getAttribute("title"))?.getAttribute("title");
    for (const style of styles) {
      if (isActive(style) && (style.getAttribute("title") || title) === title) {
        this.#sheets.add(
          style.localName === "link" ? embeddedSheet(style.getAttribute("href") ?? "") : style.textContent,
        );
      }
    }
    this.#index = new RuleIndex(this.#sheets.rules(), new Matcher(this.quirks, allowance), allowance);
    this.root = {
      values: new Map(),
      variables: new Variables(this.#sheets.registered, undefined, allowance),
      contained: false,
    };
  }

  /** Opens `element`, and returns the rules that match it or its pseudo-elements. */
  enter(element: Element): readonly Match[] {
    return this.#index.enter(element);
  }

  /** Closes the element that was entered last. */
  leave(): void {
    this.#index.leave();
  }

  /** What styles `element`, given the rules that it `matches`. */
  sourcesOf(element: Element, matches: readonly Match[]): Sources {
    return {
      tag: element.localName,
      defaults: defaultStyle(element, this.quirks),
      hints: attributeStyle(element, this.#linkColor),
      matches,
      inline: element.getAttribute("style") ?? "",
    };
  }

  /** The values for an element. */
  ofElement(element: Element, sources: Sources, parent: Cascaded): Cascaded {
    const defaults = builtIn.attribute(sources.defaults);
    const hints = this.#reader.attribute(sources.hints);
    const inline = this.#reader.attribute(sources.inline);
    const ranked = this.#rank(sources.matches, "", parent);
    const cascaded = this.#resolve(defaults, hints, ranked, inline, parent);
    if (element.parentElement || !isDarkOnly(element, cascaded)) return cascaded;
    return this.#resolve(builtIn.attribute(DARK_PAGE), hints, ranked, inline, parent);
  }

  /** The values for a pseudo-element, or undefined when no rule is about it. */
  ofPseudoElement(name: string, matches: readonly Match[], owner: Cascaded): Cascaded | undefined {
    const ranked = this.#rank(matches, name, owner);
    return ranked.length > 0 ? this.#resolve([], [], ranked, [], owner) : undefined;
  }

  #rank(matches: readonly Match[], pseudoElement: string, parent: Cascaded): Ranked[] {
    const ranked: Ranked[] = [];
    for (const { rule, selector } of matches) {
      if (selector.pseudoElement !== pseudoElement || (rule.contained && !parent.contained)) continue;
      for (const { declaration, order } of this.#block(rule)) {
        this.#allowance.spend(2 * declaration.cost);
        ranked.push({ declaration, layer: rule.layer.rank, specificity: selector.specificity, order });
      }
    }
    return ranked.sort(weakestFirst);
  }

  /** A rule's declarations, without those that it overrides itself. */
  #block(rule: Rule): { declaration: Declaration; order: number }[] {
    if (!this.#blocks.has(rule)) {
      const latest = new Map<string, { declaration: Declaration; order: number }>();
      for (const { statement, order } of rule.block) {
        for (const declaration of this.#reader.statement(statement)) {
          if (declaration.important || !latest.get(declaration.property)?.declaration.important) {
            latest.set(declaration.property, { declaration, order });
          }
        }
      }
      this.#blocks.set(rule, [...latest.values()]);
    }
    return this.#blocks.get(rule)!;
  }

  #resolve(
    defaults: readonly Declaration[],
    hints: readonly Declaration[],
    ranked: readonly Ranked[],
    inline: readonly Declaration[],
    parent: Cascaded,
  ): Cascaded {
    if (hints.length + ranked.length + inline.length === 0) {
      return { values: plainValues(defaults), variables: parent.variables, contained: parent.contained };
    }
    const winners = new Map<string, Declaration>();
    const offer = (declaration: Declaration): void => {
      if (declaration.important || !winners.get(declaration.property)?.important) {
        winners.set(declaration.property, declaration);
      }
    };
    defaults.forEach(offer);
    hints.forEach(offer);
    for (const { declaration } of ranked) offer(declaration);
    inline.forEach(offer);
    if (winners.has("animation-name")) this.#finalFrame(winners).forEach(offer);

    let custom: Map<string, readonly Value[]> | undefined;
    for (const { property, values } of winners.values()) {
      if (property.startsWith("--")) (custom ??= new Map()).set(property, values);
    }
    const variables = custom ? new Variables(custom, parent.variables, this.#allowance) : parent.variables;
    const values = new Map<string, readonly Value[]>();
    for (const { property, pending, values: written } of winners.values()) {
      if (custom?.has(property)) continue;
      let value: readonly Value[] | undefined = written;
      if (pending) {
        value = expand(pending, variables.substitute(written) ?? [], false).find(([name]) => name === property)?.[1];
      }
      const keyword = identOf(value?.[0]);
      if (keyword.startsWith("revert")) value = defaults.findLast((each) => each.property === property)?.values;
      else if (keyword === "inherit") value = this.#inherit(property, parent) ?? value;
      if (value && keyword !== "unset") values.set(property, value);
    }
    const contained = parent.contained || identOf(values.get("container-type")?.[0]).endsWith("size");
    return { values, variables, contained };
  }

  /** The parent's value of a property that is not inherited by itself. */
  #inherit(property: string, parent: Cascaded): readonly Value[] | undefined {
    const values = /^(?:font-size|line-height|color|text-indent)$/.test(property)
      ? undefined
      : parent.values.get(property);
    this.#allowance.spend(countValues(values ?? []));
    return values && !WIDE_KEYWORDS.has(identOf(values[0])) ? values : undefined;
  }

  /** An animation that fills forwards leaves its last frame in force, which is what a reader ends up seeing. */
  #finalFrame(winners: ReadonlyMap<string, Declaration>): Declaration[] {
    const stays = winners.get("animation-fill-mode")?.values.some((value) =>
      /^(?:forwards|both)$/.test(identOf(value))
    );
    if (!stays) return [];
    return winners.get("animation-name")!.values.flatMap((name: Value): Declaration[] => {
      const frame = this.#sheets.lastFrames.get(name.text) ?? [];
      for (const { source } of frame) this.#allowance.spend(source.length);
      return frame.flatMap((statement) => this.#reader.statement(statement)).filter((each) => !each.important);
    });
  }
}
