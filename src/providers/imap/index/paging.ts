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

/** Four characters that a mail keeps when it is moved. */
function markOf({ own }: Indexed): string {
  return ((own ?? 0) % 36 ** 4).toString(36).padStart(4, "0");
}

function pastCursor(sorted: Indexed[], cursor: Cursor, isThread: boolean): Indexed[] {
  const shown = [...cursor.marks ?? []];
  const place = sorted.findIndex(({ placeId, uid }) => placeId === cursor.placeId && uid === cursor.uid);
  return sorted.filter((mail, index) => {
    if (mail.at !== cursor.at) return isThread ? mail.at > cursor.at : mail.at < cursor.at;
    if (!cursor.marks) return isThread ? index > place : newestFirst(cursor, mail) < 0;
    const found = shown.indexOf(markOf(mail));
    if (found >= 0) shown.splice(found, 1);
    return found < 0;
  });
}

/** The page that a query asks for, of the mails that match it but for `unreadOnly`. `placeIds` are the list's folders. */
export function pageOf(sorted: Indexed[], query: MessageQuery, placeIds: string[]): Page {
  const { cursor, offset = 0, limit, unreadOnly, threadId } = query;
  // Within one folder a mail never changes its UID.
  const mayMove = placeIds.length > 1;
  const ahead = cursor === undefined
    ? sorted.slice(offset)
    : pastCursor(sorted, readCursor(cursor, mayMove ? undefined : placeIds), threadId !== undefined);
  const wanted = unreadOnly ? ahead.filter(({ unread }) => unread) : ahead;
  return {
    mails: wanted.slice(0, limit),
    after(last): Position | undefined {
      if (last === wanted.at(-1)) return undefined;
      const due = new Set(ahead.slice(ahead.indexOf(last) + 1).filter(({ at }) => at === last.at));
      const marks = sorted.filter((mail) => mail.at === last.at && !due.has(mail)).map(markOf);
      return {
        cursor: writeCursor({ ...last, marks: mayMove && marks.length <= MAX_MARKS ? marks : undefined }),
        offset: cursor === undefined ? sorted.indexOf(last) + 1 : undefined,
      };
    },
  };
}
