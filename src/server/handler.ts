import { once } from "../support/once.ts";
import { VERSION } from "../support/version.ts";
import { Capacity } from "./capacity.ts";
import { createExchanges } from "./exchange.ts";
import type { HttpHandler } from "./http.ts";
import { acceptsAnyHost, bearerOf, isHostAllowed, isOriginAllowed, narrowingOf } from "./http_guards.ts";
import { LIMITS, type Limits, MAX_BODY_BYTES } from "./limits.ts";
import { Meter } from "./meter.ts";
import type { Bearer } from "./oauth/mod.ts";
import { Refusal } from "./refusal.ts";
import { readJson } from "./request_body.ts";
import { createService, type ServerOptions } from "./service.ts";
import { ThreadedReader } from "./threaded_reader.ts";

/** What the command line and the tests can tell the handler, beyond the public options. */
export interface Surroundings {
  /** Whether a folder can be read without asking. A Worker from a checkout needs its source. */
  mayRead?: (folder: URL) => boolean;
  limits?: Limits;
}

const HEALTH = { status: "ok", name: "postern", version: VERSION };
/** Where a client that got a 401 looks for OAuth, with or without metadata to go by. */
const OAUTH_PATH = /^(?:\/mcp)?\/\.well-known\/(?:oauth-|openid-)|^\/(?:register|authorize|token)$/;

function preflight({ headers }: Request): Response {
  const allowed = headers.get("access-control-request-headers") ?? "";
  return new Response(null, {
    status: 204,
    headers: { "access-control-allow-methods": "POST", "access-control-allow-headers": allowed },
  });
}

function answerRefusal(error: unknown): Response {
  if (error instanceof Refusal) return error.toResponse();
  throw error;
}

/** Routes a request, and passes it through each guard: Host, Origin, credential, capacity and size. */
export function createHandler(options: ServerOptions, surroundings: Surroundings = {}): HttpHandler {
  const { config, logger } = options;
  const { mayRead = () => false, limits = LIMITS } = surroundings;
  const capacity = new Capacity(limits);
  const threaded = new ThreadedReader(logger, mayRead);
  const service = createService({
    ...options,
    // The server's own files are not the caller's to attach.
    config: { ...config, attachDir: undefined },
    reader: options.reader ?? threaded,
  });
  const { provider } = service;
  provider.requireHttpSettings();
  const exchanges = createExchanges(service, logger);
  const settings = config.oauth;
  const oauth = settings && once(async () => {
    const { createOAuth } = await import("./oauth/mod.ts");
    return createOAuth({ settings, config, provider, capacity, logger });
  });
  const sendKey = `Send ${provider.wording.credential} as the header Authorization: Bearer KEY, or as x-api-key: KEY.`;
  const noOAuth = `This server has no OAuth sign-in, so the client must be set up with a key header. ${sendKey}`;
  if (acceptsAnyHost(config)) {
    logger.warn("The Host header is not checked. Set MCP_ALLOWED_HOSTS to this server's names.");
  }

  /** A token goes before `x-api-key`, which serves where a gateway uses Authorization for a token of its own. */
  async function identify(request: Request): Promise<Bearer> {
    const credential = bearerOf(request);
    const keyHolder = provider.authenticate(credential);
    if (keyHolder) return { caller: keyHolder };
    const signedIn = oauth && credential && await (await oauth()).identify(credential);
    if (signedIn) return signedIn;
    const caller = provider.authenticate(request.headers.get("x-api-key") ?? undefined);
    if (caller) return { caller };
    if (!oauth) throw new Refusal(401, noOAuth, { "www-authenticate": 'Bearer realm="postern"' });
    const challenge = (await oauth()).challenge(credential !== undefined);
    throw new Refusal(401, `Sign in, or use a key. ${sendKey}`, { "www-authenticate": challenge });
  }

  async function serve(request: Request): Promise<Response> {
    if (request.method !== "POST") {
      throw new Refusal(405, "Use POST. There are no sessions or streams to open.", { allow: "POST" });
    }
    const { caller, granted } = await identify(request);
    const asked = narrowingOf(request, service.toolsets);
    const narrowing = granted ? { ...asked, ...granted } : asked;
    const ticket = capacity.admit(caller.id);
    try {
      const json = await readJson(request, ticket, { maxBytes: MAX_BODY_BYTES, ms: limits.bodyMs });
      return await exchanges.answer(request, { caller, narrowing, ticket, meter: new Meter(ticket, capacity), json });
    } finally {
      ticket.release();
    }
  }

  async function serveGuarded(request: Request, url: URL): Promise<Response> {
    if (!isHostAllowed(request, url, config)) {
      throw new Refusal(403, "This Host is not allowed. Add it to MCP_ALLOWED_HOSTS.");
    }
    const origin = request.headers.get("origin");
    if (origin === null) return await serve(request);
    if (!isOriginAllowed(origin, config)) {
      throw new Refusal(403, "This Origin is not allowed. Add it to MCP_ALLOWED_ORIGINS.");
    }
    const response = request.method === "OPTIONS" ? preflight(request) : await serve(request).catch(answerRefusal);
    response.headers.set("access-control-allow-origin", origin);
    response.headers.set("access-control-expose-headers", "www-authenticate, retry-after");
    response.headers.append("vary", "origin");
    return response;
  }

  async function route(request: Request): Promise<Response> {
    const url = URL.parse(request.url);
    if (!url) throw new Refusal(400, "The Host header is not valid.");
    const path = url.pathname.replace(/\/$/, "");
    if (path === "/mcp") return await serveGuarded(request, url);
    const isRead = request.method === "GET" || request.method === "HEAD";
    if (isRead && (path === "/healthz" || path === "/mcp/healthz")) return Response.json(HEALTH);
    if (OAUTH_PATH.test(path)) {
      // In OAuth's form, since clients show a person the description of such an error and choke on any other.
      if (!oauth) return Response.json({ error: "invalid_request", error_description: noOAuth }, { status: 404 });
      const response = await (await oauth()).fetch(request, path);
      if (response) return response;
    }
    throw new Refusal(404, "Not found. MCP is served at POST /mcp.");
  }

  return {
    fetch: (request) => route(request).catch(answerRefusal),
    async close(): Promise<void> {
      await service.idle();
      await exchanges.close();
      await threaded.close();
      await provider.close();
    },
  };
}
