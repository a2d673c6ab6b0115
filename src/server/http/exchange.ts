import { type ClientCapabilities, createMcpHandler, type Server } from "@modelcontextprotocol/server";
import type { Caller } from "../../backend/provider.ts";
import { setDeadline } from "../../support/deadline.ts";
import type { Logger } from "../../support/logger.ts";
import { once } from "../../support/once.ts";
import { showsApps } from "../mcp/asking/ways.ts";
import type { Narrowing } from "../mcp/catalogue.ts";
import type { CallResources } from "../mcp/options.ts";
import type { Service } from "../mcp/service.ts";
import type { Ticket } from "./admission/ticket.ts";

/** A request to `/mcp` that has passed every guard. */
export interface Exchange {
  caller: Caller;
  narrowing: Narrowing;
  ticket: Ticket;
  resources: CallResources;
  json: unknown;
  /** Set once the SDK has asked for one. */
  server?: Server;
}

/** The SDK's side of HTTP. */
export interface Exchanges {
  answer(request: Request, exchange: Exchange): Promise<Response>;
  close(): Promise<void>;
}

/** The SDK refuses a longer batch itself. */
const MAX_BATCH = 100;
const QUICK_MS = 50;

/**
 * A 2025-era client declares Apps only in its handshake, but repeats a session id in every request. So the id says it,
 * and no replica has to remember anything.
 */
const [SESSION_HEADER, APPS_SESSION] = ["mcp-session-id", "apps-"];

function declaresApps(json: unknown): boolean {
  const { method, params } = (json ?? {}) as { method?: string; params?: { capabilities?: ClientCapabilities } };
  return method === "initialize" && showsApps(params?.capabilities);
}

/** A streamed answer begins before its call ends. The SDK closes the server when it ends, or the client hangs up. */
function retainWhileStreaming({ server, ticket }: Exchange): void {
  if (!server?.transport) return;
  const { onclose } = server;
  const release = ticket.retain();
  server.onclose = (): void => {
    release();
    onclose?.();
  };
}

/**
 * Gives a request a signal that follows its own only once the returned function is called. Watching the connection
 * costs a thirtieth of a quick call, which is over before a hang-up could matter.
 */
function deferWatching(request: Request): () => void {
  const hangUp = new AbortController();
  Object.defineProperty(request, "signal", { value: hangUp.signal, configurable: true });
  return once(() => {
    Reflect.deleteProperty(request, "signal");
    if (request.signal.aborted) hangUp.abort();
    else request.signal.addEventListener("abort", () => hangUp.abort());
  });
}

/** Hands requests to the SDK, each with a server of its own. */
export function createExchanges(service: Service, logger: Logger): Exchanges {
  const mcp = createMcpHandler(
    ({ authInfo, era }) => {
      const exchange = authInfo!.extra!.exchange as Exchange;
      const link = { era, stateless: { showsApps: authInfo!.extra!.hasApps === true } };
      return exchange.server = service.serverFor(exchange.caller, link, exchange.narrowing, exchange.resources);
    },
    // The SDK's messages can quote the request.
    { onerror: (error) => logger.debug("request rejected", { error: error.name }) },
  );
  return {
    async answer(request, exchange): Promise<Response> {
      const { json, ticket } = exchange;
      if (Array.isArray(json) && json.length > 1 && json.length <= MAX_BATCH) ticket.hold("calls", json.length);
      const isAppsHandshake = declaresApps(json);
      const hasApps = isAppsHandshake || request.headers.get(SESSION_HEADER)?.startsWith(APPS_SESSION);
      const authInfo = { token: "", clientId: "", scopes: [], extra: { exchange, hasApps } };
      const watch = deferWatching(request);
      const clearDeadline = setDeadline(QUICK_MS, watch);
      const response = await mcp.fetch(request, { parsedBody: json, authInfo }).finally(clearDeadline);
      if (isAppsHandshake && response.ok) response.headers.set(SESSION_HEADER, APPS_SESSION + crypto.randomUUID());
      if (response.headers.get("content-type")?.startsWith("text/event-stream")) {
        watch();
        retainWhileStreaming(exchange);
      }
      return response;
    },
    close: () => mcp.close(),
  };
}
