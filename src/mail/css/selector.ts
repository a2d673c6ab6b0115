import { checkCssDepth } from "../limits.ts";
import { identOf, isDelim, nameSet, split, type Value } from "./values.ts";

/** One test of an element. */
export type Simple =
  | { kind: "tag" | "id" | "class" | "state"; name: string }
  | { kind: "attribute"; name: string; operator: string; value: string; anyCase: boolean }
  | { kind: "is" | "not" | "has"; selectors: readonly Selector[] }
  | { kind: "nth"; step: number; offset: number; fromEnd: boolean; among: "all" | "type" | readonly Selector[] }
  | { kind: "lang" | "dir"; name: string };

/** A selector, seen from its rightmost compound. */
export interface Selector {
  readonly tests: readonly Simple[];
  /** How `left` relates to this compound: " ", ">", "+" or "~". Inside `:has()` it may be set without `left`. */
  readonly combinator: string;
  readonly left: Selector | undefined;
  readonly specificity: number;
  readonly pseudoElement: string;
}

const ID = 2 ** 20;
const CLASS = 2 ** 10;
/** One unknown pseudo-class voids the whole rule, so the valid ones that never match here are listed too. */
const STATES = nameSet(`root scope empty link any-link -webkit-any-link checked disabled enabled required optional open
  defined read-only read-write hover active focus focus-within focus-visible visited target indeterminate default valid
  invalid user-valid user-invalid in-range out-of-range placeholder-shown autofill -webkit-autofill fullscreen modal
  popover-open host`);
const LEGACY_PSEUDO_ELEMENTS = nameSet("before after first-line first-letter");
const PSEUDO_ELEMENTS = nameSet(
  "selection marker placeholder backdrop file-selector-button details-content target-text",
);

const NAMED_FORMULAS = new Map(Object.entries({ odd: "2n+1", even: "2n" }));

function highest(selectors: readonly Selector[]): number {
  return selectors.reduce((most, selector) => Math.max(most, selector.specificity), 0);
}

function attribute(values: readonly Value[]): Simple | undefined {
  const [name, ...rest] = values;
  if (name?.kind !== "ident") return undefined;
  if (rest.length === 0) return { kind: "attribute", name: name.name, operator: "", value: "", anyCase: false };
  const equals = rest.findIndex((value) => isDelim(value, "="));
  const operator = equals === 0 ? "=" : rest[0]!.text;
  const [value, flag, extra] = rest.slice(equals + 1);
  if (equals < 0 || equals > 1 || !"=~|^$*".includes(operator) || extra) return undefined;
  if (value?.kind !== "ident" && value?.kind !== "string") return undefined;
  return { kind: "attribute", name: name.name, operator, value: value.text, anyCase: identOf(flag) === "i" };
}

function nth({ name, children }: Value, parent: readonly Selector[] | undefined): Simple | undefined {
  const of = children.findIndex((value) => identOf(value) === "of");
  const written = children.slice(0, of < 0 ? undefined : of).map((value) => value.text).join("").toLowerCase();
  const formula = NAMED_FORMULAS.get(written) ?? written;
  const parts = /^(?:([+-]?)(\d{0,9})n)?([+-]?\d{1,9})?$/.exec(formula);
  const among = of >= 0 ? parseList(children.slice(of + 1), parent) : name.endsWith("type") ? "type" : "all";
  if (!parts || !formula || !among) return undefined;
  const step = parts[2] === undefined ? 0 : Number(parts[1] + (parts[2] || "1"));
  return { kind: "nth", step, offset: Number(parts[3] ?? 0), fromEnd: name.includes("last"), among };
}

/** The tests that a pseudo-class stands for, and its specificity. */
function pseudoClass(value: Value, parent: readonly Selector[] | undefined): [Simple[], number] | undefined {
  const { name, children } = value;
  if (value.kind === "ident") {
    const [, place, group] = /^(first|last|only)-(child|of-type)$/.exec(name) ?? [];
    if (!place) return STATES.has(name) ? [[{ kind: "state", name }], CLASS] : undefined;
    const ends = place === "only" ? [false, true] : [place === "last"];
    const among = group === "child" ? "all" : "type";
    return [ends.map((fromEnd): Simple => ({ kind: "nth", step: 0, offset: 1, fromEnd, among })), CLASS];
  }
  if (value.kind !== "function") return undefined;
  if (name === "is" || name === "where" || name === "-webkit-any") {
    const selectors = split(children, ",").flatMap((part) => complex(part, parent, false) ?? []);
    return [[{ kind: "is", selectors }], name === "where" ? 0 : highest(selectors)];
  }
  if (name === "not" || name === "has") {
    const selectors = parseList(children, parent, name === "has");
    return selectors && [[{ kind: name, selectors }], highest(selectors)];
  }
  if (name === "lang" || name === "dir") return [[{ kind: name, name: children[0]?.name ?? "" }], CLASS];
  const test = /^nth-(?:last-)?(?:child|of-type)$/.test(name) ? nth(value, parent) : undefined;
  return test && [[test], CLASS];
}

function isCombinator(value: Value): boolean {
  return value.kind === "delim" && (value.text === ">" || value.text === "+" || value.text === "~");
}

function complex(
  values: readonly Value[],
  parent: readonly Selector[] | undefined,
  relative: boolean,
): Selector | undefined {
  let left: Selector | undefined;
  let tests: Simple[] = [];
  let combinator = "";
  let pseudoElement = "";
  let specificity = 0;
  let started = false;
  let compounds = 0;
  const add = (test: Simple, weight: number): void => {
    tests.push(test);
    specificity += weight;
  };
  for (let index = 0; index < values.length; index++) {
    const value = values[index]!;
    const next = values[index + 1];
    if (started && (value.spaced || isCombinator(value))) {
      if (pseudoElement) return undefined;
      checkCssDepth(++compounds);
      left = { tests, combinator, left, specificity, pseudoElement };
      tests = [];
      combinator = " ";
      started = false;
    }
    if (isCombinator(value)) {
      if (combinator.trim() || (!left && !relative)) return undefined;
      combinator = value.text;
      continue;
    }
    if (isDelim(value, "*") && isDelim(next, "|")) {
      index++;
      continue;
    }
    if (value.kind === "ident" && !started) add({ kind: "tag", name: value.name }, 1);
    else if (value.kind === "hash" && value.number === 0) add({ kind: "id", name: value.text }, ID);
    else if (isDelim(value, ".") && next?.kind === "ident" && !next.spaced) {
      add({ kind: "class", name: values[++index]!.text }, CLASS);
    } else if (isDelim(value, "&")) {
      add(parent ? { kind: "is", selectors: parent } : { kind: "state", name: "root" }, highest(parent ?? []));
    } else if (value.kind === "[") {
      const test = attribute(value.children);
      if (!test) return undefined;
      add(test, CLASS);
    } else if (isDelim(value, ":") && (isDelim(next, ":") || LEGACY_PSEUDO_ELEMENTS.has(identOf(next)))) {
      index += isDelim(next, ":") ? 2 : 1;
      pseudoElement = identOf(values[index]);
      const known = LEGACY_PSEUDO_ELEMENTS.has(pseudoElement) || PSEUDO_ELEMENTS.has(pseudoElement);
      if (!known && !pseudoElement.startsWith("-webkit-")) return undefined;
    } else if (isDelim(value, ":") && next && !next.spaced) {
      const found = pseudoClass(values[++index]!, parent);
      if (!found) return undefined;
      const [added, weight] = found;
      tests.push(...added);
      specificity += weight;
    } else if (!isDelim(value, "*") || started) return undefined;
    started = true;
  }
  return started ? { tests, combinator, left, specificity, pseudoElement } : undefined;
}

function parseList(
  values: readonly Value[],
  parent?: readonly Selector[],
  relative: boolean = false,
): Selector[] | undefined {
  const selectors = split(values, ",").map((part) => complex(part, parent, relative));
  return selectors.includes(undefined) ? undefined : selectors as Selector[];
}

function mentionsParent(value: Value): boolean {
  return isDelim(value, "&") || value.children.some(mentionsParent);
}

const PARENT: Value = { kind: "delim", text: "&", name: "&", number: 0, spaced: false, children: [] };

/** Reads a selector list, nested in `parent` if given. Undefined when any part is invalid, which voids the rule. */
export function parseSelectors(values: readonly Value[], parent?: readonly Selector[]): Selector[] | undefined {
  if (!parent) return parseList(values);
  const selectors = split(values, ",").map(([first, ...rest]): Selector | undefined => {
    if (!first) return undefined;
    const anchored = !isCombinator(first) && [first, ...rest].some(mentionsParent);
    return complex(anchored ? [first, ...rest] : [PARENT, { ...first, spaced: true }, ...rest], parent, false);
  });
  return selectors.includes(undefined) ? undefined : selectors as Selector[];
}
