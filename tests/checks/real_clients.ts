// deno-lint-ignore-file no-explicit-any
// Runs the real Claude Code, Codex and Gemini CLI with a throwaway home, in a network namespace that has only loopback,
// so none can log in or call out. Linux only: it needs `unshare` and `ip`.
import assert from "node:assert/strict";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { execute, runMain, spawn, tempFolder } from "../support/processes.ts";

const PACKAGES = ["@anthropic-ai/claude-code@2.1.358", "@openai/codex@0.177.3", "@google/gemini-cli@0.72.0"];
const FOLDER = `${tmpdir()}/postern-clients`;
const SECONDS = "120";

/** Without its install script, the package starts its program through this wrapper, which Node runs. */
export const CLAUDE = `${FOLDER}/node_modules/@anthropic-ai/claude-code/cli-wrapper.cjs`;

export type Env = Record<string, string>;

export async function save(path: string, text: string) {
  await Deno.mkdir(path.slice(0, path.lastIndexOf("/")), { recursive: true });
  await Deno.writeTextFile(path, text);
}

/** An empty home, and the environment of a client that lives in it. */
export async function throwawayHome() {
  const { denoDir } = JSON.parse((await execute(Deno.execPath(), ["info", "--json"])).stdout);
  const home = await tempFolder();
  // With no network, Deno must find the packages that it has fetched in the throwaway home too.
  await Deno.mkdir(`${home.path}/.cache`);
  await Deno.symlink(denoDir, `${home.path}/.cache/deno`);
  const PATH = `${FOLDER}/node_modules/.bin:${Deno.env.get("PATH")}`;
  return { ...home, env: { HOME: home.path, XDG_CACHE_HOME: `${home.path}/.cache`, PATH } };
}

/** All that a client prints before it ends. */
export async function output(command: string, args: string[], env: Env) {
  const { stdout, stderr } = await execute("timeout", [SECONDS, command, ...args], { env, cwd: env.HOME });
  return stdout + stderr;
}

/** Starts a client that reads and writes one JSON message a line. */
export function converse(command: string, args: string[], env: Env) {
  const client = spawn("timeout", [SECONDS, command, ...args], env, env.HOME);
  const input = client.child.stdin.getWriter();
  const lines = createInterface(Readable.fromWeb(client.child.stdout as any))[Symbol.asyncIterator]();
  return {
    send: (message: object) => input.write(new TextEncoder().encode(JSON.stringify(message) + "\n")),
    /** The next message that is wanted. */
    async next(isWanted: (message: any) => unknown): Promise<any> {
      while (true) {
        const { done, value } = await lines.next();
        if (done) throw new Error(`The client ended without an answer: ${client.stderr()}`);
        const message = JSON.parse(value);
        if (isWanted(message)) return message;
      }
    },
    async [Symbol.asyncDispose]() {
      await input.close().catch(() => {});
      await client.finished;
    },
  };
}

/** Starts `codex app-server`, through which editors and apps drive Codex. */
export async function codexAppServer(env: Env) {
  const codex = converse("codex", ["app-server"], env);
  async function request(method: string, params: object) {
    await codex.send({ id: method, method, params });
    const { result, error } = await codex.next(({ id }) => id === method);
    assert.equal(error, undefined);
    return result;
  }
  await request("initialize", { clientInfo: { name: "check", version: "1" } });
  await codex.send({ method: "initialized" });
  return { ...codex, request };
}

async function succeeds(command: string, ...args: string[]) {
  return (await new Deno.Command(command, { args }).spawn().status).success;
}

/** Installs the clients, then starts the running script again inside the namespace, where this calls `check`. */
export async function withRealClients(check: () => Promise<void>) {
  if (Deno.args[0] === "--inside") {
    const outside = Deno.networkInterfaces().filter(({ name }) => name !== "lo");
    assert.deepEqual(outside, [], "the namespace must have only loopback");
    return await check();
  }
  assert.ok(await succeeds("npm", "install", "--prefix", FOLDER, "--ignore-scripts", "--silent", ...PACKAGES));
  assert.equal((await runMain(["--version"])).code, 0);
  const inside = [Deno.execPath(), "run", "-A", fileURLToPath(Deno.mainModule), "--inside"];
  const namespaces = Deno.uid() === 0 ? ["--net"] : ["--net", "--map-root-user"];
  assert.ok(await succeeds("unshare", ...namespaces, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...inside));
}
