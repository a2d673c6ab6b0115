import assert from "node:assert/strict";
import { dirname } from "node:path";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { connectHttp, execute, freePort, listen, MAIN, ROOT, spawn, tempFolder } from "../support/processes.ts";

const dockerfile = await Deno.readTextFile(`${ROOT}Dockerfile`);
const commandAfter = (keyword: string): [string, ...string[]] =>
  JSON.parse(new RegExp(`${keyword} (\\[".*\\])$`, "m").exec(dockerfile)![1]!);

Deno.test("the Dockerfile's start command and health check work, under a computed grant", async () => {
  const mail = [{ fromEmail: "a@example.com", textBody: "A long mail. ".repeat(2000) }];
  await using upstream = listen(createSandbox({ mail }).fetch);
  await using folder = await tempFolder();
  const env = {
    ...Object.fromEntries(/^ENV (.*)$/m.exec(dockerfile)![1]!.split(" ").map((pair) => pair.split("="))),
    HOST: "127.0.0.1",
    LISTEN_FILE: `${folder.path}/address`,
    LOG_LEVEL: "debug",
    RELOOP_BASE_URL: `${upstream.url}/`,
    PATH: `${dirname(Deno.execPath())}:/usr/bin:/bin`,
  };
  const [checker, ...check] = commandAfter("CMD");
  const [init, separator, shell, ...args] = commandAfter("ENTRYPOINT");
  assert.deepEqual([init, separator], ["/tini", "--"]);
  await using server = spawn(shell!, [...args, "--port", String(freePort())], env, ROOT);
  await using t = await connectHttp("2.x", (await server.logged(/"url":"([^"]+)"/))[1]!);
  assert.equal((await t.call("read_mailbox")).messages.length, 1);
  await server.logged(/worker started|tool call/);
  assert.match(server.stderr(), /worker started/);
  assert.doesNotMatch(server.stderr(), /wider/);
  assert.equal((await execute(checker, check, { env })).code, 0);

  server.child.kill("SIGTERM");
  assert.equal((await server.finished).code, 0);
  assert.notEqual((await execute(checker, check, { env })).code, 0);
  const { code, stderr } = await execute(shell!, args, { env: { ...env, RELOOP_BASE_URL: "$(false) -A" }, cwd: ROOT });
  assert.match(`${code} ${stderr}`, /^1 RELOOP_BASE_URL must be/);
});

Deno.test("it serves as Deno Deploy starts it: two variables, no flags, and an address chosen for it", async () => {
  const port = freePort();
  const env = { MCP_TRANSPORT: "http", MCP_ALLOWED_HOSTS: "localhost", DENO_SERVE_ADDRESS: `tcp:127.0.0.1:${port}` };
  await using upstream = listen(createSandbox().fetch);
  await using server = spawn(Deno.execPath(), ["run", "-q", "-A", "--deny-write", MAIN], {
    ...env,
    RELOOP_BASE_URL: upstream.url,
  });
  await server.logged(/serving/);
  await using t = await connectHttp("1.x", `http://localhost:${port}/mcp`);
  assert.equal((await t.call("list_mailboxes")).mailboxes.length, 1);
  await assert.rejects(connectHttp("1.x", `http://127.0.0.1:${port}/mcp`), /MCP_ALLOWED_HOSTS/);
  server.child.kill("SIGINT");
  assert.equal((await server.finished).code, 0);
});

Deno.test("the embedding example runs from a linked checkout, as the manual says", async () => {
  const manual = (await Deno.readTextFile(`${ROOT}docs/hosting.md`)).split("## Embedding")[1]!;
  const block = (language: string) => new RegExp("```" + language + "\n(.*?)```", "s").exec(manual)![1]!;
  await using upstream = listen(createSandbox().fetch);
  await using folder = await tempFolder();
  const program = block("ts").replace("https://reloop.example.com", upstream.url).replace(
    "mail.example.com",
    "sandbox.test",
  );
  await Deno.writeTextFile(`${folder.path}/server.ts`, program);
  await Deno.writeTextFile(`${folder.path}/deno.json`, block("json").replace('"../postern"', JSON.stringify(ROOT)));
  // The checkout's lock file holds the versions that are already cached.
  await Deno.copyFile(`${ROOT}deno.lock`, `${folder.path}/deno.lock`);
  const args = block("sh").trim().replace("reloop.example.com:443", upstream.host).split(" ").slice(1);
  await using server = spawn(Deno.execPath(), args.toSpliced(1, 0, "--port", "0"), {}, folder.path);
  await using t = await connectHttp("2.x", `${(await server.logged(/Listening on (\S+)/))[1]}mcp`);
  assert.equal((await t.call("page_on_call", { summary: "Down" })).status, "sent");
});
