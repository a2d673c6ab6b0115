import { matches } from "../../../backend/matching.ts";
import type { Message } from "../../../backend/message.ts";
import { ReloopMailboxes } from "../mailboxes.ts";
import { readDraft } from "../message_wire.ts";
import type { Requester } from "../request.ts";
import { entity, list, path } from "../wire.ts";
import { cursorOf, type Listed, type Place, placeOf, rowOf, type Scan } from "./cursor.ts";

function newestFirst(one: Place, other: Place): number {
  return other.at - one.at || other.key - one.key;
}

/** One draft. */
export async function fetchDraft(request: Requester, id: string): Promise<Message> {
  const draft = await request({ path: path`/api/inbox/v1/drafts/${id}`, read: (body) => entity(body, "a draft") });
  return readDraft(draft, await new ReloopMailboxes(request).list());
}

/** Goes through the drafts by when they were made. Reloop's own order, by last edit, would move one past a cursor. */
export async function* scanDrafts(request: Requester, query: Scan): AsyncGenerator<Listed> {
  const { mailboxId, cursor, offset = 0, since = -Infinity } = query;
  const place = cursor === undefined ? undefined : placeOf(cursor);
  const mailboxes = await new ReloopMailboxes(request).list();
  const drafts = await request({
    path: "/api/inbox/v1/drafts",
    query: { mailboxId },
    read: (body) => list(body, "a list of drafts").map((draft) => readDraft(draft, mailboxes)),
  });
  for (const [position, row] of drafts.map(rowOf).sort(newestFirst).entries()) {
    if (row.at < since) return;
    if (place ? newestFirst(place, row) >= 0 : position < offset) continue;
    yield {
      at: row.at,
      position,
      cursor: cursorOf(row),
      message: matches(row.message, query) ? row.message : undefined,
    };
  }
}
