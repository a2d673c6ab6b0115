/** What a request holds while it is served: calls, bytes that the caller sent, and bytes that the mail service sent. */
export type Resource = "calls" | "requestBytes" | "replyBytes";

/** An amount of each resource. */
export type Amounts = Record<Resource, number>;

/** How much may be in flight over HTTP. */
export interface Limits {
  /** For the whole process. */
  all: Amounts;
  /** For all the callers together whom the mail service has not accepted lately. Anyone can make up such a key. */
  newKeys: Amounts;
  /** For one caller. */
  caller: Amounts;
  /** How long a request's body may take to arrive. */
  bodyMs: number;
  /** How long a body may take before a larger one may have its room. */
  slowBodyMs: number;
}

/** One mebibyte. */
export const MB = 1024 * 1024;

/** The largest request. */
export const MAX_BODY_BYTES = 8 * MB;

/**
 * A byte in flight is held several times over, as bytes, text and values, and V8 lets its heap grow to four times what
 * is in use. These keep the process under 400 MiB.
 */
export const LIMITS: Limits = {
  all: { calls: 1000, requestBytes: 12 * MB, replyBytes: 48 * MB },
  newKeys: { calls: 700, requestBytes: 10 * MB, replyBytes: 48 * MB },
  caller: { calls: 600, requestBytes: 10 * MB, replyBytes: 32 * MB },
  bodyMs: 30_000,
  slowBodyMs: 2000,
};
