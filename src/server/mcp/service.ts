import {
  type CallToolResult,
  type InputRequiredResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
} from "@modelcontextprotocol/server";
import type { Caller, Provider } from "../../backend/provider.ts";
import { createProvider } from "../../providers/mod.ts";
import { type ErrorDetails, quote } from "../../support/errors.ts";
import { LocalTime } from "../../support/local_time.ts";
import { once } from "../../support/once.ts";
import { redactKeys } from "../../support/redaction.ts";
import { VERSION } from "../../support/version.ts";
import { BUILT_IN, Catalogue, narrow, type Narrowing, type Outline } from "./catalogue.ts";
import type { Invocation } from "./dispatch.ts";
import { askByRequest, askByRoundTrip } from "./elicitation.ts";
import { instructionsFor } from "./instructions.ts";
import type { CallResources, ServerOptions } from "./options.ts";
import { failure } from "./results.ts";

/** The tools, ready for either transport. */
export interface Service {
  provider: Provider;
  /** The name of every toolset, offered or not. */
  toolsets: string[];
  /** An MCP server for one stdio connection or one HTTP request. */
  serverFor(caller: Caller, era: "legacy" | "modern", narrowing?: Narrowing, resources?: CallResources): Server;
  /** Resolves once no call is running. */
  idle(): Promise<void>;
}

const IDENTITY = { name: "postern", title: "Postern", version: VERSION };

function notOffered({ name }: Outline, canRun: boolean, { wording }: Provider): ErrorDetails {
  const reason = !canRun
    ? `it cannot work on ${wording.name}`
    : "POSTERN_TOOLSETS, POSTERN_READ_ONLY, the X-MCP-Toolsets or X-MCP-Readonly header, or the access that was " +
      "chosen at sign-in turns it off";
  const message = `${name} is not offered here. Nothing was done.`;
  return { code: "blocked_by_policy", message, fix: `Tell the user: ${reason}.` };
}

/** Joins the registry to the SDK's low-level server, which is cheap to make and leaves input errors to us. */
export function createService(options: ServerOptions): Service {
  const { config, notice } = options;
  const provider = createProvider(options);
  const catalogue = new Catalogue(options.tools, provider.capabilities);
  const configured = narrow(catalogue.all.filter((tool) => catalogue.canRun(tool)), config);
  const dispatcher = once(async () => (await import("./dispatch.ts")).createDispatcher(options, provider));
  const usualInstructions = instructionsFor(configured, provider.wording, false, notice);
  const time = new LocalTime(config.timeZone);
  const running = new Set<Promise<unknown>>();

  async function call(outline: Outline, invocation: Invocation): Promise<CallToolResult | InputRequiredResult> {
    const dispatch = await dispatcher();
    return dispatch(await catalogue.get(outline, invocation.draftsOnly), invocation);
  }

  return {
    provider,
    toolsets: [...new Set([...BUILT_IN, ...catalogue.all].map((tool) => tool.toolset))],
    serverFor(caller, era, narrowing = {}, resources = {}): Server {
      const draftsOnly = config.draftsOnly || Boolean(narrowing.draftsOnly);
      const offered = narrow(configured, narrowing);
      const isUsual = offered === configured && !draftsOnly;
      const instructions = isUsual ? usualInstructions : instructionsFor(offered, provider.wording, draftsOnly, notice);
      const server = new Server(IDENTITY, {
        capabilities: { tools: {} },
        instructions: `${instructions}\n${time.today()}`,
      });
      server.setRequestHandler("tools/list", async () => ({ tools: await catalogue.list(offered, draftsOnly) }));
      server.setRequestHandler("tools/call", async ({ params }, context) => {
        const tool = catalogue.all.find(({ name }) => name === params.name);
        if (!tool) {
          throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool ${redactKeys(quote(params.name))}`);
        }
        if (!offered.includes(tool)) return failure(notOffered(tool, catalogue.canRun(tool), provider), caller.secrets);
        const ask = era === "modern" ? askByRoundTrip(context, caller.signingKey) : askByRequest(context, server);
        const invocation = { given: params.arguments, caller, request: context.mcpReq, ask, draftsOnly, resources };
        const result = call(tool, invocation);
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
