import assert from "node:assert/strict";
import { type MailServer, type MailServerOptions, startMailServer } from "../support/mail_server.ts";
import { FILES_AT_ONCE, parse, rawMail, startPostern } from "./postern.ts";

const MINUTE = 60_000;

async function sendFromNewProcess(server: MailServer, fields: object = {}, env = FILES_AT_ONCE) {
  await using postern = await startPostern(server, env);
  return await postern.send(fields);
}

const PROVIDERS: Record<string, MailServerOptions> = {
  "files nothing": {},
  "files at once": { filesSent: true },
  "files a moment later": { filesSent: true, filingDelayMs: 400 },
  "has no UIDPLUS": { without: ["UIDPLUS"] },
  "has no Sent folder": { folders: {} },
};

for (const [name, options] of Object.entries(PROVIDERS)) {
  Deno.test(`Sent holds one copy, which a new process finds, where the provider ${name}`, async () => {
    await using server = await startMailServer(options);
    await using postern = await startPostern(server);
    const first = await postern.send();
    await postern.send({ subject: "Another" });
    const repeat = await sendFromNewProcess(server);
    assert.ok(first.id);
    assert.deepEqual([first.duplicate, repeat.duplicate, repeat.id], [false, true, first.id]);
    assert.deepEqual([server.outbox().length, (await server.mailIn("Sent")).length], [2, 2]);
  });
}

Deno.test("POSTERN_SAVE_SENT=false files nothing", async () => {
  await using server = await startMailServer();
  assert.equal((await sendFromNewProcess(server, {}, { POSTERN_SAVE_SENT: "false" })).status, "sent");
  assert.deepEqual(await server.mailIn("Sent"), []);
});

Deno.test("a repeat is known across the clock hour's edge, and not after an hour", async () => {
  await using server = await startMailServer();
  const RealDate = Date;
  let now = Math.floor(Date.now() / (60 * MINUTE)) * 60 * MINUTE + 50 * MINUTE;
  globalThis.Date = new Proxy(RealDate, {
    construct: (_, args) => Reflect.construct(RealDate, args.length > 0 ? args : [now]),
    get: (_, name) => name === "now" ? () => now : Reflect.get(RealDate, name),
  });
  try {
    const duplicates = [];
    for (const minutes of [0, 59, 2, 24 * 60]) {
      now += minutes * MINUTE;
      duplicates.push((await sendFromNewProcess(server)).duplicate);
    }
    assert.deepEqual(duplicates, [false, true, false, false]);
  } finally {
    globalThis.Date = RealDate;
  }
  const mails = await Promise.all(server.outbox().map(parse));
  assert.equal(new Set(mails.map(({ messageId }) => messageId)).size, 3);
});

Deno.test("the same words with another Bcc list are another mail", async () => {
  await using server = await startMailServer();
  const results = [];
  for (const bcc of [["bob@example.com"], ["eve@example.com"], [], ["Bob@example.com"]]) {
    results.push(await sendFromNewProcess(server, { bcc }));
  }
  assert.deepEqual(results.map(({ duplicate }) => duplicate), [false, false, false, true]);
  assert.deepEqual([results[3].id, (await server.mailIn("Sent")).length], [results[0].id, 3]);
});

Deno.test("where the provider's copy has lost its Bcc, a repeat is neither sent nor called sent", async () => {
  await using server = await startMailServer({ filesSent: true });
  await sendFromNewProcess(server, { bcc: "bob@example.com" });
  await using postern = await startPostern(server);
  assert.match((await postern.failToSend({ bcc: "bob@example.com" }, "conflict")).why, /who was in Bcc/);
  assert.deepEqual([server.outbox().length, (await server.mailIn("Sent")).length], [1, 1]);
});

Deno.test("a reply or its draft is a repeat after the original was filed, but not for a look-alike mail", async () => {
  await using server = await startMailServer();
  await using postern = await startPostern(server, FILES_AT_ONCE);
  await using restarted = await startPostern(server, FILES_AT_ONCE);
  const areRepeats = async (id: string, through = postern) => [
    (await through.call("reply_to_message", { id, text: "Thanks." })).duplicate,
    (await through.call("reply_to_message", { id, text: "Later.", draft: true })).duplicate,
  ];
  const headers = { "Message-ID": "<always@example.com>", Date: "Mon, 1 Mar 2027 10:00:00 +0000" };
  await server.deliver(rawMail(headers));
  const id = await postern.newestId();
  assert.deepEqual(await areRepeats(id), [false, false]);
  const { results: [{ newId }] } = await postern.call("mark_messages", { ids: [id], moveTo: "archive" });
  assert.deepEqual(await areRepeats(newId), [true, true]);
  assert.deepEqual(await areRepeats(newId, restarted), [true, true]);
  for (const alike of [{ ...headers, Date: "Mon, 1 Mar 2027 10:05:00 +0000" }, {}, {}]) {
    await server.deliver(rawMail(alike));
    assert.deepEqual(await areRepeats(await postern.newestId()), [false, false]);
  }
  assert.equal(server.outbox().length, 4);
});
