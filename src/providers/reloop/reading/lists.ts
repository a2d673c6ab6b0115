// The list that a filter names: received mail, sent mail, both as one, drafts or a thread.
import { matches } from "../../../backend/matching.ts";
import type { Message } from "../../../backend/message.ts";
import { invalid } from "../../../support/errors.ts";
import type { Requester } from "../request.ts";
import { cursorOf, type Listed, type Scan, timeOf } from "./cursor.ts";
import { scanDrafts } from "./drafts.ts";
import { noSuchFolder, THREAD_FOLDERS } from "./folders.ts";
import { scanReceived } from "./received.ts";
import { scanSent } from "./sent.ts";
import type { Threads } from "./threads.ts";

/** Received and sent mail by time. Its cursor is one for each of the two lists. */
async function* scanBoth(request: Requester, threads: Threads, scan: Scan): AsyncGenerator<Listed> {
  const { cursor, offset = 0, receivedOnly, unreadOnly, only } = scan;
  const cursors: (string | undefined)[] = cursor?.split("~") ?? [undefined, undefined];
  if (cursors.length !== 2) {
    throw invalid(
      "cursor is not a nextCursor of this list. It may be from an older Postern.",
      "Leave cursor out to start again.",
    );
  }
  const skipped = cursor === undefined ? offset : 0;
  const scans = cursors.map((cursor) => ({ ...scan, cursor, offset: 0, most: scan.most + skipped }));
  const maySentMatch = !receivedOnly && !unreadOnly && !only?.includes("lists");
  const lists = [scanReceived(request, threads, scans[0]!), ...maySentMatch ? [scanSent(request, scans[1]!)] : []];
  const heads = await Promise.all(lists.map(async (list) => (await list.next()).value as Listed | undefined));
  let position: number | undefined = 0;
  while (heads.some(Boolean)) {
    const side = heads[0] && !(heads[1] && heads[1].at > heads[0].at) ? 0 : 1;
    const { at, message, ...place } = heads[side]!;
    cursors[side] = place.cursor;
    // A list that has given nothing yet starts at this time, so that what is added to its top stays out.
    cursors[1 - side] ??= cursorOf({ at, key: 0, position: 0 });
    if (place.position === undefined) position = undefined;
    if (position === undefined || position >= skipped) yield { at, message, position, cursor: cursors.join("~") };
    if (position !== undefined) position++;
    heads[side] = (await lists[side]!.next()).value;
    // Past the point where one list was cut short, places no longer count all the mail.
    if (scans[side]!.isCutShort) scan.isCutShort = true;
    if (scan.isCutShort && heads.some(Boolean)) position = undefined;
  }
}

/** Goes through a folder, newest first. */
export function scanFolder(request: Requester, threads: Threads, scan: Scan): AsyncGenerator<Listed> {
  const { folder } = scan;
  if (folder === "all") return scanBoth(request, threads, scan);
  if (folder === "sent") return scanSent(request, scan);
  if (folder === "drafts") return scanDrafts(request, scan);
  if (folder === "spam" || THREAD_FOLDERS.has(folder)) return scanReceived(request, threads, scan);
  throw noSuchFolder(folder, "all, inbox, sent, drafts, archive, trash or spam");
}

/** Goes through a thread's mails, which are in reading order. A cursor is the id of the last one seen. */
export function scanThread(messages: Message[], scan: Scan): Listed[] {
  const { cursor, offset = 0, includeSpam } = scan;
  // The mail at the cursor may have been marked as spam since, and must still be found.
  const visible = messages.filter(({ id, spam }) => includeSpam || !spam || id === cursor);
  const start = cursor === undefined ? offset : visible.findIndex(({ id }) => id === cursor) + 1;
  if (cursor !== undefined && start === 0) {
    throw invalid("cursor does not lead to a mail of this thread.", "Leave cursor out to read from the start.");
  }
  return visible.map((message, position) => (
    { at: timeOf(message), position, cursor: message.id, message: matches(message, scan) ? message : undefined }
  )).slice(start);
}
