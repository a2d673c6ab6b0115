import type { Receipt } from "../../backend/sending.ts";
import { type ErrorDetails, ToolError } from "../../support/errors.ts";
import { ApiError } from "./failures.ts";
import { isWire, malformed, text } from "./wire.ts";

/** What a failed attempt did, and so what may be done with its idempotency key. */
export type Aftermath =
  /** Nothing was sent, and the key is as good as new. */
  | "untouched"
  /** Nothing was sent, and the key may now replay the failure. */
  | "key_spent"
  /** The key belongs to an earlier attempt that is now known to have failed. */
  | "key_failed"
  /** The mail may have gone out. The same key is safe where keys are honoured. */
  | "unknown"
  /** The key belongs to an attempt that has not finished, which shows that keys are honoured. */
  | "key_in_use"
  /** The mail may have gone out, and the key no longer guards it. */
  | "unguarded";

/** A failed attempt to send under a key. */
export class KeyedError extends ToolError {
  constructor(details: ErrorDetails, readonly aftermath: Aftermath) {
    super(details);
  }
}

/** Log statuses that a fresh send never answers with. The first installs to replay sent no header to say so. */
const ONLY_IN_REPLAYS = ["pending", "failed", "delivered", "bounced", "spam", "archived"];

/** What a 2xx from a send route says. */
export function readReceipt(body: unknown, headers: Headers): { receipt: Receipt; replayed: boolean } {
  if (!isWire(body) || body.success === false) malformed("a sent mail");
  const id = text(body.id) ?? text(body.messageId);
  if (!id && body.success !== true) malformed("a sent mail");
  const isHeld = body.pending === true;
  const status = isHeld ? "scheduled" : text(body.status) ?? "sent";
  const timestamp = text(isHeld ? body.sendAt : body.timestamp);
  const replayed = /^true/i.test(headers.get("idempotent-replayed") ?? "") || ONLY_IN_REPLAYS.includes(status);
  return { receipt: { id, messageId: text(body.messageId) ?? id, status, timestamp }, replayed };
}

/** Throws where a 2xx only replays a log that never left. */
export function requireSent({ id, status }: Receipt): void {
  const check = `read_message with the id ${id} shows its status.`;
  if (status === "pending") {
    const message = "An earlier attempt at this mail is still pending in Reloop, so it is not known to be sent.";
    const fix = `${check} If it stays pending, send again with a new idempotencyKey.`;
    throw new KeyedError({ code: "conflict", message, fix }, "key_in_use");
  }
  if (status === "failed") {
    const message = "An earlier attempt at this mail failed in Reloop, and this call sent nothing.";
    const fix = `${check} Call again to make a new attempt.`;
    throw new KeyedError({ code: "upstream_error", message, fix }, "key_failed");
  }
}

/** What a failed request did to the mail and its key, on the transactional route or an inbox route. */
function aftermathOf({ reason, details }: ApiError, service: "mail" | "inbox"): Aftermath {
  const { status = 0, message } = details;
  if (reason === "key_in_use") return "key_in_use";
  // These come before Reloop writes a log, or stand for an earlier send. The key must stay: after a change, a
  // replica that did not see this refusal would send the mail again under the old one.
  const isBeforeAnyLog = reason === "never_connected" || reason === "nothing_sent" || status === 401 || status === 429;
  if (isBeforeAnyLog || reason === "already_sent") return "untouched";
  if (status >= 400 && status < 500 && status !== 408) return "key_spent";
  // The inbox service keeps no failure under its key. The mail service frees the key of a send that failed part-way.
  return status >= 500 && (service === "inbox" || /transmit/i.test(message)) ? "unguarded" : "unknown";
}

/** A failed request as a {@linkcode KeyedError}. Anything else is passed on as it is. */
export function asKeyedError(error: unknown, service: "mail" | "inbox"): unknown {
  return error instanceof ApiError ? new KeyedError(error.details, aftermathOf(error, service)) : error;
}
