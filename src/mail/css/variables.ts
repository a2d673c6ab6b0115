import { type Allowance, checkCssDepth } from "../limits.ts";
import { countValues, identOf, type Value } from "./values.ts";

/** Browsers also give up on a value that doubles at each reference. */
const MAX_EXPANDED_VALUES = 2_000;

/** The custom properties of one element. Each is expanded when first used, and only once. */
export class Variables {
  readonly #declared: ReadonlyMap<string, readonly Value[]>;
  readonly #parent: Variables | undefined;
  readonly #allowance: Allowance;
  readonly #expanded = new Map<string, readonly Value[] | undefined>();

  constructor(declared: ReadonlyMap<string, readonly Value[]>, parent: Variables | undefined, allowance: Allowance) {
    this.#declared = declared;
    this.#parent = parent;
    this.#allowance = allowance;
  }

  /** `values` with each `var()` replaced. Undefined when one has neither a value nor a fallback. */
  substitute(values: readonly Value[], depth: number = 0): readonly Value[] | undefined {
    checkCssDepth(depth);
    const result: Value[] = [];
    let size = 0;
    for (const value of values) {
      const replacement = this.#replace(value, depth);
      if (!replacement) return undefined;
      const count = countValues(replacement);
      this.#allowance.spend(1 + count);
      size += count;
      if (size > MAX_EXPANDED_VALUES) return undefined;
      result.push(...replacement);
    }
    return result;
  }

  #replace(value: Value, depth: number): readonly Value[] | undefined {
    if (value.children.length === 0) return [value];
    if (value.kind !== "function" || (value.name !== "var" && value.name !== "env")) {
      const children = this.substitute(value.children, depth + 1);
      return children && [{ ...value, children }];
    }
    const found = this.#lookUp(value.children[0]!.text, depth);
    return found ?? (value.children.length > 1 ? this.substitute(value.children.slice(2), depth + 1) : undefined);
  }

  #lookUp(name: string, depth: number): readonly Value[] | undefined {
    this.#allowance.spend(1);
    if (this.#expanded.has(name)) return this.#expanded.get(name);
    // Until it is expanded the property has no value, which is what ends a cycle.
    this.#expanded.set(name, undefined);
    const declared = this.#declared.get(name);
    const keyword = declared?.length === 1 ? identOf(declared[0]) : "";
    if (keyword === "initial") return undefined;
    const inherits = !declared || keyword === "inherit" || keyword === "unset";
    const values = inherits ? this.#parent && this.#parent.#lookUp(name, depth) : this.substitute(declared, depth + 1);
    this.#expanded.set(name, values);
    return values;
  }
}
