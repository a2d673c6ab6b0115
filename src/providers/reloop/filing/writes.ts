import { runBatch, Skipped } from "../../../backend/batch.ts";
import type { MessageFlags } from "../../../backend/inbox.ts";
import type { Call } from "../../../backend/provider.ts";
import { attempt, hasCode, ToolError } from "../../../support/errors.ts";
import { ON_MESSAGE } from "../reading/lookups.ts";
import type { Operation, Requester } from "../request.ts";
import { isWire, malformed, path, texts, type Wire } from "../wire.ts";

const MAX_BATCH = 100;

/** Why each of some mails or threads was not changed, by id. */
export type Failures = Map<string, ToolError | Skipped>;

function write(request: Requester, target: Pick<Operation<Wire>, "method" | "path" | "body">): Promise<Wire> {
  return request({
    ...target,
    howToCheck: "look at it with read_mailbox. Making the same change again does no harm.",
    on: ON_MESSAGE,
    read: (reply) => isWire(reply) && reply.success !== false ? reply : malformed("a confirmed change"),
  });
}

/** Does the same work for each id, a few at a time. */
export async function failuresOf(
  ids: string[],
  work: (id: string) => Promise<unknown>,
  call: Call,
  doing?: string,
): Promise<Failures> {
  const failures: Failures = new Map();
  for (const [index, outcome] of (await runBatch(ids, work, call, doing)).entries()) {
    if (outcome instanceof ToolError || outcome instanceof Skipped) failures.set(ids[index]!, outcome);
  }
  return failures;
}

/** Sets flags of a received mail. Reloop spreads the read flag to other mail of its thread. */
export async function setFlags(request: Requester, id: string, { read, starred, spam }: MessageFlags): Promise<void> {
  const body = { isRead: read, isStarred: starred, isSpam: spam };
  await write(request, { method: "PATCH", path: path`/api/inbox/v1/messages/${id}`, body });
}

/** Applies `read`, `unread`, `archive`, `trash` or `restore` to one thread. */
async function changeThread(request: Requester, id: string, action: string): Promise<void> {
  if (action === "read" || action === "unread") {
    const body = { isRead: action === "read" };
    await write(request, { method: "PATCH", path: path`/api/inbox/v1/threads/${id}/read`, body });
  } else await write(request, { method: "POST", path: path`/api/inbox/v1/threads/${id}/${action}` });
}

/** Applies an action to threads, a hundred to a request, and one by one to those that the batch route left out. */
export async function changeThreads(request: Requester, call: Call, ids: string[], action: string): Promise<Failures> {
  const failures: Failures = new Map();
  for (let start = 0; start < ids.length; start += MAX_BATCH) {
    for (const failure of await changeBatch(request, call, ids.slice(start, start + MAX_BATCH), action)) {
      failures.set(...failure);
    }
    if (ids.length > MAX_BATCH) call.progress(Math.min(start + MAX_BATCH, ids.length), ids.length, "Marking mail");
  }
  return failures;
}

async function changeBatch(request: Requester, call: Call, ids: string[], action: string): Promise<Failures> {
  const body = { ids, action };
  const send = (): Promise<Wire | ToolError> =>
    attempt(write(request, { method: "POST", path: "/api/inbox/v1/threads/batch", body }));
  let reply = await send();
  // Setting a status twice does no harm, so a request whose connection dropped is made again.
  if (hasCode(reply, "network_error")) reply = await send();
  if (reply instanceof ToolError && !hasCode(reply, "not_found", "validation_error")) {
    return new Map(ids.map((id) => [id, reply]));
  }
  const changed = reply instanceof ToolError ? [] : texts(reply.ids);
  return failuresOf(ids.filter((id) => !changed.includes(id)), (id) => changeThread(request, id, action), call);
}

/** Deletes a draft or cancels a scheduled mail. Neither route can reach received mail, whatever the id. */
export async function discard(request: Requester, call: Call, id: string): Promise<void> {
  const deletion = await attempt(write(request, { method: "DELETE", path: path`/api/inbox/v1/drafts/${id}` }));
  if (!(deletion instanceof ToolError)) return;
  if (!hasCode(deletion, "not_found")) throw deletion;

  const cancel = path`/api/inbox/v1/messages/pending/${id}/cancel`;
  const cancellation = await attempt(write(request, { method: "POST", path: cancel }));
  if (hasCode(cancellation, "not_found")) {
    const message = "There is no such received mail, draft or scheduled mail. A sent mail cannot be recalled or filed.";
    throw new ToolError({ ...cancellation.details, message, why: undefined });
  }
  if (cancellation instanceof ToolError) throw cancellation;
  call.warn("The scheduled mail is cancelled. To schedule it for the same time again, pass a new idempotencyKey.");
}
