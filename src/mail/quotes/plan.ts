import type { Removal } from "../types.ts";
import { findLayout } from "./layout.ts";
import { hasContent, type Line, type Span } from "./line.ts";
import { findSignatures, isClosing } from "./signature.ts";
import { subjectKind } from "./subject.ts";
import { findLastQuote } from "./trailing_quote.ts";

const MAX_STACKED_QUOTES = 8;

/** Which lines of a body to take out, and what they are. */
export interface Plan {
  /** One entry a line: 1 where it goes. */
  dropped: Uint8Array;
  /** Empty when every line stays. */
  removed: Removal[];
}

/** The run of unquoted lines that ends at `end`. */
function ownLinesAbove(lines: readonly Line[], end: number): Span {
  let start = end;
  while (start > 0 && lines[start - 1]!.depth === 0) start--;
  return { start, end };
}

/** Decides which lines are trailing history or signatures. It never leaves a body without words of its own. */
export function planRemoval(lines: readonly Line[], subject: string): Plan {
  const kind = subjectKind(subject);
  const { introductions, embeddedStart, embeddedIsHistory } = findLayout(lines, kind);
  const dropped = new Uint8Array(lines.length);
  const drop = ({ start, end }: Span): void => void dropped.fill(1, start, end);

  const signatures = findSignatures(lines, ownLinesAbove(lines, embeddedStart));
  signatures.forEach(drop);
  const history: Span[] = embeddedIsHistory ? [{ start: embeddedStart, end: lines.length }] : [];

  // Some clients put several attributed quotations one under another.
  for (let end = embeddedStart, round = 0; round < MAX_STACKED_QUOTES; round++) {
    const quote = findLastQuote(lines, end, introductions, kind);
    if (!quote || !isClosing(lines.slice(quote.end, end).filter((_, offset) => !dropped[quote.end + offset]))) break;
    history.push(quote);
    end = quote.start;
    const above = findSignatures(lines, ownLinesAbove(lines, end));
    above.forEach(drop);
    signatures.push(...above);
  }

  const ownEnd = Math.min(embeddedStart, ...history.map((span) => span.start));
  const introducing = new Uint8Array(lines.length);
  for (const { start, end } of introductions) introducing.fill(1, start, end);
  const isOwn = (line: Line, index: number): boolean =>
    index < ownEnd && line.depth === 0 && !dropped[index] && !introducing[index] && hasContent(line.text);
  // With no new text, the history is all there is to read.
  const droppedHistory = lines.some(isOwn) ? history : [];
  droppedHistory.forEach(drop);
  if (!lines.some((line, index) => !dropped[index] && hasContent(line.text))) {
    return { dropped: dropped.fill(0), removed: [] };
  }

  const removed: Removal[] = [];
  if (droppedHistory.length > 0) removed.push("quoted_history");
  if (signatures.length > 0) removed.push("signature");
  return { dropped, removed };
}
