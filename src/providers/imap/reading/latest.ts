// The top of one folder, straight from the server. It costs the same in a folder of any size, and needs no index.
import type { FetchMessageObject as Row, SearchObject } from "imapflow";
import type { Found, MessageQuery, Position } from "../../../backend/finding.ts";
import type { ImapCall } from "../context.ts";
import { idIn, placeIdOf } from "../ids.ts";
import { type Connection, DATE_MARGIN_MS } from "../session/connection.ts";
import type { ImapFolder } from "../session/folders.ts";
import { fetchSound, summaryOfRow } from "./load.ts";
import { allBelow, type Key, newestFirst, readCursor, setOf, writeCursor } from "./order.ts";
import { arrivalOf, fetchOutlines, type Source } from "./outline.ts";
import { describeScope, nameFolders } from "./scope.ts";

/** With WITHIN a server compares seconds, by a clock that may differ from ours. */
const CLOCK_MARGIN_MS = 30_000;
const LARGEST_BATCH = 4000;

/** One folder as this call found it. */
class Listing implements Source {
  readonly placeId: string;
  readonly outlines = new Map<number, Row>();
  /** Set when time ran out before the order was certain. */
  isUnsure = false;

  constructor(
    readonly folder: ImapFolder,
    readonly place: Source["place"],
    readonly below: number,
    private readonly exists: number,
    private readonly deadline: number,
    private readonly context: ImapCall,
  ) {
    this.placeId = placeIdOf(context.account, place);
  }

  read<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    return this.context.session.read(async (connection) => {
      await connection.resume(this.place);
      return await work(connection);
    }, this.context.call.signal);
  }

  search(query: SearchObject, low: number = 1, high: number = this.below - 1): Promise<number[]> {
    return this.exists === 0
      ? Promise.resolve([])
      : this.read((connection) => connection.searchBetween(low, high, query));
  }

  /** Fetches the outlines that have not been, and gives the keys of those mails that have one. */
  async outline(uids: number[]): Promise<Key[]> {
    const lacking = uids.filter((uid) => !this.outlines.has(uid));
    const rows = lacking.length === 0 ? [] : await fetchSound(this, lacking, fetchOutlines, this.context, "headers");
    for (const row of rows) this.outlines.set(row.uid, row);
    return uids.flatMap((uid) => this.outlines.has(uid) ? this.#keyOf(this.outlines.get(uid)!) : []);
  }

  async #keysOf(uids: number[]): Promise<Key[]> {
    const fetchDates = (connection: Connection, some: number[]): Promise<Row[]> =>
      connection.fetch(some, { internalDate: true });
    return uids.length === 0
      ? []
      : (await fetchSound(this, uids, fetchDates, this.context, "headers")).map((row) => this.#keyOf(row));
  }

  #keyOf(row: Row): Key {
    return { at: arrivalOf(row), uid: row.uid, placeId: this.placeId };
  }

  /**
   * The `count` newest mails that match and follow `after`. UIDs mostly follow arrival, but a mail that was moved or
   * imported has a high one. So it reads from the highest UID down, until the server knows of nothing newer below.
   */
  async newest(count: number, query: SearchObject, after?: Key, isFirstPage: boolean = false): Promise<Key[]> {
    const isPast = after !== undefined && after.at + DATE_MARGIN_MS < Date.now();
    const wanted = { ...query, deleted: false, ...isPast && { before: new Date(after.at + DATE_MARGIN_MS) } };
    let best: Key[] = [];
    let high = this.exists === 0 ? 0 : this.below - 1;
    for (let batch = count; high > 0; batch = Math.min(batch * 4, Math.max(count, LARGEST_BATCH))) {
      if (best.length === count && performance.now() > this.deadline) return (this.isUnsure = true, best);
      const last = best[count - 1];
      const low = last ? 1 : Math.max(1, high + 1 - Math.ceil(4 * batch * this.below / this.exists));
      const uids = last ? await this.#notOlderThan(last, wanted, high) : await this.search(wanted, low, high);
      const taken = uids.slice(-batch);
      // The first batch of a first page is nearly always the answer, so its outlines are worth fetching at once.
      const isLikely = isFirstPage && batch === count;
      const keys = (await (isLikely ? this.outline(taken) : this.#keysOf(taken))).filter((key) =>
        !after || newestFirst(after, key) < 0
      );
      best = [...best, ...keys].sort(newestFirst).slice(0, count);
      high = (taken.length < uids.length ? taken[0]! : low) - 1;
    }
    return best;
  }

  /** How many mails, read or not, come before this one. */
  async placeOf(key: Key): Promise<number> {
    const since = (ms: number): Promise<number[]> =>
      this.search({ deleted: false, since: new Date(Math.max(0, key.at + ms)) });
    const surely = new Set(await since(2 * DATE_MARGIN_MS));
    const close = await this.#keysOf((await since(-DATE_MARGIN_MS)).filter((uid) => !surely.has(uid)));
    return surely.size + close.filter((other) => newestFirst(other, key) < 0).length;
  }

  /** The mail itself is the control: if a search to the second does not find it, the clocks are too far apart. */
  #notOlderThan({ at, uid }: Key, query: SearchObject, high: number): Promise<number[]> {
    const since = (ms: number): SearchObject => at > ms ? { ...query, since: new Date(at - ms) } : query;
    return this.read(async (connection) => {
      const isExact = connection.client.capabilities.has("WITHIN");
      const close = isExact ? await connection.searchBetween(1, uid, since(CLOCK_MARGIN_MS)) : [];
      return close.includes(uid)
        ? close.filter((one) => one <= high)
        : connection.searchBetween(1, high, since(DATE_MARGIN_MS));
    });
  }
}

async function startOf({ cursor, offset = 0 }: Position, listing: Listing): Promise<Key | undefined> {
  if (cursor !== undefined) return readCursor(cursor, [listing.placeId]);
  return offset > 0 ? (await listing.newest(offset, {})).at(-1) : undefined;
}

/** The newest mail of a folder, or its newest unread mail. */
export async function findLatest(
  folder: ImapFolder,
  query: MessageQuery,
  deadline: number,
  context: ImapCall,
): Promise<Found> {
  const { limit, unreadOnly, cursor, offset = 0 } = query;
  const { place, below, exists } = await context.session.read(async (connection) => {
    const place = await connection.open(folder.path);
    return { place, below: await connection.nextUid(place), exists: place.exists };
  }, context.call.signal);
  context.listedUpTo.set(folder.path, below);
  const listing = new Listing(folder, place, below, exists, deadline, context);
  const { placeId, outlines } = listing;

  const wanted = unreadOnly ? { seen: false } : {};
  const unread = unreadOnly ? await listing.search({ ...wanted, deleted: false }) : undefined;
  const matched = unread
    ? { count: unread.length, set: setOf(unread.map((uid) => ({ placeId, uid }))) }
    : { count: exists - (await listing.search({ deleted: true })).length, set: [allBelow(placeId, below)] };
  const start = await startOf(query, listing);
  // Only on the first page does the count tell whether another follows.
  const keys = matched.count === 0
    ? []
    : await listing.newest(Math.min(start ? limit + 1 : limit, matched.count), wanted, start, !start);
  const hasMore = start ? keys.length > limit : keys.length === limit && matched.count > limit;

  const uids = keys.slice(0, limit).map(({ uid }) => uid);
  const shown = await listing.outline(uids);
  for (const { uid } of shown) context.listed.set(idIn(placeId, uid), { folder, place, uid, row: outlines.get(uid) });
  return {
    rows: await Promise.all(shown.map(({ uid }) => summaryOfRow(outlines.get(uid)!, listing, context))),
    async after(count): Promise<Position | undefined> {
      const last = count < shown.length ? shown[count - 1] : hasMore ? keys[uids.length - 1] : undefined;
      if (!last) return undefined;
      if (cursor !== undefined || query.isCursorEnough) return { cursor: writeCursor(last) };
      return {
        cursor: writeCursor(last),
        offset: 1 + (unreadOnly ? await listing.placeOf(last) : offset + uids.indexOf(last.uid)),
      };
    },
    matched,
    scope: describeScope(query),
    gaps: listing.isUnsure
      ? [`${nameFolders([folder])} is stored so far out of order that newer mail may be missing. Use view: "brief".`]
      : [],
  };
}
