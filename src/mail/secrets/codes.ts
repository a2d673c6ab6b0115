import type { Word } from "./dictionary.ts";
import { type Candidate, candidatesIn } from "./numbers.ts";
import type { Passage } from "./passage.ts";
import { Meaning } from "./words/meaning.ts";

const { caution, code, confirm, expiry, minutes, oneTime, otherNumber, otherTopic, password, reset, signIn, verify } =
  Meaning;
const OTHER = otherNumber | otherTopic;
const PURPOSE = verify | signIn | oneTime | reset;
/** A mail this short is about the number that it singles out, in whatever language. */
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
function isSecretName(passage: Passage, word: Word): boolean {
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

/** Whether a name such as "verification code" is in its sentence. The less it looks like a code, the nearer. */
function isNamed(passage: Passage, candidate: Candidate, secretNames: Uint8Array): boolean {
  const { start, end } = passage.sentence(candidate, candidate.isTypical ? 100 : candidate.isGiven ? 60 : 12);
  return secretNames.subarray(start, end).includes(1);
}

/** Whether the layout or the bare word "code" singles it out. */
function isPointedAt(passage: Passage, candidate: Candidate): boolean {
  const { isAlone, isGiven, isTypical } = candidate;
  if (isAlone) return true;
  return (isGiven || isTypical) && (passage.around(candidate, isGiven && isTypical ? 80 : 40) & code) !== 0;
}

/** Whether the rest of the mail makes a secret of a number that its own sentence does not name as one. */
function isImplied(passage: Passage, candidate: Candidate, { namesSecret, says, warns }: Setting): boolean {
  const { start, end, isAlone, isGiven, isSixDigits, isTypical } = candidate;
  const near = passage.around(candidate, 40);
  const hasPurpose = says(PURPOSE | confirm);
  const isShort = passage.text.length < SHORT_MAIL;
  // A bank names the order or the card beside the code that confirms a payment, but then it warns too.
  if (near & otherTopic || passage.around(candidate, 16) & otherNumber) {
    return warns && hasPurpose && isTypical && (near & code) !== 0;
  }
  if (isSixDigits && namesSecret && (warns || isShort && isGiven)) return true;
  if (isSixDigits && isShort && near & (signIn | verify)) return true;

  if (!isPointedAt(passage, candidate)) return false;
  if (namesSecret && (isTypical || isShort || warns)) return true;
  if (warns && hasPurpose && isTypical) return true;

  // What is left fits a booking or a coupon as well.
  if (says(otherTopic)) return false;
  if (hasPurpose && says(code) && (warns || isTypical && says(expiry))) return true;
  if (!isShort) return false;
  if (isTypical) return isSixDigits || hasPurpose || says(code);
  return (hasPurpose || warns) && (passage.between(start - (isAlone ? 120 : 60), end + 20) & code) !== 0;
}

/** Whether the mail gives a code that signs in, proves who one is or confirms a payment. */
export function holdsCode(subject: Passage, body: Passage): boolean {
  const parts = [subject, body].map((passage) => ({
    passage,
    names: passage.words(code | password).filter((word) => isSecretName(passage, word)),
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
    return candidatesIn(passage).some((found) => {
      // A subject is always one line, so standing alone says nothing there.
      const candidate = { ...found, isAlone: found.isAlone && passage === body };
      if (hasOtherLabel(passage, candidate)) return false;
      return isNamed(passage, candidate, secretNames) || isImplied(passage, candidate, setting);
    });
  });
}
