// Gives what `setup` prints to the real Claude Code, Codex and Gemini CLI, and has each connect, over stdio and HTTP.
// They run with a throwaway home, in a network namespace that has only loopback, so none can log in or call out.
// Linux only: it needs `unshare` and `ip`.
import assert from "node:assert/strict";
import { tmpdir } from "node:os";
import { fileURLToPath } from "node:url";
import { KEY } from "../support/calls.ts";
import { execute, runMain, serveHttp, spawn, tempFolder } from "../support/processes.ts";

const PACKAGES = ["@anthropic-ai/claude-code@2.1.358", "@openai/codex@0.177.3", "@google/gemini-cli@0.72.0"];
const FOLDER = `${tmpdir()}/postern-clients`;
const BIN = `${FOLDER}/node_modules/.bin`;

type Env = Record<string, string>;

async function save(path: string, text: string) {
  await Deno.mkdir(path.slice(0, path.lastIndexOf("/")), { recursive: true });
  await Deno.writeTextFile(path, text);
}

async function output(command: string, args: string[], env: Env) {
  const { stdout, stderr } = await execute("timeout", ["120", command, ...args], { env, cwd: env.HOME });
  return stdout + stderr;
}

async function askCodex(env: Env) {
  await using codex = spawn("timeout", ["120", "codex", "app-server"], env, env.HOME);
  const input = codex.child.stdin.getWriter();
  const send = (message: object) => input.write(new TextEncoder().encode(JSON.stringify(message) + "\n"));
  await send({ id: 1, method: "initialize", params: { clientInfo: { name: "check", version: "1" } } });
  await send({ method: "initialized" });
  await send({ id: 2, method: "mcpServerStatus/list", params: {} });
  let received = "";
  for await (const text of codex.child.stdout.pipeThrough(new TextDecoderStream())) {
    received += text;
    const answer = /^\{"id":2,.*\n/m.exec(received);
    if (!answer) continue;
    await input.close();
    await codex.finished;
    return JSON.parse(answer[0]).result;
  }
  throw new Error(`Codex ended without an answer: ${codex.stderr()}`);
}

const CLIENTS: Record<string, (printed: string, env: Env) => Promise<void>> = {
  async "claude-code"(printed, env) {
    // Without its install script, the package starts its program through this wrapper.
    const claude = `claude() { node '${FOLDER}/node_modules/@anthropic-ai/claude-code/cli-wrapper.cjs' "$@"; }`;
    assert.match(
      await output("sh", ["-c", `${claude}; ${printed.trim()} && claude mcp list`], env),
      /postern: .* Connected/,
    );
  },
  async codex(printed, env) {
    await save(`${env.HOME}/.codex/config.toml`, printed);
    const { data: [postern] } = await askCodex(env);
    assert.equal(Object.keys(postern.tools).length, 16);
  },
  async gemini(printed, env) {
    await save(`${env.HOME}/.gemini/settings.json`, printed);
    await save(`${env.HOME}/.gemini/trustedFolders.json`, JSON.stringify({ [env.HOME!]: "TRUST_FOLDER" }));
    assert.match(await output("gemini", ["mcp", "list"], env), /postern: .* - Connected/);
  },
};

async function connectAll() {
  const outside = Deno.networkInterfaces().filter(({ name }) => name !== "lo");
  assert.deepEqual(outside, [], "the namespace must have only loopback");
  const { denoDir } = JSON.parse((await execute(Deno.execPath(), ["info", "--json"])).stdout);
  await using hosted = await serveHttp();
  for (const [transport, flags] of Object.entries({ stdio: ["--sandbox"], http: ["--url", hosted.url] })) {
    for (const [client, connect] of Object.entries(CLIENTS)) {
      await using home = await tempFolder();
      // With no network, Deno must find the packages that it has fetched in the throwaway home too.
      await Deno.mkdir(`${home.path}/.cache`);
      await Deno.symlink(denoDir, `${home.path}/.cache/deno`);
      const { stdout } = await runMain(["setup", client, ...flags]);
      const env = { HOME: home.path, XDG_CACHE_HOME: `${home.path}/.cache`, PATH: `${BIN}:${Deno.env.get("PATH")}` };
      await connect(stdout.replace("YOUR_KEY", KEY), env);
      console.log(`${client} over ${transport}: connected`);
    }
  }
}

async function succeeds(command: string, ...args: string[]) {
  return (await new Deno.Command(command, { args }).spawn().status).success;
}

if (Deno.args[0] === "--inside") await connectAll();
else {
  assert.ok(await succeeds("npm", "install", "--prefix", FOLDER, "--ignore-scripts", "--silent", ...PACKAGES));
  assert.equal((await runMain(["--version"])).code, 0);
  const inside = [Deno.execPath(), "run", "-A", fileURLToPath(import.meta.url), "--inside"];
  const namespaces = Deno.uid() === 0 ? ["--net"] : ["--net", "--map-root-user"];
  assert.ok(await succeeds("unshare", ...namespaces, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...inside));
}
