import type { Receipt } from "../../../backend/sending.ts";
import type { ErrorDetails } from "../../../support/errors.ts";
import type { ApiError } from "../failures.ts";
import { isWire, malformed, text } from "../wire.ts";
import type { Plan } from "./plan.ts";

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

/** Whether a failed request is known to have sent nothing. */
export function sentNothing({ reason, details: { status = 0 } }: ApiError): boolean {
  if (reason === "key_in_use" || reason === "key_reused") return false;
  return reason === "never_connected" || reason === "nothing_sent" || (status >= 400 && status < 500 && status !== 408);
}

/**
 * Whether a refusal came after Reloop had written a log, which the key would now replay as `pending`. After any other
 * refusal the key must stay: a replica that did not see it would send the mail again under the old key.
 */
export function leavesPendingLog({ details }: ApiError, { way }: Plan): boolean {
  return way === "transactional" && /template|missing email body/i.test(details.message);
}

/** Reloop's own advice for these is missing, or is meant for its operator. The inbox passes on only the reason. */
const ADVICE: { refusal: RegExp; fix: string; isInherited?: boolean }[] = [
  {
    refusal: /suspicious email subject|subject contains/i,
    fix: "Write the subject in Latin letters.",
    isInherited: true,
  },
  { refusal: /display name/i, fix: "Give from another name, or none.", isInherited: true },
  { refusal: /disallowed url|link-shortening|blocked domain/i, fix: "Take that link out, or write its full address." },
  { refusal: /template.* not found/i, fix: "Ask the user for the template's id, or send text or html instead." },
  { refusal: /domain.* not found/i, fix: "Send from a verified domain: list_domains shows them." },
  { refusal: /attachment.*(?:too large|exceed)|email too large/i, fix: "Attach fewer or smaller files." },
];

/** A refusal of a send, with a fix that the agent can carry out. */
export function withAdvice({ details }: ApiError, { otherWay }: Plan): ErrorDetails {
  const advice = ADVICE.find(({ refusal }) => refusal.test(details.message));
  if (!advice) return details;
  return { ...details, fix: advice.isInherited && otherWay ? otherWay : advice.fix };
}
