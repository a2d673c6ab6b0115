// Only css-tree's tokenizer is used. Its parser clears a buffer as long as the largest input so far on every call,
// which is quadratic over many style attributes, and recovers from errors differently than browsers do.
import * as tokenizer from "css-tree/tokenizer";
import { ident, string } from "css-tree/utils";
import { checkCssDepth } from "../limits.ts";

/** What a component value is. Brackets and punctuation stand for themselves. */
export type Kind = "ident" | "function" | "at" | "hash" | "string" | "url" | "number" | "delim" | "(" | "[" | "{";

/** A component value of CSS Syntax: a token, or a bracketed group of them. */
export interface Value {
  readonly kind: Kind;
  /** The decoded text as written. For a number, its source. */
  readonly text: string;
  /** `text` in lower case. For a number, its unit: "", "%", "px" and so on. */
  readonly name: string;
  readonly number: number;
  /** Whether white space came before it. */
  readonly spaced: boolean;
  readonly children: readonly Value[];
}

const NONE: readonly Value[] = [];
const CLOSERS: Partial<Record<Kind, string>> = { "function": ")", "(": ")", "[": "]", "{": "}" };

function token(
  kind: Kind,
  text: string,
  spaced: boolean,
  children: readonly Value[] = NONE,
  number: number = 0,
): Value {
  return { kind, text, name: text.toLowerCase(), number, spaced, children };
}

function readToken(type: number, source: string, spaced: boolean): Value {
  switch (type) {
    case tokenizer.Ident:
      return token("ident", unescapeCss(source), spaced);
    case tokenizer.Function:
      return token("function", unescapeCss(source.slice(0, -1)), spaced, []);
    case tokenizer.AtKeyword:
      return token("at", unescapeCss(source.slice(1)), spaced);
    case tokenizer.Hash:
      // `#1a` is a colour but not an id selector; `number` marks it, since decoding loses the difference.
      return token("hash", unescapeCss(source.slice(1)), spaced, NONE, /^#-?\d/.test(source) ? 1 : 0);
    case tokenizer.String:
      return token("string", string.decode(source), spaced);
    case tokenizer.Url:
      return token("url", source.slice(4, -1).trim(), spaced);
    case tokenizer.Number:
    case tokenizer.Percentage:
    case tokenizer.Dimension: {
      const end = tokenizer.consumeNumber(source, 0);
      const name = unescapeCss(source.slice(end)).toLowerCase();
      return { kind: "number", text: source, name, number: Number(source.slice(0, end)), spaced, children: NONE };
    }
    case tokenizer.LeftParenthesis:
    case tokenizer.LeftSquareBracket:
    case tokenizer.LeftCurlyBracket:
      return token(source as Kind, "", spaced, []);
    default:
      return token("delim", source, spaced);
  }
}

/** Reads CSS into component values, without white space and comments. */
export function parseValues(css: string): Value[] {
  const root: Value[] = [];
  const open: Value[] = [];
  let current = root;
  let spaced = false;
  tokenizer.tokenize(css, (type: number, start: number, end: number): void => {
    if (type === tokenizer.WhiteSpace) spaced = true;
    if (type === tokenizer.WhiteSpace || type === tokenizer.Comment) return;
    const value = readToken(type, css.slice(start, end), spaced);
    spaced = false;
    if (value.kind === "delim" && open.length > 0 && value.text === CLOSERS[open.at(-1)!.kind]) {
      open.pop();
      current = open.at(-1)?.children as Value[] | undefined ?? root;
      return;
    }
    current.push(value);
    if (value.children === NONE) return;
    checkCssDepth(open.push(value));
    current = value.children as Value[];
  });
  return root;
}

/** `css` with its backslash escapes decoded. */
export function unescapeCss(css: string): string {
  return css.includes("\\") ? ident.decode(css) : css;
}

/** Whether `value` is the punctuation `text`. */
export function isDelim(value: Value | undefined, text: string): boolean {
  return value?.kind === "delim" && value.text === text;
}

/** The name of `value` if it is an identifier, else "". */
export function identOf(value: Value | undefined): string {
  return value?.kind === "ident" ? value.name : "";
}

/** Splits `values` at each top-level `separator`. */
export function split(values: readonly Value[], separator: string): Value[][] {
  const parts: Value[][] = [[]];
  for (const value of values) {
    if (isDelim(value, separator)) parts.push([]);
    else parts.at(-1)!.push(value);
  }
  return parts;
}

/** How many values there are, at any depth. */
export function countValues(values: readonly Value[]): number {
  let count = values.length;
  for (const value of values) count += countValues(value.children);
  return count;
}

/** A set of the space-separated `names`. */
export function nameSet(names: string): ReadonlySet<string> {
  return new Set(names.trim().split(/\s+/));
}
