import type { Allowance } from "../limits.ts";
import { isSupported, matchesMedia } from "./conditions.ts";
import { parseSelectors, type Selector } from "./selector.ts";
import { fingerprint, identOf, isDelim, parseValues, split, type Value } from "./values.ts";

/** A cascade layer. Its rank is known only once every sheet is read. */
export interface Layer {
  readonly id: number;
  readonly children: Map<string, Layer>;
  rank: number;
}

/** Declarations as written, read only if their rule ever matches, each with its place in the source. */
export type Block = { source: readonly Value[]; order: number }[];

/** Everything that is declared for one selector list in one layer. */
export interface Rule {
  readonly selectors: readonly Selector[];
  readonly layer: Layer;
  /** Whether the rule is in an `@container`, and so needs a container above the element. */
  readonly contained: boolean;
  readonly block: Block;
}

interface Scope {
  readonly layer: Layer;
  readonly contained: boolean;
  readonly selectors?: readonly Selector[];
  /** Equal for equal selectors, so that a rule repeated a thousand times is matched once. */
  readonly key: number;
}

/** The style sheets of one mail, flattened to the rules that apply on a desktop screen. */
export class Sheets {
  readonly #rules = new Map<string, Rule>();
  readonly #selectors = new Map<string, { selectors: Selector[] | undefined; key: number }>();
  readonly #root: Layer = { id: 0, children: new Map(), rank: 0 };
  readonly #allowance: Allowance;
  #count = 0;
  /** The last frame of each animation, by name. */
  readonly lastFrames: Map<string, readonly Value[]> = new Map();
  /** The initial values that `@property` gives to custom properties. */
  readonly registered: Map<string, readonly Value[]> = new Map();

  constructor(allowance: Allowance) {
    this.#allowance = allowance;
  }

  /** Reads one more sheet. */
  add(css: string): void {
    const values = parseValues(css).filter((value) => !isDelim(value, "<!--") && !isDelim(value, "-->"));
    this.#readContents(values, { layer: this.#root, contained: false, key: 0 });
  }

  /** All rules, with their layers ranked from weakest to strongest. */
  rules(): Rule[] {
    const pending = [this.#root];
    for (let rank = this.#count, layer = pending.pop(); layer; layer = pending.pop()) {
      layer.rank = rank--;
      for (const child of layer.children.values()) pending.push(child);
    }
    return [...this.#rules.values()];
  }

  #readContents(values: readonly Value[], scope: Scope): void {
    let prelude: Value[] = [];
    for (const value of values) {
      const isAtRule = prelude[0]?.kind === "at";
      // Outside a style rule a stray semicolon becomes part of the next selector, and voids it.
      if (isDelim(value, ";") && (isAtRule || scope.selectors)) this.#readStatement(prelude, scope);
      else if (value.kind !== "{" || (scope.selectors && prelude[0]?.text.startsWith("--"))) {
        prelude.push(value);
        continue;
      } else if (isAtRule) this.#readAtRule(prelude[0]!.name, prelude.slice(1), value.children, scope);
      else this.#readStyleRule(prelude, value.children, scope);
      prelude = [];
    }
    this.#readStatement(prelude, scope);
  }

  #readStatement(source: readonly Value[], { selectors, layer, contained, key }: Scope): void {
    if (source[0]?.kind === "at" && source[0].name === "layer") {
      for (const name of split(source.slice(1), ",")) this.#layer(name, layer);
    } else if (selectors && source.length > 0) {
      const ruleKey = `${key} ${layer.id} ${contained}`;
      if (!this.#rules.has(ruleKey)) {
        this.#allowance.spend(selectors.length);
        this.#rules.set(ruleKey, { selectors, layer, contained, block: [] });
      }
      this.#rules.get(ruleKey)!.block.push({ source, order: ++this.#count });
    }
  }

  #readStyleRule(prelude: readonly Value[], contents: readonly Value[], scope: Scope): void {
    const written = `${scope.key} ${fingerprint(prelude).trimStart()}`;
    if (!this.#selectors.has(written)) {
      this.#allowance.spend((scope.selectors?.length ?? 0) * prelude.length);
      this.#selectors.set(written, { selectors: parseSelectors(prelude, scope.selectors), key: ++this.#count });
    }
    const { selectors, key } = this.#selectors.get(written)!;
    if (selectors) this.#readContents(contents, { layer: scope.layer, contained: scope.contained, selectors, key });
  }

  #readAtRule(name: string, prelude: readonly Value[], contents: readonly Value[], scope: Scope): void {
    if (name === "media" ? matchesMedia(prelude) : name === "supports" && isSupported(prelude)) {
      this.#readContents(contents, scope);
    } else if (name === "layer") this.#readContents(contents, { ...scope, layer: this.#layer(prelude, scope.layer) });
    else if (name === "container") {
      // A container is taken to be as wide as the window.
      const query = prelude[0]?.kind === "ident" && prelude[0].name !== "not" ? prelude.slice(1) : prelude;
      if (matchesMedia(query)) this.#readContents(contents, { ...scope, contained: true });
    } else if (name === "scope") {
      if (prelude[0]?.kind === "(") this.#readStyleRule(prelude[0].children, contents, scope);
      else this.#readContents(contents, scope);
    } else if (name === "keyframes" || name === "-webkit-keyframes") {
      const end = contents.findLastIndex((value) =>
        identOf(value) === "to" || (value.name === "%" && value.number === 100)
      );
      const frame = end < 0 ? undefined : contents.slice(end).find((value) => value.kind === "{");
      if (frame && prelude[0]) this.lastFrames.set(prelude[0].text, frame.children);
    } else if (name === "property") {
      const initial = split(contents, ";").find((source) => identOf(source[0]) === "initial-value");
      if (initial && prelude[0]) this.registered.set(prelude[0].text, initial.slice(2));
    }
  }

  #layer(path: readonly Value[], parent: Layer): Layer {
    const names = path.length === 0 ? [` ${this.#count}`] : split(path, ".").map((part) => part[0]?.text ?? "");
    return names.reduce((layer: Layer, name: string): Layer => {
      if (!layer.children.has(name)) layer.children.set(name, { id: ++this.#count, children: new Map(), rank: 0 });
      return layer.children.get(name)!;
    }, parent);
  }
}
