import type { Span } from "./dictionary.ts";
import type { Passage } from "./passage.ts";

/** Something written as codes are, whatever it turns out to be. */
export interface Candidate extends Span {
  /** Five to eight digits, which is what most services send. */
  isTypical: boolean;
  isSixDigits: boolean;
  /** On a line of its own. */
  isAlone: boolean;
  /** After a colon or in quotes, or first or last in its sentence: given, rather than talked about. */
  isGiven: boolean;
}

const SHAPES = [
  String.raw`[\dA-Z](?:[ |\n]{1,5}[\dA-Z]){3,7}`,
  String.raw`\d{3,4} (?:- )?\d{3,4}`,
  String.raw`\d\d[ -]\d\d[ -]\d\d`,
  String.raw`[A-Za-z\d]{3,6}(?:-[A-Za-z\d]{3,6}){1,3}`,
  String.raw`(?:[A-Z]{1,2}-)?[A-Za-z\d]{4,64}`,
];
/** A piece of an address, a path, a sum, a time or a longer number is no code. */
const NOT_AFTER = String.raw`(?<![\w@#/+=&%$€£¥₹-]|\w\.|\d[,: ]|\d\) |[$€£¥₹#№] )`;
const NOT_BEFORE = String.raw`(?![\w@/%]|-\w|\.[a-z\d]|[,:]\d| \d{3}| ?(?:[$€£₽円元원年]|USD|EUR))`;
const CANDIDATE = new RegExp(`${NOT_AFTER}(?:${SHAPES.join("|")})${NOT_BEFORE}`, "g");
const YEARS = /^(?:19|20)\d\d(?:[ -](?:19|20)\d\d)?$/;
const PHONE_OR_POSTCODE = /^(?:\d{3}-\d{3}-\d{4}|\d{5}-\d{3,4})$/;
/** As in "SAVE20", "sha256" and "24hours". */
const WORD_AND_NUMBER = /^(?:[a-z]{3,}-?\d{1,4}|\d{1,3}-?[a-z]{3,})$/i;

function couldBeCode(text: string, isSetApart: boolean): boolean {
  if (!/[a-z]/i.test(text)) return !PHONE_OR_POSTCODE.test(text) && (isSetApart || !YEARS.test(text));
  if (!/\d/.test(text)) return isSetApart && /^(?:[A-Z]{3,5}(?:-[A-Z]{3,5})+|[A-Z]{5,8})$/.test(text);
  return isSetApart || text.length >= 5 && text.length <= 12 && !WORD_AND_NUMBER.test(text);
}

export function candidatesIn(passage: Passage): Candidate[] {
  const found: Candidate[] = [];
  for (const { 0: text, index: start } of passage.text.matchAll(CANDIDATE)) {
    if (!/\d|[A-Z]{3}/.test(text)) continue;
    const end = start + text.length;
    const before = start < 4 ? `\n${passage.before(start, 4)}` : passage.before(start, 4);
    const after = `${passage.text.slice(end, end + 4)}\n`.slice(0, 4);
    const isAlone = /\n[ |*_[]*$/.test(before) && /^(?:[ |*_]*\n|\]\()/.test(after);
    const isLabelled = /[:"“„«「『【][ |*_\n]*$| is $/.test(before);
    const isLast = /^[ |*_"”»」』】]*[\n.,;!。()]/.test(after);
    if (!couldBeCode(text, isAlone || isLabelled && isLast)) continue;
    const isTypical = /^(?:[A-Z]{1,3}-)?\d{5,8}$/.test(text.replace(/[ |\n]|(?<=[\d ])-/g, ""));
    const isSixDigits = isTypical && text.replace(/\D/g, "").length === 6;
    found.push({
      start,
      end,
      isSixDigits,
      isTypical,
      isAlone,
      isGiven: isAlone || isLabelled || isLast || start === 0,
    });
  }
  return found;
}
