import type { MailboxObject } from "imapflow";
import type { Listed, MessageQuery } from "../../../backend/inbox.ts";
import { matches } from "../../../backend/matching.ts";
import { hasCode, invalid } from "../../../support/errors.ts";
import type { ImapCall } from "../context.ts";
import { idOf, parseId } from "../ids.ts";
import type { Connection } from "../session/connection.ts";
import { CommandRefused } from "../session/failures.ts";
import { type Fetched, fetchMails, messageOf, TEXT_BYTES } from "./load.ts";
import { type Match, matchesAcross, type Stretch } from "./matches.ts";
import { foldersFor } from "./scope.ts";
import { Search } from "./search.ts";

/** A match with its place in the list. */
type Entry = Match & Pick<Listed, "position" | "cursor">;

/** The UID that the next mail in the open folder will have, at least. Some servers do not say. */
export async function nextUid(connection: Connection, { uidNext, exists }: MailboxObject): Promise<number> {
  if (uidNext || !exists) return uidNext || 1;
  return Math.max(0, ...await connection.search({ seq: "*" })) + 1;
}

async function openStretches(connection: Connection, query: MessageQuery, context: ImapCall): Promise<Stretch[]> {
  const stretches: Stretch[] = [];
  for (const covered of await foldersFor(connection, query)) {
    const place = await connection.open(covered.folder.path);
    const below = await nextUid(connection, place);
    context.listedUpTo.set(place.path, below);
    stretches.push({ ...covered, place, below, uidsPerMail: below / place.exists });
  }
  return stretches;
}

/** A cursor is one id for each folder: what is left there has a lower UID. New mail never has, nor has mail moved in. */
function afterCursor(stretches: Stretch[], cursor: string, { account }: ImapCall): Stretch[] {
  return cursor.split(".").map((id) => {
    const below = parseId(id)?.uid ?? 0;
    const stretch = stretches.find(({ place }) => below > 0 && idOf(account, place, below) === id);
    if (stretch) return { ...stretch, below: Math.min(below, stretch.below) };
    throw invalid(
      "cursor does not belong to this list, or the mail server has renumbered the folder since.",
      "Pass nextCursor with the filters that gave it, or leave cursor out to start from the newest mail.",
    );
  });
}

/** A server refuses a whole command for one damaged mail, which must not hide the others for good. */
async function fetchSound(
  connection: Connection,
  stretch: Stretch,
  uids: number[],
  context: ImapCall,
): Promise<Fetched[]> {
  await connection.resume(stretch.place);
  try {
    return await fetchMails(connection, stretch, uids, TEXT_BYTES.listed);
  } catch (error) {
    if (!(error instanceof CommandRefused) || !hasCode(error, "upstream_error") || uids.length === 1) throw error;
    const sound: Fetched[] = [];
    for (const uid of uids) {
      try {
        sound.push(...await fetchMails(connection, stretch, [uid], TEXT_BYTES.listed));
      } catch (refusal) {
        if (!(refusal instanceof CommandRefused)) throw refusal;
        context.call.warn(`The mail ${idOf(context.account, stretch.place, uid)} is left out. ${refusal.message}`);
      }
    }
    if (sound.length === 0) throw error;
    return sound;
  }
}

async function* load(entries: Entry[], search: Search, query: MessageQuery, context: ImapCall): AsyncGenerator<Listed> {
  const { session, call } = context;
  const fetched: Fetched[] = [];
  for (const [stretch, some] of Map.groupBy(entries, ({ stretch }) => stretch)) {
    const uids = some.map(({ uid }) => uid);
    fetched.push(...await session.read((connection) => fetchSound(connection, stretch, uids, context), call.signal));
  }
  for (const { stretch, uid, position, cursor } of entries) {
    const mail = fetched.find(({ place, row }) => place === stretch.place && row.uid === uid);
    const message = mail && await messageOf(mail, context);
    const isMatch = message && (search.isExact || matches(message, query));
    yield { position, cursor, message: isMatch ? message : undefined };
  }
}

/** The mail that matches a query, latest arrival first. The connection is free whenever the caller has the turn. */
export async function* scan(query: MessageQuery, context: ImapCall): AsyncGenerator<Listed> {
  const { account, session, call } = context;
  const whole = await session.read((connection) => openStretches(connection, query, context), call.signal);
  const stretches = query.cursor === undefined ? whole : afterCursor(whole, query.cursor, context);
  const offset = query.cursor === undefined ? query.offset : 0;
  const search = new Search(query);
  const needsTimes = stretches.length > 1 || query.since !== undefined || query.until !== undefined;
  const bounds = new Map(stretches.map((stretch) => [stretch, stretch.below]));
  const batch: Entry[] = [];
  let passed = 0;
  for await (const match of matchesAcross(stretches, { query, search, needsTimes }, context)) {
    bounds.set(match.stretch, match.uid);
    const position = passed++;
    if (position < offset || !match.isWanted) continue;
    const cursor = [...bounds].map(([{ place }, below]) => idOf(account, place, below)).join(".");
    batch.push({ ...match, position, cursor });
    if (batch.length >= query.batch) yield* load(batch.splice(0), search, query, context);
  }
  yield* load(batch, search, query, context);
}
