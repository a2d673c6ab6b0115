// Answers a query from the index.
import type { DatabaseSync } from "node:sqlite";
import type { Found, MessageQuery } from "../../../backend/finding.ts";
import { countBy } from "../../../backend/matching.ts";
import type { Message } from "../../../backend/message.ts";
import type { Account } from "../../../config/account.ts";
import { quote, ToolError } from "../../../support/errors.ts";
import type { ImapCall } from "../context.ts";
import { placeIdOf } from "../ids.ts";
import { unsearched } from "../reading/damaged.ts";
import { newestFirst, setOf } from "../reading/order.ts";
import { FLAG } from "../reading/outline.ts";
import { describeScope, type Scope } from "../reading/scope.ts";
import { parseThreadId } from "../reading/thread_ids.ts";
import { isOwnAddress } from "../sending/checks.ts";
import { Conversations, copiesAmong } from "./conversations.ts";
import type { Ready } from "./filling.ts";
import type { Coverage } from "./mod.ts";
import { likelyFor, needsOf } from "./needs.ts";
import { pageOf } from "./paging.ts";
import { addresseesOf, conditionFor, type Indexed, indexedIn, messageFor } from "./rows.ts";
import { folderOf, inFolder, TRAIT } from "./tables.ts";
import { withWords } from "./words.ts";

/** Bodies get this long even when the headers have used up the time. */
const LEAST_BODY_MS = 1500;

function noSuchThread(id: string, gaps: string[] = []): ToolError {
  return new ToolError({
    code: "not_found",
    message: gaps.length > 0 ? `No mail of the thread ${quote(id)} was found.` : `There is no thread ${quote(id)}.`,
    why: gaps.join(" ") || undefined,
    fix: "Use the threadId that read_mailbox or read_message gives for one of its mails.",
    retryable: gaps.length > 0,
  });
}

/** The time from which a folder's headers have all been read, where its UIDs follow arrival. */
function readSince(database: DatabaseSync, { place, uids }: Ready): number {
  if (uids.length === 0) return -Infinity;
  const next = database.prepare(
    `SELECT at FROM mails WHERE ${
      inFolder(folderOf(database, place), uids.at(-1))
    } AND at NOT NULL ORDER BY key LIMIT 1`,
  ).get();
  return next?.at as number | undefined ?? Infinity;
}

/** The mails that the person wrote to someone else, each once. A list or a Bcc brings a copy of one back. */
function askedAmong(mails: Indexed[], database: DatabaseSync, account: Account): Indexed[] {
  const ours = mails.filter(({ status, author, traits }) =>
    (status === "sent" || (!status && isOwnAddress(author, account))) &&
    !(traits & (TRAIT.automatic | TRAIT.surelyReceived))
  );
  const addressees = addresseesOf(database, ours);
  const copies = copiesAmong(ours.toSorted((one, other) => Number(!one.status) - Number(!other.status)));
  return ours.filter((mail) => !copies.has(mail) && addressees.get(mail.key)?.some((to) => !isOwnAddress(to, account)));
}

function unansweredAmong(
  mails: Indexed[],
  database: DatabaseSync,
  { isOurs }: Scope,
  ready: Ready[],
  account: Account,
): Indexed[] {
  // The answer to an older mail may be among those that have not been read.
  const knownSince = Math.max(...ready.map((one) => readSince(database, one)));
  const known = mails.filter(({ at, flags }) => at >= knownSince && !(flags & FLAG.draft));
  const waiting = isOurs
    ? askedAmong(known, database, account)
    : known.filter(({ status, flags, author }) =>
      !status && !(flags & FLAG.answered) && !isOwnAddress(author, account)
    );
  return new Conversations(database, ready, account).lastAmong(waiting);
}

/** The mails that match but for `search` and `unreadOnly`. A thread's are in reading order. */
function byHeaders(
  database: DatabaseSync,
  query: MessageQuery,
  scope: Scope,
  { ready, gaps }: Coverage,
  account: Account,
): Indexed[] {
  const { threadId, only = [], receivedOnly } = query;
  const link = threadId === undefined ? undefined : parseThreadId(threadId)!.link;
  const thread = link === undefined ? undefined : new Conversations(database, ready, account, link).thread(link);
  if (thread?.length === 0) throw noSuchThread(threadId!, gaps);
  const mails = scope.covered.flatMap(({ folder, without }) => {
    const source = ready.find((one) => one.folder === folder);
    if (!source) return [];
    const [condition, ...values] = conditionFor(query, without);
    const members = thread && JSON.stringify(thread.filter((mail) => mail.source === source).map(({ key }) => key));
    return members
      ? indexedIn(
        database,
        source,
        account,
        `${condition} AND key IN (SELECT value FROM json_each(?))`,
        ...values,
        members,
      )
      : indexedIn(database, source, account, condition, ...values);
  }).filter(({ status }) => !receivedOnly || !status);
  const kept = only.includes("unanswered") ? unansweredAmong(mails, database, scope, ready, account) : mails;
  const keys = thread && new Set(kept.map(({ key }) => key));
  return thread?.filter(({ key }) => keys!.has(key)) ?? kept;
}

function sendersOf(
  mails: Indexed[],
  { offset = 0, limit }: MessageQuery,
  scope: Scope,
  database: DatabaseSync,
  account: Account,
): Found["senders"] {
  const addressees = scope.isOurs ? addresseesOf(database, mails) : undefined;
  const counts = countBy(mails, ({ key, author }) => addressees ? addressees.get(key) ?? [] : [author]);
  const page = counts.slice(offset, offset + limit).flatMap((count) => {
    const latest = messageFor(database, count.latest, account);
    return latest ? { ...count, latest } : [];
  });
  return { page, count: counts.length };
}

/** Answers any query, as far as the headers can be read by the deadline. */
export async function findInIndex(
  query: MessageQuery,
  scope: Scope,
  deadline: number,
  context: ImapCall,
): Promise<Found> {
  const { account, call } = context;
  const { threadId, unreadOnly, purpose } = query;
  if (threadId !== undefined && !parseThreadId(threadId)) throw noSuchThread(threadId);
  const index = await context.index();
  index.forgetAllBut(scope.folders);
  const needs = needsOf(query, scope);
  const coverage = await index.prepare(needs, { call, deadline, likely: likelyFor(query, index) });
  const { ready } = coverage;
  for (const { folder, uidNext } of ready) context.listedUpTo.set(folder.path, uidNext);

  const candidates = index.cache.read((database) => byHeaders(database, query, scope, coverage, account));
  const bodyDeadline = Math.max(deadline, performance.now() + LEAST_BODY_MS);
  const { mails, gaps } = await withWords(candidates, query, bodyDeadline, index, context);
  const kept = new Set(threadId === undefined ? [] : mails);
  const ordered = threadId === undefined ? mails.sort(newestFirst) : candidates.filter((mail) => kept.has(mail));
  const isWanted = ({ unread }: Indexed): boolean => unread || !unreadOnly;
  const wanted = ordered.filter(isWanted);
  const copies = scope.covered.length > 1 ? copiesAmong(wanted) : new Set<Indexed>();
  // A thread shows a mail once. A list shows each copy, since each has to be filed by itself.
  const listed = threadId === undefined ? ordered : ordered.filter((mail) => !copies.has(mail));
  if (threadId === undefined && copies.size > 0) {
    call.warn(`${copies.size} of these mails are second copies of mail in another folder, so do not count them twice.`);
  }

  const placeIds = ready.filter(({ folder }) => scope.covered.some((one) => one.folder === folder)).map(({ place }) =>
    placeIdOf(account, place)
  );
  const page = purpose === "senders" ? undefined : pageOf(listed, query, placeIds);
  const matching = threadId === undefined ? wanted : listed.filter(isWanted);
  const shown = new Map<Message, Indexed>();
  const senders = index.cache.read((database) => {
    for (const mail of page?.mails ?? []) {
      const message = messageFor(database, mail, account);
      if (message) shown.set({ ...message, threadId: threadId ?? message.threadId }, mail);
    }
    return page ? undefined : sendersOf(matching, query, scope, database, account);
  });
  for (const [{ id }, { source: { folder, place }, uid }] of shown) context.listed.set(id, { folder, place, uid });
  const hasOffsets = !needs.some(({ narrowing }) => narrowing?.seen === false);
  return {
    rows: [...shown.keys()],
    senders,
    after(count): ReturnType<Found["after"]> {
      const last = count < shown.size ? [...shown.values()][count - 1] : page?.mails.at(-1);
      const position = last && page!.after(last);
      return Promise.resolve(position && { ...position, offset: hasOffsets ? position.offset : undefined });
    },
    matched: { count: matching.length, set: setOf(wanted) },
    scope: describeScope(query),
    gaps: [...coverage.gaps, ...gaps, ...unsearched(candidates, mails, context)],
  };
}
