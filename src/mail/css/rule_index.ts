import type { Element } from "../dom.ts";
import type { Allowance } from "../limits.ts";
import type { Matcher } from "./match.ts";
import { cached } from "./memo.ts";
import type { Selector } from "./selector.ts";
import type { Rule } from "./sheet.ts";

/** A rule, with the one of its selectors that an element matched. */
export interface Match {
  readonly rule: Rule;
  readonly selector: Selector;
}

const ANY = "*";

/**
 * Finds the rules for each element of a walk without trying them all. A selector is filed under the rarest name that
 * its subject must have, and then under the rarest that an ancestor must have.
 */
export class RuleIndex {
  readonly #buckets = new Map<string, Map<string, Match[]>>();
  /** How many selectors ask for each name. */
  readonly #demand = new Map<string, number>();
  /** How many open elements have each name. */
  readonly #above = new Map<string, number>([[ANY, 1]]);
  /** For each value of a `class` attribute, the names in it that any selector asks for. */
  readonly #classNames = new Map<string, string[]>();
  readonly #open: string[][] = [];
  readonly #matcher: Matcher;
  readonly #allowance: Allowance;
  /** The attributes that any selector asks for. */
  readonly #attributes = new Set<string>();

  constructor(rules: readonly Rule[], matcher: Matcher, allowance: Allowance) {
    this.#matcher = matcher;
    this.#allowance = allowance;
    const entries: (Match & { own: string[]; above: string[] })[] = [];
    for (const rule of rules) {
      for (const selector of rule.selectors) {
        const own = this.#addNames(selector, []);
        const above = this.#namesAbove(selector);
        entries.push({ rule, selector, own, above });
        for (const name of own.concat(above)) this.#demand.set(name, (this.#demand.get(name) ?? 0) + 1);
      }
    }
    for (const entry of entries) {
      const bucket = cached(this.#buckets, this.#rarest(entry.own), () => new Map<string, Match[]>());
      cached(bucket, this.#rarest(entry.above), () => []).push(entry);
    }
  }

  /** The rules that match `element`, which then counts as an ancestor until {@linkcode leave}. */
  enter(element: Element): Match[] {
    const names = this.#buckets.size === 0 ? [] : this.#namesOf(element);
    const matches: Match[] = [];
    this.#search(element, ANY, matches);
    for (const name of names) this.#search(element, name, matches);
    for (const name of names) this.#above.set(name, (this.#above.get(name) ?? 0) + 1);
    this.#open.push(names);
    return matches;
  }

  /** Closes the element that was entered last. */
  leave(): void {
    for (const name of this.#open.pop()!) {
      const count = this.#above.get(name)!;
      if (count > 1) this.#above.set(name, count - 1);
      else this.#above.delete(name);
    }
  }

  #search(element: Element, name: string, matches: Match[]): void {
    const bucket = this.#buckets.get(name);
    if (!bucket) return;
    this.#allowance.spend(Math.min(bucket.size, this.#above.size) / 4);
    for (const above of (bucket.size < this.#above.size ? bucket : this.#above).keys()) {
      if (!this.#above.has(above)) continue;
      for (const match of bucket.get(above) ?? []) {
        if (this.#matcher.matches(element, match.selector)) matches.push(match);
      }
    }
  }

  #rarest(names: readonly string[]): string {
    // Many elements share a tag, so any class, id or attribute narrows more.
    const cost = (name: string): number => this.#demand.get(name)! + (/^[#.[]/.test(name) ? 0 : 8);
    return names.length === 0 ? ANY : names.reduce((best, name) => cost(name) < cost(best) ? name : best);
  }

  #addNames({ tests }: Selector, names: string[]): string[] {
    for (const test of tests) {
      if (test.kind === "tag") names.push(test.name);
      else if (test.kind === "id") names.push(`#${this.#matcher.fold(test.name)}`);
      else if (test.kind === "class") names.push(`.${this.#matcher.fold(test.name)}`);
      else if (test.kind === "attribute") {
        this.#attributes.add(test.name);
        names.push(test.operator === "=" ? `[${test.name}=${test.value.toLowerCase()}` : `[${test.name}`);
      }
    }
    return names;
  }

  #namesAbove(selector: Selector): string[] {
    const names: string[] = [];
    for (let part = selector; part.left; part = part.left) {
      if (part.combinator === " " || part.combinator === ">") this.#addNames(part.left, names);
    }
    return names;
  }

  /** The names of `element` that any selector asks for. */
  #namesOf(element: Element): string[] {
    const names: string[] = [];
    this.#addIfAsked(element.localName.toLowerCase(), names);
    for (const { name, value } of element.attributes) {
      if (name === "id") this.#addIfAsked(`#${this.#matcher.fold(value)}`, names);
      if (name === "class") {
        for (const each of cached(this.#classNames, value, () => this.#classNamesOf(element))) names.push(each);
      }
      if (!this.#attributes.has(name)) continue;
      this.#addIfAsked(`[${name}`, names);
      this.#addIfAsked(`[${name}=${value.toLowerCase()}`, names);
    }
    return names;
  }

  #classNamesOf(element: Element): string[] {
    const names: string[] = [];
    for (const each of this.#matcher.classesOf(element)) this.#addIfAsked(`.${each}`, names);
    return names;
  }

  #addIfAsked(name: string, names: string[]): void {
    if (this.#demand.has(name)) names.push(name);
  }
}
