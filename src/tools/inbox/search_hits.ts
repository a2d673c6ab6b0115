import type { Found, MessageQuery } from "../../backend/finding.ts";
import type { Message } from "../../backend/message.ts";
import { FRESH_MS, isFresh } from "../../outbound/seen_secrets.ts";
import type { ToolContext } from "../define_tool.ts";
import { readText } from "./reading.ts";

/** Far more than one search matches in an hour's mail. */
const MOST_JUDGED = 100;

/** The fresh mail that a search matched, on any of its pages. */
async function freshHits(query: MessageQuery, found: Found, { inbox }: ToolContext): Promise<Message[]> {
  const { rows, senders, matched } = found;
  if (matched?.count === 0) return [];
  const isFromTop = !query.cursor && !query.offset;
  const mayBeMore = senders
    ? senders.page.length < senders.count || senders.page.some(({ latest }) => isFresh(latest))
    : rows.length >= query.limit && rows.length !== matched?.count && isFresh(rows.at(-1)!);
  if (isFromTop && !mayBeMore) return rows.filter(isFresh);
  const since = Math.max(query.since ?? 0, Date.now() - FRESH_MS);
  return (await inbox.find({ ...query, since, cursor: undefined, offset: 0, purpose: "list", limit: MOST_JUDGED }))
    .rows;
}

/**
 * Tells the gate of the mail that a list gave away without its body. A subject can hold a code, and whether a search
 * matches can spell one out digit by digit.
 */
export async function noteListed(
  query: MessageQuery,
  found: Found,
  shown: { id: string; body?: string }[],
  context: ToolContext,
): Promise<void> {
  const bare = new Set(shown.filter(({ body }) => body === undefined).map(({ id }) => id));
  for (const row of found.rows) if (bare.has(row.id)) await context.noteShown(row);
  if (!query.search) return;
  // Also those whose body was shown, since a search looks through the quotes that a digest leaves out.
  const hits = await freshHits(query, found, context);
  if (hits.length === 0) return;
  for (const message of await context.inbox.load(hits)) await readText(message, context);
}
