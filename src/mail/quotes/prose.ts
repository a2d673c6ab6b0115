// What kind of words a line holds, wherever in a mail it stands.
import { type Line, MAX_MARKER_LENGTH } from "./line.ts";

const CODE = new RegExp(
  [
    String
      .raw`^(?:select|insert into|update \S+ set|delete from|create (?:table|index|view|or)|alter table|drop table)\b.*(?:[;(,*]|\bfrom\b)`,
    String.raw`^(?:@@ |diff -|\+\+\+ |--- [ab]/|\$ [a-z]|-- \w|local \w+ =|\S+\.\w+[:-]\d+[:-])`,
    String.raw`[;{}]$| :: | = `,
  ].join("|"),
  "i",
);
const SQL_KEYWORD = /^(?:SELECT|INSERT|UPDATE \w+ SET|DELETE|CREATE|ALTER|DROP|WITH|GRANT|BEGIN|COMMIT|FROM|WHERE)\b/;
const FOOTER = new RegExp(
  [
    "unsubscribe|mailing list|listinfo|you (?:are )?receiv(?:ed|ing) this|confidential|intended (?:only|solely|recipient)",
    "privileged|disclaimer|virus|vertraulich|confidentiel|confidencial|riservat|vertrouwelijk|конфиденциальн",
    "before printing|consider the environment|originated (?:from )?outside|external (?:e-?mail|sender)|sponsored by",
  ].join("|"),
  "i",
);
const SIGN_OFF = new RegExp(
  "^(?:(?:best|kind|warm|many) )?(?:regards|thanks|thank you|cheers|best|wishes|sincerely|(?:viele |beste |mit freundlichen )?" +
    "gr[üu](?:ß|ss)(?:en?)?|cordialement|merci|saludos|un saludo|gracias|cordiali saluti|atenciosamente|groeten|mvh|с уважением)[,.!]?$",
  "i",
);
const GREETING = /^(?:hi|hello|hey|dear|hallo|liebe|bonjour|salut|hola|olá|ciao|hej|привет|здравствуй).{0,30},$/i;
const BARE_GREETING = /^(?:Hi|Hello|Hey|Dear|Hallo|Bonjour|Hola) \p{Lu}\p{Ll}+$/u;
const PERSONAL = /(?:^| )(?:I|[Mm]y|[Ii]ch|[Jj]e)[ '’]|\?(?: |$)/;

/** Whether `line` is code, or the output of a program. */
export function isCode({ text }: Line): boolean {
  return text.length <= MAX_MARKER_LENGTH && (CODE.test(text) || SQL_KEYWORD.test(text));
}

/** Whether `line` has the words that lists and companies add to every mail. */
export function isFooterText({ text }: Line): boolean {
  return FOOTER.test(text.slice(0, MAX_MARKER_LENGTH));
}

/** Whether `text` says "I" or asks a question, which no legal notice does. */
export function isPersonal(text: string): boolean {
  return PERSONAL.test(text);
}

/** Whether `line` is only "Regards," or the like. */
export function isSignOff({ text }: Line): boolean {
  return SIGN_OFF.test(text);
}

/** Whether `line` is only "Dear Ann," or the like. */
export function isGreeting({ text }: Line): boolean {
  return GREETING.test(text) || BARE_GREETING.test(text);
}

/** Whether `text` ends in a question mark. */
export function isQuestion(text: string): boolean {
  return /[?？؟]$/.test(text.slice(-1));
}

/** Whether `line` starts with a bullet or a number. A star that is closed again is bold, as Gmail writes it. */
export function isListItem({ text }: Line): boolean {
  return /^(?:[-*•]|\d{1,2}[.)]) /.test(text) && !/^\* [^*]+\*$/.test(text);
}

/** Whether `line` holds a mail address, a web address or a telephone number. */
export function hasContact({ text }: Line): boolean {
  return /\w@\w|https?:|www\.|\d(?:[ ().-]{0,2}\d){8}/.test(text);
}

/** How many words of `text` are in lower case. Names, titles and addresses have few. */
export function countPlainWords(text: string): number {
  return text.slice(0, MAX_MARKER_LENGTH).split(" ").filter((word) => /^\p{Ll}[\p{L}'’]*[,.!?:]?$/u.test(word)).length;
}

/** Whether `line` reads as a sentence to the reader, rather than as a name, a title, an address or a motto. */
export function isProse({ text }: Line): boolean {
  if (text.length > MAX_MARKER_LENGTH) return true;
  if (/^["“«']|[|·•]/.test(text)) return false;
  if (isQuestion(text) || /.{8}[。！]/.test(text)) return true;
  return countPlainWords(text) >= (/[.!:]$/.test(text) ? 3 : 8);
}
