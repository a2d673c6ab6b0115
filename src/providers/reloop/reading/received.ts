import { matches } from "../../../backend/matching.ts";
import type { Message } from "../../../backend/message.ts";
import { ToolError } from "../../../support/errors.ts";
import type { Requester } from "../request.ts";
import { cursorOf, cutShortAt, type Listed, MOST_MAILS, placeOf, type Scan } from "./cursor.ts";
import { folderWithStatus } from "./folders.ts";
import { type Entry, MessageList, narrowingWord } from "./message_list.ts";
import type { Threads } from "./threads.ts";

const GAP_WARNINGS = {
  too_large: "A mail over 16 MB cannot be loaded and was skipped. It can be opened in Reloop's dashboard.",
  broken: "A broken entry in Reloop's list of mail was skipped.",
};
/** The first page of a search, and how much filed mail is passed before asking where the folder ends. */
const FILTERED_PAGE = 25;
const MAX_THREADS_FETCHED = 50;

const LARGEST_PAGE = 200;
/** How many further mails are taken from Reloop's own search, past those that are looked through here. */
const MOST_SEARCHED = 200;

function entriesFrom(list: MessageList, { cursor, offset = 0, until }: Scan): AsyncGenerator<Entry> {
  if (cursor !== undefined) return list.after(placeOf(cursor));
  return offset === 0 && until !== undefined ? list.notAfter(until - 1) : list.from(offset);
}

/**
 * The list, as far as one call goes. Reloop's own search sees no recipient, file name or later text, and minds accents,
 * so it is used only past that point.
 */
async function* entriesFor(request: Requester, scan: Scan): AsyncGenerator<Entry & { isSearched?: true }> {
  const { mailboxId, folder, includeSpam, batch, most, gaps } = scan;
  const filter = { mailboxId, isSpam: folder === "spam" || (includeSpam ? undefined : false) };
  const seen = new Set<number>();
  let [count, at] = [0, NaN];
  for await (const entry of entriesFrom(new MessageList(request, filter, batch, LARGEST_PAGE), scan)) {
    if (++count > most && !(entry.at < (scan.since ?? NaN))) break;
    yield entry;
    seen.add(entry.key);
    at = entry.at || at;
  }
  if (count <= most || most < MOST_MAILS) return void (scan.isCutShort ||= count > most);
  const q = narrowingWord(scan);
  if (q === undefined || Number.isNaN(at)) {
    scan.isCutShort = true;
    return void gaps.add(
      `${cutShortAt(at, "received mails")} To look further back, pass any nextCursor, or that time as until.`,
    );
  }
  gaps.add(
    `${
      cutShortAt(at, "received mails")
    } Of older mail it found only the newest ${MOST_SEARCHED} with the longest word in ` +
      "the sender, the subject or the first 300 characters. Give that time as until to search on.",
  );
  for await (const entry of new MessageList(request, { ...filter, q }, FILTERED_PAGE, LARGEST_PAGE).notAfter(at)) {
    if (++count > most + MOST_SEARCHED) return;
    if (!seen.has(entry.key)) yield { ...entry, isSearched: true };
  }
}

/** The status of a mail's thread, which the list of mail does not give. Undefined when it cannot be learnt. */
async function statusOf(message: Message, threads: Threads): Promise<string | undefined> {
  if (!message.threadId) return "active";
  const summary = await threads.summaryOf(message);
  if (summary || threads.listFailure || threads.fetched > MAX_THREADS_FETCHED) return summary?.status;
  const outline = await threads.outline(message.threadId);
  return outline instanceof ToolError ? undefined : outline.status;
}

/** A mail with the name of its folder, if that is the one asked for. */
async function ifIn({ folder, gaps }: Scan, message: Message, threads: Threads): Promise<Message | undefined> {
  if (folder === "spam") return { ...message, folder };
  const status = await statusOf(message, threads);
  if (!status && folder !== "inbox" && folder !== "all" && threads.listFailure) throw threads.listFailure;
  if (!status) gaps.add("Reloop did not tell where some mail is filed, so it counts as being in the inbox.");
  const name = folderWithStatus(status ?? "active");
  return (folder === "all" ? name !== "trash" : name === folder)
    ? { ...message, folder: message.spam ? "spam" : name }
    : undefined;
}

/** Goes through received mail: all of it but the trash, the spam, or what is in the inbox, archive or trash. */
export async function* scanReceived(request: Requester, threads: Threads, scan: Scan): AsyncGenerator<Listed> {
  const { folder, includeSpam } = scan;
  let { cursor, since: end = -Infinity } = scan;
  let filedElsewhere = 0;
  for await (const entry of entriesFor(request, scan)) {
    const { at, gap } = entry;
    if (at < end) return;
    if (gap) scan.gaps.add(GAP_WARNINGS[gap]);
    cursor = cursorOf(entry) ?? cursor;
    const isMatch = entry.message && matches(entry.message, scan) &&
      (folder === "spam" ? entry.message.spam : includeSpam || !entry.message.spam);
    const message = isMatch ? await ifIn(scan, entry.message!, threads) : undefined;
    // Without this, an emptied inbox would be looked for through all the mail that was ever filed.
    if (isMatch && !message && folder !== "all" && ++filedElsewhere === FILTERED_PAGE) {
      end = Math.max(end, await threads.startOf(folder));
    }
    yield { at, position: entry.isSearched ? undefined : entry.position, cursor, message };
  }
}
