import type { CallToolResult, ImageContent, InputRequiredResult, ServerContext } from "@modelcontextprotocol/server";
import { Buffer } from "node:buffer";
import type { Caller, Provider } from "../../backend/provider.ts";
import { localReader } from "../../files/mod.ts";
import type { Ask } from "../../outbound/approval.ts";
import { Gate } from "../../outbound/gate.ts";
import { openStore } from "../../store/mod.ts";
import { type ErrorDetails, ToolError } from "../../support/errors.ts";
import { LocalTime } from "../../support/local_time.ts";
import { traceOf } from "../../support/logger.ts";
import type { Tool, ToolContext } from "../../tools/define_tool.ts";
import { createHandles, type Handles } from "../../tools/handles.ts";
import { ABSENT_SERVICES } from "./absent_services.ts";
import { parseArguments } from "./arguments.ts";
import { QuestionPending } from "./elicitation.ts";
import type { CallResources, ServerOptions } from "./options.ts";
import { failure, success } from "./results.ts";

/** What all calls share. */
interface Runtime {
  options: ServerOptions;
  provider: Provider;
  gate: Gate;
  handlesOf(callerId: string): Handles;
  time: LocalTime;
}

/** One call of a tool. */
export interface Invocation {
  given: unknown;
  caller: Caller;
  request: ServerContext["mcpReq"];
  ask: Ask;
  draftsOnly: boolean;
  resources: CallResources;
}

const INTERNAL_ERROR: ErrorDetails = {
  code: "internal_error",
  message: "Postern failed unexpectedly.",
  fix: "This is a bug: tell the user. If the call changes something, check whether it did before trying again.",
};

function progressOf(request: Invocation["request"]): ToolContext["progress"] {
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
  { options, provider, gate, handlesOf, time }: Runtime,
  tool: Tool,
  invocation: Invocation,
): Promise<CallToolResult> {
  const { notice, config: { attachDir } } = options;
  const { given, caller, request, ask, draftsOnly, resources: { fetch, reader = localReader } } = invocation;
  const input = parseArguments(given, tool.input);
  const warnings = new Set<string>();
  const { signal } = request;
  const warn = (sentence: string): void => {
    warnings.add(sentence);
  };
  const images: ImageContent[] = [];
  const showImage = (bytes: Uint8Array, mimeType: string): void => {
    images.push({ type: "image", mimeType, data: Buffer.from(bytes).toString("base64") });
  };
  const progress = progressOf(request);
  const call = { signal, warn, progress };
  const { sender, contacts = ABSENT_SERVICES.contacts, domains = ABSENT_SERVICES.domains, mailboxes, inbox } =
    await provider.open(caller, call, fetch);
  const context = {
    contacts,
    domains,
    mailboxes,
    inbox,
    outbound: gate.open({ caller, call, sender, ask, draftsOnly }),
    signal,
    warn,
    progress,
    warnings,
    showImage,
    reader,
    handles: handlesOf(caller.id),
    time,
    attachDir,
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
): Promise<CallToolResult | InputRequiredResult> {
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
    const { signal } = invocation.request;
    if (signal.aborted && error === signal.reason) {
      outcome = "cancelled";
      throw error;
    }
    if (!(error instanceof ToolError)) logger.error("tool crashed", { tool: tool.name, ...traceOf(error) });
    const details = error instanceof ToolError ? error.details : INTERNAL_ERROR;
    outcome = details.code;
    return failure(details, invocation.caller.secrets);
  } finally {
    const { name, hints } = tool;
    // Every change and every failure is worth a line. A read that worked is most of the traffic, and is not.
    const level = hints.readOnly && outcome === "ok" ? "debug" : "info";
    logger[level]("tool call", { tool: name, outcome, ms: Math.round(performance.now() - startedAt) });
  }
}

/** Makes the function through which all of a server's calls run, and with it the gate that they share. */
export function createDispatcher(
  options: ServerOptions,
  provider: Provider,
): (tool: Tool, invocation: Invocation) => Promise<CallToolResult | InputRequiredResult> {
  const { config } = options;
  const store = openStore(config.stateDir);
  const gate = new Gate(config, provider.wording, store);
  const runtime = { options, provider, gate, handlesOf: createHandles(store), time: new LocalTime(config.timeZone) };
  return (tool, invocation) => dispatch(runtime, tool, invocation);
}
