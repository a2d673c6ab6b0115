import { ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import type { Caller, Provider } from "../backend/provider.ts";
import { redactKeys } from "../support/redaction.ts";
import type { Config } from "../config/config.ts";
import { type ErrorDetails, quote } from "../support/errors.ts";
import type { Reader } from "../files/types.ts";
import type { Logger } from "../support/logger.ts";
import { Gate } from "../outbound/gate.ts";
import { createProvider } from "../providers/mod.ts";
import type { Tool } from "../tools/define_tool.ts";
import { tools as builtIn } from "../tools/registry.ts";
import { once } from "../support/once.ts";
import { VERSION } from "../support/version.ts";
import { byName, listingOf, narrow, type Narrowing, tailored } from "./catalogue.ts";
import { dispatch, type Runtime } from "./dispatch.ts";
import { askByRequest, askByRoundTrip } from "./elicitation.ts";
import { instructionsFor } from "./instructions.ts";
import { failure } from "./results.ts";

/** What to serve, and how. */
export interface ServerOptions {
  /** The operator's settings. */
  config: Config;
  /** Where to log. */
  logger: Logger;
  /** The tools to serve, which `config` may narrow. The built-in ones by default. */
  tools?: readonly Tool[];
  /** Makes the requests to the base URL. The global `fetch` by default. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /**
   * Shapes bodies and reads files. On this thread by default.
   * @internal
   */
  reader?: Reader;
  /** A sentence that the model is told when it connects and after each send. */
  notice?: string;
}

/** The tools, ready for either transport. */
export interface Service {
  provider: Provider;
  /** The name of every toolset, offered or not. */
  toolsets: string[];
  /** An MCP server for one stdio connection or one HTTP request. */
  serverFor(caller: Caller, era: "legacy" | "modern", narrowing?: Narrowing): Server;
  /** Resolves once no call is running. */
  idle(): Promise<void>;
}

const IDENTITY = { name: "postern", title: "Postern", version: VERSION };

function notOffered({ name, needs }: Tool, { capabilities, wording }: Provider): ErrorDetails {
  const reason = needs && !capabilities.has(needs)
    ? `it cannot work on ${wording.name}`
    : "POSTERN_TOOLSETS, POSTERN_READ_ONLY, the X-MCP-Toolsets or X-MCP-Readonly header, or the access that was " +
      "chosen at sign-in turns it off";
  const message = `${name} is not offered here. Nothing was done.`;
  return { code: "blocked_by_policy", message, fix: `Tell the user: ${reason}.` };
}

/** Joins the registry to the SDK's low-level server, which is cheap to make and leaves input errors to us. */
export function createService(options: ServerOptions): Service {
  const { config, logger, notice, reader, tools = builtIn } = options;
  const provider = createProvider(options);
  const gate = new Gate(config, provider.wording);
  const runtime: Runtime = { provider, gate, logger, notice, reader, attachDir: config.attachDir };
  const known = byName(tools);
  const configured = narrow(tools, config);
  const forSending = once(() => tailored(configured, provider.capabilities, false));
  const forDrafts = once(() => tailored(configured, provider.capabilities, true));
  const running = new Set<Promise<unknown>>();

  return {
    provider,
    toolsets: [...new Set([...builtIn, ...tools].map((tool) => tool.toolset))],
    serverFor(caller, era, narrowing = {}): Server {
      const draftsOnly = Boolean(config.draftsOnly || narrowing.draftsOnly);
      const offered = narrow(draftsOnly ? forDrafts() : forSending(), narrowing);
      const instructions = instructionsFor(offered, provider.wording, draftsOnly, notice);
      const server = new Server(IDENTITY, { capabilities: { tools: {} }, instructions });
      server.setRequestHandler("tools/list", () => ({ tools: offered.map(listingOf) }));
      server.setRequestHandler("tools/call", async ({ params }, context) => {
        const { name } = params;
        if (!known.has(name)) {
          throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool ${redactKeys(quote(name))}`);
        }
        const tool = offered.find((tool) => tool.name === name);
        if (!tool) return failure(notOffered(known.get(name)!, provider), caller.secrets);
        const ask = era === "modern" ? askByRoundTrip(context, caller.signingKey) : askByRequest(context, server);
        const result = dispatch(runtime, {
          tool,
          given: params.arguments,
          caller,
          request: context.mcpReq,
          ask,
          draftsOnly,
        });
        running.add(result);
        try {
          return await result;
        } finally {
          running.delete(result);
        }
      });
      return server;
    },
    async idle(): Promise<void> {
      do {
        await Promise.allSettled(running);
        // Lets the SDK write the last results, and start calls that it has already read.
        await new Promise((resolve) => setTimeout(resolve));
      } while (running.size > 0);
    },
  };
}
