import type { Listed, Message, MessageQuery } from "../../backend/inbox.ts";
import { matches } from "../../backend/matching.ts";
import { invalid } from "../../support/errors.ts";
import type { ToolContext } from "../define_tool.ts";

/** Which mails a read wants. */
export type Filter = Omit<MessageQuery, "batch"> & { limit: number };

/** The mails that a read found. */
export interface Selection {
  /** Each with the offset that leads back to it, and the cursor that leads past it. */
  found: { message: Message; offset?: number; cursor?: string }[];
  /** Where to go on after the last of them, if there may be more. */
  next?: { offset?: number; cursor?: string };
}

/** A service may be unable to filter, so one call looks only this far. */
export const MAX_SCANNED = 500;

function isWanted({ at, unread }: Message, { since = -Infinity, until = Infinity, unreadOnly }: Filter): boolean {
  const time = Date.parse(at ?? "");
  const isOutside = time < since || time >= until;
  return !isOutside && (unread || !unreadOnly);
}

async function select(listed: AsyncIterable<Listed> | Listed[], filter: Filter, depth: number): Promise<Selection> {
  const found: Selection["found"] = [];
  let scanned = 0;
  let lastCursor = filter.cursor;
  for await (const { position, cursor, message } of listed) {
    // After a cursor the position in the whole list is not known.
    const offset = filter.cursor === undefined ? position : undefined;
    const isMatch = message && isWanted(message, filter);
    if (++scanned > depth || (isMatch && found.length === filter.limit)) {
      return { found, next: { offset, cursor: lastCursor } };
    }
    if (isMatch) found.push({ message, offset, cursor });
    lastCursor = cursor ?? lastCursor;
  }
  return { found };
}

/** The query that a scan of `depth` mails for this filter makes. */
export function queryOf({ limit, ...filter }: Filter, depth: number = MAX_SCANNED): MessageQuery {
  return { ...filter, batch: Math.min(limit, depth) + 1 };
}

/** The matching mail, newest first, among the next `depth` mails. */
export function selectFromMailbox(filter: Filter, depth: number, { inbox }: ToolContext): Promise<Selection> {
  return select(inbox.scan(queryOf(filter, depth)), filter, depth);
}

/** What a search of a thread covers. */
export const THREAD_SCOPE = "Searched the sender, subject and text of the mail in this thread, and no other mail.";

/** A thread's matching mail, in reading order. A cursor is the id of the last mail seen, since a thread grows at its end. */
export async function selectFromThread(threadId: string, filter: Filter, { inbox }: ToolContext): Promise<Selection> {
  const { cursor, includeSpam } = filter;
  // The mail at the cursor may have been marked as spam since, and must still be found.
  const { messages } = await inbox.thread(threadId, { includeSpam: includeSpam || cursor !== undefined });
  const start = cursor === undefined ? filter.offset : messages.findIndex(({ id }) => id === cursor) + 1;
  if (cursor !== undefined && start === 0) {
    throw invalid("cursor does not lead to a mail of this thread.", "Leave cursor out to read from the start.");
  }
  const listed = messages.map((message, position) => ({ position, message, cursor: message.id })).slice(start)
    .filter(({ message }) => (includeSpam || !message.spam) && matches(message, filter));
  return select(listed, filter, Infinity);
}
