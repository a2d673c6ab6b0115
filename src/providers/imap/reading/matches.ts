import type { MessageQuery } from "../../../backend/inbox.ts";
import type { ImapCall } from "../context.ts";
import type { Connection } from "../session/connection.ts";
import type { Source } from "./load.ts";
import type { Search } from "./search.ts";

/** How many mails the first search covers, so that a first page costs the same in a folder of any size. */
const FIRST_WINDOW = 250;
/** Keeps one search of unindexed bodies well inside the time that a command has. */
const LARGEST_WINDOW = 8000;

/** The mail of one folder that is still to be listed. */
export interface Stretch extends Source {
  labels?: string;
  /** Only mail with a lower UID. */
  below: number;
  /** How many UIDs the folder has used for each mail that it still holds. Infinite when it is empty. */
  uidsPerMail: number;
}

/** A mail that matches a query, but for `unreadOnly`. */
export interface Match {
  stretch: Stretch;
  uid: number;
  /** When it arrived. Only known where it was needed. */
  time?: number;
  /** False for a read mail under `unreadOnly`. It still takes up a position. */
  isWanted: boolean;
}

/** What is searched for, and whether every match needs its time. */
export interface Criteria {
  query: MessageQuery;
  search: Search;
  needsTimes: boolean;
}

async function timesOf(connection: Connection, uids: number[]): Promise<Map<number, number>> {
  const rows = await connection.fetch(uids, { internalDate: true });
  return new Map(rows.map(({ uid, internalDate }) => [uid, new Date(internalDate ?? 0).getTime() || 0]));
}

async function matchesFrom(
  connection: Connection,
  stretch: Stretch,
  low: number,
  high: number,
  criteria: Criteria,
): Promise<Match[]> {
  const { query: { since = -Infinity, until = Infinity, unreadOnly }, search, needsTimes } = criteria;
  await connection.resume(stretch.place);
  const found = await search.between(connection, low, high, stretch.labels);
  // Some servers answer a range that holds no mail with the nearest mail.
  const uids = found.filter((uid) => uid >= low && uid <= high).reverse();
  if (uids.length === 0) return [];
  const unread = unreadOnly ? new Set(await connection.search({ uid: `${low}:${high}`, seen: false })) : undefined;
  const times = needsTimes ? await timesOf(connection, uids) : undefined;
  return uids.map((uid) => ({ stretch, uid, time: times?.get(uid), isWanted: unread?.has(uid) ?? true }))
    .filter(({ time }) => time === undefined || (time >= since && time < until));
}

/** The matches in one folder, from the highest UID down, searched for in growing windows as they are needed. */
async function* matchesIn(
  stretch: Stretch,
  criteria: Criteria,
  { session, call }: ImapCall,
): AsyncGenerator<Match, undefined> {
  if (stretch.uidsPerMail === Infinity) return;
  let high = stretch.below - 1;
  for (let mails = FIRST_WINDOW; high > 0; mails = Math.min(mails * 4, LARGEST_WINDOW)) {
    const low = Math.max(1, high + 1 - Math.ceil(mails * stretch.uidsPerMail));
    yield* await session.read((connection) => matchesFrom(connection, stretch, low, high, criteria), call.signal);
    high = low - 1;
  }
}

/** The matches in several folders as one list: each time, the latest of the folders' next mails. */
export async function* matchesAcross(
  stretches: Stretch[],
  criteria: Criteria,
  context: ImapCall,
): AsyncGenerator<Match> {
  const lists = [];
  for (const stretch of stretches) {
    const rest = matchesIn(stretch, criteria, context);
    lists.push({ rest, next: (await rest.next()).value });
  }
  while (true) {
    const [latest] = lists.filter(({ next }) => next).sort((one, other) => other.next!.time! - one.next!.time!);
    if (!latest) return;
    yield latest.next!;
    latest.next = (await latest.rest.next()).value;
  }
}
