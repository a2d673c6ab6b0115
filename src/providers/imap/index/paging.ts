import type { MessageQuery, Position } from "../../../backend/finding.ts";
import { type Cursor, newestFirst, readCursor, writeCursor } from "../reading/order.ts";
import type { Indexed } from "./rows.ts";

/** More marks than this would make a cursor too long to pass back. */
const MAX_MARKS = 100;

/** One page of a list. */
export interface Page {
  mails: Indexed[];
  /** Where the list goes on after a mail of the page, or undefined when it ends there. */
  after(last: Indexed): Position | undefined;
}

function digits(number: number, length: number): string {
  return (number % 36 ** length).toString(36).padStart(length, "0");
}

/** Four characters that a mail keeps when it is moved. */
function markOf({ own, written }: Indexed): string {
  return digits(own + written, 4);
}

/** An order that a move does not change. */
function rankOf({ own, written }: Indexed): string {
  return digits(written, 7) + digits(own, 5);
}

/** Puts the mails of each crowded second, as an import leaves them, in the order of rank. Gives those seconds. */
function rankCrowds(sorted: Indexed[], cursor: Cursor | undefined, isThread: boolean): Set<number> {
  const crowded = new Set<number>();
  for (let start = 0, end = 0; start < sorted.length; start = end) {
    const { at } = sorted[start]!;
    while (sorted[end]?.at === at) end++;
    if (end - start <= MAX_MARKS && !(cursor?.rank && cursor.at === at)) continue;
    crowded.add(at);
    const ranked = sorted.slice(start, end).map((mail) => ({ mail, rank: rankOf(mail) }))
      .sort((one, other) => Number(one.rank > other.rank) - Number(one.rank < other.rank));
    for (const [n, { mail }] of ranked.entries()) sorted[isThread ? start + n : end - 1 - n] = mail;
  }
  return crowded;
}

function pastCursor(sorted: Indexed[], cursor: Cursor, isThread: boolean): Indexed[] {
  const { rank, marks } = cursor;
  const shown = [...marks ?? []];
  let ofSameRank = 0;
  const place = sorted.findIndex(({ placeId, uid }) => placeId === cursor.placeId && uid === cursor.uid);
  return sorted.filter((mail, index) => {
    if (mail.at !== cursor.at) return isThread ? mail.at > cursor.at : mail.at < cursor.at;
    if (rank) return rankOf(mail) === rank.value ? ++ofSameRank > rank.shown : rankOf(mail) > rank.value === isThread;
    if (!marks) return isThread ? index > place : newestFirst(cursor, mail) < 0;
    const found = shown.indexOf(markOf(mail));
    if (found >= 0) shown.splice(found, 1);
    return found < 0;
  });
}

/** The page that a query asks for, of the mails that match it but for `unreadOnly`. `placeIds` are the list's folders. */
export function pageOf(mails: Indexed[], query: MessageQuery, placeIds: string[]): Page {
  const { offset = 0, limit, unreadOnly } = query;
  const isThread = query.threadId !== undefined;
  // Within one folder a mail never changes its UID.
  const mayMove = placeIds.length > 1;
  const cursor = query.cursor === undefined ? undefined : readCursor(query.cursor, mayMove ? undefined : placeIds);
  const sorted = [...mails];
  const crowded = mayMove ? rankCrowds(sorted, cursor, isThread) : undefined;
  const ahead = cursor ? pastCursor(sorted, cursor, isThread) : sorted.slice(offset);
  const wanted = unreadOnly ? ahead.filter(({ unread }) => unread) : ahead;
  return {
    mails: wanted.slice(0, limit),
    after(last): Position | undefined {
      if (last === wanted.at(-1)) return undefined;
      const due = new Set(ahead.slice(ahead.indexOf(last) + 1).filter(({ at }) => at === last.at));
      const shown = sorted.filter((mail) => mail.at === last.at && !due.has(mail));
      const value = rankOf(last);
      const within = crowded?.has(last.at)
        ? { rank: { value, shown: shown.filter((mail) => rankOf(mail) === value).length } }
        : { marks: mayMove ? shown.map(markOf) : undefined };
      return { cursor: writeCursor({ ...last, ...within }), offset: cursor ? undefined : sorted.indexOf(last) + 1 };
    },
  };
}
