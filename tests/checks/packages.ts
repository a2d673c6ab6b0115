// Builds the npm package and the .mcpb, and uses each away from the checkout as a person would, with no Deno on the PATH.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { output } from "../../src/packaging/programs.ts";
import { envAs } from "../support/accounts.ts";
import { until } from "../support/harness.ts";
import { ACCOUNT, type MailServer, PASSWORD, startMailServer } from "../support/mail_server.ts";
import { connectStdio, execute, freePort, listen, spawn, tempFolder } from "../support/processes.ts";
import { pdfSaying } from "../support/sample_files.ts";
import MailComposer from "nodemailer/lib/mail-composer";

type Env = Record<string, string>;

const kind = existsSync("/usr/lib/dovecot/submission") ? "dovecot" : "mock";
if (kind === "mock") console.log("SKIPPED: Dovecot is not installed, so the packages meet only the mock servers.");
const MCPB_TOOL = "@anthropic-ai/mcpb@2.1.2";
const [SECOND, SENDER] = ["second@other.test", "ana@example.com"];

await using scratch = await tempFolder();
const [tarball, mcpb, entry] = (await output(Deno.execPath(), ["task", "-q", "build"])).trim().split("\n")
  .map((built) => {
    const copy = `${scratch.path}/${built.split("/").at(-1)}`;
    copyFileSync(built, copy);
    return copy;
  }) as [string, string, string];

function folderFor(name: string) {
  mkdirSync(`${scratch.path}/${name}`, { recursive: true });
  return `${scratch.path}/${name}`;
}

const PATH = folderFor("bin");
for (const program of ["node", "npx", "sh"]) {
  symlinkSync((await output("sh", ["-c", `command -v ${program}`])).trim(), `${PATH}/${program}`);
}

/** A client may start Postern in anyone's project. */
const cwd = folderFor("project");
writeFileSync(`${cwd}/deno.json`, '{"permissions":{"default":{"all":true}},"imports":{"node:fs":"./missing.js"}}');
writeFileSync(`${cwd}/package.json`, '{"dependencies":{"zod":"3"}}');

/** A new person's variables. Deno's cache is empty. */
function newPerson(): Env {
  const home = folderFor(crypto.randomUUID());
  return { PATH, HOME: home, DENO_DIR: `${home}/deno`, XDG_STATE_HOME: "" };
}

async function succeed([command, ...args]: string[], env: Env, input = "") {
  await using running = spawn(command!, args, env, cwd);
  await new Response(input).body!.pipeTo(running.child.stdin).catch(() => {});
  const stdout = await new Response(running.child.stdout).text();
  assert.equal((await running.finished).code, 0, stdout + running.stderr());
  return stdout;
}

async function withInvoice(server: MailServer) {
  const attachments = [{ filename: "invoice.pdf", content: Buffer.from(await pdfSaying("Total 480 EUR", "Unseen")) }];
  await server.deliver(`From: ${SENDER}\nSubject: Earlier\n\nHello`, { folder: "Archive" });
  await server.deliver(
    await new MailComposer({ from: SENDER, html: "<p>Attached.</p>", attachments }).compile().build(),
  );
  return server;
}

async function doMainJob(launch: { command: string; args: string[]; env: Env }, server: MailServer) {
  await using t = await connectStdio("2.x", { ...launch, cwd }, () => ({ action: "accept", content: { send: true } }));
  const { messages: [{ id, attachments: [file] }] } = await t.call("read_mailbox");
  assert.match((await t.call("read_message", { id, attachmentId: file.id })).message.body, /^(?!.*Unseen).*480 EUR/s);
  const { senders } = await t.call("read_mailbox", { folder: "all", view: "senders" });
  assert.deepEqual(senders.map(({ from, count }: Env) => [from, count]), [[SENDER, 2]]);
  const before = server.outbox().length;
  await t.call("reply_to_message", { id, text: `Paid through ${launch.command}.` });
  assert.deepEqual(server.outbox().slice(before).map(({ to }) => to), [[SENDER]]);
}

/** Logs in to two accounts, and works through what `setup` prints. */
async function logInAndWork(postern: string[], env: Env) {
  await using first = await startMailServer({ kind });
  await using second = await withInvoice(await startMailServer({ kind }));
  for (const own of [envAs(ACCOUNT, first), envAs(SECOND, second)]) {
    await succeed([...postern, "login"], { ...env, ...own, POSTERN_PASSWORD: "" }, `${PASSWORD}\n`);
  }
  assert.doesNotMatch(await succeed([...postern, "doctor"], env), /FAIL|wider/);
  const printed = await succeed([...postern, "setup", "cursor", "--name", "mail"], env);
  assert.doesNotMatch(printed, new RegExp(`allow-|deno|_npx|STATE_DIR|${PASSWORD}`));
  const launch = JSON.parse(printed).mcpServers.mail;
  await doMainJob({ ...launch, env: { ...env, ...launch.env, POSTERN_TIMEZONE: "Asia/Tokyo" } }, second);
  const stateFolder = `${env.HOME}/.local/state/postern`;
  assert.ok(readdirSync(stateFolder).includes("postern.db"));
  await succeed([...postern, "logout", SECOND], env);
  assert.equal(readdirSync(stateFolder).filter((name) => name.endsWith(".json")).length, 1);
  return launch.command;
}

async function endsLikeOneProcess(launcher: string) {
  const file = `${cwd}/a.pdf`;
  writeFileSync(file, await pdfSaying("Seen here", "Unseen"));
  const env = { ...newPerson(), LOG_LEVEL: "debug" };
  assert.match(await succeed(["node", launcher, "inspect", file], env), /Seen here/);
  const refused = await execute("node", [launcher, "--sandbox"], { env: { ...env, POSTERN_TIMEZONE: "Mars" } });
  assert.match(`${refused.code} ${refused.stderr}`, /^1 POSTERN_TIMEZONE must be/);

  for (const end of ["SIGTERM", "SIGINT", "SIGHUP", "input"] as const) {
    await using server = spawn("node", [launcher, "--sandbox"], env, cwd);
    await server.logged(/serving/);
    if (end === "input") await server.child.stdin.close();
    else server.child.kill(end);
    assert.equal((await server.finished).code, 0, end);
  }

  const port = freePort();
  await using server = spawn("node", [launcher, "--sandbox", "--transport=http", `--port=${port}`], env, cwd);
  await server.child.stdin.close();
  await server.logged(/serving/);
  const isUp = () =>
    fetch(`http://127.0.0.1:${port}/healthz`).then((reply) => reply.text().then(() => true), () => false);
  assert.ok(await isUp());
  server.child.kill("SIGKILL");
  await until(async () => !await isUp());
}

async function usesWorker(launcher: string) {
  const mail = folderFor("mail");
  writeFileSync(`${mail}/a.eml`, `Subject: Long\n\n${"A long mail. ".repeat(30_000)}`);
  await using server = spawn(
    "node",
    [launcher, "--sandbox", "--mail", mail],
    { ...newPerson(), LOG_LEVEL: "debug" },
    cwd,
  );
  const start = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const lines = [["initialize", start], ["tools/call", { name: "read_mailbox", arguments: {} }]]
    .map(([method, params], id) => `${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
  await server.child.stdin.getWriter().write(Buffer.from(lines.join("")));
  await server.logged(/tool call/);
  assert.match(server.stderr(), /worker started/);
}

/** Puts code that reaches out in the server's place, as if a mail had taken it over. The package is spoilt by that. */
async function isConfined(folder: string) {
  let reached = 0;
  await using inside = listen(() => (reached++, new Response()));
  await using outside = listen(() => (reached += 100, new Response()));
  const attempts = [
    `fetch("${inside.url}")`,
    `fetch("${outside.url}")`,
    `import("${outside.url}/code.js" + "")`,
    `Deno.readFile("${cwd}/deno.json")`,
    `Deno.writeTextFile("${folder}/lib/launcher/main.js", "")`,
    'new Deno.Command("sh").output()',
    'Deno.env.get("PATH")',
  ].map((code) => `await Promise.try(() => ${code}).then(() => "allowed", () => "refused")`);
  writeFileSync(`${folder}/lib/server/main.js`, `console.log([${attempts}].join(" "))`);
  const env = { ...newPerson(), RELOOP_BASE_URL: inside.url, DENO_PERMISSION_BROKER_PATH: `${cwd}/broker` };
  assert.equal(await succeed(["node", `${folder}/lib/launcher/main.js`], env), `allowed${" refused".repeat(6)}\n`);
  assert.equal(reached, 1);
}

const prefix = folderFor("global");
await output("npm", ["install", "--global", "--prefix", prefix, "--ignore-scripts", tarball], cwd);
const installed = `${prefix}/lib/node_modules/@postern/mcp`;
assert.equal(await logInAndWork(["postern"], { ...newPerson(), PATH: `${PATH}:${prefix}/bin` }), "postern");
assert.match(readFileSync(`${installed}/THIRD-PARTY-LICENSES.txt`, "utf8"), /=== @hyzyla\/pdfium [^]*=== imapflow /);
await endsLikeOneProcess(`${installed}/lib/launcher/main.js`);
await usesWorker(`${installed}/lib/launcher/main.js`);
await isConfined(installed);
console.log(`npm package: works on ${kind}, and is confined`);

const tools = folderFor("tools");
await output("npm", ["install", "--prefix", tools, "--ignore-scripts", MCPB_TOOL], tools);
const unpacked = `${scratch.path}/unpacked`;
await output(`${tools}/node_modules/.bin/mcpb`, ["unpack", mcpb, unpacked]);
await output(`${tools}/node_modules/.bin/mcpb`, ["validate", `${unpacked}/manifest.json`]);
// As Claude Desktop has done on macOS.
await output("find", [unpacked, "-type", "f", "-exec", "chmod", "600", "{}", "+"]);
{
  await using server = await withInvoice(await startMailServer({ kind }));
  const form = {
    manifest: JSON.parse(readFileSync(`${unpacked}/manifest.json`, "utf8")),
    extensionPath: unpacked,
    systemDirs: {},
    pathSeparator: "/",
    userConfig: Object.fromEntries(Object.entries(server.env).map(([name, value]) => [name.toLowerCase(), value])),
  };
  const asHost = `import { getMcpConfigForManifest as launchOf } from "@anthropic-ai/mcpb";
    console.log(JSON.stringify(await launchOf(JSON.parse(process.argv[1]))));`;
  const launch = JSON.parse(await output("node", ["--input-type=module", "-e", asHost, JSON.stringify(form)], tools));
  await doMainJob({ ...launch, env: { ...newPerson(), ...launch.env } }, server);
}
assert.equal(await logInAndWork(["node", `${unpacked}/lib/launcher/main.js`], newPerson()), "node");
await isConfined(unpacked);
console.log(`.mcpb: is valid, works on ${kind}, and is confined`);

const { name, description, packages: [npm, bundle] } = JSON.parse(readFileSync(entry, "utf8"));
const manifest = JSON.parse(readFileSync(`${installed}/package.json`, "utf8"));
assert.deepEqual([name, npm.identifier, npm.version], [manifest.mcpName, manifest.name, manifest.version]);
assert.equal(bundle.fileSha256, createHash("sha256").update(readFileSync(mcpb)).digest("hex"));
assert.ok(description.length <= 100);
console.log("server.json: names these files");
