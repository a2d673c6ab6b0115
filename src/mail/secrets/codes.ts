import type { Word } from "./dictionary.ts";
import { type Candidate, candidatesIn } from "./numbers.ts";
import type { Passage } from "./passage.ts";
import { Meaning } from "./words/meaning.ts";

const { caution, code, confirm, expiry, minutes, oneTime, otherNumber, otherTopic, password, reset, signIn, verify } =
  Meaning;
const OTHER = otherNumber | otherTopic;
const PURPOSE = verify | signIn | oneTime | reset;
/** A mail this short that sets six digits on a line of their own is about them, in whatever language. */
const SHORT_MAIL = 600;

/** What a mail says as a whole. */
interface Setting {
  /** It speaks of a "verification code" or the like. */
  namesSecret: boolean;
  /** It says what services say of a secret: that it lasts minutes, or is not to be shared. */
  warns: boolean;
  says: (meaning: number) => boolean;
}

/** Whether a word for a code or a password names a secret. The nearest word that tells decides. */
function namesSecret(passage: Passage, word: Word): boolean {
  if (!(word.meaning & code)) return (passage.around(word, 12) & oneTime) !== 0;
  for (const reach of [3, 10, 20, 45]) {
    const around = passage.around(word, reach);
    if (around & PURPOSE) return true;
    if (around & OTHER) return false;
  }
  return false;
}

/** Whether the nearest label in front calls it something else, as in "order no. 123456" and "code postal : 75011". */
function hasOtherLabel(passage: Passage, { start }: Candidate): boolean {
  for (let at = start - 1; at >= Math.max(0, start - 24); at--) {
    const meaning = passage.between(at, at + 1);
    if (/\d/.test(passage.text[at]!) || meaning & (code | PURPOSE)) return false;
    if (!(meaning & OTHER)) continue;
    // In "your sign-in code for this phone: 123456", the label is the whole phrase.
    const sentence = passage.sentence({ start: at, end: at }, 50);
    const earlier = passage.between(sentence.start, at);
    return !(earlier & code && earlier & PURPOSE && /:|\bis\b/.test(passage.text.slice(at, start)));
  }
  return false;
}

function isSecret(passage: Passage, candidate: Candidate, setting: Setting, secretNames: Uint8Array): boolean {
  const { isAlone, isGiven, isSixDigits, isTypical } = candidate;
  const { says, warns } = setting;
  if (hasOtherLabel(passage, candidate)) return false;
  const isNamedWithin = (reach: number): boolean => {
    const { start, end } = passage.sentence(candidate, reach);
    return secretNames.subarray(start, end).includes(1);
  };
  if (isNamedWithin(isTypical ? 100 : isGiven ? 60 : 12)) return true;

  const near = passage.around(candidate, 40);
  if (near & OTHER && !(warns && isTypical && near & code && says(PURPOSE | confirm))) return false;
  const isShort = passage.text.length < SHORT_MAIL;
  const isPointedAt = isAlone || (near & code) !== 0 && (isGiven || isTypical);
  if (setting.namesSecret && isPointedAt && (isTypical || isShort || warns)) return true;
  if (setting.namesSecret && isSixDigits && (isGiven && isShort || warns)) return true;
  if (isSixDigits && isShort && near & (signIn | verify)) return true;
  if (warns && isPointedAt && says(PURPOSE | confirm) && (isTypical || says(code) && !says(otherTopic))) return true;
  if (says(otherTopic)) return false;
  if (isTypical && !says(code | PURPOSE | confirm)) return isAlone && isShort && isSixDigits;
  if (isTypical) return isPointedAt && (isShort || says(code) && says(PURPOSE | confirm) && says(expiry));
  return isPointedAt && isShort && (passage.around(candidate, 60) & code) !== 0 && says(verify | confirm | signIn);
}

/** Whether the mail gives a code that signs in, proves who one is or confirms a payment. */
export function holdsCode(subject: Passage, body: Passage): boolean {
  const parts = [subject, body].map((passage) => ({
    passage,
    names: passage.words(code | password).filter((word) => namesSecret(passage, word)),
  }));
  const says = (meaning: number): boolean => subject.says(meaning) || body.says(meaning);
  const setting: Setting = {
    namesSecret: parts.some(({ names }) => names.length > 0),
    warns: says(caution) || body.pairs(minutes, expiry | code, 50).length > 0,
    says,
  };
  return parts.some(({ passage, names }) => {
    const secretNames = new Uint8Array(passage.text.length);
    for (const { start, end } of names) secretNames.fill(1, start, end);
    // A subject is always one line, so standing alone says nothing there.
    return candidatesIn(passage).some((candidate) =>
      isSecret(passage, { ...candidate, isAlone: candidate.isAlone && passage === body }, setting, secretNames)
    );
  });
}
