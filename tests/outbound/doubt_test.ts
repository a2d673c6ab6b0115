// One process, after an attempt whose outcome it did not learn.
import assert from "node:assert/strict";
import type { Trouble } from "../../src/sandbox/wire.ts";
import { MAIL } from "../support/calls.ts";
import { clockAt } from "../support/clock.ts";
import { dropReply, eachFlavour, reply, start } from "../support/harness.ts";

const SEND = /POST .*(send|reply)$/;
const LOG = /GET .*(logs|sent)/;
const neverArrives = reply(502, "Bad Gateway");
const welcome = (name: string) => ({ ...MAIL, template: { id: "tpl_welcome", variables: { name } } });

eachFlavour("a mail whose answer was lost is found in the log, with the recipients that it lost", async (flavour) => {
  const t = await start({ flavour });
  const inputs = [
    ["email_send", { ...MAIL, subject: "50% of C:\\temp_1", cc: "bounced@example.com" }],
    ["email_send", { ...MAIL, idempotencyKey: "k", tags: [{ name: "a", value: "b" }] }],
    ["reply_to_message", { id: t.receive({ subject: "RE: Plans" }).id, text: "Hi" }],
  ] as const;
  const warnings = [];
  for (const [tool, input] of inputs) {
    t.on(SEND, dropReply, 1);
    assert.match((await t.fail(tool, input, "network_error")).fix, /may have happened.*retry with unchanged input/);
    const again = await t.call(tool, input);
    assert.deepEqual([again.duplicate, again.id], [true, t.delivered().at(-1)!.id]);
    warnings.push(...again.warnings);
  }
  assert.match(warnings.join(), /Not sent to bounced@example.com/);
  assert.deepEqual([t.requests(SEND).length, t.delivered().length], [3, 3]);
});

eachFlavour("a look-alike in the log is not taken for the mail in doubt", async (flavour) => {
  using _clock = clockAt("2026-09-01T10:30:00Z");
  const t = await start({ flavour });
  const other = await start({ sandbox: t.sandbox });
  await other.call("email_send", MAIL);
  const doubted = [{ ...MAIL, idempotencyKey: "again" }, { ...MAIL, text: "Other words" }, welcome("Ada")];
  t.on(SEND, neverArrives, doubted.length);
  for (const mail of doubted) await t.fail("email_send", mail, "upstream_error");
  await t.call("email_send", { ...MAIL, idempotencyKey: "third" });
  await other.call("email_send", { ...welcome("Bo"), text: "Hello Bo" });
  for (const mail of doubted) await t.fail("email_send", mail, "conflict");
  await other.call("email_send", welcome("Bo"));
  await t.fail("email_send", welcome("Ada"), "conflict");
  assert.equal(t.delivered().length, 4);
});

eachFlavour("an attempt that left no log is made again only once it cannot still be on its way", async (flavour) => {
  using clock = clockAt("2026-09-01T10:58:00Z");
  const t = await start({ flavour });
  t.on(SEND, neverArrives, 1);
  await t.fail("email_send", MAIL, "upstream_error");
  assert.match((await t.fail("email_send", MAIL, "conflict")).fix, /read_mailbox.*new idempotencyKey/);
  clock.advance(5);
  t.on(LOG, reply(500, "down"), 2);
  await t.fail("email_send", MAIL, "conflict");
  t.on(SEND, ({ body }, pass) => body.text ? reply(402, "Quota")() : pass(), 2);
  assert.match((await t.fail("email_send", MAIL, "quota_exceeded")).fix, /earlier attempt.*may have sent/);
  assert.deepEqual([(await t.call("email_send", MAIL)).duplicate, t.delivered().length], [false, 1]);
});

Deno.test("having seen a replay is no reason to resend after Reloop has lost the key", async () => {
  using clock = clockAt("2026-09-01T10:10:00Z");
  let trouble: Trouble | undefined;
  const t = await start({ troubleFor: () => trouble });
  const seen = { ...MAIL, subject: "Seen", idempotencyKey: "k" };
  await (await start({ sandbox: t.sandbox })).call("email_send", seen);
  assert.equal((await t.call("email_send", seen)).duplicate, true);

  const answer = { id: t.receive({}).id, text: "Hi" };
  t.on(SEND, dropReply, 2);
  trouble = "transmit_fails";
  await t.fail("email_send", MAIL, "network_error");
  trouble = "cache_down";
  await t.fail("reply_to_message", answer, "network_error");
  clock.advance(20);
  assert.equal((await t.call("reply_to_message", answer)).duplicate, true);
  assert.match((await t.fail("email_send", MAIL, "conflict")).why, /as failed.*read_message with the id eml_/);
  t.on(LOG, reply(500, "down"));
  await t.fail("email_send", MAIL, "conflict");
  assert.equal(t.reached().length, 3);
  assert.equal((await t.call("email_send", { ...MAIL, idempotencyKey: "checked" })).duplicate, false);
});

eachFlavour("where the log cannot tell, the key is asked, by a request that cannot send", async (flavour) => {
  const t = await start({ flavour });
  t.on(LOG, reply(404, "NOT_FOUND"));
  for (const mail of [MAIL, welcome("Ada"), { ...MAIL, scheduledAt: "2099-01-01T00:00:00Z" }]) {
    t.on(SEND, dropReply, 1);
    await t.fail("email_send", mail, "network_error");
    const { data, error } = await t.raw("email_send", mail);
    assert.equal(data.duplicate ?? error.code, flavour === "newer" ? true : "conflict");
  }
  assert.deepEqual([t.reached(), t.org.scheduled.length], [[MAIL.to, MAIL.to], 1]);
});
