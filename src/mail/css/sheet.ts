import type { Allowance } from "../limits.ts";
import { isSupported, matchesMedia } from "./conditions.ts";
import { addressOf, embeddedSheet } from "./data_url.ts";
import { parseSelectors, type Selector } from "./selector.ts";
import { leadOf, mayMatter, nameEnd, parseStatements, type Statement } from "./statements.ts";
import { parseValues, split, type Value } from "./values.ts";

/** A cascade layer. Its rank is known only once every sheet is read. */
export interface Layer {
  readonly id: number;
  readonly children: Map<string, Layer>;
  rank: number;
}

/** Declarations as written, read only if their rule ever matches, each with its place in the source. */
export type Block = { statement: Statement; order: number }[];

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
  readonly imported?: boolean;
  /** Equal for equal selectors, so that a rule repeated a thousand times is matched once. */
  readonly key: number;
}

function isLastFrame({ source }: Statement): boolean {
  return parseValues(source).some((offset) => offset.name === "to" || offset.number === 100);
}

/** The style sheets of one mail, flattened to the rules that apply on a desktop screen. */
export class Sheets {
  readonly #rules = new Map<string, Rule>();
  readonly #selectors = new Map<string, { selectors: Selector[] | undefined; key: number }>();
  readonly #root: Layer = { id: 0, children: new Map(), rank: 0 };
  readonly #allowance: Allowance;
  readonly #classes: ReadonlySet<string>;
  #count = 0;
  /** The last frame of each animation, by name. */
  readonly lastFrames: Map<string, readonly Statement[]> = new Map();
  /** The initial values that `@property` gives to custom properties. */
  readonly registered: Map<string, readonly Value[]> = new Map();

  /** `classes` are all the class names in the document, in lower case. */
  constructor(classes: ReadonlySet<string>, allowance: Allowance) {
    this.#classes = classes;
    this.#allowance = allowance;
  }

  /** Reads one more sheet. */
  add(css: string): void {
    this.#readBlock(parseStatements(css, "sheet"), { layer: this.#root, contained: false, key: 0 });
  }

  /** All rules, with their layers ranked from weakest to strongest. */
  rules(): Rule[] {
    const pending = [this.#root];
    let rank = this.#count;
    for (let layer = pending.pop(); layer; layer = pending.pop()) {
      layer.rank = rank--;
      for (const child of layer.children.values()) pending.push(child);
    }
    return [...this.#rules.values()];
  }

  #readBlock(statements: readonly Statement[], scope: Scope): void {
    let rule: Rule | undefined;
    for (const statement of statements) {
      if (statement.source.startsWith("@")) this.#readAtRule(parseValues(statement.source), statement.block, scope);
      else if (statement.block) this.#readStyleRule(statement.source, statement.block, scope);
      else if (scope.selectors && mayMatter(statement)) {
        rule ??= this.#ruleFor(scope.selectors, scope);
        rule.block.push({ statement, order: ++this.#count });
      }
    }
  }

  #ruleFor(selectors: readonly Selector[], { layer, contained, key }: Scope): Rule {
    const ruleKey = `${key} ${layer.id} ${contained}`;
    if (!this.#rules.has(ruleKey)) {
      this.#allowance.spend(selectors.length);
      this.#rules.set(ruleKey, { selectors, layer, contained, block: [] });
    }
    return this.#rules.get(ruleKey)!;
  }

  #readStyleRule(prelude: string, block: readonly Statement[], scope: Scope): void {
    const hasNestedRules = block.some((statement) => statement.block);
    if (!hasNestedRules && (this.#lacksFirstClass(prelude) || !block.some(mayMatter))) return;
    const written = `${scope.key} ${prelude}`;
    let parsed = this.#selectors.get(written);
    if (!parsed) {
      this.#allowance.spend((scope.selectors?.length ?? 0) * prelude.length);
      const selectors = parseSelectors(parseValues(prelude), scope.selectors);
      parsed = { selectors, key: ++this.#count };
      this.#selectors.set(written, parsed);
    }
    const { selectors, key } = parsed;
    if (selectors) this.#readBlock(block, { layer: scope.layer, contained: scope.contained, selectors, key });
  }

  /** Templates carry many rules that they never use, and most of those start with a class that no element has. */
  #lacksFirstClass(prelude: string): boolean {
    if (!prelude.startsWith(".") || prelude.includes(",") || prelude.includes("\\")) return false;
    return !this.#classes.has(prelude.slice(1, nameEnd(prelude, 1)).toLowerCase());
  }

  #readAtRule([keyword, ...prelude]: readonly Value[], block: readonly Statement[] | undefined, scope: Scope): void {
    const name = keyword?.name ?? "";
    if (name === "import") this.#import(prelude, scope);
    else if (block) this.#readAtBlock(name, prelude, block, scope);
    else if (name === "layer") {
      for (const path of split(prelude, ",")) this.#layer(path, scope.layer);
    }
  }

  #import([address, ...media]: readonly Value[], scope: Scope): void {
    // Each level is decoded and read again, so only one is followed.
    if (scope.imported || scope.selectors || !matchesMedia(media)) return;
    this.#readBlock(parseStatements(embeddedSheet(addressOf(address)), "sheet"), { ...scope, imported: true });
  }

  #readAtBlock(name: string, prelude: readonly Value[], block: readonly Statement[], scope: Scope): void {
    const [subject] = prelude;
    switch (name) {
      case "media":
        if (matchesMedia(prelude)) this.#readBlock(block, scope);
        break;
      case "supports":
        if (isSupported(prelude)) this.#readBlock(block, scope);
        break;
      case "layer":
        this.#readBlock(block, { ...scope, layer: this.#layer(prelude, scope.layer) });
        break;
      case "container": {
        // A container is taken to be as wide as the window.
        const query = subject?.kind === "ident" && subject.name !== "not" ? prelude.slice(1) : prelude;
        if (matchesMedia(query)) this.#readBlock(block, { ...scope, contained: true });
        break;
      }
      case "scope": {
        const selectors = subject?.kind === "(" ? parseSelectors(subject.children) : scope.selectors;
        this.#readBlock(block, { ...scope, selectors, key: ++this.#count });
        break;
      }
      case "keyframes":
      case "-webkit-keyframes":
        if (subject) this.lastFrames.set(subject.text, block.findLast(isLastFrame)?.block ?? []);
        break;
      case "property": {
        const initial = block.findLast((statement) => leadOf(statement) === "initial-value");
        if (subject && initial) this.registered.set(subject.text, parseValues(initial.source).slice(2));
        break;
      }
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
