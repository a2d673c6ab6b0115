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
  /** The name that it starts with in lower case, such as "color" or "@media", with any escapes still in it. */
  readonly lead: string;
  readonly block?: Statement[];
  /** Whether it may be a declaration that bears on visibility. */
  readonly mayMatter: boolean;
}

const PROPERTIES = new Set([...LONGHANDS.keys(), ...SHORTHANDS.keys(), ...ALIASES.keys()]);
const BACKSLASH = 92;
const CLOSERS = new Map([["(", ")"], ["[", "]"], ["{", "}"]]);

const IN_NAME = new Uint8Array(128);
for (const character of "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_") {
  IN_NAME[character.charCodeAt(0)] = 1;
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
    if (code >= 128 || IN_NAME[code]) at++;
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

/** Splits a style sheet, or the content of a `style` attribute, into statements. */
export function parseStatements(css: string, kind: "sheet" | "attribute"): Statement[] {
  const blocks: Statement[][] = [[]];
  /** What closes each bracket that is open within the current statement. */
  const brackets: string[] = [];
  let from = -1;
  let to = 0;
  let lead = "";
  const finish = (block?: Statement[]): void => {
    if (from >= 0 || block) {
      const mayMatter = !block && (PROPERTIES.has(lead) || lead.startsWith("--") || lead.includes("\\"));
      blocks.at(-1)!.push({ source: from < 0 ? "" : css.slice(from, to), lead, block, mayMatter });
    }
    from = -1;
    lead = "";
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
    else if (sign === ";" && isOutside && (!atTop || lead.startsWith("@"))) finish();
    else if (sign === "{" && isOutside && !lead.startsWith("--")) {
      const block: Statement[] = [];
      finish(block);
      checkCssDepth(blocks.push(block));
    } else if (sign === "}" && isOutside && blocks.length > 1) {
      finish();
      blocks.pop();
    } else {
      at = pieceEnd(css, start);
      to = at;
      if (from < 0) {
        from = start;
        lead = css.slice(start, at).toLowerCase();
      }
      if (sign === "(" || sign === "[" || sign === "{") checkCssDepth(brackets.push(CLOSERS.get(sign)!));
      else if (!isOutside && sign === brackets.at(-1)) brackets.pop();
    }
  }
  finish();
  return blocks[0]!;
}
