import { listOf, oneOf, readSetting, SettingError, yesOrNo } from "../../config/parsers.ts";
import type { WorkerPlace } from "../../files/reader_thread.ts";
import { ThreadedReader } from "../../files/threaded_reader.ts";
import { once } from "../../support/once.ts";
import { VERSION } from "../../support/version.ts";
import { requireHttpSettings } from "../mcp/callers.ts";
import type { Narrowing } from "../mcp/catalogue.ts";
import type { ServerOptions } from "../mcp/options.ts";
import { createService } from "../mcp/service.ts";
import { Capacity } from "./admission/capacity.ts";
import { LIMITS, type Limits, MAX_BODY_BYTES } from "./admission/limits.ts";
import { Meter } from "./admission/meter.ts";
import { readJson } from "./admission/request_body.ts";
import { createExchanges } from "./exchange.ts";
import { identify, noSignIn } from "./guards/credential.ts";
import { acceptsAnyHost, requireAllowedHost } from "./guards/host.ts";
import { withOriginCheck } from "./guards/origin.ts";
import { answerError, HttpError } from "./http_error.ts";

/** What the request's headers narrow it to. Throws an `HttpError` for a value that is not understood. */
function narrowingOf({ headers }: Request, toolsets: string[]): Narrowing {
  try {
    return {
      toolsets: readSetting("X-MCP-Toolsets", headers.get("x-mcp-toolsets"), listOf(oneOf(toolsets))),
      readOnly: readSetting("X-MCP-Readonly", headers.get("x-mcp-readonly"), yesOrNo),
    };
  } catch (error) {
    throw error instanceof SettingError ? new HttpError(400, error.message) : error;
  }
}

/** Postern as a function from request to response. */
export interface HttpHandler {
  /** Answers `/mcp`, the health checks and, where it is on, OAuth. */
  fetch(request: Request): Promise<Response>;
  /** Waits for running calls, then ends any open streams. Stop passing it requests first. */
  close(): Promise<void>;
}

/** What the command line and the tests can tell the handler, beyond the public options. */
export interface Surroundings {
  worker?: WorkerPlace;
  limits?: Limits;
}

/** A body of this length takes a few milliseconds, which other callers can spare. */
const LIGHT_BODY_LENGTH = 20_000;
const HEALTH = { status: "ok", name: "postern", version: VERSION };
/** Where a client that got a 401 looks for OAuth, with or without metadata to go by. */
const OAUTH_PATH = /^(?:\/mcp)?\/\.well-known\/(?:oauth-|openid-)|^\/(?:register|authorize|token)$/;

/** Routes a request, and passes it through each guard: Host, Origin, credential, capacity and size. */
export function createHandler(options: ServerOptions, surroundings: Surroundings = {}): HttpHandler {
  const { config, logger } = options;
  const { worker, limits = LIMITS } = surroundings;
  const capacity = new Capacity(limits);
  const threaded = new ThreadedReader(logger, { ...worker, lightLength: LIGHT_BODY_LENGTH });
  // The server's own files are not the caller's to attach, and callers whom anyone can make up must not fill its disk.
  const stateDir = config.accounts && config.stateDir;
  const service = createService({
    ...options,
    config: { ...config, attachDir: undefined, saveDir: undefined, stateDir },
  });
  const { provider } = service;
  requireHttpSettings(config);
  const exchanges = createExchanges(service, logger);
  const settings = config.oauth;
  const oauth = settings && once(async () => {
    const { createOAuth } = await import("./oauth/mod.ts");
    return createOAuth({ settings, config, provider, capacity, logger, fetch: options.fetch });
  });
  if (acceptsAnyHost(config)) {
    logger.warn("The Host header is not checked. Set MCP_ALLOWED_HOSTS to this server's names.");
  }

  async function serve(request: Request): Promise<Response> {
    if (request.method !== "POST") {
      throw new HttpError(405, "Use POST. There are no sessions or streams to open.", { allow: "POST" });
    }
    const { caller, granted } = await identify(request, config, provider.wording, oauth);
    const asked = narrowingOf(request, service.toolsets);
    const narrowing = granted ? { ...asked, ...granted } : asked;
    const ticket = capacity.admit(caller.id);
    try {
      const json = await readJson(request, ticket, { maxBytes: MAX_BODY_BYTES, ms: limits.bodyMs });
      const meter = new Meter(ticket, capacity);
      const resources = { fetch: meter.fetch(options.fetch), reader: meter.reader(threaded) };
      return await exchanges.answer(request, { caller, narrowing, ticket, resources, json });
    } finally {
      ticket.release();
    }
  }

  // Nearly every request has the URL of the one before.
  let lastUrl: URL | null = null;

  async function route(request: Request): Promise<Response> {
    if (request.url !== lastUrl?.href) lastUrl = URL.parse(request.url);
    const url = lastUrl;
    if (!url) throw new HttpError(400, "The Host header is not valid.");
    const path = url.pathname.replace(/\/$/, "");
    if (path === "/mcp") {
      requireAllowedHost(request, url, config);
      return await withOriginCheck(request, config, () => serve(request));
    }
    const isRead = request.method === "GET" || request.method === "HEAD";
    if (isRead && (path === "/healthz" || path === "/mcp/healthz")) return Response.json(HEALTH);
    if (OAUTH_PATH.test(path)) {
      // In OAuth's form, since clients show a person the description of such an error and choke on any other.
      if (!oauth) {
        const error = { error: "invalid_request", error_description: noSignIn(provider.wording) };
        return Response.json(error, { status: 404 });
      }
      const response = await (await oauth()).fetch(request, path);
      if (response) return response;
    }
    throw new HttpError(404, "Not found. MCP is served at POST /mcp.");
  }

  return {
    fetch: (request) => route(request).catch(answerError),
    async close(): Promise<void> {
      await service.idle();
      await exchanges.close();
      await threaded.close();
      await provider.close();
    },
  };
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
