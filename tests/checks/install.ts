// Installs Postern outside the checkout, from its tarball and from a clone, and has it do its main job.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { pathToFileURL } from "node:url";
import MailComposer from "nodemailer/lib/mail-composer";
import { INBOX, MAIL } from "../support/calls.ts";
import { startMailServer } from "../support/mail_server.ts";
import { pdfSaying } from "../support/sample_files.ts";
import { connectStdio, ENV_GRANT, execute, ROOT, tempFolder } from "../support/processes.ts";

const deno = Deno.execPath();

async function succeed(cwd: string, command: string, ...args: string[]) {
  const { code, stdout, stderr } = await execute(command, args, { cwd, env: Deno.env.toObject() });
  assert.equal(code, 0, `${command} ${args.join(" ")}\n${stderr}`);
  return stdout;
}

async function workOnSandbox(cwd: string, entry: string) {
  await using elsewhere = await tempFolder();
  await Deno.writeTextFile(
    `${elsewhere.path}/a.eml`,
    "Subject: Mine\nContent-Type: text/html\n\n<p>Seen</p><p hidden>Unseen</p>",
  );
  const printed = await succeed(
    cwd,
    deno,
    "run",
    ENV_GRANT,
    entry,
    "setup",
    "cursor",
    "--sandbox",
    "--mail",
    elsewhere.path,
  );
  await using t = await connectStdio(
    "2.x",
    { ...JSON.parse(printed).mcpServers.postern, cwd: elsewhere.path },
    () => ({ action: "accept", content: { send: true } }),
  );
  await t.call("contacts_create", { email: "a@example.com" });
  assert.match((await t.call("add_domain", { domain: "example.co.uk" })).warnings[0], /apex/);
  await t.call("email_send", { ...MAIL, to: `Inbox <${INBOX}>` });
  const { messages } = await t.call("read_mailbox", { mailbox: INBOX });
  assert.deepEqual(messages.map(({ body }: { body: string }) => body.split("\n").slice(1, -1).join()), [
    MAIL.text,
    "Seen",
  ]);
}

/** From an empty cache, so that a start with --cached-only shows that `setup` has fetched all that serving needs. */
async function workOnOwnMailbox(cwd: string, entry: string) {
  await using server = await startMailServer();
  await using cache = await tempFolder();
  const attachments = [{ filename: "invoice.pdf", content: Buffer.from(await pdfSaying("Total 480 EUR", "Unseen")) }];
  await server.deliver(
    await new MailComposer({ from: MAIL.to, html: "<p>Attached.</p>", attachments }).compile().build(),
  );
  const env = { ...Deno.env.toObject(), ...server.env, DENO_DIR: cache.path };
  const { stdout } = await execute(deno, ["run", ENV_GRANT, entry, "setup", "cursor"], { cwd, env });
  const { args: [run, ...args], env: printed } = JSON.parse(stdout).mcpServers.postern;
  const launch = {
    args: [run, "--cached-only", ...args],
    env: { ...printed, POSTERN_PASSWORD: server.env.POSTERN_PASSWORD, DENO_DIR: cache.path },
    cwd: cache.path,
  };
  await using t = await connectStdio("2.x", launch, () => ({ action: "accept", content: { send: true } }));
  const { messages: [{ id, attachments: [file] }] } = await t.call("read_mailbox");
  assert.match((await t.call("read_message", { id, attachmentId: file.id })).message.body, /^(?!.*Unseen).*480 EUR/s);
  await t.call("reply_to_message", { id, text: "Paid." });
  assert.deepEqual(server.outbox().map(({ to }) => to), [[MAIL.to]]);
}

/** `deno task` fetches every package of the checkout's own configuration, so the tests must keep theirs apart. */
async function demoFromEmptyCache(checkout: string) {
  await using cache = await tempFolder();
  const env = { ...Deno.env.toObject(), DENO_DIR: cache.path };
  const { code, stderr } = await execute(deno, ["task", "demo"], { cwd: checkout, env });
  assert.equal(code, 0, stderr);
  const [registry] = await Array.fromAsync(Deno.readDir(`${cache.path}/npm`));
  const fetched = await Array.fromAsync(Deno.readDir(`${cache.path}/npm/${registry!.name}`), ({ name }) => name);
  assert.deepEqual(["zod", "fast-check", "playwright-core"].filter((name) => fetched.includes(name)), ["zod"]);
  console.log("demo: works, and fetches no test dependency");
}

async function doMainJob(how: string, cwd: string, entry: string) {
  await workOnSandbox(cwd, entry);
  await workOnOwnMailbox(cwd, entry);
  console.log(`${how}: works`);
}

await using project = await tempFolder();
await succeed(ROOT, deno, "pack", "--allow-dirty", "--output", `${project.path}/postern.tgz`);
await Deno.writeTextFile(`${project.path}/package.json`, '{"type":"module"}');
await succeed(project.path, "npm", "install", "--ignore-scripts", "./postern.tgz");
await doMainJob("tarball", project.path, "node_modules/@postern/mcp/main.js");
const imports = 'import { tools } from "@postern/mcp"; import { shapeMessage } from "@postern/mcp/mail";';
assert.equal(
  await succeed(project.path, deno, "eval", `${imports} console.log(shapeMessage({ text: "" + tools.length }).body)`),
  "16\n",
);

await using parent = await tempFolder();
await succeed(parent.path, "git", "clone", "--quiet", pathToFileURL(ROOT).href, "postern");
await doMainJob("clone", parent.path, "postern/main.ts");
await demoFromEmptyCache(`${parent.path}/postern`);
