import type { Word } from "./dictionary.ts";
import type { Passage } from "./passage.ts";
import { kindOfUrl } from "./urls.ts";
import { Meaning } from "./words/meaning.ts";

const { account, caution, choose, done, expiry, link, minutes, oneTime, password, reset, signIn } = Meaning;
/** A mail that was sent for its link comes to the point this soon. What follows is footer, or another matter. */
const LEAD = 700;
const SHORT_MAIL = 400;

function inLead(words: Word[]): boolean {
  return words.some(({ start }) => start < LEAD);
}

function resetOffers(passage: Passage): Word[] {
  return [...passage.pairs(password, reset, 45), ...passage.pairs(reset, account, 20)];
}

function tellsOfChange(passage: Passage): boolean {
  return inLead(passage.pairs(password, done, 45));
}

/** A notice that a password was changed offers a reset too, but only a link with a secret in it expires. */
function offersReset(subject: Passage, body: Passage, expires: boolean): boolean {
  const offers = inLead(resetOffers(body));
  const offersAny = offers || inLead(body.pairs(password, choose, 45));
  if (offersAny && expires) return true;
  if (tellsOfChange(subject)) return false;
  if (tellsOfChange(body) && !body.says(caution)) return false;
  if (resetOffers(subject).length > 0) return body.says(password | reset | link | caution);
  if (subject.says(password)) return offersAny;
  // A warning of a new sign-in ends with the advice to reset one's password.
  return offers && !subject.says(signIn) && body.says(caution) && body.pairs(reset, link, 60).length > 0;
}

function offersSignIn(subject: Passage, body: Passage, expires: boolean): boolean {
  if (subject.pairs(link, signIn | oneTime, 40).length > 0) return true;
  if (inLead(body.pairs(link, oneTime, 12)) && body.says(signIn)) return true;
  if (expires) return subject.says(signIn) || inLead(body.pairs(signIn, link, 60));
  const isAsked = subject.says(signIn) && !subject.says(choose) && !body.says(password);
  return isAsked && inLead(body.words(signIn)) && (body.says(caution) || inLead(body.pairs(signIn, link, 60)));
}

/** Whether the mail gives a link that resets a password, recovers an account or signs in. */
export function holdsLink(subject: Passage, body: Passage): boolean {
  const links = body.links.map(({ url, at }) => ({ kind: kindOfUrl(url), at }));
  if (links.some(({ kind }) => kind === "secret")) return true;
  const leading = links.filter(({ kind, at }) => kind !== "plain" && at < 2 * LEAD);
  if (leading.length === 0) return false;
  const isTelling = subject.says(password | reset | signIn) || body.says(caution) || body.text.length < SHORT_MAIL;
  if (leading.some(({ kind }) => kind === "cut secret") && isTelling && !tellsOfChange(subject)) return true;
  const expires = body.pairs(expiry, link | minutes, 60).length > 0;
  return offersReset(subject, body, expires) || offersSignIn(subject, body, expires);
}
