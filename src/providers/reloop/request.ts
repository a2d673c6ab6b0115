import type { Fetch } from "../../backend/provider.ts";
import { readCapped, takeText } from "../../support/capped_body.ts";
import { setDeadline } from "../../support/deadline.ts";
import { hasCode, ToolError } from "../../support/errors.ts";
import type { Logger } from "../../support/logger.ts";
import { VERSION } from "../../support/version.ts";
import { readErrorBody } from "./error_body.ts";
import { type Cause, type Purpose, refusal, uncertain } from "./failures.ts";
import { CHECK_BASE_URL, type Wire } from "./wire.ts";

/** The instance that every request goes to. */
export interface Upstream {
  baseUrl: string;
  timeoutMs: number;
  fetch: Fetch;
  logger: Logger;
}

interface Target extends Purpose {
  method?: "POST" | "PATCH" | "DELETE";
  /** Build it with `path` when it holds a value. */
  path: string;
  query?: Record<string, string | number | boolean | undefined>;
  body?: Wire;
  /** A multipart body, in the place of `body`. */
  form?: FormData;
  /** Fresh when absent. */
  idempotencyKey?: string;
  /** Run to the end even when the call is cancelled, so that the outcome is known. */
  uninterruptible?: boolean;
  /** A shorter limit than the operator's. */
  timeoutMs?: number;
}

/** One request, and how to copy out what its reply holds. */
export type Operation<T> =
  & Target
  & ({ read(json: unknown, headers: Headers): T } | { readBytes(bytes: Uint8Array, headers: Headers): T });

/** Makes one request to Reloop. Throws an `ApiError`, or the reason that the call was cancelled. */
export type Requester = <T>(operation: Operation<T>) => Promise<T>;

const MAX_REPLY_BYTES = 16 * 1024 * 1024;
const decoder = new TextDecoder();

function urlOf(baseUrl: string, { path, query = {} }: Target): string {
  const pairs = Object.entries(query).filter(([, value]) => value !== undefined);
  const search = pairs.map(([name, value]) => `${name}=${encodeURIComponent(String(value).toWellFormed())}`);
  return baseUrl + path + (search.length > 0 ? "?" + search.join("&") : "");
}

function headersOf({ method, body, idempotencyKey }: Target, apiKey: string): Record<string, string> {
  const headers: Record<string, string> = {
    "x-api-key": apiKey,
    "user-agent": `postern/${VERSION}`,
    accept: "application/json",
  };
  if (body) headers["content-type"] = "application/json";
  if (method === "POST" || method === "PATCH") headers["idempotency-key"] = idempotencyKey ?? crypto.randomUUID();
  return headers;
}

function unreachable(error: unknown, baseUrl: string, purpose: Purpose): Error {
  const isForbidden = error instanceof Error && error.name === "NotCapable";
  const report = error instanceof Error ? `${error.message} ${error.cause}` : "";
  const neverConnected = isForbidden || /client error \(Connect\)|ECONNREFUSED|ENOTFOUND/.test(report);
  const why = neverConnected ? "No connection could be opened." : "The connection broke before the reply was complete.";
  return uncertain(
    { code: "network_error", message: `Could not reach ${baseUrl}.`, why },
    purpose,
    isForbidden
      ? "The operator must add this host to Deno's --allow-net."
      : "If it keeps failing, check RELOOP_BASE_URL and the network.",
    neverConnected ? "never_connected" : undefined,
  );
}

function interpret<T>(response: Response, bytes: Uint8Array | undefined, operation: Operation<T>): T {
  const { status, headers } = response;
  if (status >= 400) throw refusal(response, readErrorBody(decoder.decode(bytes), operation.body), operation);
  const unexpected = (detail: string, advice: string = CHECK_BASE_URL, reason?: Cause): Error =>
    uncertain({ code: "malformed_response", message: `API ${status}: ${detail}`, status }, operation, advice, reason);
  if (!response.ok) throw unexpected("the reply is a redirect, and none is followed");
  if (!bytes) throw unexpected("the reply is over 16 MB", `Ask for less. ${CHECK_BASE_URL}`, "too_large");
  try {
    if ("readBytes" in operation) return operation.readBytes(bytes, headers);
    return operation.read(status === 204 ? {} : JSON.parse(takeText(bytes)), headers);
  } catch (error) {
    if (error instanceof SyntaxError) throw unexpected("the reply is not JSON");
    throw hasCode(error, "malformed_response") ? unexpected(error.message) : error;
  }
}

/** The one function through which a call reaches Reloop. */
export function createRequester(upstream: Upstream, apiKey: string, signal: AbortSignal): Requester {
  return async (operation) => {
    const cancellation = operation.uninterruptible ? undefined : signal;
    cancellation?.throwIfAborted();
    const { method = "GET", body, form } = operation;
    const timeoutMs = Math.min(upstream.timeoutMs, operation.timeoutMs ?? Infinity);
    const controller = new AbortController();
    const abort = (): void => controller.abort();
    const clearDeadline = setDeadline(timeoutMs, abort);
    cancellation?.addEventListener("abort", abort);
    let response: Response;
    let bytes: Uint8Array | undefined;
    try {
      response = await upstream.fetch(urlOf(upstream.baseUrl, operation), {
        method,
        headers: headersOf(operation, apiKey),
        // Deno silently sends a string body again when a reused connection drops, but never a Blob.
        body: form ?? (body && new Blob([JSON.stringify(body)])),
        redirect: "manual",
        signal: controller.signal,
      });
      bytes = await readCapped(response, MAX_REPLY_BYTES);
      if (!bytes) response.body?.cancel().catch(() => {});
    } catch (error) {
      cancellation?.throwIfAborted();
      // Postern's own HTTP server refuses to hold more reply bytes in this way.
      if (error instanceof ToolError) throw error;
      if (!controller.signal.aborted) throw unreachable(error, upstream.baseUrl, operation);
      const message = `Reloop did not answer within ${timeoutMs} ms.`;
      throw uncertain({ code: "timeout", message }, operation, "If it keeps failing, raise RELOOP_TIMEOUT_MS.");
    } finally {
      clearDeadline();
      cancellation?.removeEventListener("abort", abort);
    }
    // The rest of the path can hold an address.
    upstream.logger.debug("upstream", { method, service: operation.path.split("/")[2], status: response.status });
    return interpret(response, bytes, operation);
  };
}
