// Gives what `setup` prints to the real Claude Code, Codex and Gemini CLI, and has each connect, over stdio and HTTP.
import assert from "node:assert/strict";
import { KEY } from "../support/calls.ts";
import { runMain, serveHttp } from "../support/processes.ts";
import { CLAUDE, codexAppServer, type Env, output, save, throwawayHome, withRealClients } from "./real_clients.ts";

const CLIENTS: Record<string, (printed: string, env: Env) => Promise<void>> = {
  async "claude-code"(printed, env) {
    const claude = `claude() { node '${CLAUDE}' "$@"; }`;
    assert.match(
      await output("sh", ["-c", `${claude}; ${printed.trim()} && claude mcp list`], env),
      /postern: .* Connected/,
    );
  },
  async codex(printed, env) {
    await save(`${env.HOME}/.codex/config.toml`, printed);
    await using codex = await codexAppServer(env);
    const { data: [postern] } = await codex.request("mcpServerStatus/list", {});
    assert.equal(Object.keys(postern.tools).length, 16);
  },
  async gemini(printed, env) {
    await save(`${env.HOME}/.gemini/settings.json`, printed);
    await save(`${env.HOME}/.gemini/trustedFolders.json`, JSON.stringify({ [env.HOME!]: "TRUST_FOLDER" }));
    assert.match(await output("gemini", ["mcp", "list"], env), /postern: .* - Connected/);
  },
};

await withRealClients(async () => {
  await using hosted = await serveHttp();
  for (const [transport, flags] of Object.entries({ stdio: ["--sandbox"], http: ["--url", hosted.url] })) {
    for (const [client, connect] of Object.entries(CLIENTS)) {
      await using home = await throwawayHome();
      const { stdout } = await runMain(["setup", client, ...flags]);
      await connect(stdout.replace("YOUR_KEY", KEY), home.env);
      console.log(`${client} over ${transport}: connected`);
    }
  }
});
