import { attributionEndingAt } from "./attribution.ts";
import { hasContent, isIntroduced, isRule, type Line, nextFilled, previousFilled, type Span } from "./line.ts";
import { type Opening, openingAt } from "./opening.ts";
import { isGreeting } from "./prose.ts";
import { isForwardSeparator } from "./separators.ts";
import { readSubject, type Subject } from "./subject.ts";

/** Where other mail begins inside a body. */
export interface Layout {
  /** The lines that introduce quoted lines, in order. Answers may follow those. */
  introductions: Span[];
  /** Where a mail with no quote marks begins. It runs to the end. `lines.length` when there is none. */
  embeddedStart: number;
  /** Whether that mail is history, and not a forward or something else the sender wants read. */
  embeddedIsHistory: boolean;
}

/** Whether the unmarked mail under `opening` may be mixed with new text, or is what the sender wants read. */
function mayHoldAnswers(lines: readonly Line[], opening: Span): boolean {
  const own = lines.slice(0, opening.start).filter((line) => line.depth === 0 && line.text !== "");
  if ((own.length === 1 && isGreeting(own[0]!)) || isIntroduced(lines, opening.start)) return true;
  // A note such as "[snip]" may stand between an attribution and its quoted lines.
  const first = nextFilled(lines, opening.end);
  return /^[[<(.…].{0,20}$/.test(lines[first]?.text ?? "") && Boolean(lines[nextFilled(lines, first + 1)]?.depth);
}

/** "Original Message" opens forwards too. A mail with no "Re:" and a subject of its own passes the earlier one on. */
function isRenamedForward({ kind, topic }: Subject, { certain, subjectLine }: Opening): boolean {
  if (kind !== "new" || !certain || !subjectLine) return false;
  return !topic.toLowerCase().includes(readSubject(subjectLine).topic.toLowerCase());
}

/** Moves `start` up over the rule that clients draw above history. */
function withRuleAbove(lines: readonly Line[], start: number): number {
  const above = previousFilled(lines, start);
  return lines[above]?.depth === 0 && isRule(lines[above]!.text) ? above : start;
}

/** Whether the quotation whose first filled line is `index` is a forward, as Apple Mail writes one. */
function opensQuotedForward(lines: readonly Line[], index: number, introductions: readonly Span[]): boolean {
  const above = previousFilled(lines, index);
  const introduced = above < (introductions.at(-1)?.end ?? -1);
  return !introduced && (lines[above]?.depth ?? 0) === 0 && isForwardSeparator(lines[index]!.text);
}

/** GroupWise starts its attribution with ">>>", and marks none of the lines under it. */
function opensGroupWiseHistory(lines: readonly Line[], index: number): boolean {
  const { depth, text } = lines[index]!;
  return depth === 3 && text.endsWith(">>>") && attributionEndingAt(lines, index) !== undefined &&
    lines[nextFilled(lines, index + 1)]?.depth === 0;
}

/** Reads a body from the top and finds where quoted, earlier or forwarded mail begins. */
export function findLayout(lines: readonly Line[], subject: Subject): Layout {
  const introductions: Span[] = [];
  const isForward = subject.kind === "forward" || subject.kind === "bounce";
  const embedded = (start: number, isHistory: boolean): Layout => ({
    introductions,
    embeddedStart: withRuleAbove(lines, start),
    embeddedIsHistory: isHistory,
  });

  for (let index = 0; index < lines.length; index++) {
    const line = lines[index]!;
    if (!hasContent(line.text) && !line.text.endsWith(":")) continue;
    if (line.depth > 0) {
      if (line.literal) continue;
      if (isForward || opensQuotedForward(lines, index, introductions)) return embedded(index, false);
      if (opensGroupWiseHistory(lines, index)) return embedded(index, true);
      continue;
    }
    if (!line.literal && isForwardSeparator(line.text)) return embedded(index, false);
    const opening = openingAt(lines, index, subject);
    if (!opening) continue;
    const isNordicForward = subject.kind === "either" && /^\*?fra\b/i.test(lines[opening.start]!.text);
    if (isForward || isNordicForward || isRenamedForward(subject, opening)) return embedded(opening.start, false);
    const below = lines[nextFilled(lines, opening.end)];
    // Outlook indents part of its history with a bare `<blockquote>`, so under a header block that marks nothing.
    const isHeaderBlock = opening.end > index + 1;
    if (below && below.depth > 0 && (below.cited || !isHeaderBlock)) {
      introductions.push({ start: withRuleAbove(lines, opening.start), end: opening.end });
    } else if (opening.certain) return embedded(opening.start, !mayHoldAnswers(lines, opening));
    index = opening.end - 1;
  }
  return { introductions, embeddedStart: lines.length, embeddedIsHistory: false };
}
