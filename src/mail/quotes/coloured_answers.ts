// Outlook does not mark quoted lines, so people answer inside them with another pen.
import { BLACK, type Color } from "../css/color.ts";
import type { Text } from "../dom.ts";
import type { Appearances } from "../visibility/appearance.ts";
import type { HtmlLine } from "./html_lines.ts";
import { hasContent, type Span } from "./line.ts";
import { isColourful, isSamePen, Pens, type Stroke } from "./pens.ts";
import { countPlainWords, hasContact, isFooterText, isProse, isQuestion } from "./prose.ts";

const ONLY_NAMES = /^\p{Lu}\p{Ll}+(?:,? \p{Lu}\p{Ll}*\.?){1,4}$/u;
const SENTENCE_END = /[.!。！]$/;
const VERDICT = /^(?:ok(?:ay)?|yes|no|done|agreed|correct|confirmed|approved|noted|fixed|ja|nein|oui|non|sí)[.!]?$/i;

/** A stroke, with where it stands. */
interface Written extends Stroke {
  line: HtmlLine;
  startsLine: boolean;
  endsLine: boolean;
}

/** Colour also stresses a word in mid-sentence and adorns a name in a signature. Neither is an answer. */
function readsAsAnswer({ text, line, startsLine, endsLine }: Written, before: string): boolean {
  const plainWords = countPlainWords(text);
  if (ONLY_NAMES.test(text) || (hasContact(line) && !isQuestion(before) && plainWords < 3)) return false;
  if (/^[[<]\p{L}/u.test(text) || isQuestion(text) || isQuestion(before) || VERDICT.test(text)) return true;
  const followsSentence = SENTENCE_END.test(before);
  const isSentence = SENTENCE_END.test(text);
  if (startsLine) return plainWords >= (isSentence ? 1 : 2) || (isSentence && /\p{Lo}/u.test(text));
  if (!endsLine) return followsSentence && isSentence;
  const isSetOff = /^[-–—(>]/.test(text) || /[-–—>]$/.test(before) || (/^\p{Lu}/u.test(text) && plainWords > 0);
  return followsSentence || isSetOff;
}

/** Between two sentences of a mail there is no signature, so even a name or a figure is an answer. */
function fillsGap({ endsLine }: Written, before: string): boolean {
  return endsLine && (SENTENCE_END.test(before) || isQuestion(before) || before.endsWith(":"));
}

/** Black or grey answers only a mail that is in colour itself, and only if the sender writes in it too. */
function isSecondPen(pen: Color, authors: Color, senders: Color): boolean {
  return !isSamePen(pen, authors) && (isColourful(pen) || (isColourful(authors) && isSamePen(pen, senders)));
}

function strokesIn(lines: readonly HtmlLine[], pens: Pens): Written[] {
  const filled = lines.filter((line) => hasContent(line.text) && !isFooterText(line));
  return filled.filter((line) => !line.literal && !(line.cited && line.depth > filled[0]!.depth)).flatMap((line) =>
    pens.strokesOf(line.nodes).map((stroke, index, { length }) => (
      { ...stroke, line, startsLine: index === 0, endsLine: index === length - 1 }
    ))
  );
}

/** The texts in `mail` that are written in another colour than its own words, and read as answers to them. */
export function findColouredAnswers(lines: readonly HtmlLine[], mail: Span, appearances: Appearances): Text[] {
  const pens = new Pens(appearances);
  const sendersPen = pens.strokesOf(lines.find((line) => hasContent(line.text))?.nodes ?? [])[0]?.pen ?? BLACK;
  const strokes = strokesIn(lines.slice(mail.start, mail.end), pens);
  const authorsPen = (strokes.find((stroke) => !stroke.inTemplate) ?? strokes[0])?.pen ?? BLACK;
  const isTemplate = strokes.length > 0 && strokes.filter((stroke) => stroke.inTemplate).length * 2 > strokes.length;
  const lastSentence = strokes.findLastIndex((stroke) =>
    isSamePen(stroke.pen, authorsPen) && !stroke.inTemplate && isProse(stroke.line)
  );
  return strokes.filter((stroke, index) => {
    const above = strokes[index - 1];
    if (!above || !isSecondPen(stroke.pen, authorsPen, sendersPen)) return false;
    // A template has colours of its own, so there only what follows a question in another colour counts.
    if (stroke.inTemplate || (isTemplate && above.inTemplate)) {
      return isQuestion(above.text) && isSamePen(above.pen, authorsPen) && stroke.endsLine;
    }
    return readsAsAnswer(stroke, above.text) || (index < lastSentence && fillsGap(stroke, above.text));
  }).flatMap((stroke) => stroke.nodes);
}
