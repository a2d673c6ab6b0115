import { matches } from "../../../backend/matching.ts";
import type { Message } from "../../../backend/message.ts";
import { attempt, ToolError } from "../../../support/errors.ts";
import { ReloopMailboxes } from "../mailboxes.ts";
import { readListedMessage } from "../message_wire.ts";
import type { Requester } from "../request.ts";
import { envelope, list } from "../wire.ts";
import {
  cursorOf,
  cutShortAt,
  type Listed,
  MOST_MAILS,
  placeOf,
  type Row,
  rowOf,
  rowsPast,
  type Scan,
  timeOf,
} from "./cursor.ts";

/** The sent list has whole mails, but only this many. The log has every mail, but no bodies. */
export const SENT_LIST_SIZE = 50;
const LOG_PAGE_SIZE = 100;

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
async function* sentRows(request: Requester, query: Scan, end: number): AsyncGenerator<SentRow> {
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
    query.gaps.add(
      `This list of sent mail is not complete: Reloop's log of older mail failed (${error.details.code}).`,
    );
  }
}

async function* rowsFor(request: Requester, query: Scan): AsyncGenerator<SentRow> {
  const { cursor, offset = 0, since = -Infinity, until = Infinity } = query;
  const place = cursor === undefined ? undefined : placeOf(cursor);
  const rows = sentRows(request, query, Math.min(until, place?.at ?? Infinity));
  for await (const row of place ? rowsPast(rows, place) : rows) {
    if (row.at < since) return;
    if (place || row.position >= offset) yield row;
  }
}

/** Whether a mail that the log gives without its text, copies and files could match by those. */
function mayMatchWhole(message: Message, scan: Scan): boolean {
  const only = scan.only?.filter((condition) => condition !== "attachments" && condition !== "starred");
  return matches(message, { ...scan, search: undefined, to: undefined, only });
}

/** Goes through sent mail, transactional mail included. */
export async function* scanSent(request: Requester, scan: Scan): AsyncGenerator<Listed> {
  let [count, end] = [0, NaN];
  for await (const row of rowsFor(request, scan)) {
    if (++count > scan.most) {
      scan.isCutShort = true;
      if (scan.most >= MOST_MAILS) {
        scan.gaps.add(
          `${cutShortAt(end, "sent mails")} To look further back, pass any nextCursor, or that time as until.`,
        );
      }
      return;
    }
    const isMatch = matches(row.message, scan);
    if (!isMatch && row.lacksBody && mayMatchWhole(row.message, scan)) {
      scan.gaps.add(`Past the newest ${SENT_LIST_SIZE} sent mails, Reloop lists only the sender, To and subject.`);
    }
    end = row.at;
    yield {
      at: row.at,
      position: row.position,
      cursor: cursorOf(row),
      message: isMatch ? { ...row.message, folder: "sent" } : undefined,
    };
  }
}

/** The statuses whose mails are named, because someone has to act on them. */
const TROUBLE = ["bounced", "failed", "spam"];
const MAX_NAMED = 10;

/** A sentence that counts sent mails by status. */
export function tallyOf(mails: Message[]): string {
  const statusOf = ({ status = "" }: Message): string => /^[a-z_]{1,20}$/.test(status) ? status : "of unknown status";
  const counts = Array.from(Map.groupBy(mails, statusOf), ([status, group]) => {
    const ids = group.slice(0, MAX_NAMED).map(({ id }) => id);
    const named = ` (${ids.join(", ")}${group.length > MAX_NAMED ? ", …" : ""})`;
    return `${group.length} ${status}${TROUBLE.includes(status) ? named : ""}`;
  });
  return `Of the ${mails.length} sent mails found in this period: ${counts.join(", ")}.`;
}
