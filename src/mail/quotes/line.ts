/** One line of a body as a person reads it. Text and HTML both become these, so one set of rules serves both. */
export interface Line {
  /** The words, trimmed, without quote marks or formatting. Empty on a blank line. */
  text: string;
  /** How many levels of quotation the line is in. */
  depth: number;
  /** Whether the quotation is marked as mail that is being answered. A bare `<blockquote>` is not. */
  cited: boolean;
  /** Code, or a cell of a table: it may look like a delimiter, but is not one. */
  literal: boolean;
  /** Whether it starts with white space, as the rest of a folded header does. */
  indented?: boolean;
  /** Whether there is a picture on it. */
  pictured?: boolean;
  /** What the sending client says the line is. */
  mark?: "delimiter" | "signature" | "reply_header";
}

/** The lines from `start` up to, but not including, `end`. */
export interface Span {
  start: number;
  end: number;
}

/** No attribution, separator or header line is longer. Patterns never see longer lines, which keeps the time linear. */
export const MAX_MARKER_LENGTH = 400;

const DIRECTION_MARKS = /[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]/g;
const RULE = /^[-_=*~—–─━ ]{3,}$/;

/** Evens out the spaces and direction marks that clients put around names and dates. */
export function normalizeLine(text: string): string {
  if (!/[^ -~]| {2}/.test(text)) return text.trim();
  return text.replace(DIRECTION_MARKS, "").replace(/\s{2,}|[^\S ]/g, " ").trim();
}

/** Whether `text` is only a horizontal rule. */
export function isRule(text: string): boolean {
  return text.length <= MAX_MARKER_LENGTH && RULE.test(text);
}

/** Whether `text` holds a letter, a digit or an emoji. */
export function hasContent(text: string): boolean {
  return /[\p{L}\p{N}\p{Extended_Pictographic}]/u.test(text);
}

/** The lines in `span` that have content. */
export function filledLines(lines: readonly Line[], { start, end }: Span): Line[] {
  return lines.slice(start, end).filter((line) => hasContent(line.text));
}

/** The index of the first line at or after `from` that is not blank, or `lines.length`. */
export function nextFilled(lines: readonly Line[], from: number): number {
  let index = from;
  while (lines[index]?.text === "") index++;
  return index;
}

/** The index of the last line before `before` that is not blank, or -1. */
export function previousFilled(lines: readonly Line[], before: number): number {
  let index = before - 1;
  while (lines[index]?.text === "") index--;
  return index;
}

/** Whether the text above `index` ends in a colon, and so presents what follows as part of the message. */
export function isIntroduced(lines: readonly Line[], index: number): boolean {
  const above = lines[previousFilled(lines, index)];
  return above?.depth === 0 && /[:：]$/.test(above.text);
}

/** Joins lists of regular-expression alternatives into one group. */
export function anyOf(...alternatives: string[]): string {
  return `(?:${alternatives.join("|")})`;
}
