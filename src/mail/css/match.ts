import { type Element, isElement, isText } from "../dom.ts";
import { type Allowance, OverLimitError } from "../limits.ts";
import { cached } from "./memo.ts";
import type { Selector, Simple } from "./selector.ts";

type Nth = Extract<Simple, { kind: "nth" }>;
type Among = Nth["among"];

const NO_CLASSES: ReadonlySet<string> = new Set();
/** Nested rules and `:is()` multiply the depth of a selector. This keeps matching well inside the call stack. */
const MAX_MATCH_DEPTH = 300;

function matchesText(actual: string, operator: string, wanted: string): boolean {
  if (operator === "") return true;
  if (operator === "=") return actual === wanted;
  if (operator === "|") return actual === wanted || actual.startsWith(`${wanted}-`);
  if (wanted === "") return false;
  if (operator === "~") return actual.split(/[ \t\n\f\r]+/).includes(wanted);
  if (operator === "^") return actual.startsWith(wanted);
  if (operator === "$") return actual.endsWith(wanted);
  return actual.includes(wanted);
}

/** Matches selectors against a document that does not change meanwhile. Every step is paid from an allowance. */
export class Matcher {
  readonly #quirks: boolean;
  readonly #allowance: Allowance;
  readonly #classes = new Map<string, ReadonlySet<string>>();
  /** For " " and "~": whether the element, or any further one in that direction, matches the selector's left part. */
  readonly #reached = new Map<Selector, Map<Element, boolean>>();
  readonly #places = new Map<Among, Map<Element, [fromStart: number, group: { size: number }]>>();
  #depth = 0;

  constructor(quirks: boolean, allowance: Allowance) {
    this.#quirks = quirks;
    this.#allowance = allowance;
  }

  /** A class or id as it is compared: quirks mode ignores case. */
  fold(name: string): string {
    return this.#quirks ? name.toLowerCase() : name;
  }

  /** The element's classes, folded. */
  classesOf(element: Element): ReadonlySet<string> {
    const names = element.getAttribute("class");
    return names ? cached(this.#classes, names, () => new Set(this.fold(names).split(/[ \t\n\f\r]+/))) : NO_CLASSES;
  }

  /** Whether `element` matches. `anchor` is the subject of the `:has()` that the selector stands in. */
  matches(element: Element, selector: Selector, anchor?: Element): boolean {
    if (++this.#depth > MAX_MATCH_DEPTH) throw new OverLimitError("its styles are nested too deeply");
    this.#allowance.spend(1);
    const result = selector.tests.every((test) => this.#passes(element, test)) &&
      this.#leftMatches(element, selector, anchor);
    this.#depth--;
    return result;
  }

  #leftMatches(element: Element, selector: Selector, anchor: Element | undefined): boolean {
    const { left } = selector;
    if (!left && !anchor) return true;
    const combinator = selector.combinator || " ";
    const step = (from: Element): Element | null =>
      combinator === " " || combinator === ">" ? from.parentElement : this.#previous(from);
    const test = (other: Element): boolean => left ? this.matches(other, left, anchor) : other === anchor;
    let other = step(element);
    if (combinator === ">" || combinator === "+") return other !== null && test(other);
    const known = anchor ? undefined : cached(this.#reached, selector, () => new Map<Element, boolean>());
    const passed: Element[] = [];
    while (other && !known?.has(other) && !test(other)) {
      passed.push(other);
      other = step(other);
    }
    const result = other !== null && (known?.get(other) ?? true);
    this.#allowance.spend(2 * passed.length);
    for (const each of passed) known?.set(each, result);
    return result;
  }

  #previous(element: Element): Element | null {
    let node = element.previousSibling;
    for (; node && !isElement(node); node = node.previousSibling) this.#allowance.spend(1);
    return node;
  }

  #passes(element: Element, test: Simple): boolean {
    this.#allowance.spend(1);
    switch (test.kind) {
      case "tag":
        return element.localName.toLowerCase() === test.name;
      case "id":
        return this.fold(this.#attribute(element, "id") ?? "") === this.fold(test.name);
      case "class":
        return this.classesOf(element).has(this.fold(test.name));
      case "attribute": {
        const actual = this.#attribute(element, test.name);
        if (actual === null) return false;
        const anyCase = test.anyCase ||
          /^(?:align|valign|bgcolor|color|dir|face|lang|rel|target|type)$/.test(test.name);
        return anyCase
          ? matchesText(actual.toLowerCase(), test.operator, test.value.toLowerCase())
          : matchesText(actual, test.operator, test.value);
      }
      case "is":
      case "not":
        return test.selectors.some((selector) => this.matches(element, selector)) === (test.kind === "is");
      case "has":
        return test.selectors.some((selector) => this.#has(element, selector));
      case "nth":
        return this.#isNth(element, test);
      case "lang":
      case "dir":
        return matchesText(this.#inherited(element, test.kind) ?? (test.kind === "dir" ? "ltr" : ""), "|", test.name);
      case "state":
        return this.#inState(element, test.name);
    }
  }

  #attribute(element: Element, name: string): string | null {
    const value = element.getAttribute(name);
    this.#allowance.spend(1 + ((value?.length ?? 0) >> 5));
    return value;
  }

  #inherited(element: Element, name: string): string | undefined {
    for (let each: Element | null = element; each; each = each.parentElement) {
      const value = this.#attribute(each, name);
      if (value !== null) return value.toLowerCase();
    }
    return undefined;
  }

  #has(anchor: Element, selector: Selector): boolean {
    let first = selector;
    while (first.left) first = first.left;
    const search = (start: Element | null): boolean => {
      const pending = [start];
      while (pending.length > 0) {
        const element = pending.pop();
        if (!element) continue;
        if (this.matches(element, selector, anchor)) return true;
        const single = first === selector;
        if (!single || first.combinator !== "+") pending.push(element.nextElementSibling);
        if (!single || first.combinator === "") pending.push(element.firstElementChild);
      }
      return false;
    };
    const sideways = first.combinator === "+" || first.combinator === "~";
    return search(sideways ? anchor.nextElementSibling : anchor.firstElementChild);
  }

  #isNth(element: Element, { among, step, offset, fromEnd }: Nth): boolean {
    const places = cached(this.#places, among, () => new Map<Element, [number, { size: number }]>());
    if (!places.has(element)) {
      const groups = new Map<string, { size: number }>();
      for (let node = element.parentNode!.firstChild; node; node = node.nextSibling) {
        this.#allowance.spend(1);
        const sibling = node;
        if (!isElement(sibling)) continue;
        const counts = typeof among === "string" || among.some((selector) => this.matches(sibling, selector));
        const group = cached(groups, among === "type" ? sibling.localName : "", () => ({ size: 0 }));
        places.set(sibling, [counts ? ++group.size : NaN, group]);
      }
    }
    const [place, group] = places.get(element)!;
    const distance = (fromEnd ? group.size + 1 - place : place) - offset;
    return step === 0 ? distance === 0 : distance % step === 0 && distance / step >= 0;
  }

  /** Nobody hovers, focuses or has visited anything. */
  #inState(element: Element, name: string): boolean {
    const isControl = (): boolean => /^(?:input|button|select|textarea|option|fieldset)$/.test(element.localName);
    if (name === "root" || name === "scope") return element.parentElement === null;
    if (name.endsWith("link")) return element.localName === "a" && element.hasAttribute("href");
    if (name === "checked") return isControl() && (element.hasAttribute("checked") || element.hasAttribute("selected"));
    if (name === "disabled" || name === "required") return isControl() && element.hasAttribute(name);
    if (name === "enabled") return isControl() && !element.hasAttribute("disabled");
    if (name === "open") return element.hasAttribute("open");
    if (name === "read-only") return !isControl();
    if (name === "defined") return !element.localName.includes("-");
    return name === "empty" && this.#isEmpty(element);
  }

  #isEmpty(element: Element): boolean {
    for (let child = element.firstChild; child; child = child.nextSibling) {
      this.#allowance.spend(1);
      if (isElement(child) || isText(child)) return false;
    }
    return true;
  }
}
