// Outlook does not mark quoted lines, so people answer inside them in another colour.
import { BLACK, type Color } from "../css/color.ts";
import type { Text } from "../dom.ts";
import type { Appearances } from "../visibility/appearance.ts";
import type { HtmlLine } from "./html_lines.ts";
import { hasContent, type Span } from "./line.ts";
import { type ColouredRun, isColourful, isSameColour, TextColours } from "./text_colours.ts";
import { countPlainWords, hasContact, isFooterText, isProse, isQuestion } from "./prose.ts";

const ONLY_NAMES = /^\p{Lu}\p{Ll}+(?:,? \p{Lu}\p{Ll}*\.?){1,4}$/u;
const SENTENCE_END = /[.!。！]$/;
const VERDICT = /^(?:ok(?:ay)?|yes|no|done|agreed|correct|confirmed|approved|noted|fixed|ja|nein|oui|non|sí)[.!]?$/i;

/** A run, with where it stands. */
interface Written extends ColouredRun {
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
function isSecondColour(colour: Color, authors: Color, senders: Color): boolean {
  return !isSameColour(colour, authors) &&
    (isColourful(colour) || (isColourful(authors) && isSameColour(colour, senders)));
}

function runsIn(lines: readonly HtmlLine[], colours: TextColours): Written[] {
  const filled = lines.filter((line) => hasContent(line.text) && !isFooterText(line));
  return filled.filter((line) => !line.literal && !(line.cited && line.depth > filled[0]!.depth)).flatMap((line) =>
    colours.runsOf(line.nodes).map((run, index, { length }) => (
      { ...run, line, startsLine: index === 0, endsLine: index === length - 1 }
    ))
  );
}

/** The texts in `mail` that are written in another colour than its own words, and read as answers to them. */
export function findColouredAnswers(lines: readonly HtmlLine[], mail: Span, appearances: Appearances): Text[] {
  const colours = new TextColours(appearances);
  const sendersColour = colours.runsOf(lines.find((line) => hasContent(line.text))?.nodes ?? [])[0]?.colour ?? BLACK;
  const runs = runsIn(lines.slice(mail.start, mail.end), colours);
  const authorsColour = (runs.find((run) => !run.inTemplate) ?? runs[0])?.colour ?? BLACK;
  const isTemplate = runs.length > 0 && runs.filter((run) => run.inTemplate).length * 2 > runs.length;
  const lastSentence = runs.findLastIndex((run) =>
    isSameColour(run.colour, authorsColour) && !run.inTemplate && isProse(run.line)
  );
  return runs.filter((run, index) => {
    const above = runs[index - 1];
    if (!above || !isSecondColour(run.colour, authorsColour, sendersColour)) return false;
    // A template has colours of its own, so there only what follows a question in another colour counts.
    if (run.inTemplate || (isTemplate && above.inTemplate)) {
      return isQuestion(above.text) && isSameColour(above.colour, authorsColour) && run.endsLine;
    }
    return readsAsAnswer(run, above.text) || (index < lastSentence && fillsGap(run, above.text));
  }).flatMap((run) => run.nodes);
}
