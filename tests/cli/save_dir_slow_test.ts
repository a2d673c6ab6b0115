import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import MailComposer from "nodemailer/lib/mail-composer";
import { parseEml } from "../../src/sandbox/eml.ts";
import { mailOf, zipOf } from "../files/make_containers.ts";
import { INBOX, KEY } from "../support/calls.ts";
import { start } from "../support/harness.ts";
import { startMailServer } from "../support/mail_server.ts";
import { connectStdio, listen, MAIN, runMain, tempFolder } from "../support/processes.ts";

const bytesOf = (n: number) => Buffer.from([0x25, 0x50, 0, 0xff, 0x0d, 0x0a, n]);
const NAMES = [
  "invoice.pdf",
  "invoice.pdf",
  "invoice.pdf",
  "../../escape.pdf",
  ".bashrc",
  "CON.txt",
  "Bill 2026/03",
  "link.pdf",
  `${"ü".repeat(200)}.pdf`,
];

async function mailbox(service: string, running: AsyncDisposableStack) {
  if (service === "own mailbox") {
    const server = running.use(await startMailServer());
    return { env: server.env, deliver: (raw: Buffer) => server.deliver(raw, { date: "2026-03-05T12:00:00Z" }) };
  }
  const t = await start({ mail: [] });
  const { url } = running.use(listen(t.sandbox.fetch));
  const deliver = async (raw: Buffer) => void t.receive({ ...await parseEml(raw), createdAt: "2026-03-05T12:00:00Z" });
  return { env: { RELOOP_BASE_URL: url, RELOOP_API_KEY: KEY }, deliver };
}

for (const service of ["Reloop", "own mailbox"]) {
  Deno.test(`the files inside an attachment are saved beside it, by way of the Worker (${service})`, async () => {
    await using running = new AsyncDisposableStack();
    const { path } = running.use(await tempFolder());
    const { env: account, deliver } = await mailbox(service, running);
    const content = zipOf({ "../../a.pdf": bytesOf(1), "b.eml": mailOf("See", { "c.pdf": bytesOf(2) }) });
    const mail = { from: "a@example.com", to: INBOX, text: "Hi", attachments: [{ filename: "all.zip", content }] };
    await deliver(await new MailComposer(mail).compile().build());
    const env = { ...account, POSTERN_SAVE_DIR: `${path}/saved`, POSTERN_STATE_DIR: `${path}/state` };
    const { args } = JSON.parse((await runMain(["setup", "cursor"], env, ["-A"])).stdout).mcpServers.postern;
    await using t = await connectStdio("2.x", { args, env });
    const { messages: [{ id }] } = await t.call("read_mailbox", { view: "brief" });
    const { saved } = await t.call("mark_messages", { ids: [id], saveAttachments: true });
    assert.deepEqual(saved, ["all.zip", "a.pdf", "b.eml", "c.pdf"]);
    assert.deepEqual(Buffer.from(await Deno.readFile(`${path}/saved/c.pdf`)), bytesOf(2));
  });

  Deno.test(`one call saves a selection's files whole, under safe names, and once (${service})`, async () => {
    await using running = new AsyncDisposableStack();
    const { path } = running.use(await tempFolder());
    const { env: account, deliver } = await mailbox(service, running);
    for (const [n, filename] of NAMES.entries()) {
      const attachments = [{ filename, content: bytesOf(n), contentType: "application/pdf" }, {
        filename: "logo.png",
        content: "x",
        cid: "logo",
      }];
      await deliver(
        await new MailComposer({ from: "a@example.com", to: INBOX, html: '<img src="cid:logo">Hi', attachments })
          .compile().build(),
      );
    }
    const folder = `${path}/saved`;
    await Deno.mkdir(folder);
    await Deno.symlink(`${path}/outside`, `${folder}/link.pdf`);
    const env = { ...account, POSTERN_SAVE_DIR: folder, POSTERN_STATE_DIR: `${path}/state`, POSTERN_TIMEZONE: "UTC" };
    const launch = JSON.parse((await runMain(["setup", "cursor"], env, ["-A"])).stdout).mcpServers.postern;
    assert.ok(launch.args.includes(MAIN));
    await using t = await connectStdio("2.x", { args: launch.args, env });

    const { selection } = await t.call("read_mailbox", { only: ["attachments"], view: "brief" });
    const { saved, changed } = await t.call("mark_messages", { selection, saveAttachments: true });
    assert.deepEqual([changed, saved.length], [NAMES.length, NAMES.length]);
    const plain = [
      "invoice.pdf",
      "invoice 2026-03-05.pdf",
      "escape.pdf",
      "bashrc",
      "_CON.txt",
      "Bill 2026-03.pdf",
      "link 2026-03-05.pdf",
    ];
    assert.deepEqual(plain.filter((name) => !saved.includes(name)), []);
    const contents = await Promise.all(
      saved.map(async (name: string) => (await Deno.readFile(`${folder}/${name}`)).toHex()),
    );
    assert.deepEqual(contents.sort(), NAMES.map((_, n) => bytesOf(n).toString("hex")));

    const again = await t.call("mark_messages", { selection, saveAttachments: true, moveTo: "archive" });
    assert.match(again.warnings.join(), /0 files were written .* 9 were there already/);
    assert.equal((await t.call("read_mailbox", { folder: "archive", view: "brief" })).total, NAMES.length);
    assert.deepEqual([[...Deno.readDirSync(folder)].length, [...Deno.readDirSync(path)].length], [NAMES.length + 1, 2]);
  });
}

Deno.test("the field is offered only with the setting, which HTTP ignores", async () => {
  const t = await start({ env: { POSTERN_SAVE_DIR: "/nowhere" } });
  assert.doesNotMatch(JSON.stringify(await t.client.listTools()), /saveAttachments|createFolder/);
  await t.fail("mark_messages", { ids: [t.receive({}).id], saveAttachments: true }, "validation_error");
});

Deno.test("saved files may not land where they could be attached", async () => {
  const { code, stderr } = await runMain(["--sandbox"], { POSTERN_SAVE_DIR: "/a/b", POSTERN_ATTACH_DIR: "/a" });
  assert.match(`${code} ${stderr}`, /^1 POSTERN_SAVE_DIR .* is in POSTERN_ATTACH_DIR/);
});
