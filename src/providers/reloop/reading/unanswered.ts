// Tells which mails are the last of their conversation, which Reloop's lists of mail do not.
import { answersNothing } from "../../../backend/automatic_mail.ts";
import { runBatch } from "../../../backend/batch.ts";
import { folded } from "../../../backend/matching.ts";
import type { Message } from "../../../backend/message.ts";
import type { Call } from "../../../backend/provider.ts";
import { ToolError } from "../../../support/errors.ts";
import type { Requester } from "../request.ts";
import { hasLeft } from "./answers.ts";
import { timeOf } from "./cursor.ts";
import { fetchEach } from "./lookups.ts";
import type { Outline, Summary, Threads } from "./threads.ts";

/** Each takes a request, and Reloop allows 600 a minute. */
const MOST_THREADS = 150;

/** What decides whether a received mail counts as an answer. */
type Said = Pick<Message, "spam" | "from"> & { isAutomatic: boolean };

function topicOf(subject: string): string {
  return folded(subject).replace(/^(?:\s*(?:re|aw|sv|r)\s*:)+/, "").trim();
}

/** Reloop puts transactional mail in no thread, so an answer to it is known only by its sender and subject. */
function mayAnswer({ subject, participants }: Summary, mail: Message): boolean {
  const recipients = [...mail.to, ...mail.cc].join().toLowerCase();
  return topicOf(subject) === topicOf(mail.subject) &&
    participants.some((one) => one.toLowerCase() !== mail.from.toLowerCase() && recipients.includes(one.toLowerCase()));
}

/** The threads that could hold a later mail. Undefined when that cannot be told. */
async function threadsAfter(mail: Message, threads: Threads): Promise<string[] | undefined> {
  if (mail.threadId) return (await threads.summaryOf(mail))?.messageCount === 1 ? [] : [mail.threadId];
  return mail.sent ? (await threads.from(mail))?.filter((summary) => mayAnswer(summary, mail)).map(({ id }) => id) : [];
}

/** The mails of a thread that come after one, but for replies that never left and mail that is plainly automatic. */
function mailsAfter({ mails }: Outline, mail: Message): Outline["mails"] {
  const place = mails.findIndex(({ id }) => id === mail.id);
  const later = place >= 0 ? mails.slice(place + 1) : mails.filter((one) => !one.sent && timeOf(one) >= timeOf(mail));
  return later.filter((one) => !one.isAutomatic && (!one.sent || hasLeft(one)));
}

/** A bounce or an out-of-office note answers nothing. Nor does an outsider's spam, which any header can add. */
function isRealWord({ isAutomatic, spam, from }: Said, mail: Message): boolean {
  const people = [mail.from, ...mail.to, ...mail.cc].join().toLowerCase();
  return !isAutomatic && (!spam || people.includes(from.toLowerCase()));
}

/** Those of `mails`, which are newest first, that no other follows. One that cannot be checked is left out, as a gap. */
export async function lastAmong(
  mails: Message[],
  request: Requester,
  threads: Threads,
  call: Call,
  gaps: Set<string>,
): Promise<Message[]> {
  const suspects = new Map<Message, string[] | undefined>();
  for (const mail of mails) suspects.set(mail, await threadsAfter(mail, threads));
  const ids = [...new Set([...suspects.values()].flatMap((ids = []) => ids))].slice(0, MOST_THREADS);
  const outlines = new Map<string, Outline>();
  await runBatch(ids, async (id) => {
    const outline = await threads.outline(id);
    if (outline instanceof ToolError) throw outline;
    outlines.set(id, outline);
  }, call);
  const later = new Map<Message, Outline["mails"]>();
  for (const [mail, ids] of suspects) {
    if (ids?.every((id) => outlines.has(id))) later.set(mail, ids.flatMap((id) => mailsAfter(outlines.get(id)!, mail)));
  }
  const open = [...later].filter(([, after]) => !after.some(({ sent }) => sent));
  // A thread's entries have neither headers nor the spam flag.
  const said = await fetchEach<Said>(
    request,
    [...new Set(open.flatMap(([, after]) => after.map(({ id }) => id)))],
    (one) => ({ isAutomatic: answersNothing(one), spam: one.spam, from: one.from }),
  );
  const unfollowed = open.filter(([mail, after]) =>
    !after.some(({ id }) => said.has(id) && isRealWord(said.get(id)!, mail))
  );
  const last = unfollowed.filter(([, after]) => after.every(({ id }) => said.has(id))).map(([mail]) => mail);
  const unchecked = mails.length - later.size + unfollowed.length - last.length;
  if (unchecked > 0) {
    gaps.add(
      `${unchecked} mails could not be checked for an answer. One call reads ${MOST_THREADS} threads at most, so give since and until.`,
    );
  }
  return last;
}
