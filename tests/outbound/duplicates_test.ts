import assert from "node:assert/strict";
import { openStore } from "../../src/store/mod.ts";
import { KEY, MAIL } from "../support/calls.ts";
import { clockAt } from "../support/clock.ts";
import { dropReply, eachFlavour, reply, type Seen, start, until } from "../support/harness.ts";

const SEND = /POST .*(send|reply)/;
const keysOf = (t: { requests(pattern: RegExp): Seen[] }) =>
  t.requests(SEND).map(({ headers }) => headers.get("idempotency-key"));

const midWindow = () => clockAt("2026-09-01T10:30:00Z");

eachFlavour("repeats, also at once and respelled, send one mail", async (flavour) => {
  const t = await start({ flavour });
  const mail = { ...MAIL, to: ["a@example.com", "b@example.com"], headers: { "X-A": "1", "X-B": "2" } };
  const results = await Promise.all(Array.from({ length: 20 }, () => t.call("email_send", mail)));
  assert.deepEqual([new Set(results.map(({ id }) => id)).size, results.filter(({ duplicate }) => !duplicate).length], [
    1,
    1,
  ]);
  const again = await t.call("email_send", {
    ...mail,
    to: "B@example.com, A <a@example.com>",
    headers: { "x-b": "2", "X-A": "1" },
  });
  assert.match(`${again.duplicate} ${again.warnings}`, /^true .*new idempotencyKey/);
  const { id } = t.receive({});
  for (const duplicate of [false, true]) {
    assert.equal((await t.call("reply_to_message", { id, text: "Hi" })).duplicate, duplicate);
  }
  assert.equal(t.delivered().length, 2);
});

eachFlavour("other content, another key of the caller's, or another caller is another mail", async (flavour) => {
  const t = await start({ flavour });
  const changes = [{}, { idempotencyKey: "k" }, { idempotencyKey: "k", text: "Other" }, { bcc: "c@example.com" }, {
    html: "<p>x",
  }];
  for (const change of changes) assert.equal((await t.call("email_send", { ...MAIL, ...change })).duplicate, false);
  assert.equal((await (await t.connect(KEY + "2")).call("email_send", MAIL)).duplicate, false);
  assert.equal(new Set(keysOf(t)).size, 6);
  assert.equal(t.delivered().length, 5);
});

Deno.test("the derived key is stable, since a retry may span an upgrade", async () => {
  using _clock = midWindow();
  const t = await start();
  await t.call("email_send", MAIL);
  assert.deepEqual(keysOf(t), ["postern.bU3CoffhMkHK5HVCz0bt8dorKbLN1Q96ZQGzfQ9R0n8.496738.0"]);
  assert.equal((await t.call("email_send", { ...MAIL, attachments: [] })).duplicate, true);
});

Deno.test("memory covers the window's edge, and ends after an hour", async () => {
  using clock = clockAt("2026-09-01T10:59:30Z");
  const t = await start();
  t.on(SEND, dropReply, 1);
  await t.fail("email_send", MAIL, "network_error");
  clock.advance(1);
  assert.equal((await t.call("email_send", MAIL)).duplicate, true);
  clock.advance(59);
  assert.deepEqual([(await t.call("email_send", MAIL)).duplicate, t.delivered().length], [true, 1]);
  clock.advance(2);
  assert.deepEqual([(await t.call("email_send", MAIL)).duplicate, t.delivered().length], [false, 2]);
});

Deno.test("a scheduled mail is still known as a repeat once its time has passed", async () => {
  using clock = midWindow();
  const t = await start();
  const mail = { ...MAIL, scheduledAt: "2026-09-01T10:35:00Z" };
  await t.call("email_send", mail);
  clock.advance(10);
  assert.deepEqual([(await t.call("email_send", mail)).duplicate, t.delivered().length], [true, 1]);
});

Deno.test("a clean 503 is known by its reason alone, and whatever the mail says", async () => {
  for (const message of ["DNS for sandbox.test could not be checked", "Email was not sent."]) {
    const t = await start();
    const answer = { id: t.receive({}).id, text: "was not sent" };
    t.on(SEND, reply(503, { message }), 1);
    await t.fail("reply_to_message", answer, "upstream_error");
    assert.equal((await t.call("reply_to_message", answer)).duplicate, false);
  }
});

Deno.test("a refusal that leaves a pending log moves the retry to a new key", async () => {
  using _clock = midWindow();
  const t = await start();
  const mail = { ...MAIL, template: { id: "tpl_later" } };
  await t.fail("email_send", mail, "not_found");
  t.org.templates[0]!.id = "tpl_later";

  const restarted = await start({ sandbox: t.sandbox });
  assert.match((await restarted.fail("email_send", mail, "conflict")).message, /pending.*not known to be sent/);
  assert.deepEqual([(await t.call("email_send", mail)).duplicate, t.delivered().length], [false, 1]);
});

Deno.test("a rate limit or DNS 503 keeps the key, so that another replica still recognises the mail", async () => {
  using _clock = midWindow();
  for (
    const refusal of [reply(429, { message: "Too Many Requests" }), reply(503, { message: "Email was not sent. DNS" })]
  ) {
    const one = await start();
    const other = await start({ sandbox: one.sandbox });
    one.on(SEND, dropReply, 1);
    one.on(SEND, refusal, 1);
    for (const _ of [1, 2]) assert.ok((await one.raw("email_send", MAIL)).error);
    assert.deepEqual([(await other.call("email_send", MAIL)).duplicate, one.delivered().length], [true, 1]);
  }
});

Deno.test("a replayed failed log is not a sent mail, and a replay needs no marker", async () => {
  const t = await start();
  t.on(SEND, () => ({ success: true, id: "eml_1", messageId: "eml_1", status: "delivered" }), 1);
  t.on(SEND, () => ({ success: true, id: "eml_0", messageId: "eml_0", status: "failed" }), 1);
  await t.fail("email_send", MAIL, "upstream_error");
  assert.equal((await t.call("email_send", MAIL)).duplicate, true);
  assert.equal(new Set(keysOf(t)).size, 2);
});

Deno.test("a send outlives its cancelled call, so that the retry learns the outcome", async () => {
  const t = await start({ flavour: "older" });
  const controller = new AbortController();
  const release = Promise.withResolvers<void>();
  t.on(SEND, ({ signal }, pass) => release.promise.then(() => (signal.throwIfAborted(), pass())));
  const first = assert.rejects(t.call("email_send", MAIL, { signal: controller.signal }));
  await until(() => t.requests(SEND).length === 1);
  controller.abort();
  await first;
  release.resolve();
  assert.deepEqual([(await t.call("email_send", MAIL)).duplicate, t.delivered().length], [true, 1]);
});

Deno.test("the memory is bounded, and a busy caller does not push out another", () => {
  const memory = openStore(undefined).table({ name: "test", lifetimeMs: 60_000, inMemory: { perOwner: 3, inAll: 5 } });
  const kept = (caller: string) => [0, 1, 2, 3, 4, 5].filter((n) => memory.get(caller, `m${n}`));
  memory.set("quiet", "m0", true);
  for (let n = 0; n < 6; n++) memory.set("busy", `m${n}`, true);
  assert.deepEqual([kept("quiet"), kept("busy")], [[0], [3, 4, 5]]);
  for (let n = 0; n < 3; n++) memory.set("third", `m${n}`, true);
  assert.deepEqual([kept("quiet"), kept("busy"), kept("third")], [[], [4, 5], [0, 1, 2]]);
});

Deno.test("the pending log of a refused template does not hold up the same words without it", async () => {
  const t = await start();
  await t.fail("email_send", { ...MAIL, template: { id: "tpl_none" } }, "not_found");
  assert.deepEqual([(await t.call("email_send", MAIL)).duplicate, t.delivered().length], [false, 1]);
});
