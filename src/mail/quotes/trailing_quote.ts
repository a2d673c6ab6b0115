import { attributionEndingAt } from "./attribution.ts";
import { headerBlockAt } from "./header_block.ts";
import { isIntroduced, type Line, nextFilled, previousFilled, type Span } from "./line.ts";
import { isOriginalSeparator } from "./separators.ts";
import type { SubjectKind } from "./subject.ts";

/** Relays fold lines at about this width, and do not repeat the quote mark on the overflow. */
const FOLD_WIDTH = 68;
/** A quotation names its source within this many lines of its top. */
const HEAD_LINES = 6;
/** Prompts and the added side of a plain diff start with ">" too. */
const CODE = /^[\w.$]+(?:\(| = )|^(?:import|const|let|npm|node|git|cd|ls|dir|select) |[;{}]$/;

/** Whether the unmarked line at `index` is the overflow of the quoted line above, and not an answer to it. */
function isOverflow(lines: readonly Line[], index: number): boolean {
  const [above, line, below] = [lines[index - 1], lines[index]!, lines[index + 1]];
  if (!above?.depth || !below?.depth || !/^\p{Ll}/u.test(line.text) || /[?:]$/.test(above.text)) return false;
  const firstWord = line.text.split(" ", 1)[0]!;
  return above.text.length + firstWord.length > FOLD_WIDTH && above.text.length < FOLD_WIDTH + 12;
}

/** The last run of quoted lines above `end`, with any overflow lines in it. */
function lastQuotedRun(lines: readonly Line[], end: number, withOverflow: boolean): Span | undefined {
  let last = end - 1;
  while (last >= 0 && lines[last]!.depth === 0) last--;
  if (last < 0) return undefined;
  let start = last;
  for (let index = last; index >= 0; index--) {
    const line = lines[index]!;
    if (line.depth > 0) start = index;
    else if (line.text !== "" && !(withOverflow && isOverflow(lines, index))) break;
  }
  return { start, end: last + 1 };
}

/** A short answer can look like an overflow, so overflow is believed only where a line broke off in mid-sentence. */
function breaksMidSentence(lines: readonly Line[], run: Span): boolean {
  return lines.slice(run.start, run.end).some((line, offset) =>
    line.depth === 0 && line.text !== "" && /[\p{L},]$/u.test(lines[run.start + offset - 1]!.text)
  );
}

function namesItsSource(lines: readonly Line[], run: Span): boolean {
  const first = nextFilled(lines, run.start);
  for (let index = first; index < Math.min(run.end, first + HEAD_LINES); index++) {
    if (attributionEndingAt(lines, index)?.start === first) return true;
  }
  return first < run.end && (isOriginalSeparator(lines[first]!.text) || headerBlockAt(lines, first)?.raw === false);
}

function looksLikeCode(lines: readonly Line[], run: Span): boolean {
  const first = lines[nextFilled(lines, run.start)];
  const above = lines[previousFilled(lines, run.start)]?.text ?? "";
  return !first || first.depth >= 3 || CODE.test(first.text) || /^(?:---|[\d,]+[acd][\d,]+)$/.test(above);
}

/**
 * The last quotation above `end`, with its attribution, if it is earlier mail. The caller decides whether
 * what follows it is an answer.
 */
export function findLastQuote(
  lines: readonly Line[],
  end: number,
  introductions: readonly Span[],
  kind: SubjectKind,
): Span | undefined {
  const strict = lastQuotedRun(lines, end, false);
  if (!strict) return undefined;
  const introductionOf = (run: Span): Span | undefined =>
    introductions.findLast((span) => span.end <= run.start && nextFilled(lines, span.end) >= run.start);

  const folded = lastQuotedRun(lines, end, true)!;
  const run = introductionOf(folded) && breaksMidSentence(lines, folded) ? folded : strict;
  const introduction = introductionOf(run);
  if (introduction) return { start: introduction.start, end: run.end };
  if (isIntroduced(lines, run.start) && !(kind === "reply" && namesItsSource(lines, run))) return undefined;
  if (namesItsSource(lines, run)) return run;
  if (!lines[run.start]!.cited || looksLikeCode(lines, run)) return undefined;
  // With no attribution anywhere, ">" may as well be a prompt or "greater than".
  const opensAsProse = /^[\p{Lu}\p{Lo}][\p{Ll}\p{Lo} ']/u.test(lines[nextFilled(lines, run.start)]!.text);
  return introductions.length > 0 || (kind === "reply" && opensAsProse) ? run : undefined;
}
