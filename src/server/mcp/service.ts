import { ProtocolError, ProtocolErrorCode, type Server, type ServerContext } from "@modelcontextprotocol/server";
import type { Caller, Provider } from "../../backend/provider.ts";
import { createProvider } from "../../providers/mod.ts";
import { type ErrorDetails, quote } from "../../support/errors.ts";
import { LocalTime } from "../../support/local_time.ts";
import { once } from "../../support/once.ts";
import { redactKeys } from "../../support/redaction.ts";
import { VERSION } from "../../support/version.ts";
import { ANSWER_TOOL, serveCard, withCard } from "./asking/card_listing.ts";
import { AskingServer, type Link } from "./asking/ways.ts";
import { BUILT_IN, Catalogue, narrow, type Narrowing, type Outline } from "./catalogue.ts";
import type { Outcome } from "./dispatch.ts";
import { instructionsFor, signatureNote } from "./instructions.ts";
import type { CallResources, ServerOptions } from "./options.ts";
import { failure } from "./results.ts";

/** The tools, ready for either transport. */
export interface Service {
  provider: Provider;
  /** The name of every toolset, offered or not. */
  toolsets: string[];
  /** An MCP server for one stdio connection or one HTTP request. */
  serverFor(caller: Caller, link: Link, narrowing?: Narrowing, resources?: CallResources): Server;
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
  const catalogue = new Catalogue(options.tools, provider.capabilities, {
    savesFiles: config.saveDir !== undefined,
    accounts: config.accounts?.map(({ address }) => address) ?? [],
  });
  const configured = narrow(catalogue.all.filter((tool) => catalogue.canRun(tool)), config);
  const dispatcher = once(async () => (await import("./dispatch.ts")).createDispatcher(options, provider));
  const usualInstructions = instructionsFor(configured, provider.wording, false, notice);
  const standing = signatureNote(config);
  const time = new LocalTime(config.timeZone);
  const running = new Set<Promise<unknown>>();

  async function whileRunning<T>(work: Promise<T>): Promise<T> {
    running.add(work);
    try {
      return await work;
    } finally {
      running.delete(work);
    }
  }

  return {
    provider,
    toolsets: [...new Set([...BUILT_IN, ...catalogue.all].map((tool) => tool.toolset))],
    serverFor(caller, link, narrowing = {}, resources = {}): Server {
      const draftsOnly = config.draftsOnly || Boolean(narrowing.draftsOnly);
      const offered = narrow(configured, narrowing);
      const isUsual = offered === configured && !draftsOnly;
      const instructions = isUsual ? usualInstructions : instructionsFor(offered, provider.wording, draftsOnly, notice);
      const mayAsk = (tool: Outline): boolean => config.confirm !== "never" && catalogue.mayAsk(tool, draftsOnly);
      const server = new AskingServer(
        IDENTITY,
        `${instructions}\n${standing}${time.today()}`,
        link,
        offered.some(mayAsk),
      );

      async function call(name: string, given: unknown, context: ServerContext, approved?: string): Promise<Outcome> {
        const outline = catalogue.all.find((tool) => tool.name === name);
        if (!outline) {
          throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool ${redactKeys(quote(name))}`);
        }
        if (!offered.includes(outline)) {
          return failure(notOffered(outline, catalogue.canRun(outline), provider), caller.secrets);
        }
        const asking = { way: server.wayFor(context), era: link.era, approved };
        const invocation = { given, caller, context, asking, draftsOnly, resources };
        return (await dispatcher()).run(await catalogue.get(outline, draftsOnly), invocation);
      }

      async function answer(sent: Record<string, unknown> | undefined, context: ServerContext): Promise<Outcome> {
        const pressed = await (await dispatcher()).takeAnswer(sent, caller, context);
        return "result" in pressed ? pressed.result : call(pressed.name, pressed.given, context, pressed.binding);
      }

      server.setRequestHandler("tools/list", async (_request, context) => {
        const tools = await catalogue.list(offered, draftsOnly);
        return { tools: server.wayFor(context) === "card" ? withCard(tools, offered, mayAsk) : tools };
      });
      server.setRequestHandler("tools/call", ({ params: { name, arguments: given } }, context) => {
        const isAnswer = name === ANSWER_TOOL.name && server.wayFor(context) === "card";
        return whileRunning(isAnswer ? answer(given, context) : call(name, given, context));
      });
      serveCard(server);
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
