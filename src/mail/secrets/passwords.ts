import type { Word } from "./dictionary.ts";
import type { Passage } from "./passage.ts";
import { Meaning } from "./words/meaning.ts";

const { account, caution, choose, done, oneTime, otherTopic, password, reset, signIn } = Meaning;
const REACH = 70;
/** ASCII without spaces, quotes and brackets. */
const VALUE = /[!#-&*-;=?-Z^-z~]{6,}/g;
const ADDRESS_OR_DATE = /\w@[\w-]+\.\w|^\d+[.:/-][\d.:/-]+$|\w\.[a-z]{2,4}(?:\/|$)|\/.*\/|^\W+$/;
/** How source code and settings name things: "APP_PASSWORD", "newPassword", "form.password". */
const IDENTIFIER = /^(?:[A-Za-z]{2,}(?:[_.][A-Za-z]{2,})+|[a-z]{2,}(?:[A-Z][a-z]{2,})+)[;?=]?$|^[A-Za-z]+;$/;
/** What stands between the word "password" and its value: a few words and a colon, a cell's edge or a quote. */
const LABEL_END = /^[^\n:]{0,40}[:|"'“„«「][\s|]*$|^ ?is $/;

/** Letters, digits and capitals alternate more than in a name such as "Ana1984". */
function looksGenerated(value: string): boolean {
  return (value.match(/[a-z](?=[A-Z\d])|\d(?=[a-zA-Z])|[A-Z](?=\d|[A-Z][a-z])/g)?.length ?? 0) >= 2;
}

function isGivenAt(body: Passage, word: Word): boolean {
  const { start, end } = body.sentence(word, REACH);
  const around = body.around(word, 20);
  return [...body.text.slice(start, end).matchAll(VALUE)].some(({ 0: text, index }) => {
    // A colon with no space after it joins the value to its label.
    const at = Math.max(start + index, start + index <= word.end && text.includes(":") ? word.end + 1 : 0);
    const value = body.text.slice(at, start + index + text.length).replace(/[.,:]$/, "");
    if (value.length < 6 || ADDRESS_OR_DATE.test(value) || IDENTIFIER.test(value)) return false;
    const gap = at < word.end ? body.text.slice(at + value.length, word.start) : body.text.slice(word.end, at);
    if (at < word.end) return /^["”“»」][^\n]{0,20}$/.test(gap) && looksGenerated(value);
    if (!LABEL_END.test(gap)) return !gap.includes("\n") && !(around & done) && looksGenerated(value);
    if (/\d|[!#$%&*+?@^].|.[A-Z]/.test(value)) return !(around & done) || gap.length < 4 || looksGenerated(value);
    // A plain word passes only as the whole rest of a line that is labelled "temporary password:".
    return (around & oneTime) !== 0 && gap.includes(":") && (body.text[at + value.length] ?? "\n") === "\n";
  });
}

/** Whether the mail gives the password of an account, as opposed to that of a meeting or a network. */
export function holdsPassword(subject: Passage, body: Passage): boolean {
  return body.words(password).some((word) => {
    if (body.between(word.start - 120, word.end + 20) & otherTopic && !(body.around(word, 12) & oneTime)) return false;
    const nearby = body.between(word.start - 200, word.end + 200);
    const isForAccount = subject.says(password | account | signIn) ||
      (nearby & (account | signIn | oneTime | choose | reset | caution)) !== 0;
    return isForAccount && isGivenAt(body, word);
  });
}
