import { attributionEndingAt } from "./attribution.ts";
import { hasContent, isIntroduced, isRule, type Line, nextFilled, previousFilled, type Span } from "./line.ts";
import { openingAt } from "./opening.ts";
import { countPlainWords, hasContact, isFooterText, isProse, isSignOff } from "./prose.ts";
import { isDelimiter } from "./signature.ts";
import type { Subject } from "./subject.ts";

/** Relays fold lines at about this width, and do not repeat the quote mark on the overflow. */
const FOLD_WIDTH = 68;
/** A quotation names its source within this many lines of its top. */
const HEAD_LINES = 6;
/** Prompts and the added side of a plain diff start with ">" too. */
const CODE = /^[\w.$]+(?:\(| = )|^(?:import|const|let|npm|node|git|cd|ls|dir|select) |[;{}]$/;

/** Whether the unmarked line at `index` is the overflow of the quoted line above, and not an answer to it. */
function isOverflow(lines: readonly Line[], index: number): boolean {
  const [above, line, below] = [lines[index - 1], lines[index]!, lines[index + 1]];
  if (!above?.depth || !below?.depth || /[?:]$/.test(above.text)) return false;
  if (isRule(line.text)) return true;
  // With a capital it could be a short answer, unless the sentence goes on under it.
  const goesOn = /^\p{Ll}/u.test(below.text) && countPlainWords(line.text) < 3 && !/[.!?]$/.test(line.text);
  if (!/^\p{Ll}/u.test(line.text) && !goesOn) return false;
  const width = above.text.length + 2 * (above.depth - 1);
  return width + line.text.split(" ", 1)[0]!.length > FOLD_WIDTH && width < FOLD_WIDTH + 12;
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
function countBrokenSentences(lines: readonly Line[], run: Span): number {
  return lines.slice(run.start, run.end).filter((line, offset) =>
    line.depth === 0 && line.text !== "" && /[\p{L},]$/u.test(lines[run.start + offset - 1]!.text)
  ).length;
}

/** Whether the quotation opens with an attribution, or has near its top one that only a client would write. */
function namesItsSource(lines: readonly Line[], run: Span, subject: Subject): boolean {
  const first = nextFilled(lines, run.start);
  for (
    let index = first, seen = 0;
    index < run.end && seen < HEAD_LINES;
    index = nextFilled(lines, index + 1), seen++
  ) {
    if (attributionEndingAt(lines, index)?.start === first) return true;
    const opening = openingAt(lines, index, { ...subject, kind: "reply" });
    if (opening?.certain && (opening.start === first || subject.kind !== "new")) return true;
  }
  return false;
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
  subject: Subject,
): Span | undefined {
  const strict = lastQuotedRun(lines, end, false);
  if (!strict) return undefined;
  const introductionOf = (run: Span): Span | undefined =>
    introductions.findLast((span) => span.end <= run.start && nextFilled(lines, span.end) >= run.start);

  const folded = lastQuotedRun(lines, end, true)!;
  const isWholeMail = introductionOf(folded) !== undefined || namesItsSource(lines, folded, subject);
  const run = countBrokenSentences(lines, folded) >= (isWholeMail ? 1 : 2) ? folded : strict;
  const introduction = introductionOf(run);
  if (introduction) return { start: introduction.start, end: run.end };
  const isReply = subject.kind === "reply";
  const isNamed = namesItsSource(lines, run, subject);
  if (isIntroduced(lines, run.start) && !(isReply && isNamed)) return undefined;
  if (isNamed) return run;
  if (!lines[run.start]!.cited || looksLikeCode(lines, run)) return undefined;
  // With no attribution anywhere, ">" may as well be a prompt or "greater than".
  const opensAsProse = /^[\p{Lu}\p{Lo}][\p{Ll}\p{Lo} ']/u.test(lines[nextFilled(lines, run.start)]!.text);
  return introductions.length > 0 || (isReply && opensAsProse) ? run : undefined;
}

/** Whether `rest`, the lines under a quotation, is only a footer or a sign-off, and so no answer to it. */
export function isClosing(rest: readonly Line[]): boolean {
  const words = rest.filter((line) => hasContent(line.text));
  const [first] = words;
  if (!first) return true;
  const top = rest.find((line) => line.text !== "")!;
  if (isDelimiter(top) || isRule(top.text)) return words.some((line) => isFooterText(line) || hasContact(line));
  if (isFooterText(first)) return true;
  const footer = rest.findIndex((line) => isRule(line.text) || isFooterText(line));
  const signed = footer < 0 ? words : rest.slice(0, footer).filter((line) => hasContent(line.text));
  if (signed.length < 2 || signed.some(isProse)) return false;
  const isName = /^\p{Lu}\p{Ll}+(?: \p{Lu}[\p{L}'.-]*){1,2}$/u.test(first.text);
  return isSignOff(first) || (isName && signed.some(hasContact));
}
