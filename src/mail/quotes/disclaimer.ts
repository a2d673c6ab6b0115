// A legal notice is told by what it is made of: it speaks of the mail itself, and makes several of the usual claims.
import { countClaims, isNoticeHeading, isOnLegalTopic, opensNotice } from "./legal_wording.ts";
import { isIntroduced, isRule, type Line, previousFilled, type Span } from "./line.ts";
import { countPlainWords, isFooterText, isPersonal, isProse, isSignOff } from "./prose.ts";

const SENTENCE_END = /(?<=[\p{L})]{3}[.!]) (?=\p{Lu})/u;
/** How many kinds of claim a notice makes in all, and in each paragraph that is sure to be part of it. */
const MIN_CLAIMS = { notice: 3, paragraph: 2 };
const MAX_LINES = 80;
const MAX_PARAGRAPH_LENGTH = 3000;

function textOf(lines: readonly Line[], { start, end }: Span): string {
  return lines.slice(start, end).map((line) => line.text).join(" ");
}

/** Whether all of `paragraph` could be part of a notice. A last sentence on another topic would be the sender's. */
function isLegalParagraph(paragraph: string): boolean {
  if (paragraph.length > MAX_PARAGRAPH_LENGTH || isPersonal(paragraph)) return false;
  const sentences = paragraph.split(SENTENCE_END).filter((sentence) => countPlainWords(sentence) > 1);
  return isOnLegalTopic(sentences.at(-1) ?? "") && sentences.filter(isOnLegalTopic).length * 2 >= sentences.length;
}

function isBreak({ text }: Line): boolean {
  return text === "" || isRule(text);
}

/** The paragraphs at the end of `section`, last first. */
function lastParagraphs(lines: readonly Line[], section: Span): Span[] {
  const paragraphs: Span[] = [];
  for (let index = section.end - 1; index >= Math.max(section.start, section.end - MAX_LINES); index--) {
    if (isBreak(lines[index]!)) continue;
    const last = paragraphs.at(-1);
    if (last?.start === index + 1) last.start = index;
    else paragraphs.push({ start: index, end: index + 1 });
  }
  return paragraphs;
}

/** The line on which a notice starts in `paragraph`. The sender's own lines may stand right above it. */
function noticeStart(lines: readonly Line[], { start, end }: Span): number | undefined {
  for (let index = start; index < end; index++) {
    const { text, literal } = lines[index]!;
    const below = index + 1 < end ? lines[index + 1]!.text : "";
    if (literal || (index > start && /^\p{Ll}/u.test(text))) continue;
    if (!opensNotice(/^\p{Ll}/u.test(below) ? `${text} ${below}` : text)) continue;
    // The sender may mention the mail too, in a line of their own above the notice.
    if (countClaims(text) < MIN_CLAIMS.paragraph && opensNotice(below) && /^\p{Lu}/u.test(below)) continue;
    const notice = textOf(lines, { start: index, end });
    if (isLegalParagraph(notice) && countClaims(notice) >= MIN_CLAIMS.paragraph) return index;
  }
  return undefined;
}

/** Moves `start` up over the notice's heading and the rules around that. */
function withHeading(lines: readonly Line[], start: number, section: Span): number {
  let top = start;
  for (let above = previousFilled(lines, top); above >= section.start; above = previousFilled(lines, top)) {
    const { text } = lines[above]!;
    if (!isRule(text) && !isNoticeHeading(text)) break;
    top = above;
  }
  return top;
}

/** The legal notice at the end of `section`, if there is one. Only addresses and footers may come after it. */
export function findDisclaimer(lines: readonly Line[], section: Span): Span | undefined {
  let start: number | undefined;
  let end = section.end;
  for (const paragraph of lastParagraphs(lines, section)) {
    const opening = noticeStart(lines, paragraph);
    if (opening !== undefined) {
      start = opening;
      if (opening > paragraph.start) break;
    } else if (!isLegalParagraph(textOf(lines, paragraph))) {
      const hasMessage = lines.slice(paragraph.start, paragraph.end).some((line) =>
        isProse(line) && !isFooterText(line)
      );
      if (start !== undefined || hasMessage) break;
      end = paragraph.start;
    }
  }
  if (start === undefined || countClaims(textOf(lines, { start, end })) < MIN_CLAIMS.notice) return undefined;
  // A notice is added under the sign-off. What stands above it is the letter.
  if (lines.slice(start, section.end).some((line) => isSignOff(line) && line.text.endsWith(","))) return undefined;
  const top = withHeading(lines, start, section);
  return isIntroduced(lines, top) ? undefined : { start: top, end };
}
