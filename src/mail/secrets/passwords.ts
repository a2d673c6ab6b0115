import type { Word } from "./dictionary.ts";
import type { Passage } from "./passage.ts";
import { Meaning } from "./words/meaning.ts";

const { account, choose, oneTime, otherTopic, password, reset, signIn } = Meaning;
const REACH = 70;
/** A run of characters in quotes, or one that ends its line or sentence. */
const VALUE = /(?<![!#-&(-9;-~])[!#-&*-;=?-Z^-z~]{6,40}(?=["'”“»」]| ?[\n|]|(?<=[.,]) |。| \(| です|입니다)/g;
const ADDRESS_OR_DATE = /\w@[\w-]+\.\w|^[\d.:/-]+$(?<!^\d+)|\w\.[a-z]{2,4}(?:\/|$)|\/.*\//;

/** Generated passwords mix letters with digits or signs, or change case more than a name does. */
function looksGenerated(value: string): boolean {
  if (ADDRESS_OR_DATE.test(value) || !/[a-z\d]/i.test(value)) return false;
  return /\d|[!#$%&*+?@^]./.test(value) || /[a-z][A-Z].*[a-z][A-Z]|[a-z][A-Z]{2}|[A-Z]{2}[a-z].*[A-Z]/.test(value);
}

function isFollowedByValue(body: Passage, word: Word): boolean {
  const { end } = body.sentence(word, REACH);
  const rest = `${body.text.slice(word.end, end + 1)}${end < word.end + REACH ? "\n" : ""}`;
  const isFresh = (body.around(word, 20) & (oneTime | choose | reset)) !== 0;
  return [...rest.matchAll(VALUE)].some(({ 0: value, index }) => {
    const gap = rest.slice(0, index);
    const isGiven = /^[^\n:]{0,25}[:|"'“„«「][\s|]*$/.test(gap) || gap.length < 8 ||
      isFresh && /^[^\n:]*(?::\s*| is )$/.test(gap);
    // Right behind its label and a colon, all but a plain word will do.
    if (/^ ?: ?$/.test(gap) && /^[a-z]+$/i.test(value)) return /.[A-Z]/.test(value);
    return isGiven && looksGenerated(value.replace(/[.,]$/, ""));
  });
}

/** Whether the mail gives the password of an account, as opposed to that of a meeting or a network. */
export function holdsPassword(subject: Passage, body: Passage): boolean {
  return body.words(password).some((word) => {
    if (body.between(word.start - 120, word.end + 20) & otherTopic && !(body.around(word, 12) & oneTime)) return false;
    const isForAccount = subject.says(password | account | signIn) ||
      (body.between(word.start - 200, word.end + 200) & (account | signIn | oneTime | choose | reset)) !== 0;
    return isForAccount && isFollowedByValue(body, word);
  });
}
