import type { Message, MessageQuery } from "../../../backend/inbox.ts";
import { timeOf } from "./cursor.ts";

function wordsOf(typed: string = ""): string[] {
  return typed.split(/[\s"“”<>]+/).filter(Boolean);
}

/**
 * The one piece of text that Reloop is asked for, since it takes no more: the longest word, as the likeliest to be
 * rare. The sender goes first, because that leaves every word of `search` free to be anywhere in the text.
 */
export function narrowingWord({ from, search }: Pick<MessageQuery, "from" | "search">): string | undefined {
  const [longest] = wordsOf(from ?? search).sort((one, other) => other.length - one.length);
  // Reloop reads a backslash as an escape, and an underscore as any character.
  return longest?.replaceAll("\\", "_");
}

function holdsAll(fields: (string | undefined)[], typed: string | undefined): boolean {
  if (!typed) return true;
  const text = fields.join("\n").toLowerCase();
  return wordsOf(typed).every((word) => text.includes(word.toLowerCase()));
}

/** Whether a mail passes the filters of a query that need no further request. */
export function matches(message: Message, query: MessageQuery): boolean {
  const { from, fromName, subject, text, html, sent, to, cc } = message;
  const { since = -Infinity, until = Infinity } = query;
  const isOutside = timeOf(message) < since || timeOf(message) >= until;
  return !isOutside && (message.unread || !query.unreadOnly) && holdsAll([fromName, from], query.from) &&
    holdsAll([fromName, from, subject, text ?? html, ...sent ? [...to, ...cc] : []], query.search);
}
