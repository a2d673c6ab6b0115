// Finding where statements end takes only brackets, strings, comments and addresses, and skipping the rest a
// character at a time is several times faster than tokenizing it.
import { checkCssDepth } from "../limits.ts";
import { ALIASES, LONGHANDS } from "./properties.ts";
import { SHORTHANDS } from "./shorthands.ts";
import { unescapeCss } from "./values.ts";

/** A declaration, or a rule with its block. Most never matter, so their text is left unread until one does. */
export interface Statement {
  /** The declaration, or the prelude of the rule. */
  readonly source: string;
  readonly block?: Statement[];
}

const PROPERTIES = new Set([...LONGHANDS.keys(), ...SHORTHANDS.keys(), ...ALIASES.keys()]);
const BACKSLASH = 92;
const CLOSERS = new Map([["(", ")"], ["[", "]"], ["{", "}"]]);

const IN_NAME = new Uint8Array(128);
for (const character of "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_") {
  IN_NAME[character.charCodeAt(0)] = 1;
}

/** The signs that can end a statement, or open or close something within it. */
const IS_SIGNIFICANT = new Uint8Array(128);
for (const character of ";{}()[]\"'\\/<") IS_SIGNIFICANT[character.charCodeAt(0)] = 1;

function isInName(code: number): boolean {
  return code >= 128 || IN_NAME[code] === 1;
}

function isSignificant(code: number): boolean {
  return code < 128 && IS_SIGNIFICANT[code] === 1;
}

function isNewline(code: number): boolean {
  return code === 10 || code === 12 || code === 13;
}

function isSpace(code: number): boolean {
  return code === 32 || code === 9 || isNewline(code);
}

/** The end of the escape at `start`. Up to six hexadecimal digits take one white space with them. */
function escapeEnd(css: string, start: number): number {
  let at = start + 1;
  while (at < start + 7 && parseInt(css[at] ?? "", 16) >= 0) at++;
  if (css.startsWith("\r\n", at)) return at + 2;
  return at === start + 1 || isSpace(css.charCodeAt(at)) ? at + 1 : at;
}

/** The end of the name that starts at `start`. */
export function nameEnd(css: string, start: number): number {
  let at = start;
  while (at < css.length) {
    const code = css.charCodeAt(at);
    if (isInName(code)) at++;
    else if (code === BACKSLASH && !isNewline(css.charCodeAt(at + 1))) at = escapeEnd(css, at);
    else break;
  }
  return at;
}

/** Where the string or address whose content begins at `start` ends. A line break ends a string too. */
function quotedEnd(css: string, start: number, closer: string): number {
  let at = start;
  while (at < css.length && css[at] !== closer) {
    if (closer !== ")" && isNewline(css.charCodeAt(at))) return at;
    at = css.charCodeAt(at) === BACKSLASH ? escapeEnd(css, at) : at + 1;
  }
  return at + 1;
}

function commentEnd(css: string, start: number): number {
  const closer = css.indexOf("*/", start + 2);
  return closer < 0 ? css.length : closer + 2;
}

/** The end of the name, string, unquoted `url()` or single sign at `start`. */
function pieceEnd(css: string, start: number): number {
  const first = css[start]!;
  if (first === '"' || first === "'") return quotedEnd(css, start + 1, first);
  if (first === "<" && css.startsWith("<!--", start)) return start + 4;
  const end = nameEnd(css, first === "@" || first === "#" ? start + 1 : start);
  if (css[end] !== "(" || unescapeCss(css.slice(start, end)).toLowerCase() !== "url") return Math.max(end, start + 1);
  let inside = end + 1;
  while (isSpace(css.charCodeAt(inside))) inside++;
  return css[inside] === '"' || css[inside] === "'" ? end : quotedEnd(css, inside, ")");
}

/** The end of the stretch from `start` that can be skipped. A name is left whole if it may be a `url(`. */
function plainEnd(css: string, start: number): number {
  let at = start;
  while (at < css.length && !isSignificant(css.charCodeAt(at))) at++;
  if (css[at] !== "(" && css[at] !== "\\") return at;
  while (at > start && isInName(css.charCodeAt(at - 1))) at--;
  return at > start && (css[at - 1] === "@" || css[at - 1] === "#") ? at - 1 : at;
}

/** The name that `statement` starts with in lower case, such as "color", with any escapes still in it. */
export function leadOf({ source }: Statement): string {
  return source.slice(0, nameEnd(source, 0)).toLowerCase();
}

/** Whether `statement` may be a declaration that bears on visibility. */
export function mayMatter(statement: Statement): boolean {
  if (statement.block) return false;
  const lead = leadOf(statement);
  return PROPERTIES.has(lead) || lead.startsWith("--") || lead.includes("\\");
}

/** Splits a style sheet, or the content of a `style` attribute, into statements. */
export function parseStatements(css: string, kind: "sheet" | "attribute"): Statement[] {
  const blocks: Statement[][] = [[]];
  /** What closes each bracket that is open within the current statement. */
  const brackets: string[] = [];
  let from = -1;
  const finish = (to: number, block?: Statement[]): void => {
    if (from >= 0 || block) blocks.at(-1)!.push({ source: from < 0 ? "" : css.slice(from, to), block });
    from = -1;
  };
  for (let at = 0; at < css.length;) {
    const start = at++;
    if (isSpace(css.charCodeAt(start))) continue;
    const sign = css[start]!;
    const isOutside = brackets.length === 0;
    const atTop = blocks.length === 1 && kind === "sheet";
    if (sign === "/" && css[at] === "*") at = commentEnd(css, start);
    else if (atTop && from < 0 && css.startsWith("<!--", start)) at += 3;
    else if (atTop && from < 0 && css.startsWith("-->", start)) at += 2;
    // At the top of a sheet a stray semicolon becomes part of the next selector, and voids it.
    else if (sign === ";" && isOutside && (!atTop || css[from] === "@")) finish(start);
    else if (sign === "{" && isOutside && !(from >= 0 && css.startsWith("--", from))) {
      const block: Statement[] = [];
      finish(start, block);
      checkCssDepth(blocks.push(block));
    } else if (sign === "}" && isOutside && blocks.length > 1) {
      finish(start);
      blocks.pop();
    } else {
      at = plainEnd(css, pieceEnd(css, start));
      if (from < 0) from = start;
      if (sign === "(" || sign === "[" || sign === "{") checkCssDepth(brackets.push(CLOSERS.get(sign)!));
      else if (!isOutside && sign === brackets.at(-1)) brackets.pop();
    }
  }
  finish(css.length);
  return blocks[0]!;
}
