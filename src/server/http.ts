import { createHandler } from "./handler.ts";
import type { ServerOptions } from "./service.ts";

/** Postern as a function from request to response. */
export interface HttpHandler {
  /** Answers `/mcp`, the health checks and, where it is on, OAuth. */
  fetch(request: Request): Promise<Response>;
  /** Waits for running calls, then ends any open streams. Stop passing it requests first. */
  close(): Promise<void>;
}

/**
 * Makes a stateless Streamable HTTP handler for any fetch-based host. Each request brings its own key or token.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { createHttpHandler, createLogger, readConfig } from "@postern/mcp";
 *
 * const config = readConfig({ RELOOP_BASE_URL: "https://reloop.example.com" });
 * const handler = createHttpHandler({ config, logger: createLogger({ level: config.logLevel }) });
 * const response = await handler.fetch(new Request("http://localhost/healthz"));
 * assert.equal((await response.json()).status, "ok");
 * ```
 */
export function createHttpHandler(options: ServerOptions): HttpHandler {
  return createHandler(options);
}
