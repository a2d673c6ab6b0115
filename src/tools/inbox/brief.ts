import type { MessageQuery } from "../../backend/finding.ts";
import type { Message } from "../../backend/message.ts";
import { cleanLabel } from "../../context/label.ts";
import { estimateTokens } from "../../context/tokens.ts";
import type { ToolContext } from "../define_tool.ts";
import { frameOf, type Listing, mostThatFit, type Next, nextOf, ROW_LIMITS, rowOf } from "./listing.ts";
import type { MessageView } from "./message_view.ts";
import { areLabelsSuspect } from "./reading.ts";

/** Under 4,000 tokens, with room for a late warning. */
const BRIEF_TOKENS = 3950;
/** About as many rows as fit with every field. A longer list is cut to the bone, on each of its pages. */
const MOST_IN_FULL = 40;

/** A mail without its body. */
export type BriefRow = Partial<MessageView> & Pick<MessageView, "id">;

function fullRow(message: Message, listing: Listing): BriefRow {
  const { body: _body, truncated: _truncated, suspected_injection: _flag, ...row } = rowOf(message, listing, "");
  return row;
}

/** What it takes to sort a mail: the address and not the name, which anyone can choose, and the day for the time. */
function shortRow(message: Message, listing: Listing, unreadOnly: boolean, { time }: ToolContext): BriefRow {
  const { id, mailbox, folder, to, subject, receivedAt, starred, spam, status, answered, kind, senderCheck } = fullRow(
    message,
    listing,
  );
  return {
    ...{ id, mailbox, folder, from: cleanLabel(message.from, ROW_LIMITS.address), to, subject },
    receivedAt: receivedAt && time.dateOf(Date.parse(receivedAt)).toString(),
    unread: (message.unread && !unreadOnly) || undefined,
    ...{ starred, spam, status, answered, kind, senderCheck, moreAttachments: message.attachments.length || undefined },
  };
}

/** Shows as many mails as fit, without their bodies. */
export async function briefOf(
  listing: Listing,
  { limit, unreadOnly = false }: MessageQuery,
  context: ToolContext,
): Promise<{ messages: BriefRow[] } & Next> {
  const { found } = listing;
  const fits = (messages: BriefRow[], next?: Next): boolean =>
    estimateTokens(frameOf(listing, { messages }, context, next)) <= BRIEF_TOKENS;
  const flags: (true | undefined)[] = [];
  for (const message of found.rows) flags.push(await areLabelsSuspect(message) || undefined);
  const rowsAs = (rowFor: (message: Message) => BriefRow): BriefRow[] =>
    found.rows.map((message, index) => ({ ...rowFor(message), suspected_injection: flags[index] }));

  const full = rowsAs((message) => fullRow(message, listing));
  const isShort = Math.min(found.matched?.count ?? Infinity, limit) > MOST_IN_FULL || !fits(full);
  const rows = isShort ? rowsAs((message) => shortRow(message, listing, unreadOnly, context)) : full;
  let count = mostThatFit(rows.length, (count) => fits(rows.slice(0, count)));
  let next = nextOf(await found.after(count));
  while (count > 1 && !fits(rows.slice(0, count), next)) next = nextOf(await found.after(--count));
  return { messages: rows.slice(0, count), ...next };
}
