import type { Listed, Message, MessageQuery } from "../../../backend/inbox.ts";
import { matches } from "../../../backend/matching.ts";
import type { Call } from "../../../backend/provider.ts";
import { ToolError } from "../../../support/errors.ts";
import type { Requester } from "../request.ts";
import { Answers } from "./answers.ts";
import { cursorOf, placeOf } from "./cursor.ts";
import { THREAD_FOLDERS } from "./folders.ts";
import { type Entry, MessageList, narrowingWord } from "./message_list.ts";
import { Threads } from "./threads.ts";

const GAP_WARNINGS = {
  too_large: "A mail over 16 MB cannot be loaded and was skipped. It can be opened in Reloop's dashboard.",
  broken: "A broken entry in Reloop's list of mail was skipped.",
};
/** The first page when mail is filtered here, and how much filed mail is passed before asking where the folder ends. */
const FILTERED_PAGE = 25;
const MAX_THREADS_FETCHED = 50;

function entriesFor(request: Requester, query: MessageQuery): AsyncGenerator<Entry> {
  const { mailboxId, folder, includeSpam, cursor, offset, until, batch, unreadOnly } = query;
  const isSpam = folder === "spam" || (includeSpam ? undefined : false);
  const pageSize = Math.max(batch, unreadOnly ? FILTERED_PAGE : 1);
  const list = new MessageList(request, { mailboxId, q: narrowingWord(query), isSpam }, pageSize);
  if (cursor !== undefined) return list.after(placeOf(cursor));
  return offset === 0 && until !== undefined ? list.notAfter(until - 1) : list.from(offset);
}

/** The status of a mail's thread, which the list of mail does not give. Undefined when it cannot be learnt. */
async function statusOf(message: Message, threads: Threads): Promise<string | undefined> {
  if (!message.threadId) return "active";
  const summary = await threads.summaryOf(message);
  if (summary || threads.listFailure || threads.fetched > MAX_THREADS_FETCHED) return summary?.status;
  const outline = await threads.outline(message.threadId);
  return outline instanceof ToolError ? undefined : outline.status;
}

async function isIn(folder: string | undefined, message: Message, threads: Threads, call: Call): Promise<boolean> {
  const wanted = THREAD_FOLDERS.get(folder)?.status;
  if (!wanted) return true;
  const status = await statusOf(message, threads);
  if (status) return status === wanted;
  if (folder !== "inbox" && threads.listFailure) throw threads.listFailure;
  call.warn("Reloop did not tell where some mail is filed, so it counts as being in the inbox.");
  return folder === "inbox";
}

/** Goes through received mail: all of it, the spam, or what is in the inbox, archive or trash. */
export async function* scanReceived(request: Requester, call: Call, query: MessageQuery): AsyncGenerator<Listed> {
  const { mailboxId, folder, includeSpam } = query;
  const threads = new Threads(request, mailboxId);
  const answers = new Answers(request, call, threads, mailboxId);
  let { cursor, since: end = -Infinity } = query;
  let filedElsewhere = 0;
  for await (const entry of entriesFor(request, query)) {
    const { position, message, gap } = entry;
    if (entry.at < end) return;
    if (gap) call.warn(GAP_WARNINGS[gap]);
    cursor = cursorOf(entry) ?? cursor;
    const isMatch = message && matches(message, query) &&
      (folder === "spam" ? message.spam : includeSpam || !message.spam);
    if (isMatch && await isIn(folder, message, threads, call)) {
      yield { position, cursor, message: { ...message, answered: await answers.isAnswered(message) } };
      continue;
    }
    // Without this, an emptied inbox would be looked for through all the mail that was ever filed.
    if (isMatch && ++filedElsewhere === FILTERED_PAGE) end = Math.max(end, await threads.startOf(folder!));
    yield { position, cursor };
  }
}
