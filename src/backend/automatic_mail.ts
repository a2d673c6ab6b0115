import type { Message } from "./message.ts";
import { isDeliveryReport, isInvitation } from "../support/file_label.ts";

/** The kinds of mail that a program wrote rather than a person. */
export const KINDS = ["bounce", "auto_reply", "list", "invitation"] as const;
export type Kind = typeof KINDS[number];

const NO_REPLY = /^(?:[^@]*[._+-])?(?:no|do[._-]?not|dont)[._-]?reply(?:[._+-][^@]*)?@/i;
const FAILURE_SUBJECT =
  /undeliver|(?:delivery|mail) (?:status|fail)|failure notice|returned mail|unzustellbar|non remis/i;
/** Some services keep none of the headers that mark an automatic reply, and then only the subject shows it. */
const AUTO_REPLY_SUBJECT =
  /^(?:auto(?:matic)?[ -]?(?:reply|response)|out of (?:the )?office(?: autoreply)?|automatische antwort|réponse automatique|respuesta automática) ?:/i;

/** How mail programs begin the subject of an answer to an invitation, in the major languages. */
const INVITATION_ANSWERS = [
  "accepted|declined|tentative(?:ly accepted)?|new time proposed|proposed new time|invitation (?:accepted|declined|reply)",
  "event invitation reply(?: \\([^)]*\\))?|angenommen|zugesagt|abgelehnt|abgesagt|mit vorbehalt(?: angenommen)?",
  "acceptée?|refusée?|provisoire|aceptad[ao]|rechazad[ao]|provisional|aceit[ao]|recusad[ao]|provisóri[ao]",
  "accettat[ao]|rifiutat[ao]|provvisori[ao]|geaccepteerd|geweigerd|voorlopig|accepterad|avböjd|zaakceptowan[aeo]",
  "odrzucon[aeo]|kabul edildi|reddedildi|принято|отклонено|под вопросом|承諾|辞退|仮承諾|已接受|已拒绝|暂定|수락됨?|거절됨?",
];
const INVITATION_ANSWER_SUBJECT = new RegExp(`^\\s*(?:${INVITATION_ANSWERS.join("|")}) ?[:：]`, "iu");
const UNSUBSCRIBE_WORDS = "opt[ _-]?out|signoff|stop|remove(?: me)?|leave|abmeld(?:en|ung)|abbestellen|austragen|" +
  "désinscription|désabonnement|baja|descadastrar|disiscrivimi|afmelden|uitschrijven|отписаться|配信停止|退订|구독 ?취소";
/** The other words have everyday meanings too, so they count only as the whole subject. */
const UNSUBSCRIBE_SUBJECT = new RegExp(
  `^(?!re:).*unsub|^(?:newsletter )?(?:${UNSUBSCRIBE_WORDS})(?: newsletter)?[.!]?$`,
  "iu",
);
/** A person's address can have this form, but is sent a subject of several words. */
const LIST_ROBOT = /(?:^|[+-])(?:leave|request|remove|off)(?:[+-][^@]*)?@/i;

/**
 * Whether our mail with this subject to this address is only the press of a button: an answer to an invitation, or an
 * order to unsubscribe. Any stranger can draw one, so it shows no wish to write to them.
 */
export function isButtonPress(subject: string, recipient: string): boolean {
  return INVITATION_ANSWER_SUBJECT.test(subject) || UNSUBSCRIBE_SUBJECT.test(subject.trim()) ||
    /unsub/i.test(recipient) ||
    (LIST_ROBOT.test(recipient) && !subject.trim().includes(" "));
}

function isBounce({ from, subject, headers = {}, attachments }: Message): boolean {
  return attachments.some(isDeliveryReport) || /report-type="?delivery-status/i.test(headers["content-type"] ?? "") ||
    "x-failed-recipients" in headers || /^mailer-daemon(?:@|$)/i.test(from) ||
    (/^postmaster@/i.test(from) && FAILURE_SUBJECT.test(subject));
}

function isAutoReply({ subject, headers = {} }: Message): boolean {
  return /^\s*auto-replied/i.test(headers["auto-submitted"] ?? "") || /auto.reply/i.test(headers.precedence ?? "") ||
    "x-autoreply" in headers || "x-autorespond" in headers || AUTO_REPLY_SUBJECT.test(subject) ||
    /report-type="?disposition-notification/i.test(headers["content-type"] ?? "");
}

function isGenerated({ headers, from, sent }: Message): boolean {
  return !/^\s*(?:no\b|$)/i.test(headers?.["auto-submitted"] ?? "") || (!sent && NO_REPLY.test(from));
}

function isFromList({ headers = {} }: Message): boolean {
  return "list-id" in headers || "list-unsubscribe" in headers || /^\s*(?:list|bulk)/i.test(headers.precedence ?? "");
}

/** What kind of automatic mail this is, going by what its sender says. Undefined for any other mail. */
export function kindOf(message: Message): Kind | undefined {
  if (message.sent) return undefined;
  if (isBounce(message)) return "bounce";
  if (isAutoReply(message)) return "auto_reply";
  if (message.attachments.some(isInvitation)) return "invitation";
  return isFromList(message) ? "list" : undefined;
}

function isAutomaticAnswer(message: Message): boolean {
  return isBounce(message) || isAutoReply(message);
}

/** Whether a program sent this by itself, as a bounce, a read receipt or an acknowledgement. It answers no question. */
export function answersNothing(message: Message): boolean {
  return isAutomaticAnswer(message) || isGenerated(message);
}

/** Whether this is a newsletter or other bulk mail. */
export function isBulk(message: Message): boolean {
  return !message.sent && isFromList(message) && !isAutomaticAnswer(message);
}

/** Whether this is neither bulk nor automatic mail, as far as its sender says. */
export function isFromPerson(message: Message): boolean {
  return !kindOf(message) && !answersNothing(message);
}

/** A warning for a reply to `target` that no person is likely to read. */
export function unreadReplyWarning(original: Message, target: string): string | undefined {
  const kind = kindOf(original);
  if (kind === "bounce") return "This answers a bounce, so it does not reach the person whom the failed mail was for.";
  if (kind === "auto_reply") return "This answers an automatic reply, so it may not be read for a while.";
  return NO_REPLY.test(target) ? `${target} is a no-reply address, so this is unlikely to be read.` : undefined;
}
