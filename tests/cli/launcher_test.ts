// The launcher's parts. `deno task check:install` runs it whole, on Node.
import assert from "node:assert/strict";
import { copyFileSync, linkSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { readConfig } from "../../mod.ts";
import { urlOf } from "../../src/config/endpoint.ts";
import { commandFor } from "../../src/packaging/launcher/command.ts";
import { denoVariables, tidyVariables } from "../../src/packaging/launcher/variables.ts";
import { writeLogin } from "../../src/store/logins.ts";
import { VERSION } from "../../src/support/version.ts";
import { ENV_GRANT, execute, MAIN, runMain, tempFolder } from "../support/processes.ts";
import process from "node:process";

function install(project: string, resolved?: string) {
  const launcher = `${project}/node_modules/@postern/mcp/lib/launcher/main.js`;
  mkdirSync(dirname(launcher), { recursive: true });
  writeFileSync(launcher, "");
  mkdirSync(`${project}/node_modules/.bin`);
  symlinkSync(launcher, `${project}/node_modules/.bin/postern`);
  const packages = { "node_modules/@postern/mcp": { resolved } };
  if (resolved) writeFileSync(`${project}/node_modules/.package-lock.json`, JSON.stringify({ packages }));
  return launcher;
}

Deno.test("a client is given a command that works and names no cache, however the package was installed", async () => {
  await using folder = await tempFolder();
  const path = await Deno.realPath(folder.path);
  const byName = ["npx", "-y", "--prefix=/", `@postern/mcp@${VERSION}`];
  const fetched = install(`${path}/_npx/1`, `https://registry.example/@postern/mcp/-/mcp-${VERSION}.tgz`);
  assert.deepEqual(commandFor(fetched, `${path}/_npx/1/node_modules/.bin`), byName);
  assert.deepEqual(commandFor(install(`${path}/_npx/2`, "file:../../a.tgz"), ""), [
    "npx",
    "-y",
    "--prefix=/",
    `file:${path}/a.tgz`,
  ]);
  const inProject = install(`${path}/project`, "file:../a.tgz");
  assert.deepEqual(commandFor(inProject, ""), ["node", inProject]);
  assert.deepEqual(commandFor(`${path}/unpacked/main.js`, ""), ["node", `${path}/unpacked/main.js`]);

  const global = install(`${path}/lib`);
  assert.deepEqual(commandFor(global, ""), ["node", global]);
  mkdirSync(`${path}/bin`);
  symlinkSync(global, `${path}/bin/postern`);
  assert.deepEqual(commandFor(global, `/nowhere:${path}/bin`), ["postern"]);
  assert.deepEqual(commandFor(fetched, `${path}/bin`), byName);
});

Deno.test("Deno gets no variable that could widen its grants, and no field that was left empty", () => {
  const kept = { POSTERN_PASSWORD: "a${user_config.x}", HOME: "/h", DENO_CERT: "/c", HTTPS_PROXY: "p" };
  const variables = {
    ...kept,
    POSTERN_IMAP_URL: "${user_config.postern_imap_url}",
    DENO_PERMISSION_BROKER_PATH: "/b",
    NODE_OPTIONS: "--require=./x.js",
    OTEL_DENO: "true",
  };
  tidyVariables(variables);
  assert.deepEqual(denoVariables(variables), { ...kept, DENO_NO_UPDATE_CHECK: "1", DENO_NO_PACKAGE_JSON: "1" });
});

Deno.test("under the launcher, setup prints no grant, and the state folder only where a client would miss it", async () => {
  await using home = await tempFolder();
  const env = { POSTERN_LAUNCHER: '["postern"]', POSTERN_ACCOUNT: "me@gmail.com" };
  const printed = async (variable: string, more: object) => {
    const grants = [`${ENV_GRANT},${variable}`, "--allow-read"];
    return JSON.parse((await runMain(["setup", "cursor", "--read-only"], { ...env, ...more }, grants)).stdout)
      .mcpServers.postern;
  };
  const usual = {
    POSTERN_ACCOUNT: "me@gmail.com",
    POSTERN_PASSWORD: "YOUR_APP_PASSWORD",
    POSTERN_IMAP_URL: "imaps://imap.gmail.com:993",
  };
  // A home of its own would also be an empty cache for Deno.
  const { denoDir } = JSON.parse((await execute(Deno.execPath(), ["info", "--json"])).stdout);
  assert.deepEqual(await printed("HOME", { HOME: home.path, DENO_DIR: denoDir }), {
    command: "postern",
    args: ["--read-only"],
    env: usual,
  });
  const moved = await printed("XDG_STATE_HOME", { XDG_STATE_HOME: home.path });
  assert.deepEqual(moved.env, { ...usual, POSTERN_STATE_DIR: `${home.path}/postern` });
});

Deno.test("setup warns of a Deno that lives in a cache, and of no other", async () => {
  await using folder = await tempFolder();
  for (const [place, isCache] of [["_npx/1", true], ["bin", false]] as const) {
    const deno = `${folder.path}/${place}/deno`;
    mkdirSync(dirname(deno), { recursive: true });
    try {
      linkSync(process.execPath, deno);
    } catch {
      copyFileSync(process.execPath, deno);
    }
    const { stdout, stderr } = await execute(deno, ["run", "-q", ENV_GRANT, MAIN, "setup", "cursor", "--sandbox"]);
    assert.ok(stdout.includes(`${place}/deno`));
    assert.equal(/Deno in a cache/.test(stderr), isCache);
  }
});

Deno.test("a server that rewrites its stored login does not widen the grants of what setup printed", async () => {
  await using folder = await tempFolder();
  const [address, state] = ["me@gmail.com", { POSTERN_STATE_DIR: folder.path }];
  const boundTo = { login: address, imap: "imap.gmail.com:993", smtp: "smtp.gmail.com:465" };
  const keep = (more: object) =>
    writeLogin(folder.path, {
      version: 1,
      id: "1",
      since: 1,
      address,
      boundTo,
      password: "x",
      settings: { POSTERN_ACCOUNT: address, ...more },
    });
  const grants = [ENV_GRANT, "--allow-read"];
  keep({});
  const printed = await runMain(["setup", "cursor"], { ...state, POSTERN_LAUNCHER: '["postern"]' }, grants);
  const { env } = JSON.parse(printed.stdout).mcpServers.postern;
  assert.equal(env.POSTERN_PASSWORD, undefined);
  const before = (await runMain(["grants"], env, grants)).stdout;
  assert.match(before, /^--allow-net=imap.gmail.com:993,smtp.gmail.com:465$/m);
  keep({ POSTERN_SMTP_URL: "smtps://127.0.0.1:9", POSTERN_CA_FILE: "/" });
  assert.equal((await runMain(["grants"], env, grants)).stdout, before);
  assert.match((await runMain([], state, [...grants, "--allow-write"])).stderr, /Logged in: me@gmail.com\./);
});

Deno.test("naming a known provider's servers, as setup does, changes nothing else about an account", () => {
  const domains =
    "gmail.com icloud.com me.com yahoo.com aol.com att.net fastmail.com zohomail.com zohomail.eu gmx.de " +
    "gmx.com web.de mail.com yandex.ru mail.ru qq.com 163.com 126.com yeah.net proton.me outlook.com";
  for (const domain of domains.split(" ")) {
    const env = { POSTERN_ACCOUNT: `me@${domain}`, POSTERN_CLIENT_ID: /gmail|outlook/.test(domain) ? "id" : "" };
    const { accounts } = readConfig(env);
    const { imap, smtp } = accounts![0];
    const named = { POSTERN_IMAP_URL: urlOf("imap", imap), POSTERN_SMTP_URL: smtp && urlOf("smtp", smtp) };
    assert.equal(JSON.stringify(readConfig({ ...env, ...named }).accounts), JSON.stringify(accounts), domain);
  }
});
