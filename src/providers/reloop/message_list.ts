import type { Listed, MessageQuery } from "../../backend/inbox.ts";
import type { Call } from "../../backend/provider.ts";
import { attempt, ToolError } from "../../support/errors.ts";
import { isTooLarge } from "./failures.ts";
import { holdsLiterally, readListedMessage } from "./message_wire.ts";
import type { Requester } from "./request.ts";
import { list } from "./wire.ts";

/** The list carries whole bodies, so pages stay small. */
const MAX_BATCH = 25;

/** Goes through received mail. A page past the size cap is fetched again in parts, so one mail cannot block the rest. */
export async function* scanMessages(request: Requester, call: Call, query: MessageQuery): AsyncGenerator<Listed> {
  const { mailboxId, search, includeSpam } = query;
  const batch = Math.min(query.batch, MAX_BATCH);
  let position = query.offset;
  let limit = batch;
  while (true) {
    const items = await attempt(request({
      path: "/api/inbox/v1/messages",
      query: { mailboxId, limit, offset: position, q: search, isSpam: includeSpam ? undefined : false },
      read: (body) => list(body, "a list of messages"),
    }));
    if (items instanceof ToolError) {
      if (!isTooLarge(items)) throw items;
      if (limit === 1) {
        call.warn("A mail over 16 MB cannot be loaded and was skipped. It can be opened in Reloop's dashboard.");
        yield { position: position++ };
      }
      limit = Math.ceil(limit / 4);
      continue;
    }
    for (const item of items) {
      const message = readListedMessage(item);
      if (!message) call.warn("A broken entry in Reloop's list of mail was skipped.");
      const matches = holdsLiterally(item, search) && (includeSpam || !message?.spam);
      yield { position: position++, message: matches ? message : undefined };
    }
    if (items.length < limit) return;
    limit = Math.min(limit * 2, batch);
  }
}
