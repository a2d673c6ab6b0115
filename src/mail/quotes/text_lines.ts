import { type Line, normalizeLine } from "./line.ts";

const FENCE = /^(?:```|~~~)/;
/** The Bat! and Gnus put the author's initials in front of the mark. "PS>" and "SQL>" are prompts. */
const INITIALS = /^(?!PS>|SQL>)\p{Lu}{1,3}>(?=[ >]|\s?$)/u;

/** Splits the leading ">" marks off a line. */
export function splitQuoteMarks(raw: string): { depth: number; rest: string } {
  let end = INITIALS.exec(raw)?.[0].length ?? 0;
  let depth = end > 0 ? 1 : 0;
  // Indented further, a ">" belongs to a code sample.
  for (let index = end; index < raw.length && index - end <= 2; index++) {
    if (raw[index] === ">") {
      depth++;
      end = index + 1;
    } else if (raw[index] !== " ") break;
  }
  return { depth, rest: raw.slice(end) };
}

/** Whether `raw` is the standard signature delimiter, trailing space included. It may be in bold, or escaped by PGP. */
export function isExactDelimiter(raw: string): boolean {
  return /^(?:(?:- )?--[ \u00a0]|([*_])--[ \u00a0]?\1 ?)\r?$/.test(raw);
}

/** Gmail may wrap an attribution right before the ">" that ends the author's address. */
function closesAddress(raw: string, above = ""): boolean {
  return /^>[^>]{0,30}[:：]\s*$/.test(raw) && !above.startsWith(">") && /<[^<>@ ]+@[^<> ]+\s?$/.test(above.slice(-120));
}

/** Marks the lines between code fences. A fence that is never closed marks nothing. */
export function markFencedCode(lines: readonly Line[]): void {
  let opened = -1;
  lines.forEach((line, index) => {
    if (line.depth > 0 && opened < 0 || !FENCE.test(line.text) || /^~{5}/.test(line.text)) return;
    if (opened < 0) {
      opened = index;
      return;
    }
    for (const inside of lines.slice(opened, index + 1)) Object.assign(inside, { literal: true, depth: 0 });
    opened = -1;
  });
}

/** Reads the lines of a plain-text body. */
export function readTextLines(rawLines: readonly string[]): Line[] {
  const lines = rawLines.map((raw, index): Line => {
    const { depth, rest } = closesAddress(raw, rawLines[index - 1]) ? { depth: 0, rest: raw } : splitQuoteMarks(raw);
    const mark = isExactDelimiter(raw) ? "delimiter" : undefined;
    const literal = /^(?: {4}|\t)\s?--/.test(raw);
    return { text: normalizeLine(rest), depth, cited: true, literal, indented: /^\s/.test(raw), mark };
  });
  markFencedCode(lines);
  return lines;
}
