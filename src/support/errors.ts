/** Every way a tool call can fail. */
export type ErrorCode =
  | "validation_error"
  | "unauthorized"
  | "forbidden"
  | "not_found"
  | "contact_not_found"
  | "conflict"
  | "contact_already_exists"
  | "rate_limited"
  | "quota_exceeded"
  | "upstream_error"
  | "network_error"
  | "timeout"
  | "malformed_response"
  | "blocked_by_policy"
  | "internal_error";

/** What a model is told about a failed call. */
export interface ErrorDetails {
  /** The kind of failure. */
  code: ErrorCode;
  /** What went wrong. */
  message: string;
  /** The cause, where one is known. */
  why?: string;
  /** What to do about it. */
  fix: string;
  /** The HTTP status, when the API answered. */
  status?: number;
  /** Whether the same call may succeed later. False when left out. */
  retryable?: boolean;
  /** How long to wait before trying again. */
  retryAfterSeconds?: number;
}

/**
 * A failure that the model is told about. Throw it from a tool; anything else is reported as `internal_error`.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 *
 * const error = new ToolError({ code: "not_found", message: "No such order.", fix: "Check the order number." });
 * assert.equal(error.details.retryable, false);
 * ```
 */
export class ToolError extends Error {
  /** The error as it appears in the result. */
  readonly details: ErrorDetails;

  /** Makes an error from the details that the model will read. */
  constructor(details: ErrorDetails) {
    super(details.message);
    this.name = "ToolError";
    this.details = { ...details, retryable: details.retryable ?? false };
  }
}

/** A `validation_error`: the input cannot be used as it is. */
export function invalid(message: string, fix: string): ToolError {
  return new ToolError({ code: "validation_error", message, fix });
}

/** Whether `error` is a tool error with one of the given codes. */
export function hasCode<Code extends ErrorCode>(
  error: unknown,
  ...codes: Code[]
): error is ToolError & { details: { code: Code } } {
  return error instanceof ToolError && codes.includes(error.details.code as Code);
}

/** The result of `work`, or its tool error as a value. Bugs and cancellation still throw. */
export async function attempt<T>(work: Promise<T>): Promise<T | ToolError> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof ToolError) return error;
    throw error;
  }
}

/** The result of `work`, which is synchronous, or undefined when it fails with a tool error. */
export function unlessFailing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof ToolError) return undefined;
    throw error;
  }
}

/** The result of `work`, or undefined when it fails with one of the given codes. */
export async function unless<T>(work: Promise<T>, ...codes: ErrorCode[]): Promise<T | undefined> {
  const result = await attempt(work);
  if (hasCode(result, ...codes)) return undefined;
  if (result instanceof ToolError) throw result;
  return result;
}

/** Someone's text, short and escaped, for use inside a message. */
export function quote(value: string): string {
  return JSON.stringify(value.length > 80 ? value.slice(0, 80).toWellFormed() + "…" : value);
}
