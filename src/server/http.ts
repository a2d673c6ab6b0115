import { createMcpHandler } from "@modelcontextprotocol/server";
import type { Caller } from "../backend/provider.ts";
import { readCapped } from "../support/capped_body.ts";
import { SettingError } from "../config/parsers.ts";
import { VERSION } from "../support/version.ts";
import type { Narrowing } from "./catalogue.ts";
import { acceptsAnyHost, callerOf, isHostAllowed, isOriginAllowed, narrowingOf } from "./http_guards.ts";
import { hasTooManyValues, MAX_JSON_VALUES } from "./json_size.ts";
import { createService, type ServerOptions } from "./service.ts";

/** Postern as a function from request to response. */
export interface HttpHandler {
  /** Answers `/mcp` and the health checks. */
  fetch(request: Request): Promise<Response>;
  /** Waits for running calls, then ends any open streams. Stop passing it requests first. */
  close(): Promise<void>;
}

const MAX_BODY_BYTES = 8 * 1024 * 1024;
const HEALTH = { status: "ok", name: "postern", version: VERSION };
const PARSE_ERROR = -32700;
const REFUSED = -32000;
const decoder = new TextDecoder();

function refuse(status: number, message: string, headers?: HeadersInit, code: number = REFUSED): Response {
  return Response.json({ jsonrpc: "2.0", error: { code, message }, id: null }, { status, headers });
}

function preflight({ headers }: Request): Response {
  const allowed = headers.get("access-control-request-headers") ?? "";
  return new Response(null, {
    status: 204,
    headers: { "access-control-allow-methods": "POST", "access-control-allow-headers": allowed },
  });
}

/** Reads the body here, once: the SDK would keep a second copy of it. */
async function readJson(request: Request): Promise<{ json: unknown } | Response> {
  try {
    const bytes = await readCapped(request, MAX_BODY_BYTES);
    if (!bytes) return refuse(413, "The request body is over 8 MB.");
    const text = decoder.decode(bytes);
    if (hasTooManyValues(text)) return refuse(413, `The request body holds over ${MAX_JSON_VALUES} values.`);
    return { json: JSON.parse(text) };
  } catch {
    return refuse(400, "The request body is not JSON.", undefined, PARSE_ERROR);
  }
}

/**
 * Makes a stateless Streamable HTTP handler for any fetch-based host. Each request brings its own API key.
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
  const { config, logger } = options;
  const service = createService(options);
  const { provider } = service;
  provider.requireHttpSettings();
  const mcp = createMcpHandler(
    ({ authInfo, era }) => {
      const { caller, narrowing } = authInfo!.extra as { caller: Caller; narrowing: Narrowing };
      return service.serverFor(caller, era, narrowing);
    },
    // The SDK's messages can quote the request.
    { onerror: (error) => logger.debug("request rejected", { error: error.name }) },
  );
  if (acceptsAnyHost(config)) {
    logger.warn("The Host header is not checked. Set MCP_ALLOWED_HOSTS to this server's names.");
  }

  async function serve(request: Request): Promise<Response> {
    if (request.method !== "POST") {
      return refuse(405, "Use POST. There are no sessions or streams to open.", { allow: "POST" });
    }
    const caller = callerOf(request, provider);
    if (!caller) {
      const message = `Send ${provider.wording.credential} as Authorization: Bearer KEY, or as x-api-key: KEY.`;
      return refuse(401, message, { "www-authenticate": 'Bearer realm="postern"' });
    }
    let narrowing: Narrowing;
    try {
      narrowing = narrowingOf(request, service.toolsets);
    } catch (error) {
      if (error instanceof SettingError) return refuse(400, error.message);
      throw error;
    }
    const body = await readJson(request);
    if (body instanceof Response) return body;
    return mcp.fetch(request, {
      parsedBody: body.json,
      authInfo: { token: "", clientId: "", scopes: [], extra: { caller, narrowing } },
    });
  }

  return {
    async fetch(request: Request): Promise<Response> {
      const url = URL.parse(request.url);
      if (!url) return refuse(400, "The Host header is not valid.");
      const path = url.pathname.replace(/\/$/, "");
      const isRead = request.method === "GET" || request.method === "HEAD";
      if (isRead && (path === "/healthz" || path === "/mcp/healthz")) return Response.json(HEALTH);
      if (path !== "/mcp") return refuse(404, "Not found. MCP is served at POST /mcp.");
      if (!isHostAllowed(request, url, config)) {
        return refuse(403, "This Host is not allowed. Add it to MCP_ALLOWED_HOSTS.");
      }

      const origin = request.headers.get("origin");
      if (origin === null) return await serve(request);
      if (!isOriginAllowed(origin, config)) {
        return refuse(403, "This Origin is not allowed. Add it to MCP_ALLOWED_ORIGINS.");
      }
      const response = request.method === "OPTIONS" ? preflight(request) : await serve(request);
      response.headers.set("access-control-allow-origin", origin);
      response.headers.append("vary", "origin");
      return response;
    },
    async close(): Promise<void> {
      await service.idle();
      await mcp.close();
      await provider.close();
    },
  };
}
