import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { KEY } from "../support/calls.ts";
import { ENV_GRANT, execute, listen, ROOT, runMain, tempFolder } from "../support/processes.ts";

const ENV = { RELOOP_BASE_URL: "http://127.0.0.1:9", RELOOP_API_KEY: KEY };
const NET = "--allow-net=127.0.0.1:9";
const QUOTED_ENV_GRANT = "--allow-env='RELOOP_*,POSTERN_*,MCP_*,HOST,PORT,LOG_LEVEL'";

async function refusal(...args: Parameters<typeof runMain>) {
  const { code, stdout, stderr } = await runMain(...args);
  assert.deepEqual([code, stdout, stderr.trimEnd().split("\n").length], [1, "", 1], stderr);
  return stderr.trimEnd();
}

Deno.test("a missing grant is one line with the exact flags", async () => {
  const flagsIn = async (...args: Parameters<typeof runMain>) => (await refusal(...args)).split("Run Deno with: ")[1];
  assert.equal(await flagsIn([], ENV), `${QUOTED_ENV_GRANT} ${NET}`);
  assert.equal(
    await flagsIn(["--transport=http", "--port=8"], ENV, [ENV_GRANT, NET]),
    `${QUOTED_ENV_GRANT} ${NET},127.0.0.1:8`,
  );
  assert.equal(await flagsIn(["--sandbox", "--mail", "my mail/a,b"]), `${QUOTED_ENV_GRANT} --allow-read='my mail'`);
  assert.equal(await flagsIn(["--sandbox"], {}, []), QUOTED_ENV_GRANT);
});

Deno.test("a variable that cannot be read is never taken as unset", async () => {
  const name = "POSTERN_ALLOWED_RECIPIENTS";
  for (const grant of [`--deny-env=${name}`, `--ignore-env=${name}`]) {
    assert.match(await refusal([], ENV, [ENV_GRANT, NET, grant]), new RegExp(`not permitted to read ${name}`));
  }
});

Deno.test("a network grant that is too wide gets one warning", async () => {
  for (const [grant, warnings] of [[NET, 0], ["--allow-net", 1], ["--allow-net=127.0.0.1", 1], ["-A", 1]] as const) {
    const { code, stderr } = await runMain([], ENV, grant === "-A" ? [grant] : [ENV_GRANT, grant]);
    assert.deepEqual([code, stderr.match(/"warn".*wider than needed. Use --allow-net=127.0.0.1:9/g)?.length ?? 0], [
      0,
      warnings,
    ]);
  }
});

Deno.test("a bad key, setting or flag is named at start, and a flag beats its variable", async () => {
  assert.match(
    await refusal([], { ...ENV, RELOOP_API_KEY: "" }, [ENV_GRANT, NET]),
    /^RELOOP_API_KEY is not set.*POSTERN_ACCOUNT and POSTERN_PASSWORD.*--sandbox/,
  );
  assert.match(
    await refusal([], { ...ENV, RELOOP_API_KEY: "hunter2" }, [ENV_GRANT, NET]),
    /^RELOOP_API_KEY is not a(?!.*hunter2)/,
  );
  assert.match(await refusal(["--sandbox"], { POSTERN_CONFIRM: "no" }), /^POSTERN_CONFIRM must be/);
  assert.match(await refusal(["--sandbox", "--port", "x"]), /^--port \(PORT\) must be/);
  assert.match(await refusal(["--readonly"]), /--readonly.*--help/);
  assert.match(await refusal(["--sandbox", "--toolsets="]), /--toolsets needs a value/);
  assert.match(await refusal(["--mail", "."]), /only with --sandbox/);
  assert.match(await refusal(["start"]), /no command "start"/);
  assert.match(await refusal(["serve"]), /RELOOP_API_KEY is not set/);
  assert.equal((await runMain(["--sandbox", "--transport", "stdio"], { MCP_TRANSPORT: "bad" })).code, 0);
  await using taken = listen(() => new Response());
  const args = ["--sandbox", "--transport=http", `--port=${taken.host.split(":")[1]}`];
  assert.match(await refusal(args, { LOG_LEVEL: "warn" }, [ENV_GRANT, `--allow-net=${taken.host}`]), /^Cannot listen/);
});

Deno.test("help, version and importing need no grant", async () => {
  assert.match((await runMain(["--help"], {}, [])).stdout, /setup CLIENT/);
  assert.match((await runMain(["--version"], {}, [])).stdout, /^\d+\.\d+\.\d+\n$/);
  assert.deepEqual(await execute(Deno.execPath(), ["run", "-q", `${ROOT}mod.ts`]), { code: 0, stdout: "", stderr: "" });
  const graph = await execute(Deno.execPath(), ["info", "--json", `${ROOT}src/mail/mod.ts`]);
  const modules: string[] = JSON.parse(graph.stdout).modules.map(({ specifier }: { specifier: string }) => specifier);
  assert.deepEqual(
    modules.filter((name) => /^file:(?!.*\/src\/(?:mail|support)\/)|modelcontextprotocol|zod/.test(name)),
    [],
  );
});

Deno.test("under the printed grants, the runtime itself stops a request to a second loopback port", async () => {
  const visits: string[] = [];
  const visited = (name: string) => () => (visits.push(name), Response.json({ domains: [] }));
  await using granted = listen(visited("granted"));
  await using second = listen(visited("second"));
  await using folder = await tempFolder();
  // Postern's own client, pointed at each in turn: only Deno stands in its way.
  await Deno.writeTextFile(
    `${folder.path}/stray.ts`,
    `import { createProvider } from "${pathToFileURL(ROOT)}src/providers/mod.ts";
    for (const baseUrl of Deno.args) {
      const provider = createProvider({ config: { baseUrl, timeoutMs: 9000 } });
      const { domains } = await provider.open({ id: "${KEY}" }, { signal: new AbortController().signal });
      await domains.find("a.test")
        .then(() => console.log("reached"), (error) => console.log(error.details.fix));
    }`,
  );
  const grants = (await runMain(["grants"], { RELOOP_BASE_URL: granted.url })).stdout.trim().split("\n");
  const args = [
    "run",
    "-q",
    `--config=${ROOT}deno.json`,
    ...grants,
    `${folder.path}/stray.ts`,
    granted.url,
    second.url,
  ];
  assert.match((await execute(Deno.execPath(), args)).stdout, /^reached\n.*--allow-net/);
  assert.deepEqual(visits, ["granted"]);
});
