// Runs the official conformance suite's scenarios that apply to a server with tools alone.
import { createHttpHandler, createLogger, readConfig } from "../../mod.ts";
import { KEY } from "../support/calls.ts";
import { execute, listen, tempFolder } from "../support/processes.ts";

const SUITE = "npm:@modelcontextprotocol/conformance@0.1.16";
const SCENARIOS = ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"];

const handler = createHttpHandler({
  config: readConfig({ RELOOP_BASE_URL: "http://127.0.0.1:9" }),
  logger: createLogger(),
});
// The suite sends no key.
await using server = listen((request) => {
  const { url, method, body } = request;
  return handler.fetch(new Request(url, { method, body, headers: [...request.headers, ["x-api-key", KEY]] }));
});
await using folder = await tempFolder();

for (const scenario of SCENARIOS) {
  const grants = [
    "--allow-env",
    "--allow-read",
    "--allow-sys",
    `--allow-write=${folder.path}`,
    `--allow-net=${server.host}`,
  ];
  const args = [
    "run",
    "-q",
    "--no-config",
    ...grants,
    SUITE,
    "server",
    "--url",
    `${server.url}/mcp`,
    "--scenario",
    scenario,
  ];
  const { code, stdout, stderr } = await execute(Deno.execPath(), args, { cwd: folder.path, env: Deno.env.toObject() });
  const tally = /Passed: ([1-9]\d*)\/\1, 0 failed/.exec(stdout)?.[0];
  console.log(`${scenario}: ${code === 0 && tally ? tally : `FAILED\n${stdout}${stderr}`}`);
  if (code !== 0 || !tally) Deno.exitCode = 1;
}
