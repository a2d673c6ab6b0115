import type { CallToolResult, ImageContent, InputRequiredResult, ServerContext } from "@modelcontextprotocol/server";
import { Buffer } from "node:buffer";
import type { Caller, Provider } from "../../backend/provider.ts";
import { cleaned, cleanSentence } from "../../context/label.ts";
import { localReader } from "../../files/mod.ts";
import { Readings } from "../../files/readings.ts";
import type { Ask } from "../../outbound/approval.ts";
import { Gate } from "../../outbound/gate.ts";
import { openStore } from "../../store/mod.ts";
import { attempt, type ErrorDetails, ToolError } from "../../support/errors.ts";
import { LocalTime } from "../../support/local_time.ts";
import { traceOf } from "../../support/logger.ts";
import type { Tool, ToolContext } from "../../tools/define_tool.ts";
import { createHandles, type Handles } from "../../tools/handles.ts";
import { createHoldings, type Holding } from "../../tools/holdings.ts";
import { ABSENT_SERVICES } from "./absent_services.ts";
import { parseArguments } from "./arguments.ts";
import { askByCard, Cards, type Pressed } from "./asking/card.ts";
import { askByRequest, askByRoundTrip } from "./asking/form.ts";
import { QuestionPending } from "./asking/pending.ts";
import type { Link, Way } from "./asking/ways.ts";
import type { CallResources, ServerOptions } from "./options.ts";
import { failure, success } from "./results.ts";

/** What all calls share. */
interface Runtime {
  options: ServerOptions;
  provider: Provider;
  gate: Gate;
  handlesOf(callerId: string): Handles;
  holdingOf(callerId: string, signal: AbortSignal): Holding;
  readings: Readings;
  time: LocalTime;
}

/** One call of a tool. */
export interface Invocation {
  given: unknown;
  caller: Caller;
  context: ServerContext;
  /** `approved` is the binding of a card that the person has just approved. */
  asking: { way: Way; era: Link["era"]; approved?: string };
  draftsOnly: boolean;
  resources: CallResources;
}

export type Outcome = CallToolResult | InputRequiredResult;

/** All of a server's calls run through it, and share its gate. */
export interface Dispatcher {
  run(tool: Tool, invocation: Invocation): Promise<Outcome>;
  /** The call that a card has approved, or else the result for a card that has approved none. */
  takeAnswer(
    sent: Record<string, unknown> | undefined,
    caller: Caller,
    context: ServerContext,
  ): Promise<Pressed | { result: CallToolResult }>;
}

const DECLINED = "The user said no, so nothing was sent or changed. Do not do it another way: ask them what they want.";

const INTERNAL_ERROR: ErrorDetails = {
  code: "internal_error",
  message: "Postern failed unexpectedly.",
  fix: "This is a bug: tell the user. If the call changes something, check whether it did before trying again.",
};

function askerOf({ name }: Tool, { given, caller: { signingKey }, context, asking }: Invocation): Ask {
  if (asking.way === "card") return askByCard({ name, given }, signingKey, asking.approved);
  if (asking.way === "none") return () => Promise.resolve("cannot_ask");
  return asking.era === "modern" ? askByRoundTrip(context, signingKey) : askByRequest(context);
}

function progressOf(request: ServerContext["mcpReq"]): ToolContext["progress"] {
  const progressToken = request._meta?.progressToken;
  let last = -Infinity;
  return (progress, total, message) => {
    if (progressToken === undefined || progress <= last) return;
    last = progress;
    // A client that has gone away must not fail the work.
    request.notify({ method: "notifications/progress", params: { progressToken, progress, total, message } })
      .catch(() => {});
  };
}

async function run(
  { options, provider, gate, handlesOf, holdingOf, readings, time }: Runtime,
  tool: Tool,
  invocation: Invocation,
): Promise<CallToolResult> {
  const { notice, config: { attachDir, saveDir, signature } } = options;
  const { given, caller, context: { mcpReq: request }, draftsOnly, resources: { fetch, reader = localReader } } =
    invocation;
  const input = parseArguments(given, tool.input);
  const warnings = new Set<string>();
  const { signal } = request;
  const warn = (sentence: string): void => {
    warnings.add(cleanSentence(sentence));
  };
  const images: ImageContent[] = [];
  const showImage = (bytes: Uint8Array, mimeType: string): void => {
    images.push({ type: "image", mimeType, data: Buffer.from(bytes).toString("base64") });
  };
  const progress = progressOf(request);
  const call = { signal, warn, progress };
  const { sender, contacts = ABSENT_SERVICES.contacts, domains = ABSENT_SERVICES.domains, mailboxes, inbox } =
    await provider.open(caller, call, fetch);
  const ask = askerOf(tool, invocation);
  const guard = gate.guardFor(caller, ask);
  using holding = holdingOf(caller.id, signal);
  // The replies of a service that is reached through `fetch` are counted there.
  const counted = options.config.accounts ? holding.counting(inbox) : inbox;
  const context: ToolContext = {
    contacts: guard?.contacts(contacts) ?? contacts,
    domains,
    mailboxes,
    inbox: guard?.inbox(counted) ?? counted,
    noteShown: (message, text = "") => gate.noteShown(caller, message, text),
    outbound: gate.open({ caller, call, sender, inbox, ask, draftsOnly }),
    signal,
    warn,
    progress,
    warnings,
    showImage,
    reader,
    readOnce: readings.of(caller.id),
    holding,
    handles: handlesOf(caller.id),
    time,
    attachDir,
    saveDir,
    signature,
  };
  const data = await tool.run(input, context);
  if (notice && tool.hints.openWorld && !tool.hints.readOnly) warn(notice);
  return success(data as object, warnings, caller.secrets, images);
}

/** Runs a tool and turns whatever happens into a result. Logs the outcome, never the input. */
async function dispatch(
  runtime: Runtime,
  tool: Tool,
  invocation: Invocation,
): Promise<Outcome> {
  const { logger } = runtime.options;
  const startedAt = performance.now();
  let outcome = "ok";
  try {
    return await run(runtime, tool, invocation);
  } catch (error) {
    if (error instanceof QuestionPending) {
      outcome = "asked";
      return error.result;
    }
    const { signal } = invocation.context.mcpReq;
    if (signal.aborted && error === signal.reason) {
      outcome = "cancelled";
      throw error;
    }
    if (!(error instanceof ToolError)) logger.error("tool crashed", { tool: tool.name, ...traceOf(error) });
    const details = error instanceof ToolError ? error.details : INTERNAL_ERROR;
    outcome = details.code;
    return failure(cleaned(details), invocation.caller.secrets);
  } finally {
    const { name, hints } = tool;
    // Every change and every failure is worth a line. A read that worked is most of the traffic, and is not.
    const level = hints.readOnly && outcome === "ok" ? "debug" : "info";
    logger[level]("tool call", { tool: name, outcome, ms: Math.round(performance.now() - startedAt) });
  }
}

export function createDispatcher(options: ServerOptions, provider: Provider): Dispatcher {
  const { config, logger } = options;
  const store = openStore(config.stateDir);
  const gate = new Gate(config, provider.wording, store);
  const cards = new Cards(store);
  const runtime = {
    options,
    provider,
    gate,
    handlesOf: createHandles(store),
    holdingOf: createHoldings(),
    readings: new Readings(),
    time: new LocalTime(config.timeZone),
  };
  return {
    run: (tool, invocation) => dispatch(runtime, tool, invocation),
    async takeAnswer(sent, { signingKey }, { mcpReq }): Promise<Pressed | { result: CallToolResult }> {
      const pressed = await attempt(cards.take(sent, signingKey, mcpReq));
      logger.info("card answered", {
        outcome: pressed instanceof ToolError ? "invalid" : pressed.isYes ? "yes" : "no",
      });
      if (pressed instanceof ToolError) return { result: failure(pressed.details, []) };
      return pressed.isYes ? pressed : { result: success({ status: "declined" }, new Set([DECLINED]), [], []) };
    },
  };
}
