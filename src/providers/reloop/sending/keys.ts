import type { Receipt, SendIdentity } from "../../../backend/sending.ts";
import { attempt, ToolError } from "../../../support/errors.ts";
import { ApiError } from "../failures.ts";
import type { Requester } from "../request.ts";
import { readReceipt } from "./outcome.ts";

// Reloop looks a key up before it reads the request. So a request that can never succeed asks, without any risk of
// sending, whether an earlier one succeeded under that key. Older installs just refuse it.

const CHECK_TIMEOUT_MS = 5000;
const NOBODY = "nobody@postern.invalid";

/** The send that the mail service keeps under a key. The request has no body, and no one can own its domain. */
export async function sentUnder(request: Requester, idempotencyKey: string): Promise<Receipt | undefined> {
  const answer = await attempt(request({
    method: "POST",
    path: "/api/mail/v1/send",
    body: { from: NOBODY, to: NOBODY, subject: "Idempotency-Key check" },
    idempotencyKey,
    timeoutMs: CHECK_TIMEOUT_MS,
    read: readReceipt,
  }));
  return answer instanceof ToolError ? undefined : answer.receipt;
}

/** Whether the inbox holds a key for a request that succeeded or still runs. This one cancels a mail that never was. */
export async function isHeldByInbox(request: Requester, idempotencyKey: string): Promise<boolean> {
  const answer = await attempt(request({
    method: "POST",
    path: "/api/inbox/v1/messages/pending/idempotency-key-check/cancel",
    body: {},
    idempotencyKey,
    timeoutMs: CHECK_TIMEOUT_MS,
    read: () => {},
  }));
  return answer instanceof ApiError && answer.reason === "key_reused";
}

function doubtKeyOf({ mail }: SendIdentity): string {
  return `postern.${mail}.doubt`;
}

/**
 * Leaves word for other processes that an attempt at this mail is in doubt. If Reloop fails it and frees its key, they
 * could not otherwise tell a retry from the same words under a new `idempotencyKey`. The request only reads, and the
 * inbox keeps its key for a day.
 */
export async function markDoubt(request: Requester, identity: SendIdentity): Promise<void> {
  await attempt(request({
    method: "POST",
    path: "/api/inbox/v1/messages/batch",
    body: { ids: ["idempotency-key-mark"] },
    idempotencyKey: doubtKeyOf(identity),
    uninterruptible: true,
    timeoutMs: CHECK_TIMEOUT_MS,
    read: () => {},
  }));
}

/** Whether any process has called {@linkcode markDoubt} for this mail. */
export function isMarkedDoubtful(request: Requester, identity: SendIdentity): Promise<boolean> {
  return isHeldByInbox(request, doubtKeyOf(identity));
}
