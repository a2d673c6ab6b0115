import type { Listed, Message } from "../../backend/inbox.ts";
import type { ToolContext } from "../define_tool.ts";
import type { Selection } from "./digest.ts";

/** Which mails a read wants. */
export interface Filter {
  unreadOnly?: boolean;
  search?: string;
  /** In milliseconds since the epoch. */
  since?: number;
  includeSpam: boolean;
  limit: number;
  /** A position in the list before the unread filter, so that marking mail as read does not shift the pages. */
  offset: number;
}

/** The backend cannot filter for unread mail, so one call looks only this far. */
export const MAX_SCANNED = 500;

function isTooOld({ at }: Message, since: number = -Infinity): boolean {
  return Date.parse(at ?? "") < since;
}

async function select(
  listed: AsyncIterable<Listed> | Listed[],
  { unreadOnly, limit, offset }: Filter,
  depth: number,
): Promise<Selection> {
  const found: Selection["found"] = [];
  for await (const { position, message } of listed) {
    const isMatch = message && (!unreadOnly || message.unread);
    if (position >= offset + depth || (isMatch && found.length === limit)) return { found, next: position };
    if (isMatch) found.push({ position, message });
  }
  return { found };
}

/** A mailbox's matching mail, newest first, among the `depth` mails from the offset on. */
export function selectFromMailbox(
  mailboxId: string,
  filter: Filter,
  depth: number,
  { inbox }: ToolContext,
): Promise<Selection> {
  const { search, includeSpam, offset } = filter;
  const batch = filter.unreadOnly ? depth + 1 : filter.limit + 1;
  async function* untilTooOld(): AsyncGenerator<Listed> {
    for await (const listed of inbox.scan({ mailboxId, search, includeSpam, offset, batch })) {
      if (listed.message && isTooOld(listed.message, filter.since)) return;
      yield listed;
    }
  }
  return select(untilTooOld(), filter, depth);
}

function mentions({ subject, from, fromName, text }: Message, search: string = ""): boolean {
  return [subject, from, fromName, text].some((field) => field?.toLowerCase().includes(search.toLowerCase()));
}

/** A thread's matching mail, in reading order. */
export async function selectFromThread(threadId: string, filter: Filter, { inbox }: ToolContext): Promise<Selection> {
  const { messages } = await inbox.thread(threadId, filter);
  const listed = messages.map((message, position) => ({ position, message })).slice(filter.offset)
    .filter(({ message }) => !isTooOld(message, filter.since) && mentions(message, filter.search));
  return select(listed, filter, Infinity);
}
