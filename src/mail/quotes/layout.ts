import { attributionEndingAt } from "./attribution.ts";
import { type HeaderBlock, headerBlockAt } from "./header_block.ts";
import { hasContent, isIntroduced, isRule, type Line, nextFilled, previousFilled, type Span } from "./line.ts";
import { isForwardSeparator, isOriginalSeparator } from "./separators.ts";
import type { SubjectKind } from "./subject.ts";

/** Where other mail begins inside a body. */
export interface Layout {
  /** The lines that introduce quoted lines, in order. Answers may follow those. */
  introductions: Span[];
  /** Where a mail with no quote marks begins. It runs to the end. `lines.length` when there is none. */
  embeddedStart: number;
  /** Whether that mail is history, and not a forward or something else the sender wants read. */
  embeddedIsHistory: boolean;
}

/** The sender says that the new text is inside the old, where nothing marks it. */
const ANSWERS_INSIDE = new RegExp(
  [
    String.raw`\b(?:answers?|comments?|repl(?:y|ies)|responses?|notes|answered|replied|responded|see)\b[^.]{0,30}` +
    String.raw`\b(?:in-?line|in line below|in (?:red|blue|green|bold|caps))\b`,
    String.raw`\b(?:answers|comments|replies|responses)(?: are)? below`,
    "(?:antworten|kommentare|anmerkungen)[^.]{0,30}(?:unten|im text|in rot)",
    "(?:réponses|commentaires)[^.]{0,30}(?:ci-dessous|dans le texte|en rouge)",
    "(?:respuestas|comentarios|respostas|risposte)[^.]{0,30}(?:abajo|abaixo|sotto|entre líneas|en rojo|em vermelho|in rosso)",
    "(?:ответы|комментарии)[^.]{0,30}(?:ниже|в тексте)",
  ].join("|"),
  "i",
);

const GREETING = /^(?:hi|hello|hey|dear|hallo|liebe|bonjour|salut|hola|olá|ciao|hej|привет|здравствуй).{0,30},$/i;

interface Opening extends Span {
  /** Whether it may stand for history even when no quote marks follow. */
  certain: boolean;
}

/** Web forms, bounces and pasted mail have header blocks too, so outside a reply a block needs more to count. */
function opensHistory(lines: readonly Line[], block: HeaderBlock, kind: SubjectKind): boolean {
  if (block.raw || isIntroduced(lines, block.start)) return false;
  return kind !== "new" || (block.hasSent && block.hasSubject);
}

function openingAt(lines: readonly Line[], index: number, kind: SubjectKind): Opening | undefined {
  const line = lines[index]!;
  if (isOriginalSeparator(line.text)) {
    const below = nextFilled(lines, index + 1);
    const block = headerBlockAt(lines, below);
    // Proton puts an attribution under the separator.
    const attribution = lines[below]?.depth === 0 ? attributionEndingAt(lines, below) : undefined;
    return { start: index, end: (block ?? attribution)?.end ?? index + 1, certain: !block?.raw };
  }
  const block = headerBlockAt(lines, index);
  if (block) return { ...block, certain: line.mark === "reply_header" || opensHistory(lines, block, kind) };
  if (line.mark === "reply_header") return { start: index, end: index + 1, certain: true };
  const attribution = attributionEndingAt(lines, index);
  // Outside a reply, "Ann Lee wrote:" is how a notification presents the comment that it is about.
  return kind === "new" && !attribution?.certain ? undefined : attribution;
}

/** Whether the unmarked mail under `opening` may be mixed with new text, or is what the sender wants read. */
function mayHoldAnswers(lines: readonly Line[], opening: Span): boolean {
  const own = lines.slice(0, opening.start).filter((line) => line.depth === 0 && line.text !== "");
  const onlyGreets = own.length === 1 && GREETING.test(own[0]!.text);
  if (onlyGreets || isIntroduced(lines, opening.start) || own.some((line) => ANSWERS_INSIDE.test(line.text))) {
    return true;
  }
  const below = lines.slice(opening.end).filter((line) => line.text !== "");
  // A note such as "[snip]" may stand between an attribution and its quoted lines.
  if (/^[[<(.…].{0,20}$/.test(below[0]?.text ?? "") && below[1]?.depth) return true;
  // Some people quote with "|", "#" or ")", and answer on the lines without.
  const mark = /^[|#:)\]}%!+~=$]/.exec(below[0]?.text ?? "")?.[0];
  const isMarked = (line: Line | undefined): boolean => line?.text[0] === mark;
  return !!mark && (isMarked(below[1]) || below[0]!.text[1] === " ") && !below.every(isMarked);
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

/** Reads a body from the top and finds where quoted, earlier or forwarded mail begins. */
export function findLayout(lines: readonly Line[], kind: SubjectKind): Layout {
  const introductions: Span[] = [];
  const embedded = (start: number, isHistory: boolean): Layout => ({
    introductions,
    embeddedStart: withRuleAbove(lines, start),
    embeddedIsHistory: isHistory,
  });

  for (let index = 0; index < lines.length; index++) {
    const line = lines[index]!;
    if (line.literal || !hasContent(line.text) && !line.text.endsWith(":")) continue;
    if (line.depth > 0) {
      if (kind === "forward" || opensQuotedForward(lines, index, introductions)) return embedded(index, false);
      const groupWise = line.depth === 3 && line.text.endsWith(">>>") && attributionEndingAt(lines, index);
      if (groupWise && lines[nextFilled(lines, index + 1)]?.depth === 0) return embedded(index, true);
      continue;
    }
    if (isForwardSeparator(line.text)) return embedded(index, false);
    const opening = openingAt(lines, index, kind);
    if (!opening) continue;
    const forwarded = kind === "forward" || (kind === "either" && /^\*?fra\b/i.test(lines[opening.start]!.text));
    const below = lines[nextFilled(lines, opening.end)];
    if (forwarded) return embedded(opening.start, false);
    // Outlook indents part of its history with a bare `<blockquote>`, so under a header block that marks nothing.
    const isHeaderBlock = opening.end > index + 1;
    if (below && below.depth > 0 && (below.cited || !isHeaderBlock)) {
      introductions.push({ start: withRuleAbove(lines, opening.start), end: opening.end });
    } else if (opening.certain) return embedded(opening.start, !mayHoldAnswers(lines, opening));
    index = opening.end - 1;
  }
  return { introductions, embeddedStart: lines.length, embeddedIsHistory: false };
}
