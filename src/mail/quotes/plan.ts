import type { Removal } from "../types.ts";
import { attributionEndingAt } from "./attribution.ts";
import { findDisclaimer } from "./disclaimer.ts";
import { type EarlierMail, firstMailIn, hasTaggedAnswers } from "./earlier_mail.ts";
import { findLayout } from "./layout.ts";
import { hasContent, type Line, nextFilled, type Span } from "./line.ts";
import { findArmour, findHeaderDumps } from "./machine_text.ts";
import { asksNewcomer, pointsToHistory } from "./pointers.ts";
import { isGreeting } from "./prose.ts";
import { findSignatures } from "./signature.ts";
import { readSubject } from "./subject.ts";
import { findLastQuote, isClosing } from "./trailing_quote.ts";

/** What people and forums quote with in place of ">": a sign, or the author's name in front of a ">". */
const MARK = /^(?:[=-]>|[|#:)\]}%!+~=$]|\p{L}{1,12}>)/u;
/** Gnus starts its attribution with ">>>>>", and the lines under it with the author's name. */
const GNUS_DEPTH = 5;

/** The mark that the lines under the attribution that ends at `last` are quoted with, if there is one. */
function markUnder(lines: readonly Line[], last: number): string | undefined {
  const first = nextFilled(lines, last + 1);
  const { text = "", depth, literal } = lines[first] ?? {};
  const mark = MARK.exec(text)?.[0];
  if (!mark || depth !== 0 || literal) return undefined;
  const rest = text.slice(mark.length);
  const isRepeated = lines[nextFilled(lines, first + 1)]?.text.startsWith(mark);
  if (!isRepeated && !rest.startsWith(" ")) return undefined;
  return attributionEndingAt(lines, last) ? mark : undefined;
}

/**
 * Reads lines that start with another mark than ">" as quoted. Tables, prompts and comments start with such marks too,
 * so one counts only from where it stands right under an attribution.
 */
function readOtherQuoteMarks(lines: readonly Line[]): void {
  let mark: string | undefined;
  lines.forEach((line, index) => {
    if ((line.depth > 0 && line.depth !== GNUS_DEPTH) || line.literal || line.text === "") return;
    if (mark && line.depth === 0 && line.text.startsWith(mark)) {
      Object.assign(line, { text: line.text.slice(mark.length).trim(), depth: 1, cited: true });
    } else mark ??= markUnder(lines, index);
  });
}

const MAX_STACKED_QUOTES = 8;

/** The parts of a body that are not its message. */
export interface Plan {
  /** Signatures, app lines and legal notices. */
  signatures: Span[];
  /** Trailing history, and the headers in a bounce. Empty where the history is part of the message. */
  history: Span[];
  /** The first mail in the trailing history, whether that goes or stays. */
  answered?: EarlierMail;
}

/** The run of unquoted lines that ends at `end`. */
function ownLinesAbove(lines: readonly Line[], end: number): Span {
  let start = end;
  while (start > 0 && lines[start - 1]!.depth === 0) start--;
  return { start, end };
}

/** One entry a line: 1 where it is in any of `spans`. */
function maskOf(lines: readonly Line[], spans: readonly Span[]): Uint8Array {
  const mask = new Uint8Array(lines.length);
  for (const { start, end } of spans) mask.fill(1, start, end);
  return mask;
}

function linesOutside(lines: readonly Line[], { start, end }: Span, spans: readonly Span[]): Line[] {
  const mask = maskOf(lines, spans);
  return lines.slice(start, end).filter((_, offset) => !mask[start + offset]);
}

/** The legal notice that ends `section`, unless the mail says nothing else. */
function disclaimerIn(lines: readonly Line[], section: Span): Span[] {
  const notice = findDisclaimer(lines, section);
  const hasMessage = notice && lines.slice(0, notice.start).some((line) => hasContent(line.text) && !isGreeting(line));
  return hasMessage ? [notice] : [];
}

/** What was added under the sender's words in `section`. A notice may stand on either side of a signature. */
function findAdditions(lines: readonly Line[], section: Span): Span[] {
  const found = disclaimerIn(lines, section);
  const signatures = findSignatures(lines, { start: section.start, end: found[0]?.start ?? section.end });
  const last = signatures.find((span) => span.end === section.end);
  if (last) found.push(...disclaimerIn(lines, { start: section.start, end: last.start }));
  const armour = findArmour(lines, section);
  return [...found, ...signatures, ...armour ? [armour] : []];
}

/** Finds the trailing history and the signatures. It also sets the depth of lines that have an unusual quote mark. */
export function planRemoval(lines: readonly Line[], subjectLine: string): Plan {
  const subject = readSubject(subjectLine);
  readOtherQuoteMarks(lines);
  const { introductions, embeddedStart, embeddedIsHistory } = findLayout(lines, subject);
  const signatures = findAdditions(lines, ownLinesAbove(lines, embeddedStart));
  if (subject.kind === "bounce") return { signatures, history: findHeaderDumps(lines) };

  const history: Span[] = [];
  if (embeddedIsHistory) history.push({ start: embeddedStart, end: lines.length });
  else if (embeddedStart < lines.length) signatures.push(...disclaimerIn(lines, ownLinesAbove(lines, lines.length)));

  // Some clients put several attributed quotations one under another.
  for (let end = embeddedStart, round = 0; round < MAX_STACKED_QUOTES; round++) {
    const quote = findLastQuote(lines, end, introductions, subject);
    if (!quote) break;
    const isSignedNext = lines[nextFilled(lines, quote.end)]?.mark === "delimiter";
    if (!isSignedNext && !isClosing(linesOutside(lines, { start: quote.end, end }, signatures))) break;
    history.unshift(quote);
    end = quote.start;
    signatures.push(...findAdditions(lines, ownLinesAbove(lines, end)));
  }
  const [newest] = history;
  if (!newest) return { signatures, history };

  // Outside a reply, a lone picture is the logo on a notification of what someone wrote.
  const picturesAnswer = subject.kind !== "new";
  const ownIn = (span: Span): Line[] =>
    linesOutside(lines, span, [...signatures, ...introductions])
      .filter((line) => line.depth === 0 && (hasContent(line.text) || (line.pictured && picturesAnswer)));
  const own = ownIn({ start: 0, end: newest.start });
  const answered = firstMailIn(lines, newest, subject);
  // With no new text, the history is all there is to read.
  const isWanted = own.length === 0 || pointsToHistory(ownIn(ownLinesAbove(lines, newest.start))) ||
    asksNewcomer(own, lines.slice(newest.start)) ||
    hasTaggedAnswers(lines, answered, own);
  return { signatures, history: isWanted ? [] : history, answered };
}

/** Which lines `plan` takes out, and what they are. It never leaves a body with nothing to show. */
export function linesToDrop(lines: readonly Line[], plan: Plan): { dropped: Uint8Array; removed: Removal[] } {
  const dropped = maskOf(lines, [...plan.history, ...plan.signatures]);
  const remains = (line: Line, index: number): boolean =>
    !dropped[index] && (hasContent(line.text) || line.pictured === true);
  if (!lines.some(remains)) return { dropped: dropped.fill(0), removed: [] };
  const removed: Removal[] = [];
  if (plan.history.length > 0) removed.push("quoted_history");
  if (plan.signatures.length > 0) removed.push("signature");
  return { dropped, removed };
}
