import type { Word } from "./dictionary.ts";
import { Passage } from "./passage.ts";
import { kindOfUrl } from "./urls.ts";
import { Meaning } from "./words/meaning.ts";

const { account, caution, choose, done, expiry, link, minutes, oneTime, password, reset, signIn } = Meaning;
/** A mail that was sent for its link comes to the point this soon. What follows is footer, or another matter. */
const LEAD = 700;
const SHORT_MAIL = 400;
/** The subject of a reply is what people are talking about, and not what the mail is for. */
const REPLY = /^(?:re|aw|sv|antw|odp|res|ynt|回复|回覆) ?:/i;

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
  if (expires && (offersAny || subject.pairs(password, reset | choose, 45).length > 0)) return true;
  if (tellsOfChange(subject) && (!offers || body.says(done))) return false;
  if (tellsOfChange(body) && !body.says(caution)) return false;
  if (resetOffers(subject).length > 0) return body.says(password | reset | link | caution);
  if (subject.says(password | reset)) return offersAny;
  // A warning of a new sign-in says "ignore this if it was you" first, and advises a reset afterwards.
  return offers && resetOffers(body)[0]!.start < (body.words(caution).at(-1)?.start ?? 0) && !subject.says(signIn);
}

function offersSignIn(subject: Passage, body: Passage, expires: boolean): boolean {
  if (subject.pairs(link, signIn | oneTime, 40).length > 0) return true;
  if (inLead(body.pairs(link, oneTime, 12)) && body.says(signIn)) return true;
  if (expires) return subject.says(signIn) || inLead(body.pairs(signIn, link, 60));
  const isAsked = subject.says(signIn) && !subject.says(choose) && !body.says(password);
  const isLabel = ({ end }: Word): boolean => /^[^\n[]*\]\(/.test(body.text.slice(end, end + 40));
  const offers = body.words(signIn).filter((word) => isLabel(word) || body.around(word, 60) & link);
  return isAsked && inLead(offers);
}

/** Whether the mail gives a link that resets a password, recovers an account or signs in. */
export function holdsLink(fullSubject: Passage, body: Passage): boolean {
  const subject = REPLY.test(fullSubject.text) ? new Passage("") : fullSubject;
  const links = body.links.map(({ url, at }) => ({ kind: kindOfUrl(url), at }));
  if (links.some(({ kind }) => kind === "secret")) return true;
  const leading = links.filter(({ kind, at }) => kind !== "plain" && at < 2 * LEAD);
  if (leading.length === 0) return false;
  const isTelling = subject.says(password | reset | signIn) || body.says(caution) || body.text.length < SHORT_MAIL;
  if (leading.some(({ kind }) => kind === "cut secret") && isTelling && !tellsOfChange(subject)) return true;
  const expires = body.pairs(expiry, link | minutes, 60).length > 0;
  return offersReset(subject, body, expires) || offersSignIn(subject, body, expires);
}
