// deno-lint-ignore-file no-explicit-any
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldStdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as OldHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { callsThrough, KEY, UNATTENDED } from "./calls.ts";
import { jsonSchemaValidator } from "./validator.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const MAIN = `${ROOT}main.ts`;
export const ENV_GRANT = "--allow-env=RELOOP_*,POSTERN_*,MCP_*,HOST,PORT,LOG_LEVEL";
export const SDKS = ["2.x", "1.x"] as const;
type Sdk = typeof SDKS[number];
type Env = Record<string, string>;

/** Keeps a command that supplies the per-user state folder away from the real one. */
const STATE_HOME = join(tmpdir(), `postern-test-${crypto.randomUUID()}`);

/** Only what Deno needs, so that the settings of whoever runs the tests stay out. */
export function cleanEnv(env: Env = {}): Env {
  const kept = Object.entries(Deno.env.toObject())
    .filter(([name]) =>
      /^(?:HOME|PATH|DENO_.*|XDG_CACHE_HOME|SSL_CERT_.*|NODE_EXTRA_CA_CERTS|NPM_CONFIG_REGISTRY)$/.test(name)
    );
  return { ...Object.fromEntries(kept), NO_COLOR: "1", XDG_STATE_HOME: STATE_HOME, ...env };
}

/** Serves on a free loopback port. */
export function listen(handler: (request: Request) => Response | Promise<Response>) {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, handler);
  const host = `127.0.0.1:${server.addr.port}`;
  return { host, url: `http://${host}`, [Symbol.asyncDispose]: () => server.shutdown() };
}

export function freePort() {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  listener.close();
  return listener.addr.port;
}

export async function tempFolder() {
  const path = await Deno.makeTempDir({ prefix: "postern test " });
  return { path, [Symbol.asyncDispose]: () => Deno.remove(path, { recursive: true }) };
}

/** Runs a program to its end. */
export async function execute(command: string, args: string[], options: { env?: Env; cwd?: string } = {}) {
  const { code, stdout, stderr } = await new Deno.Command(command, {
    args,
    cwd: options.cwd,
    env: cleanEnv(options.env),
    clearEnv: true,
    stdin: "null",
  }).output();
  const decoder = new TextDecoder();
  return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
}

export function runMain(args: string[], env: Env = {}, grants = [ENV_GRANT]) {
  return execute(Deno.execPath(), ["run", "-q", ...grants, MAIN, ...args], { env });
}

/** Starts a program, and gathers its stderr. */
export function spawn(command: string, args: string[], env: Env = {}, cwd?: string) {
  const child = new Deno.Command(command, {
    args,
    cwd,
    env: cleanEnv(env),
    clearEnv: true,
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  let stderr = "";
  const finished = child.stderr.pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (text) => void (stderr = stderr.slice(-200_000) + text) })).then(() =>
      child.status
    );
  let isRunning = true;
  child.status.then(() => isRunning = false);
  return {
    child,
    finished,
    stderr: () => stderr,
    /** The first match in stderr, once there is one. */
    async logged(pattern: RegExp) {
      while (!pattern.test(stderr)) {
        if (!isRunning && !pattern.test((await finished, stderr))) throw new Error(`It exited, saying: ${stderr}`);
        await new Promise((resolve) => setTimeout(resolve, 10));
      }
      return pattern.exec(stderr)!;
    },
    async [Symbol.asyncDispose]() {
      if (isRunning) child.kill("SIGKILL");
      await finished;
    },
  };
}

/** Starts Postern over HTTP under the contract's scoped grants: on `upstream`, or else on its sandbox. */
export async function serveHttp(
  upstream?: { host: string },
  options: { env?: Env; port?: number; denoFlags?: string[] } = {},
) {
  const { env, port = 0, denoFlags = [] } = options;
  const net = `--allow-net=${[upstream?.host, `127.0.0.1:${port}`].filter(Boolean)}`;
  const args = ["run", "-q", ...denoFlags, ENV_GRANT, net, MAIN, "--transport", "http", "--port", String(port)];
  const process = upstream
    ? spawn(Deno.execPath(), args, { RELOOP_BASE_URL: `http://${upstream.host}`, ...UNATTENDED, ...env })
    : spawn(Deno.execPath(), [...args, "--sandbox"], { ...UNATTENDED, ...env });
  return { ...process, url: (await process.logged(/"url":"([^"]+)"/))[1]! };
}

async function connect(sdk: Sdk, transport: any, answer?: (question: string) => any, declared?: object) {
  const info = { name: "test", version: "1" };
  const capabilities = { ...declared, ...answer && { elicitation: {} } };
  const client: any = sdk === "1.x"
    ? new OldClient(info, { capabilities, jsonSchemaValidator })
    : new Client(info, { capabilities, jsonSchemaValidator, versionNegotiation: { mode: { pin: "2026-07-28" } } });
  if (answer) {
    client.setRequestHandler(
      sdk === "1.x" ? ElicitRequestSchema : "elicitation/create",
      ({ params }: any) => answer(params.message),
    );
  }
  await client.connect(transport);
  await client.listTools();
  return {
    client,
    pid: transport.pid as number,
    ...callsThrough(client),
    [Symbol.asyncDispose]: (): Promise<void> => client.close(),
  };
}

export function connectHttp(
  sdk: Sdk,
  url: string,
  options: { key?: string; answer?: (question: string) => any; capabilities?: object } = {},
) {
  const requestInit = { headers: { "x-api-key": options.key ?? KEY } };
  const Transport = sdk === "1.x" ? OldHttp : StreamableHTTPClientTransport;
  return connect(sdk, new Transport(new URL(url), { requestInit }), options.answer, options.capabilities);
}

export function connectStdio(
  sdk: Sdk,
  launch: { command?: string; args: string[]; env?: Env; cwd?: string; capabilities?: object },
  answer?: (question: string) => any,
) {
  const { command = Deno.execPath(), args, env, cwd } = launch;
  const Transport = sdk === "1.x" ? OldStdio : StdioClientTransport;
  return connect(
    sdk,
    new Transport({ command, args, cwd, env: cleanEnv({ LOG_LEVEL: "error", ...env }) }),
    answer,
    launch.capabilities,
  );
}

/** How to start Postern over stdio, on `upstream`, under the contract's scoped grants. */
export function stdioLaunch(upstream: { host: string }, env: Env = {}) {
  return {
    args: ["run", "-q", ENV_GRANT, `--allow-net=${upstream.host}`, MAIN],
    env: { RELOOP_API_KEY: KEY, RELOOP_BASE_URL: `http://${upstream.host}`, ...UNATTENDED, ...env },
  };
}

/** A raw 2026-07-28 request to call a tool. */
export function toolRequest(
  name: string,
  input: object,
  extra: { key?: string; params?: object; capabilities?: object } = {},
) {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientInfo": { name: "test", version: "1" },
    "io.modelcontextprotocol/clientCapabilities": extra.capabilities ?? {},
  };
  return {
    method: "POST",
    headers: {
      authorization: `Bearer ${extra.key ?? KEY}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      "mcp-protocol-version": "2026-07-28",
      "mcp-method": "tools/call",
      "mcp-name": name,
    } as Env,
    body: JSON.stringify({
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { name, arguments: input, _meta, ...extra.params },
    }),
  };
}
