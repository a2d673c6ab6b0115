import { type Body, type Delivery, type OutgoingMail, recipientsOf } from "../../../backend/sending.ts";
import type { Address } from "../../../support/address.ts";
import { withoutReplyPrefixes } from "../../../support/reply_prefix.ts";
import type { Logged } from "./log.ts";

type Reached = (string | undefined)[];

const MAX_SEARCH_LENGTH = 100;
/** How a signature or a quote that Postern has added begins. */
const ADDITION = /^\s*(?:<br>\s*)?(?:<div>)?(?:-- (?:\n|<br>)|[^\n]* wrote:)/;

function isAmong(reached: Reached, asked: Address[] = []): boolean {
  return reached.every((one) => asked.some(({ address }) => address.toLowerCase() === one));
}

/** Whether stored entries name exactly the asked addresses. */
export function sameSet(reached: Reached, asked: Address[] = []): boolean {
  return isAmong(reached, asked) && asked.every(({ address }) => reached.includes(address.toLowerCase()));
}

/** Whether two texts are the same but for what a mail's identity overlooks. */
export function sameText(one: string = "", other: string = ""): boolean {
  return one.replaceAll("\r\n", "\n").trim() === other.replaceAll("\r\n", "\n").trim();
}

/** Installs differ in how many prefixes a reply gets. */
export function topicOf(subject: string = "", { inReplyTo }: OutgoingMail): string {
  return inReplyTo ? withoutReplyPrefixes(subject) : subject;
}

/** The longest piece of a text's start that Reloop's search is sure to find. It takes a backslash for an escape. */
export function searchFor(text: string): string | undefined {
  const pieces = text.trim().slice(0, MAX_SEARCH_LENGTH).split(/[\\\p{Cc}\p{Cs}]/u).map((piece) => piece.trim());
  return pieces.sort((one, other) => other.length - one.length)[0] || undefined;
}

/** Whether a row of the log's list could be this mail. It may lack recipients, as Reloop drops suppressed ones. */
export function resembles(logged: Logged, mail: OutgoingMail): boolean {
  return logged.from === mail.from.address.toLowerCase() && isAmong(logged.to, mail.to) &&
    sameText(topicOf(logged.subject, mail), topicOf(mail.subject, mail));
}

/** Whether a whole log has this mail's words, and no other recipient. Newer installs make up a missing text part. */
export function hasSameWords(logged: Logged, mail: OutgoingMail): boolean {
  // It may have left with no signature or quote, or with another.
  const opensWith = (logged: string = "", given: string = ""): boolean =>
    sameText(logged, given) ||
    (given !== "" && logged.startsWith(given.trimEnd()) && ADDITION.test(logged.slice(given.trimEnd().length)));
  const has = ({ text, html }: Body, isSame: typeof sameText): boolean =>
    isSame(logged.html, html) && (isSame(logged.text, text) || (!text && !!html));
  return resembles(logged, mail) && isAmong(logged.cc, mail.cc) && isAmong(logged.bcc, mail.bcc) &&
    (has(mail, sameText) || (mail.asGiven !== undefined && has(mail.asGiven, opensWith)));
}

/** Whether a whole log agrees with a mail without files in everything that the log shows. */
export function isIdentical(logged: Logged, mail: OutgoingMail): boolean {
  // Reloop logs a sender without a name under the address's local part.
  const [local] = mail.from.address.split("@");
  const reachedAll = (one: Partial<OutgoingMail>): boolean =>
    (["to", "cc", "bcc", "replyTo"] as const).every((field) => sameSet(logged[field], one[field]));
  return hasSameWords(logged, mail) && !logged.hasFiles && (logged.fromName ?? local) === (mail.from.name ?? local) &&
    (reachedAll(mail) || reachedAll({ ...mail, ...mail.asGiven }));
}

/** The recipients that a mail's whole log lacks. */
export function droppedFrom({ to, cc, bcc }: Logged, mail: OutgoingMail): Delivery["refused"] {
  const reached = [...to, ...cc, ...bcc];
  if (to.length === 0) return undefined;
  return recipientsOf(mail).filter((address) => !reached.includes(address.toLowerCase()))
    .map((address) => ({ address, reason: "Reloop drops blocked and suppressed addresses." }));
}
