import { type ErrorCode, type ErrorDetails, ToolError } from "../../support/errors.ts";
import type { ErrorBody } from "./error_body.ts";
import { CHECK_BASE_URL } from "./wire.ts";

/** Failures that a caller treats in a way of their own. */
export type Cause = "too_large" | "never_connected" | "nothing_sent" | "key_in_use" | "key_reused";

/** A request to Reloop that failed. */
export class ApiError extends ToolError {
  constructor(details: ErrorDetails, readonly reason?: Cause) {
    super(details);
  }
}

/** What a request is for, as far as its errors depend on that. */
export interface Purpose {
  /** Present on every write: how to learn whether it happened. */
  howToCheck?: string;
  /** A more exact code and fix for a 404 or 409. */
  on?: Partial<Record<404 | 409, { code?: ErrorCode; fix: string }>>;
}

const BY_STATUS: Record<number, [ErrorCode, string]> = {
  401: ["unauthorized", "Ask the operator for a valid API key of this Reloop instance."],
  402: ["quota_exceeded", "Tell the user: the plan's limit is reached, and trying again will not help."],
  403: ["forbidden", "Tell the user: this API key or organization is not allowed to do that."],
  404: ["not_found", `Check the id or name. If it is right: ${CHECK_BASE_URL}`],
  409: ["conflict", "Look at what exists before trying again."],
};
const NO_SUCH_ROUTE = `The server has no such route. ${CHECK_BASE_URL} If it is, the operator may need to update it.`;
const OTHER_REFUSAL: [ErrorCode, string] = ["validation_error", "Correct the input as the message says."];
const UNKNOWN_ROUTE = /^(?:404 )?(?:page )?not[ _]found$/i;

/** A failure after which a read can be repeated, while a write may or may not have happened. */
export function uncertain(
  details: Omit<ErrorDetails, "fix">,
  { howToCheck }: Purpose,
  advice: string,
  reason?: Cause,
): ApiError {
  const retryable = !howToCheck && details.code !== "malformed_response";
  const ofWrite = reason === "never_connected"
    ? "Nothing was sent or changed, so it is safe to try again."
    : `It may have happened anyway. Before trying again: ${howToCheck}`;
  return new ApiError({ ...details, fix: howToCheck ? `${ofWrite} ${advice}`.trim() : advice, retryable }, reason);
}

function secondsToWait(headers: Headers, body: ErrorBody): number | undefined {
  const header = headers.get("retry-after") ?? "";
  // The header can be set twice and read "42, 42"; a proxy may give a date.
  const fromHeader = /^\d/.test(header) ? parseInt(header) : Math.ceil((Date.parse(header) - Date.now()) / 1000);
  const reset = headers.get("ratelimit-remaining") === "0" ? parseInt(headers.get("ratelimit-reset") ?? "") : NaN;
  const seconds = [fromHeader, body.retryAfter ?? NaN, reset].find(Number.isFinite);
  return seconds === undefined ? undefined : Math.max(0, seconds);
}

function tooManyRequests(said: Omit<ErrorDetails, "code" | "fix">, headers: Headers, body: ErrorBody): ApiError {
  // The inbox service may pass on the mail service's `why` in place of its message.
  if (/duplicate|identical/i.test(body.verbatim ?? "")) {
    const fix = "Do not send it again now: Reloop was given the same mail in the last ten minutes. read_mailbox " +
      "(folder sent) shows whether that went out. If it failed, or a second copy is meant, wait or reword the mail.";
    return new ApiError({ ...said, code: "conflict", fix });
  }
  const retryAfterSeconds = secondsToWait(headers, body);
  const wait = retryAfterSeconds === undefined ? "a minute" : `${retryAfterSeconds} seconds`;
  const isDaily = retryAfterSeconds === undefined && /daily/i.test(body.detail ?? "");
  const fix = isDaily ? "This limit is per day: try again tomorrow." : `Wait ${wait}, then try again.`;
  return new ApiError({ ...said, code: "rate_limited", fix, retryable: true, retryAfterSeconds });
}

/** The error for a reply whose status is 400 or more. */
export function refusal(response: Response, body: ErrorBody, purpose: Purpose): ApiError {
  const { status } = response;
  const detail = body.detail ?? (response.statusText || "no detail given");
  const said = { message: `API ${status}: ${detail}`, why: body.why === detail ? undefined : body.why, status };

  // The inbox service may pass on only the reason, which is that DNS could not be checked.
  if (status === 503 && /^Email was not sent|\bDNS\b/.test(body.verbatim ?? "")) {
    const fix = "Nothing was sent. Try again in a moment.";
    return new ApiError({ ...said, code: "upstream_error", fix, retryable: true }, "nothing_sent");
  }
  if (status >= 500 || status === 408) {
    const code = status === 408 ? "timeout" : "upstream_error";
    return uncertain({ ...said, code }, purpose, purpose.howToCheck ? "" : "Try again in a moment.");
  }
  if (status === 429) return tooManyRequests(said, response.headers, body);
  if (body.code === "idempotency_in_progress" || (status === 409 && /idempoten/i.test(detail))) {
    const fix = `The same request is still running. In a few seconds: ${purpose.howToCheck ?? "try again."}`;
    return new ApiError({ ...said, code: "conflict", fix }, "key_in_use");
  }

  if (body.code === "idempotency_key_reused") {
    const fix = `Reloop already took a request like this one. ${purpose.howToCheck ?? ""}`.trim();
    return new ApiError({ ...said, code: "conflict", fix }, "key_reused");
  }

  const [code, usualFix] = BY_STATUS[status] ?? OTHER_REFUSAL;
  if (status === 404 && (!body.detail || UNKNOWN_ROUTE.test(body.detail))) {
    return new ApiError({ ...said, code, fix: NO_SUCH_ROUTE });
  }
  const exact = status === 404 || status === 409 ? purpose.on?.[status] : undefined;
  const fix = exact?.fix ?? (status === 401 ? usualFix : body.fix ?? usualFix);
  return new ApiError({ ...said, code: exact?.code ?? code, fix });
}

/** Whether a request failed because its reply was past the size cap. */
export function isTooLarge(error: unknown): boolean {
  return error instanceof ApiError && error.reason === "too_large";
}
