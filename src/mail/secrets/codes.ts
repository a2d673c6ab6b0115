import type { Passage } from "./passage.ts";
import { Meaning } from "./words/meaning.ts";

const { account, caution, code, confirm, oneTime, otherCode, password, reset, signIn, verify } = Meaning;

const SHAPES = [
  String.raw`\d(?:[ |\n]{1,5}\d){3,7}`,
  String.raw`\d{3,4}[ -]\d{3,4}`,
  String.raw`[A-Za-z0-9]{3,6}(?:-[A-Za-z0-9]{3,6}){1,3}`,
  String.raw`(?:[A-Z]{1,3}-)?[A-Za-z0-9]{4,12}`,
];
const CANDIDATE = new RegExp(
  String.raw`(?<![\w@#/+$€£¥₹=&%-]|\w\.|\d[,: ]|\) )(?:${SHAPES.join("|")})(?![\w@/%€$-]|\.\w|[,: ]\d{3})`,
  "g",
);

function looksLikeCode(text: string): boolean {
  if (/^(?:19|20)\d\d(?:[ -]\d{4})?$/.test(text)) return false;
  return /\d.*\d/s.test(text) || /^[A-Z0-9]{3,}-[A-Z0-9-]+$|^(?=.*\d)[A-Z0-9]{5,}$/.test(text);
}

export function holdsCode(subject: Passage, body: Passage): boolean {
  const parts = [subject, body];
  const says = (meaning: number): boolean => parts.some((part) => part.says(meaning));
  if (!says(code | password)) return false;
  const isNamed = parts.some((part) =>
    part.pairs(code, verify | signIn | oneTime | reset, 40).length + part.pairs(password, oneTime, 20).length > 0
  );
  if (!isNamed && !(says(code) && says(verify | signIn | confirm | account) && says(caution))) return false;
  return parts.some((part) =>
    [...part.text.matchAll(CANDIDATE)].some(({ 0: text, index }) => {
      if (!looksLikeCode(text)) return false;
      const end = index + text.length;
      if (part.between(index - 20, index) & otherCode) return false;
      const isAlone = /(?:^|\n)[ |]*$/.test(part.text.slice(Math.max(0, index - 4), index)) &&
        /^[ |]*(?:\n|$)/.test(part.text.slice(end, end + 4));
      return isAlone || ((part.toward(-1, index, 70) | part.toward(1, end, 50)) & (code | oneTime)) !== 0;
    })
  );
}
