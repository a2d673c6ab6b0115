// The one definition of what a search means. A server's own search only says which mails are worth comparing.
import type { Message, MessageQuery } from "./inbox.ts";

/** Text as it is compared, so that letter case and the form of accents do not matter. */
export function folded(text: string): string {
  return text.normalize("NFC").toLowerCase();
}

/** The words of a search. Quotes, angle brackets and control characters only part them. */
export function wordsOf(typed: string = ""): string[] {
  return [...new Set(typed.normalize("NFC").split(/[\s\p{Cc}"“”„<>]+/u).filter(Boolean))];
}

function holdsAll(fields: (string | undefined)[], typed: string | undefined): boolean {
  if (!typed) return true;
  const text = folded(fields.join("\n"));
  return wordsOf(typed).every((word) => text.includes(folded(word)));
}

/** Of `Name <address>` only the address counts, since a sender's name is not written alike in all their mail. */
export function addressPart(typed: string | undefined): string | undefined {
  return /<([^<>]+)>/.exec(typed ?? "")?.[1] ?? typed;
}

/** Whether a mail passes a query's filters, apart from its folder. */
export function matches(message: Message, query: Omit<MessageQuery, "batch">): boolean {
  const { from, fromName, subject, text, html, sent, to, cc, at } = message;
  const { since = -Infinity, until = Infinity } = query;
  const time = Date.parse(at ?? "");
  return !(time < since || time >= until) && (message.unread || !query.unreadOnly) &&
    holdsAll([fromName, from], addressPart(query.from)) &&
    holdsAll([fromName, from, subject, text ?? html, ...sent ? [...to, ...cc] : []], query.search);
}
