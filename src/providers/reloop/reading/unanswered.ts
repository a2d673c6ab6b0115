// Tells which mails are the last of their conversation, which Reloop's lists of mail do not.
import { runBatch } from "../../../backend/batch.ts";
import { folded } from "../../../backend/matching.ts";
import type { Message } from "../../../backend/message.ts";
import type { Call } from "../../../backend/provider.ts";
import { ToolError } from "../../../support/errors.ts";
import { hasLeft } from "./answers.ts";
import { timeOf } from "./cursor.ts";
import type { Outline, Summary, Threads } from "./threads.ts";

/** Each takes a request, and Reloop allows 600 a minute. */
const MOST_THREADS = 150;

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

/** A bounce, an out-of-office note or a reply that never left answers nothing. */
function follows({ mails }: Outline, mail: Message): boolean {
  const place = mails.findIndex(({ id }) => id === mail.id);
  const later = place >= 0 ? mails.slice(place + 1) : mails.filter((one) => !one.sent && timeOf(one) >= timeOf(mail));
  return later.some((one) => !one.isAutomatic && (!one.sent || hasLeft(one)));
}

/** Those of `mails`, which are newest first, that no other follows. One that cannot be checked is left out, as a gap. */
export async function lastAmong(mails: Message[], threads: Threads, call: Call, gaps: Set<string>): Promise<Message[]> {
  const suspects = new Map<Message, string[] | undefined>();
  for (const mail of mails) suspects.set(mail, await threadsAfter(mail, threads));
  const ids = [...new Set([...suspects.values()].flatMap((ids = []) => ids))].slice(0, MOST_THREADS);
  const outlines = new Map<string, Outline>();
  await runBatch(ids, async (id) => {
    const outline = await threads.outline(id);
    if (outline instanceof ToolError) throw outline;
    outlines.set(id, outline);
  }, call);
  const checked = mails.filter((mail) => suspects.get(mail)?.every((id) => outlines.has(id)));
  if (checked.length < mails.length) {
    gaps.add(
      `${
        mails.length - checked.length
      } mails were not checked for an answer: one call reads ${MOST_THREADS} threads at most. Give since and until.`,
    );
  }
  return checked.filter((mail) => !suspects.get(mail)!.some((id) => follows(outlines.get(id)!, mail)));
}
