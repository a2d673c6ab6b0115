// The one definition of what a filter means. An index stores these texts and traits, and compares them as here.
import { decodeHTML } from "entities/decode";
import { isBulk, isFromPerson } from "./automatic_mail.ts";
import type { Condition, MessageFilter } from "./finding.ts";
import type { Attachment, Message } from "./message.ts";

/** Accents, the vowel points of Hebrew and Arabic, and what draws nothing. Other scripts' marks make other letters. */
const IGNORED = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u0652]|\p{Default_Ignorable_Code_Point}|\0/gu;
/** Letters that Unicode does not take apart, as people type them without the key. */
// deno-fmt-ignore
const PLAIN: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i", ς: "σ", "’": "'" };
const UNPLAIN = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g");
const MARKUP = /<(style|script)\b[^]*?(?:<\/\1>|$)|<[^<>]*>/gi;
const SIGNATURE_TYPE = /^application\/(?:pgp|(?:x-)?pkcs7)-signature/i;

/** Text as it is compared, so that neither letter case nor accents matter. */
export function folded(text: string): string {
  if (/^[ -~\n]*$/.test(text)) return text.toLowerCase();
  return text.normalize("NFKD").toLowerCase().replace(IGNORED, "").replace(UNPLAIN, (letter) => PLAIN[letter]!)
    .normalize("NFC");
}

/** The words of a search, as typed. Quotes, angle brackets and control characters only part them. */
export function wordsOf(typed: string = ""): string[] {
  return [...new Set(typed.normalize("NFC").split(/[\s\p{Cc}"“”„<>]+/u).filter(Boolean))];
}

/** The words that name a person. Of `Name <address>` only the address counts, since the name varies between mails. */
export function personWords(typed: string = ""): string[] {
  return wordsOf((/<([^<>]+)>/.exec(typed)?.[1] ?? typed).replaceAll(",", " "));
}

/** The lower-case address, where one was typed whole. It matches no other, so that a selection takes no other's mail. */
export function wholeAddress(typed?: string): string | undefined {
  const [word = "", another] = personWords(typed);
  return !another && /^[^@]+@[^@]+\.[^@.]{2,}$/.test(word) ? word.toLowerCase() : undefined;
}

/** The lower-case address in an entry that a service stored as it was typed. */
export function addressIn(entry: string): string {
  return (/<([^<>]+)>\s*$/.exec(entry)?.[1] ?? entry).toLowerCase();
}

/** What `from`, `to` and `search` look through, apart from the body. `search` takes all three. */
export function textsOf(message: Message): { sender: string; recipients: string; about: string } {
  const { from, fromName = "", to, cc, bcc, names = {}, subject, attachments } = message;
  const recipients = [...to, ...cc, ...bcc];
  return {
    sender: folded(`${fromName}\n${from}`),
    recipients: folded([...recipients, ...recipients.flatMap((address) => names[address] ?? [])].join("\n")),
    about: folded([subject, ...attachments.map(({ filename }) => filename)].join("\n")),
  };
}

/** Whether a person would call this part an attachment, which a logo or a digital signature is not. */
export function isAttachedFile({ inline, contentType }: Attachment): boolean {
  return !inline && !SIGNATURE_TYPE.test(contentType);
}

/** The conditions that a mail meets for good, whatever happens to it. */
export const TRAITS = {
  attachments: (message: Message): boolean => message.attachments.some(isAttachedFile),
  lists: isBulk,
  people: isFromPerson,
} satisfies Partial<Record<Condition, unknown>>;

/** Whether a mail's body has a word. Its plain text may be only a stub, so the words of its HTML count too. */
export function bodyHas({ text = "", html = "" }: Pick<Message, "text" | "html">, word: string): boolean {
  const has = (content: string): boolean => folded(content).includes(folded(word));
  return has(text) || has(decodeHTML(html.replace(MARKUP, "")));
}

/** Whether a mail passes a filter, apart from its folder and `unanswered`, which the mail alone cannot tell. */
export function matches(message: Message, filter: Omit<MessageFilter, "folder">): boolean {
  const { since = -Infinity, until = Infinity, only = [] } = filter;
  const time = Date.parse(message.at ?? "");
  if (time < since || time >= until || (filter.unreadOnly && !message.unread)) return false;
  if (filter.receivedOnly && message.sent) return false;
  const meets = (condition: Condition): boolean =>
    condition === "unanswered" || (condition === "starred" ? message.starred : TRAITS[condition](message));
  const { sender, recipients, about } = textsOf(message);
  const isIn = (text: string) => (word: string): boolean => text.includes(folded(word));
  const names = (typed: string | undefined, text: string, entries: string[]): boolean => {
    const address = wholeAddress(typed);
    return address ? entries.map(addressIn).includes(address) : personWords(typed).every(isIn(text));
  };
  const { from, to, cc, bcc } = message;
  return only.every(meets) && names(filter.from, sender, [from]) &&
    names(filter.to, recipients, [...to, ...cc, ...bcc]) &&
    wordsOf(filter.search).every((word) => isIn(`${sender}\n${recipients}\n${about}`)(word) || bodyHas(message, word));
}

/** Groups mails, which are newest first, by the addresses that `partiesOf` gives. The most frequent comes first. */
export function countBy<M extends { unread: boolean }>(
  mails: M[],
  partiesOf: (mail: M) => string[],
): { address: string; count: number; unread: number; latest: M }[] {
  const counts = new Map<string, { address: string; count: number; unread: number; latest: M }>();
  for (const mail of mails) {
    const parties = partiesOf(mail);
    for (const address of parties.length > 1 ? new Set(parties) : parties) {
      let entry = counts.get(address);
      if (!entry) counts.set(address, entry = { address, count: 0, unread: 0, latest: mail });
      entry.count++;
      if (mail.unread) entry.unread++;
    }
  }
  return [...counts.values()].sort((one, other) => other.count - one.count);
}

/** Whether a filter asks for less than all of its folder or thread. */
export function isNarrowed(
  { search, from, to, since, until, unreadOnly, only = [] }: Omit<MessageFilter, "folder">,
): boolean {
  return only.length > 0 || Boolean(unreadOnly) ||
    [search, from, to, since, until].some((given) => given !== undefined);
}
