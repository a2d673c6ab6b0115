// Runs the official conformance suite's authorization scenarios, and fills in the consent page for them.
import { authority, consentAt } from "../oauth/flow.ts";
import { freePort, listen, spawn, tempFolder } from "../support/processes.ts";

const SUITE = "npm:@modelcontextprotocol/conformance@0.2.0-alpha.12";
const SCENARIOS = ["authorization-server-metadata-endpoint", "authorization-code-grant"];

await using server = listen((request) => t.handler.fetch(request));
const t: ReturnType<typeof authority> = authority({ POSTERN_PUBLIC_URL: server.url });
const port = freePort();
const { client_id } = (await t.register({ redirect_uris: [`http://127.0.0.1:${port}/callback`] })).json;

await using folder = await tempFolder();
const grants = [
  "--allow-env",
  "--allow-read",
  "--allow-sys",
  `--allow-write=${folder.path}`,
  `--allow-net=${server.host},127.0.0.1:${port}`,
];
const flags = [`--url=${server.url}`, `--port=${port}`, `--client-id=${client_id}`, `--resource=${server.url}/mcp`];
const args = ["run", "-q", "--no-config", ...grants, SUITE, "authorization", ...flags];
await using suite = spawn(Deno.execPath(), args, Deno.env.toObject(), folder.path);

let output = "";
let hasConsented = false;
for await (const text of suite.child.stdout.pipeThrough(new TextDecoderStream())) {
  output += text;
  const link = /^http\S+\/authorize\?\S+(?=\n)/m.exec(output)?.[0];
  if (!link || hasConsented || !output.includes("Callback server started")) continue;
  hasConsented = true;
  await (await fetch(await consentAt(link))).text();
}

const { success } = await suite.finished;
for (const scenario of SCENARIOS) {
  const tally = new RegExp(`${scenario}: [1-9]\\d* passed, 0 failed.*`).exec(output)?.[0];
  console.log(success && tally ? tally : `${scenario}: FAILED\n${output}${suite.stderr()}`);
  if (!success || !tally) Deno.exitCode = 1;
}
