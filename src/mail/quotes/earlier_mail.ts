import { filledLines, hasContent, type Line, nextFilled, type Span } from "./line.ts";
import { openingAt } from "./opening.ts";
import { isProse, isQuestion, isSignOff } from "./prose.ts";
import { isDelimiter } from "./signature.ts";
import type { Subject } from "./subject.ts";

/** The text of the mail that is being answered, which is where people type their answers. */
export interface EarlierMail extends Span {
  /** Whom it went to, where its header block says. The one who answers is among them. */
  recipients: string;
}

/** "[Mia] Yes" or "<MH> Yes", at the start of a line or of a sentence. */
const TAG = /(?:^|[.?!:] )[*_]?[[<{](\p{L}{2,20})[\p{L} .,]{0,20}:?[\]>}][*_:> -]{0,5}[\p{L}\p{N}]/gu;
/** "Mia: Yes", "MH - yes" or "(Mia) Yes". The earlier mail may speak to Mia like this too, but not after a question. */
const LABEL = /^\(?(\p{L}{1,20})(?:[:)]| [-–]) (?!please\b)/iu;
const ARROW = /^(?:[-=]{1,3}>|[→⇒➔➜])/;
const ANSWER_LABELS = ["a", "answer", "reply", "response", "antwort", "réponse", "respuesta"];
const MAX_NAME_LENGTH = 30;

/** A "Thanks!" with more prose under it is in the middle of a mail. */
function opensSignature(lines: readonly Line[], index: number): boolean {
  const [line, below] = [lines[index]!, lines[nextFilled(lines, index + 1)]];
  return isDelimiter(line) || line.mark === "signature" || (isSignOff(line) && !(below && isProse(below)));
}

/** The first mail in `history`, without its head, its signature or the mail that it answers in turn. */
export function firstMailIn(lines: readonly Line[], history: Span, subject: Subject): EarlierMail {
  const mail: EarlierMail = { ...history, recipients: "" };
  let firstWords = history.end;
  let hasProse = false;
  for (let index = history.start; index < history.end; index++) {
    const line = lines[index]!;
    if (!hasContent(line.text) && !isDelimiter(line)) continue;
    const opening = openingAt(lines, index, subject);
    if (opening && opening.start <= firstWords) {
      mail.start = opening.end;
      mail.recipients ||= opening.recipients ?? "";
      index = opening.end - 1;
      firstWords = history.end;
      hasProse = false;
      continue;
    }
    if (opening?.certain) return { ...mail, end: opening.start };
    if (hasProse && opensSignature(lines, index)) return { ...mail, end: index };
    firstWords = Math.min(firstWords, index);
    hasProse ||= isProse(line);
  }
  return mail;
}

/** The names in `text`, and the initials of each two that stand together, in lower case. */
function namesIn(text: string): string[] {
  const names = text.match(/\p{Lu}\p{L}+/gu) ?? [];
  const initials = names.slice(1).flatMap((name, index) => [names[index]![0]! + name[0], name[0] + names[index]![0]!]);
  return [...names, ...initials].map((name) => name.toLowerCase());
}

/** Whether `line`, which stands under a question, starts with a sign that it is the answer. */
function isMarkedAnswer(line: Line, isUnmarked: boolean, labels: ReadonlySet<string>): boolean {
  if (isQuestion(line.text)) return false;
  // In history that has no quote marks, people put ">>" in front of their own lines.
  if (isUnmarked && line.depth > 0 && line.cited) return true;
  return ARROW.test(line.text) || labels.has(LABEL.exec(line.text)?.[1]?.toLowerCase() ?? "");
}

/**
 * Whether `mail` holds answers that are tagged with the name of one of its recipients or of whoever signed `own`, or
 * that follow a question with an arrow or a label.
 */
export function hasTaggedAnswers(lines: readonly Line[], mail: EarlierMail, own: readonly Line[]): boolean {
  const signed = own.map((line) => line.text).filter((text) => text.length <= MAX_NAME_LENGTH);
  const names = new Set([mail.recipients, ...signed].flatMap(namesIn));
  const tags = lines.slice(mail.start, mail.end).flatMap(({ text }) => [...text.matchAll(TAG)]);
  if (tags.some(([, name]) => names.has(name!.toLowerCase()))) return true;
  const labels = new Set([...names, ...ANSWER_LABELS]);
  const filled = filledLines(lines, mail);
  const isUnmarked = filled[0]?.depth === 0;
  return filled.slice(1).some((line, above) =>
    isQuestion(filled[above]!.text) && isMarkedAnswer(line, isUnmarked, labels)
  );
}
