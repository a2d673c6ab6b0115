import { hasContent, type Line, type Span } from "./line.ts";
import { openingAt } from "./opening.ts";
import { isProse, isSignOff } from "./prose.ts";
import { isDelimiter } from "./signature.ts";
import type { Subject } from "./subject.ts";

/** The text of the mail that is being answered, which is where people type their answers. */
export interface EarlierMail extends Span {
  /** Whom it went to, where its header block says. The one who answers is among them. */
  recipients: string;
}

/** "[Mia] Yes" or "<MH> Yes", at the start of a line or of a sentence. */
const TAG = /(?:^|[.?!:] )[*_]?[[<{](\p{L}{2,20})[\p{L} .,]{0,20}:?[\]>}][*_:> -]{0,5}[\p{L}\p{N}]/gu;
const MAX_NAME_LENGTH = 30;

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
    if (hasProse && (isSignOff(line) || isDelimiter(line) || line.mark === "signature")) return { ...mail, end: index };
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

/** Whether `mail` holds answers that are tagged with the name of one of its recipients, or of whoever signed `own`. */
export function hasTaggedAnswers(lines: readonly Line[], mail: EarlierMail, own: readonly Line[]): boolean {
  const signed = own.map((line) => line.text).filter((text) => text.length <= MAX_NAME_LENGTH);
  const names = new Set([mail.recipients, ...signed].flatMap(namesIn));
  const tags = lines.slice(mail.start, mail.end).flatMap(({ text }) => [...text.matchAll(TAG)]);
  return tags.some(([, name]) => names.has(name!.toLowerCase()));
}
