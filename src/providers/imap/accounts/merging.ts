// Makes one list of several accounts' lists: by time, and within one second by account.
import type { Found, MessageQuery, Position, SenderCount } from "../../../backend/finding.ts";
import type { Message } from "../../../backend/message.ts";
import type { Account } from "../../../config/account.ts";
import { invalid } from "../../../support/errors.ts";
import { accountTagOf } from "../ids.ts";
import { cursorBefore } from "../reading/order.ts";

/** Each account has to list all that an offset passes over. */
const MAX_OFFSET = 1000;
/** The last mail's account and second, that account's own cursor if its list goes on, and the accounts left out so far. */
const CURSOR = /^([a-z0-9]+)\.(-?[a-z0-9]{1,9})\.([^.]*)((?:\.[a-z0-9]+)*)$/;

/** One account's answer. */
export interface Part {
  account: Account;
  found: Found;
}

function timeOf({ at }: Message): number {
  return Date.parse(at ?? "") || 0;
}

/** Where one account's list goes on. Those that come earlier in a second have shown all of it, and the others none. */
function cursorFor(account: Account, cursor: string): string {
  const [, tag, seconds = "", own] = CURSOR.exec(cursor) ?? [];
  if (!tag) throw invalid("cursor does not belong to this list.", "Pass nextCursor with the filters that gave it.");
  const at = parseInt(seconds, 36) * 1000;
  if (accountTagOf(account) === tag && own) return own;
  return cursorBefore(accountTagOf(account) > tag ? at + 1000 : at);
}

function missedTags({ cursor = "" }: MessageQuery): string[] {
  return CURSOR.exec(cursor)?.[4]?.split(".").slice(1) ?? [];
}

/** Whether an earlier page of this list had to do without the account. */
export function wasMissed(account: Account, query: MessageQuery): boolean {
  return missedTags(query).includes(accountTagOf(account));
}

/** What to ask of one account, so that the merged answer has the page that `query` asks for. */
export function queryFor(account: Account, query: MessageQuery): MessageQuery {
  const { cursor, offset = 0, limit, purpose } = query;
  if (purpose === "senders") return { ...query, offset: 0, limit: Infinity };
  if (cursor !== undefined) return { ...query, offset: 0, cursor: cursorFor(account, cursor) };
  if (offset > MAX_OFFSET) {
    throw invalid(`offset goes up to ${MAX_OFFSET} across accounts.`, "Use nextCursor, or give one mailbox.");
  }
  return { ...query, offset: 0, limit: offset + limit, isCursorEnough: true };
}

export function mergeSenders(parts: Part[], { offset = 0, limit }: MessageQuery): Found["senders"] {
  const all = parts.flatMap(({ found }) => found.senders!.page)
    .sort((one, other) => timeOf(other.latest) - timeOf(one.latest));
  const counts = [...Map.groupBy(all, ({ address }) => address).values()].map((some): SenderCount => ({
    ...some[0]!,
    count: some.reduce((sum, { count }) => sum + count, 0),
    unread: some.reduce((sum, { unread }) => sum + unread, 0),
  })).sort((one, other) => other.count - one.count);
  return { page: counts.slice(offset, offset + limit), count: counts.length };
}

export async function mergeRows(
  parts: Part[],
  query: MessageQuery,
  missing: Account[],
): Promise<Pick<Found, "rows" | "after">> {
  const offset = query.cursor === undefined ? query.offset ?? 0 : 0;
  const missed = new Set([...missedTags(query), ...missing.map(accountTagOf)]);
  const end = offset + query.limit;
  const all = parts.flatMap(({ account, found }) =>
    found.rows.map((row, index) => ({ row, found, taken: index + 1, tag: accountTagOf(account), at: timeOf(row) }))
  ).sort((one, other) => other.at - one.at || Number(one.tag > other.tag) - Number(one.tag < other.tag));
  // A list that left out a damaged mail is short and yet goes on, and what follows its last row is not known.
  let known = Math.min(all.length, end);
  for (const [index, { found, taken }] of all.slice(0, known - 1).entries()) {
    if (taken === found.rows.length && await found.after(taken)) known = Math.min(known, index + 1);
  }
  return {
    rows: all.slice(offset, known).map(({ row }) => row),
    async after(shown): Promise<Position | undefined> {
      const passed = Math.min(offset + shown, known);
      const last = passed > offset ? all[passed - 1] : undefined;
      const own = await last?.found.after(last.taken);
      if (!last || (!own && passed === all.length)) return undefined;
      // An offset counts read mail too, which only a list without that filter has seen.
      const hasOffset = query.cursor === undefined && !query.unreadOnly && passed <= MAX_OFFSET;
      return {
        cursor: [last.tag, (last.at / 1000).toString(36), own?.cursor ?? "", ...missed].join("."),
        offset: hasOffset ? passed : undefined,
      };
    },
  };
}
