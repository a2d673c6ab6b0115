// Outlook does not mark quoted lines, so people answer inside them with another pen.
import { BLACK, type Color } from "../css/color.ts";
import type { Text } from "../dom.ts";
import type { HtmlLine } from "./html_lines.ts";
import { hasContent, type Span } from "./line.ts";
import { isColourful, isSamePen, Pens, type Stroke } from "./pens.ts";
import { countPlainWords, hasContact, isFooterText } from "./prose.ts";

const ONLY_NAMES = /^\p{Lu}\p{Ll}+(?:,? \p{Lu}\p{Ll}*\.?){1,4}$/u;
const VERDICT = /^(?:ok(?:ay)?|yes|no|done|agreed|correct|confirmed|approved|noted|fixed|ja|nein|oui|non|sí)[.!]?$/i;

/** Where on its line a stroke is. */
type Place = "start" | "middle" | "end";

/** Colour also stresses a word in mid-sentence and adorns a name in a signature. Neither is an answer. */
function readsAsAnswer({ text }: Stroke, before: string, place: Place): boolean {
  if (ONLY_NAMES.test(text)) return false;
  if (/^[[<]\p{L}|\?$/u.test(text) || before.endsWith("?") || VERDICT.test(text)) return true;
  const followsSentence = /[.!]$/.test(before);
  const isSentence = /[.!]$/.test(text);
  const plainWords = countPlainWords(text);
  if (place === "middle") return followsSentence && isSentence;
  if (place === "start") return plainWords >= (isSentence ? 1 : 2);
  const isSetOff = /^[-–—(>]/.test(text) || /[-–—>]$/.test(before) || (/^\p{Lu}/u.test(text) && plainWords > 0);
  return followsSentence || isSetOff;
}

function placeOf(index: number, count: number): Place {
  if (index === 0) return "start";
  return index === count - 1 ? "end" : "middle";
}

/** Black or grey answers only a mail that is in colour itself, and only if the sender writes in it too. */
function isSecondPen(pen: Color, authors: Color, senders: Color): boolean {
  return !isSamePen(pen, authors) && (isColourful(pen) || (isColourful(authors) && isSamePen(pen, senders)));
}

/** The texts in `mail` that are written in another colour than its own words, and read as answers to them. */
export function findColouredAnswers(lines: readonly HtmlLine[], mail: Span): Text[] {
  const pens = new Pens();
  const sendersPen = pens.strokesOf(lines.find((line) => hasContent(line.text))?.nodes ?? [])[0]?.pen ?? BLACK;
  const filled = lines.slice(mail.start, mail.end).filter((line) => hasContent(line.text) && !isFooterText(line));
  const answers: Stroke[] = [];
  let authorsPen: Color | undefined;
  let before = "";
  for (const line of filled) {
    if (line.literal || (line.cited && line.depth > filled[0]!.depth)) continue;
    const strokes = pens.strokesOf(line.nodes);
    const isContactLine = hasContact(line);
    for (const [index, stroke] of strokes.entries()) {
      authorsPen ??= stroke.pen;
      const mayAnswer = isSecondPen(stroke.pen, authorsPen, sendersPen) &&
        (!isContactLine || before.endsWith("?") || countPlainWords(stroke.text) >= 3);
      if (mayAnswer && readsAsAnswer(stroke, before, placeOf(index, strokes.length))) answers.push(stroke);
      before = stroke.text;
    }
  }
  return answers.flatMap((stroke) => stroke.nodes);
}
