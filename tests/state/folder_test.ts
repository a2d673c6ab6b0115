import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { KEY, MAIL } from "../support/calls.ts";
import { connectStdio, ENV_GRANT, execute, listen, MAIN, ROOT, runMain, tempFolder } from "../support/processes.ts";

async function home() {
  const running = new AsyncDisposableStack();
  const upstream = running.use(listen(createSandbox().fetch));
  const { path } = running.use(await tempFolder());
  const env = { RELOOP_BASE_URL: upstream.url, RELOOP_API_KEY: KEY, XDG_STATE_HOME: `${path}/state` };
  const task = (name: string, more = {}, ...args: string[]) =>
    execute(Deno.execPath(), ["task", "-q", "--config", `${ROOT}deno.json`, name, ...args], {
      env: { ...env, ...more },
    });
  return {
    path,
    env,
    task,
    upstream,
    folder: `${path}/state/postern`,
    [Symbol.asyncDispose]: () => running.disposeAsync(),
  };
}

Deno.test("what the setup task prints keeps its state in the per-user folder", async () => {
  await using t = await home();
  const launch = JSON.parse(
    (await t.task("setup", { POSTERN_CONFIRM: "never" }, "cursor")).stdout.replace("YOUR_RELOOP_API_KEY", KEY),
  ).mcpServers.postern;
  assert.equal(launch.env.POSTERN_STATE_DIR, t.folder);
  assert.deepEqual(launch.args.filter((arg: string) => /^--allow-(?!net)/.test(arg)), [
    ENV_GRANT,
    `--allow-read=${t.folder}`,
    `--allow-write=${t.folder}`,
    `--allow-read=${ROOT}src`,
  ]);
  await using postern = await connectStdio("2.x", launch);
  assert.equal(existsSync(t.folder), false);
  await postern.call("email_send", MAIL);
  assert.ok(existsSync(`${t.folder}/postern.db`));
});

Deno.test("the flags that grants prints bring the per-user folder, and a grant for everything does not", async () => {
  await using t = await home();
  const printed = (await runMain(["grants"], t.env, ["--allow-env"])).stdout.trim().split("\n");
  for (const [grants, keepsState] of [[["-A"], false], [printed, true]] as const) {
    await using postern = await connectStdio("2.x", {
      args: ["run", "-q", "--no-prompt", ...grants, MAIN],
      env: { ...t.env, POSTERN_CONFIRM: "never" },
    });
    await postern.call("email_send", MAIL);
    assert.equal(existsSync(`${t.folder}/postern.db`), keepsState);
  }
});

Deno.test("doctor says when there is no state folder or its database is spoilt, and makes none", async () => {
  await using t = await home();
  const without = await runMain(["doctor"], t.env, [ENV_GRANT, `--allow-net=${t.upstream.host}`]);
  assert.match(`${without.code} ${without.stdout}`, /^0 .*warn +state .*Run setup again/s);
  assert.match((await t.task("doctor")).stdout, /^ok +state +kept in/m);
  assert.equal(existsSync(t.folder), false);
  await Deno.mkdir(t.folder, { recursive: true });
  await Deno.writeTextFile(`${t.folder}/postern.db`, "Not a database. ".repeat(100));
  const spoilt = await t.task("doctor");
  assert.match(`${spoilt.code} ${spoilt.stdout}`, /^1 .*FAIL +state .*is damaged/s);
});

Deno.test("a state folder that overlaps the attachable folder, or cannot be granted, stops the start", async () => {
  await using t = await home();
  await Deno.mkdir(`${t.path}/out`);
  await Deno.symlink(`${t.path}/out`, `${t.path}/link`);
  const cases = [
    ["out/state", /overlaps the state folder/],
    ["", /overlaps the state folder/],
    ["link/state", /overlaps the state folder/],
    ["a,b", /POSTERN_STATE_DIR must be a path with no comma/],
  ] as const;
  await Promise.all(cases.map(async ([state, said]) => {
    const env = { ...t.env, POSTERN_ATTACH_DIR: `${t.path}/out`, POSTERN_STATE_DIR: `${t.path}/${state}` };
    const { code, stderr } = await runMain([], env, ["-A"]);
    assert.deepEqual([code, said.test(stderr)], [1, true], stderr);
  }));
  assert.match((await runMain([], { ...t.env, POSTERN_STATE_DIR: "~/state" })).stderr, /path that is written out/);
  assert.match(
    (await runMain([], { ...t.env, POSTERN_STATE_DIR: t.folder })).stderr,
    /not permitted to .*write to .*--allow-write=/,
  );
});
