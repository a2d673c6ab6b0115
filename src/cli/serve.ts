import process from "node:process";
import type { Caller } from "../backend/provider.ts";
import type { Config } from "../config/config.ts";
import { SettingError } from "../config/parsers.ts";
import type { WorkerPlace } from "../files/reader_thread.ts";
import { describePolicy } from "../outbound/policy.ts";
import type { ServerOptions } from "../server/mcp/options.ts";
import { bracketed } from "../support/hostname.ts";
import { createLogger } from "../support/logger.ts";
import { VERSION } from "../support/version.ts";
import type { Flags } from "./arguments.ts";
import { cautionsAbout } from "./cautions.ts";
import { loadCaller, loadSettings } from "./environment.ts";
import { missingGrant, sourceGrant, wideGrant } from "./grants.ts";
import { launcherCommand } from "./launched.ts";
import { misspeltSettings } from "./misspellings.ts";
import { isGranted } from "./permissions.ts";
import { lacksState, NO_STATE } from "./state_folder.ts";
import { shellLine } from "./terminal.ts";

/** How long a mail that is leaving gets to go and be filed, once the client has gone. */
const LAST_SEND_MS = 20_000;
const LONGEST_WAIT_MS = 50_000;
/** A signal to a whole process group comes once directly, and once more through each launcher. */
const SAME_SIGNAL_MS = 1000;

/** Asked once, when the first heavy mail or file is read. */
function mayReadSource(path: URL, { logger }: ServerOptions): boolean {
  if (isGranted({ name: "read", path })) return true;
  const grant = sourceGrant();
  if (grant) {
    logger.info(`Heavy mail and files hold up other calls. Run Deno with ${shellLine([grant])} to read them apart.`);
  }
  return false;
}

/** In Postern's own bundle, the Worker has an entry point where its source would lie. */
function workerPlace(mainUrl: string, options: ServerOptions): WorkerPlace {
  const moduleUrl = mainUrl.endsWith("/server/main.js")
    ? new URL("src/files/reader_worker.js", mainUrl).href
    : undefined;
  return { mayRead: (path) => mayReadSource(path, options), moduleUrl };
}

/** A client that quits may send several signals within a moment, and the second must not cut a send short. */
function stopRequested(laterSignal: "ends at once" | "is ignored"): Promise<void> {
  const signals: Deno.Signal[] = Deno.build.os === "windows" ? ["SIGINT"] : ["SIGINT", "SIGTERM"];
  // A terminal that is closed ends the client in it, and so its server.
  if (laterSignal === "is ignored" && Deno.build.os !== "windows") signals.push("SIGHUP");
  const { promise, resolve } = Promise.withResolvers<void>();
  const stop = (): void => resolve();
  for (const signal of signals) Deno.addSignalListener(signal, stop);
  const stopListening = (): void => signals.forEach((signal) => Deno.removeSignalListener(signal, stop));
  if (laterSignal === "ends at once") promise.then(() => setTimeout(stopListening, SAME_SIGNAL_MS));
  return promise;
}

/** A launcher that is killed cannot pass that on, but the pipe that it holds open then closes. */
function launcherGone(): Promise<void> {
  return new Promise((resolve) => launcherCommand() && process.stdin.once("end", resolve).resume());
}

async function finish(work: Promise<unknown>, ms: number, { logger }: ServerOptions): Promise<void> {
  const isLate = await Promise.race([work.then(() => false), new Promise((resolve) => setTimeout(resolve, ms, true))]);
  if (isLate) logger.warn("Exiting while calls are still running. A send among them may have gone out.");
}

async function serveStdio(options: ServerOptions, caller: Caller, worker: WorkerPlace): Promise<void> {
  const { serveStreams } = await import("../server/stdio/mod.ts");
  const stopped = stopRequested("is ignored");
  const server = serveStreams(options, caller, process.stdin, process.stdout, worker);
  options.logger.info("serving", { transport: "stdio", version: VERSION });
  await Promise.race([server.ended, stopped]);
  const flushed = server.close().then(() => new Promise((resolve) => process.stdout.write("", resolve)));
  await finish(flushed, LAST_SEND_MS, options);
}

function listen({ host, port }: Config, fetch: (request: Request) => Promise<Response>): Deno.HttpServer<Deno.NetAddr> {
  try {
    return Deno.serve({ hostname: host, port, onListen: () => {} }, fetch);
  } catch (error) {
    throw new SettingError(`Cannot listen on ${bracketed(host)}:${port} (HOST and PORT): ${(error as Error).message}`);
  }
}

async function serveHttp(options: ServerOptions, worker: WorkerPlace): Promise<void> {
  const { config, logger } = options;
  const { createHandler } = await import("../server/http/handler.ts");
  const handler = createHandler(options, { worker });
  const stopped = stopRequested("ends at once");
  const server = listen(config, handler.fetch);
  const url = `http://${bracketed(config.host)}:${server.addr.port}/mcp`;
  logger.info("serving", { transport: "http", url, version: VERSION });
  await Promise.race([stopped, launcherGone()]);
  logger.info("stopping");
  await finish(server.shutdown().then(handler.close), LONGEST_WAIT_MS + config.timeoutMs, options);
}

/** Serves MCP until the client leaves or a signal arrives. */
export async function serve(flags: Flags, mainUrl: string): Promise<void> {
  const loaded = loadSettings(flags);
  const { config, needs } = loaded;
  const caller = config.transport === "stdio" ? loadCaller(loaded, flags) : undefined;
  const missing = missingGrant(needs);
  if (missing) throw new SettingError(missing);

  const logger = createLogger({ level: config.logLevel });
  // What the runtime or a library prints must break neither the protocol on stdout nor the log's format.
  console.log =
    console.info =
    console.debug =
    console.warn =
      (text: unknown): void => logger.debug("runtime notice", { text });
  for (const warning of [...misspeltSettings(), wideGrant(needs), ...cautionsAbout(config, flags)]) {
    if (warning) logger.warn(warning);
  }

  const sandbox = flags.sandbox ? await import("./sandbox.ts") : undefined;
  const options = { config, logger, ...await sandbox?.sandboxOptions(flags, logger) };
  if (lacksState(config, flags)) logger.warn(NO_STATE);
  if (options.notice) logger.info(options.notice);
  logger.info(describePolicy(config));
  const worker = workerPlace(mainUrl, options);
  await (caller ? serveStdio(options, caller, worker) : serveHttp(options, worker));
}
