// Which headers a question needs, and how the server can point out the likeliest while they have not all been read.
import type { SearchObject } from "imapflow";
import type { MessageQuery } from "../../../backend/finding.ts";
import { personWords, wordsOf } from "../../../backend/matching.ts";
import { LINK_HEADERS } from "../headers.ts";
import type { Scope } from "../reading/scope.ts";
import { parseThreadId } from "../reading/thread_ids.ts";
import type { Urgency } from "./filling.ts";
import type { Index, Need } from "./mod.ts";

function longest(words: string[]): string | undefined {
  return words.toSorted((one, other) => other.length - one.length)[0];
}

/** The conditions under which a mail may have gone to someone. */
export function addressedTo(text: string): SearchObject[] {
  return [{ to: text }, { cc: text }, { bcc: text }];
}

/** The headers without which a query cannot be answered. */
export function needsOf(query: MessageQuery, { covered, everywhere }: Scope): Need[] {
  const { threadId, since, until, only = [], unreadOnly, purpose, offset } = query;
  if (threadId !== undefined) {
    const { number } = parseThreadId(threadId) ?? {};
    return everywhere.map((folder) => ({ folder, narrowing: number ? { threadId: number } : undefined }));
  }
  if (only.includes("unanswered")) {
    // What follows a mail can be in any folder, and of any later time.
    const folders = new Set([
      ...covered.map(({ folder }) => folder),
      ...everywhere.filter(({ kind }) => kind !== "drafts"),
    ]);
    return [...folders].map((folder) => ({ folder, since }));
  }
  // An offset counts read mail too, so a list that is paged by offset needs that as well.
  const narrowing = {
    ...only.includes("starred") && { flagged: true },
    ...unreadOnly && purpose !== "latest" && !offset && { seen: false },
  };
  return covered.map(({ folder }) => ({
    folder,
    since,
    until,
    narrowing: Object.keys(narrowing).length > 0 ? narrowing : undefined,
  }));
}

/** Asks the server which mails may match. What it misses is read later, and what it adds is not taken for a match. */
export function likelyFor({ threadId, search, from, to }: MessageQuery, { bodies }: Index): Urgency["likely"] {
  const piece = threadId && parseThreadId(threadId)?.piece;
  if (piece) {
    return (connection, _source, uids) =>
      connection.searchAmong(uids, { or: LINK_HEADERS.map((name) => ({ header: { [name]: piece } })) });
  }
  const [sender, recipient, word] = [personWords(from), personWords(to), wordsOf(search)].map(longest);
  if (sender) return (connection, _source, uids) => connection.searchAmong(uids, { from: sender });
  if (recipient) return (connection, _source, uids) => connection.searchAmong(uids, { or: addressedTo(recipient) });
  if (!word) return undefined;
  return async (connection, source, uids) => {
    const inHeaders = new Set(
      await connection.searchAmong(uids, { or: [{ subject: word }, { from: word }, { to: word }] }),
    );
    const inBodies = bodies.verdictsOn(word, source);
    await bodies.ask(word, uids, connection, source, inBodies);
    return uids.filter((uid) => inHeaders.has(uid) || inBodies.get(uid) === "hit");
  };
}
