// Chooses how a question about many mails is answered: straight from the server, or from the index.
import type { Found, MessageQuery } from "../../backend/finding.ts";
import { isNarrowed } from "../../backend/matching.ts";
import { CacheLost } from "../../store/cache_file.ts";
import type { ImapCall } from "./context.ts";
import { findLatest } from "./reading/latest.ts";
import { FLAG } from "./reading/outline.ts";
import { type Scope, scopeOf, subfoldersLeftOut } from "./reading/scope.ts";
import { bareThreadId } from "./reading/thread_ids.ts";
import { warmUp } from "./reading/warm_up.ts";
import { INBOX } from "./session/folders.ts";

export const USUAL_PATIENCE_MS = 7500;
/** A damaged file is made anew once, and one that cannot be written then gives way to memory. */
const MAX_TRIES = 4;

/** Whether a query asks for no more than the newest mail, or the newest unread mail. */
function asksForTop({ unreadOnly: _, ...query }: MessageQuery): boolean {
  return query.purpose === "latest" && query.threadId === undefined && !isNarrowed(query);
}

/** Whether a scope is one whole folder, whose flags tell what is unread. The account's own mail never is. */
function isPlain({ unreadOnly }: MessageQuery, { covered: [first, another] }: Scope): boolean {
  return first?.without === FLAG.deleted && !another && !(unreadOnly && first.folder.mayHoldOwnMail);
}

async function onIndex<T>(work: () => Promise<T>): Promise<T> {
  for (let tries = 1;; tries++) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof CacheLost) || tries === MAX_TRIES) throw error;
    }
  }
}

/** The mail that matches a query. */
export function find(asked: MessageQuery, context: ImapCall): Promise<Found> {
  const query = {
    ...asked,
    threadId: asked.threadId && bareThreadId(context.account, asked.threadId),
    // Servers keep whole seconds, so a mail of a moment later would seem to be earlier.
    since: asked.since && Math.floor(asked.since / 1000) * 1000,
  };
  const deadline = performance.now() + (query.patienceMs ?? USUAL_PATIENCE_MS);
  if (query.purpose === "latest") context.session.onWait = warmUp;
  // The usual first question needs no list of the folders.
  const isInbox = query.folder === "inbox" && !query.includeSpam;
  if (isInbox && asksForTop(query)) return findLatest(INBOX, query, deadline, context);
  return onIndex(async () => {
    const scope = await context.session.read((connection) => scopeOf(connection, query), context.call.signal);
    const leftOut = subfoldersLeftOut(scope);
    if (leftOut) context.call.warn(leftOut);
    if (asksForTop(query) && isPlain(query, scope)) {
      return await findLatest(scope.covered[0]!.folder, query, deadline, context);
    }
    return await (await import("./index/answer.ts")).findInIndex(query, scope, deadline, context);
  });
}

/** Those of the lower-case `addresses` that the account has sent mail to. */
export function findCorrespondents(addresses: string[], context: ImapCall): Promise<string[]> {
  const deadline = performance.now() + USUAL_PATIENCE_MS;
  return onIndex(async () => (await import("./index/correspondents.ts")).mailedBefore(addresses, deadline, context));
}
