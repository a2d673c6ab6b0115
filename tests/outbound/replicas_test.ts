// A retry that reaches a process with no memory of the first attempt.
import assert from "node:assert/strict";
import { createSandbox, type Sandbox } from "../../src/sandbox/mod.ts";
import type { Trouble } from "../../src/sandbox/wire.ts";
import { KEY, MAIL } from "../support/calls.ts";
import { clockAt } from "../support/clock.ts";
import { eachFlavour, reply, start } from "../support/harness.ts";

const beforeTheHour = () => clockAt("2026-09-01T10:45:00Z");
const welcome = (name: string) => ({ ...MAIL, template: { id: "tpl_welcome", variables: { name } } });

/** Calls a tool in a new process, and gives `duplicate` or the error's code. */
async function afresh(sandbox: Sandbox, input: object, tool = "email_send") {
  const t = await start({ sandbox });
  const { data, error } = await t.raw(tool, input);
  if (tool === "email_send" && !("scheduledAt" in input)) assert.ok(t.seen.length <= 3, `${t.seen.length} requests`);
  return data.duplicate ?? error.code;
}

eachFlavour("a mail or reply is known for an hour, across the clock hour", async (flavour) => {
  using clock = beforeTheHour();
  const t = await start({ flavour });
  const answer = { id: t.receive({}).id, text: "Hi" };
  await t.call("email_send", { ...MAIL, to: "Ada <ADA@example.com>" });
  await t.call("reply_to_message", answer);
  for (const isRepeat of [true, false]) {
    clock.advance(31);
    assert.deepEqual([await afresh(t.sandbox, MAIL), await afresh(t.sandbox, answer, "reply_to_message")], [
      isRepeat,
      isRepeat,
    ]);
  }
  assert.equal(t.delivered().length, 4);
});

eachFlavour("a mail that only resembles a logged one is sent", async (flavour) => {
  using clock = beforeTheHour();
  const t = await start({ flavour });
  await t.call("email_send", MAIL);
  await t.call("email_send", welcome("Ada"));
  clock.advance(30);
  const changes = [
    { text: "Other words" },
    { html: "<p>More</p>" },
    { to: [MAIL.to, "bo@example.com"] },
    { from: "Desk <inbox@sandbox.test>" },
    { replyTo: "desk@sandbox.test" },
    { attachments: [{ filename: "a.txt", text: "A" }] },
    { tags: [{ name: "a", value: "b" }] },
    { idempotencyKey: "again" },
    { idempotencyKey: "and again" },
    welcome("Bo"),
  ];
  for (const change of changes) {
    const fresh = await start({ sandbox: t.sandbox });
    assert.equal((await fresh.call("email_send", { ...MAIL, ...change })).duplicate, false, JSON.stringify(change));
  }
  assert.equal(t.delivered().length, 2 + changes.length);
});

eachFlavour("the same words answer another mail, in another thread or later in the same one", async (flavour) => {
  using clock = beforeTheHour();
  const t = await start({ flavour });
  const [one, other] = [t.receive({ subject: "Order", messageId: "<1@example.com>" }), t.receive({ subject: "Order" })];
  await t.call("reply_to_message", { id: one.id, text: "Thanks" });
  clock.advance(20);
  const followUp = t.receive({ subject: "Re: Order", inReplyTo: "<1@example.com>" });
  for (const { id } of [other, followUp]) {
    assert.equal(await afresh(t.sandbox, { id, text: "Thanks" }, "reply_to_message"), false);
  }
});

Deno.test("what the log cannot tell apart is known by the last hour's key", async () => {
  using clock = beforeTheHour();
  const t = await start();
  const keyed = (idempotencyKey: string) => ({ ...MAIL, idempotencyKey });
  const mails = [keyed("k"), welcome("Ada"), { ...MAIL, scheduledAt: "2026-09-02T00:00:00Z" }];
  const answer = { id: t.receive({}).id, text: "Hi", idempotencyKey: "k" };
  for (const mail of mails) await t.call("email_send", mail);
  await t.call("reply_to_message", answer);
  clock.advance(30);
  for (const mail of mails) assert.equal(await afresh(t.sandbox, mail), true);
  assert.equal(await afresh(t.sandbox, answer, "reply_to_message"), true);
  assert.equal(await afresh(t.sandbox, keyed("new")), false);
  clock.advance(50);
  assert.equal(await afresh(t.sandbox, keyed("new")), true);
  assert.deepEqual([t.delivered().length, t.org.scheduled.length], [4, 1]);
});

Deno.test("the key of the first release is recognised in the next hour", async () => {
  using clock = clockAt("2026-09-01T10:30:00Z");
  const sandbox = createSandbox();
  const headers = {
    "x-api-key": KEY,
    "user-agent": "postern/0.1.0",
    "idempotency-key": "postern.Kxvs6opt3iaq0VyMIPol9pbOvuEJrznvZGOljFr4AJQ.496738.0",
  };
  await sandbox.fetch(
    new Request("http://127.0.0.1/api/mail/v1/send", { method: "POST", headers, body: JSON.stringify(MAIL) }),
  );
  clock.advance(45);
  assert.equal(await afresh(sandbox, { ...MAIL, idempotencyKey: "order-7" }), true);
});

Deno.test("a refusal that one replica alone saw does not change the key", async () => {
  using _clock = beforeTheHour();
  const t = await start();
  for (const status of [400, 402, 403, 422]) {
    const mail = { ...MAIL, idempotencyKey: `k${status}` };
    t.on(/send/, reply(status, { message: "No" }), 1);
    assert.ok((await t.raw("email_send", mail)).error);
    await t.call("email_send", mail);
    assert.equal(await afresh(t.sandbox, mail), true);
  }
});

Deno.test("a failure to transmit stops another process too, until a new key is given", async () => {
  using _clock = beforeTheHour();
  let trouble: Trouble | undefined = "transmit_fails";
  const t = await start({ troubleFor: () => trouble });
  const mails = [MAIL, { ...welcome("Ada"), subject: "Welcome" }, { ...MAIL, subject: "Keyed", idempotencyKey: "k" }];
  for (const mail of mails) await t.fail("email_send", mail, "upstream_error");
  trouble = undefined;
  for (const mail of mails) {
    assert.equal(await afresh(t.sandbox, mail), "conflict");
    assert.equal(await afresh(t.sandbox, { ...mail, idempotencyKey: "checked" }), false);
  }
});

Deno.test("an unreadable log stops no send, and the sent list stands in for a missing one", async () => {
  const t = await start({ flavour: "older" });
  t.on(/logs|sent/, reply(500, "down"));
  assert.equal((await t.call("email_send", MAIL)).duplicate, false);
  const other = await start({ sandbox: t.sandbox });
  other.on(/logs/, reply(404, "NOT_FOUND"));
  assert.equal((await other.call("email_send", MAIL)).duplicate, true);
});

Deno.test("a send that was keyed in one hour and logged in the next is still known", async () => {
  using clock = clockAt("2026-09-01T10:59:59Z");
  const t = await start();
  const mail = { ...MAIL, idempotencyKey: "k" };
  t.on(/send/, (_seen, pass) => (clock.advance(0.5), pass()));
  await t.call("email_send", mail);
  assert.equal(await afresh(t.sandbox, mail), true);
});

Deno.test("an attempt that is made again in the next hour is known to another process", async () => {
  using clock = beforeTheHour();
  const t = await start();
  t.on(/send/, reply(502, "Bad Gateway"), 1);
  await t.fail("email_send", welcome("Ada"), "upstream_error");
  clock.advance(30);
  assert.equal((await t.call("email_send", welcome("Ada"))).duplicate, false);
  assert.equal(await afresh(t.sandbox, welcome("Ada")), true);
});
