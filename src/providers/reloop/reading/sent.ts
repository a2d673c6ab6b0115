import type { Listed, Message, MessageQuery } from "../../../backend/inbox.ts";
import { matches } from "../../../backend/matching.ts";
import type { Call } from "../../../backend/provider.ts";
import { attempt, ToolError } from "../../../support/errors.ts";
import { ReloopMailboxes } from "../mailboxes.ts";
import { readListedMessage } from "../message_wire.ts";
import type { Requester } from "../request.ts";
import { envelope, list } from "../wire.ts";
import { cursorOf, placeOf, type Row, rowOf, rowsPast, timeOf } from "./cursor.ts";
import { fetchMessage } from "./lookups.ts";

/** The statuses whose mails are named, because someone has to act on them. */
const TROUBLE = ["bounced", "failed", "spam"];
const MAX_NAMED = 10;

function statusOf({ status = "" }: Message): string {
  return /^[a-z_]{1,20}$/.test(status) ? status : "of unknown status";
}

/** A sentence that counts the sent mails of a period by status. */
function tallyOf(mails: Message[], isWholePeriod: boolean): string {
  const counts = Array.from(Map.groupBy(mails, statusOf), ([status, group]) => {
    const ids = group.slice(0, MAX_NAMED).map(({ id }) => id);
    const named = ` (${ids.join(", ")}${group.length > MAX_NAMED ? ", …" : ""})`;
    return `${group.length} ${status}${TROUBLE.includes(status) ? named : ""}`;
  });
  const counted = isWholePeriod
    ? "sent mails found in this period"
    : "newest sent mails of this period, which has more";
  return `Of the ${mails.length} ${counted}: ${counts.join(", ")}.`;
}

/** The sent list has whole mails, but only this many. The log has every mail, but no bodies. */
export const SENT_LIST_SIZE = 50;
const LOG_PAGE_SIZE = 100;
const MAX_TALLIED = 1000;
/** A digest may have no room for more rows than this, whatever its limit. */
const SURELY_SHOWN = 8;

interface SentRow extends Row {
  lacksBody: boolean;
}

function readSent(items: unknown[]): Message[] {
  return items.flatMap((item) => readListedMessage(item, true) ?? []);
}

/** The newest sent mails of a mailbox, or of the whole organization. */
export function fetchNewestSent(request: Requester, mailboxId?: string): Promise<Message[]> {
  const read = (body: unknown): Message[] => readSent(list(body, "a list of sent mail"));
  return request({ path: "/api/inbox/v1/messages/sent", query: { mailboxId }, read });
}

/** The log from a time backwards. Mail sent meanwhile is later than that, so it does not shift the pages. */
async function* logged(request: Requester, mailboxId: string | undefined, end: number): AsyncGenerator<Message> {
  const mailbox = mailboxId && (await new ReloopMailboxes(request).list()).find(({ id }) => id === mailboxId);
  if (mailboxId && !mailbox) return;
  const search = mailbox ? mailbox.address.toLowerCase() : undefined;
  // Reloop compares microseconds, which it does not show.
  const end_date = end === Infinity ? undefined : new Date(end + 1).toISOString();
  for (let page = 1, hasMore = true; hasMore; page++) {
    const paging = { page, limit: LOG_PAGE_SIZE };
    const { items, pagination } = await request({
      path: "/api/logs/v1/emails",
      query: { ...paging, search, end_date },
      read: (body) => envelope(body, "data", paging),
    });
    hasMore = pagination.hasMore && items.length > 0;
    for (const mail of readSent(items)) {
      const sender = mail.from.toLowerCase().replace(/^.*<|>$/g, "");
      if (timeOf(mail) <= end && (!search || sender === search)) yield mail;
    }
  }
}

/** The sent list, and then the log for what is older than both that list and `end`. */
async function* sentRows(request: Requester, call: Call, query: MessageQuery, end: number): AsyncGenerator<SentRow> {
  const listed = await attempt(fetchNewestSent(request, query.mailboxId));
  const newest = listed instanceof ToolError ? [] : listed;
  yield* newest.map((mail, position) => ({ ...rowOf(mail, position), lacksBody: false }));
  if (newest === listed && newest.length < SENT_LIST_SIZE) return;

  const seen = new Set(newest.map(({ id }) => id));
  try {
    for await (const mail of logged(request, query.mailboxId, Math.min(end, ...newest.map(timeOf).filter(Boolean)))) {
      if (!seen.has(mail.id)) yield { ...rowOf(mail, seen.size), lacksBody: true };
      seen.add(mail.id);
    }
  } catch (error) {
    if (!(error instanceof ToolError) || seen.size === 0) throw error;
    call.warn(`This list of sent mail is not complete: Reloop's log of older mail failed (${error.details.code}).`);
  }
}

async function* rowsFor(request: Requester, call: Call, query: MessageQuery): AsyncGenerator<SentRow> {
  const { cursor, offset, since = -Infinity, until = Infinity } = query;
  const place = cursor === undefined ? undefined : placeOf(cursor);
  const rows = sentRows(request, call, query, Math.min(until, place?.at ?? Infinity));
  for await (const row of place ? rowsPast(rows, place) : rows) {
    if (row.at < since) return;
    if (place || row.position >= offset) yield row;
  }
}

/** Reads a whole period ahead, so that a bounce is told of even when its row is on a later page. */
async function* withTally(rows: AsyncGenerator<SentRow>, call: Call, query: MessageQuery): AsyncGenerator<SentRow> {
  const ahead: SentRow[] = [];
  while (ahead.length < MAX_TALLIED) {
    const next = await rows.next();
    if (next.done) break;
    ahead.push(next.value);
  }
  const mails = ahead.map(({ message }) => message).filter((message) => matches(message, query));
  if (mails.length > Math.min(query.batch - 1, SURELY_SHOWN)) call.warn(tallyOf(mails, ahead.length < MAX_TALLIED));
  yield* ahead;
  yield* rows;
}

async function withBody(request: Requester, call: Call, { message, lacksBody }: SentRow): Promise<Message> {
  const whole = lacksBody ? await attempt(fetchMessage(request, message.id)) : message;
  if (!(whole instanceof ToolError)) return whole;
  call.warn("The text of some sent mail could not be fetched, so its row has none.");
  return message;
}

/** Goes through sent mail, transactional mail included. */
export async function* scanSent(request: Requester, call: Call, query: MessageQuery): AsyncGenerator<Listed> {
  const rows = rowsFor(request, call, query);
  const startsPeriod = query.since !== undefined && query.cursor === undefined && query.offset === 0;
  for await (const row of startsPeriod ? withTally(rows, call, query) : rows) {
    const message = matches(row.message, query) ? await withBody(request, call, row) : undefined;
    yield { position: row.position, cursor: cursorOf(row), message };
  }
}
