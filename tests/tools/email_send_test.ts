import assert from "node:assert/strict";
import { INBOX, MAIL, unfenced } from "../support/calls.ts";
import { eachFlavour, reply, start, until } from "../support/harness.ts";

const inAnHour = () => new Date(Date.now() + 3_600_000).toISOString();

Deno.test("the wire is snake_case, with one address a string", async () => {
  const t = await start();
  await t.call("email_send", {
    ...MAIL,
    from: "Acme, Inc. (Desk) <inbox@SANDBOX.test>\n",
    to: '"Lovelace, Ada" <Ada@Example.com>; bo@bücher.example',
    replyTo: "help@sandbox.test",
    channelId: "chn_1",
    template: { id: "tpl_welcome", variables: { name: "Ada", seats: 5 } },
  });
  assert.deepEqual(t.requests(/send/)[0]!.body, {
    ...MAIL,
    from: '"Acme, Inc. (Desk)" <inbox@sandbox.test>',
    to: ['"Lovelace, Ada" <Ada@example.com>', "bo@xn--bcher-kva.example"],
    reply_to: ["help@sandbox.test"],
    channel_id: "chn_1",
    template: { id: "tpl_welcome", variables: { name: "Ada", seats: 5 } },
  });
});

eachFlavour("a silently dropped recipient is a warning, and unsubscribed ones are still mailed", async (flavour) => {
  const t = await start({ flavour });
  const sent = await t.call("email_send", {
    ...MAIL,
    to: "Reader <former-reader@example.com>",
    cc: "Bounced@example.com",
  });
  assert.deepEqual(sent.warnings, ["Not sent to Bounced@example.com: Reloop drops blocked and suppressed addresses."]);
  await t.fail("email_send", { ...MAIL, to: "bounced@example.com" }, "validation_error");
  const { message } = await t.call("read_message", { id: sent.id });
  assert.deepEqual([message.status, message.sent, unfenced(message.body)], ["delivered", true, MAIL.text]);
});

Deno.test("a send that went out is never reported as failed", async () => {
  const t = await start();
  t.on(/logs/, reply(500, "down"));
  assert.equal((await t.call("email_send", { ...MAIL, cc: "b@example.com" })).status, "sent");
  t.on(/send/, reply(201, { success: true, id: 7, timestamp: null }));
  assert.deepEqual(await t.call("email_send", MAIL), { status: "sent", duplicate: false });
});

eachFlavour("mail scheduled from a mailbox really waits", async (flavour) => {
  const t = await start({ flavour });
  const scheduledAt = inAnHour();
  const mail = { ...MAIL, from: "Other Name <INBOX@sandbox.test>", scheduledAt };
  const sent = await t.call("email_send", mail);
  assert.deepEqual([sent.status, sent.timestamp, t.delivered()], ["scheduled", scheduledAt, []]);
  assert.match(sent.warnings[0], /mailbox's own name/);
  assert.equal((await t.call("email_send", mail)).duplicate, true);
  assert.equal(t.org.scheduled.length, 1);

  t.org.scheduled[0]!.sendAt = Date.now();
  await until(async () => (await t.call("list_mailboxes"), t.delivered().length === 1));
});

Deno.test("other scheduled mail is refused, unless the operator vouches for the send route", async () => {
  const t = await start();
  const vouched = await start({ env: { POSTERN_NATIVE_SCHEDULING: "true" } });
  for (const change of [{ from: "noreply@sandbox.test" }, { replyTo: INBOX }, { tags: [{ name: "a", value: "b" }] }]) {
    const mail = { ...MAIL, ...change, scheduledAt: inAnHour() };
    assert.match((await t.fail("email_send", mail, "validation_error")).fix, /mailbox.*POSTERN_NATIVE_SCHEDULING/);
    await vouched.call("email_send", mail);
    assert.equal(vouched.requests(/mail\/v1\/send/).at(-1)!.body.scheduled_at, mail.scheduledAt);
  }
  assert.deepEqual(t.requests(/^POST/), []);
});

Deno.test("scheduledAt must be an unambiguous time in the future", async () => {
  const t = await start();
  for (const scheduledAt of ["2020-01-01T00:00:00Z", "2099-01-01T09:00:00", "2099-02-30T09:00:00Z", "tomorrow"]) {
    await t.fail("email_send", { ...MAIL, scheduledAt }, "validation_error");
  }
  for (const scheduledAt of ["2099-01-01T10:00:00+01:00", "2099-01-01 09:00z", "2099-01-01T04:00-0500"]) {
    assert.equal((await t.call("email_send", { ...MAIL, scheduledAt })).timestamp, "2099-01-01T09:00:00.000Z");
  }
});

Deno.test("an install that sends scheduled mail at once is not reported as waiting", async () => {
  const t = await start();
  t.on(/messages\/send/, reply(200, { success: true, id: "eml_1", status: "sent" }));
  const sent = await t.call("email_send", { ...MAIL, scheduledAt: inAnHour() });
  assert.deepEqual([sent.status, sent.warnings], ["sent", ["Reloop sent it at once, without waiting."]]);
});

Deno.test("scheduling from a domain that cannot send now is a warning", async () => {
  const t = await start();
  assert.equal((await t.call("email_send", { ...MAIL, scheduledAt: inAnHour() })).warnings, undefined);
  t.org.domains[0]!.status = "failed";
  const { warnings } = await t.call("email_send", { ...MAIL, text: "Later", scheduledAt: inAnHour() });
  assert.match(warnings[0], /sandbox.test cannot send mail now.*verify_domain/);
});

eachFlavour("a refusal names the field, and its fix is the agent's to carry out", async (flavour) => {
  const t = await start({ flavour });
  const refusals: [object, string, RegExp][] = [
    [{ subject: "🙂".repeat(200) }, "validation_error", /subject.*255/],
    [{ template: { id: "tpl_welcome", variables: { name: "x".repeat(2001) } } }, "validation_error", /"name".*2000/],
    [{ template: { id: "tpl_none" } }, "not_found", /Template not found Ask the user for the template's id/],
    [{ from: "a@elsewhere.example" }, "not_found", /list_domains/],
    [{ subject: "Привет" }, "validation_error", /Latin letters/],
    [{ text: "https://bit.ly/x" }, "validation_error", /full address/],
  ];
  for (const [change, code, words] of refusals) {
    const { message, fix } = await t.fail("email_send", { ...MAIL, ...change }, code);
    assert.match(`${message} ${fix}`, words);
  }
});

Deno.test("a template needs no subject", async () => {
  const t = await start();
  await t.call("email_send", { from: INBOX, to: INBOX, template: { id: "tpl_welcome", variables: { name: "Ada" } } });
  assert.equal(t.org.messages.at(-1)!.subject, "Welcome, Ada");
});

Deno.test("mail to the sandbox's bouncing address comes back", async () => {
  const t = await start();
  const { id } = await t.call("email_send", { ...MAIL, to: "bounce@sandbox.test" });
  assert.equal((await t.call("read_message", { id })).message.status, "bounced");
  assert.match((await t.call("read_mailbox", { mailbox: INBOX })).messages[0].subject, /Undelivered/);
});

eachFlavour("a cancelled mail can be scheduled again, once", async (flavour) => {
  const t = await start({ flavour });
  const mail = { ...MAIL, scheduledAt: new Date(Date.now() + 86_400_000).toISOString() };
  const first = await t.call("email_send", mail);
  await t.call("mark_messages", { ids: [first.id], moveTo: "trash" });
  const [second, retry] = [await t.call("email_send", mail), await t.call("email_send", mail)];
  assert.deepEqual([second.duplicate, retry.duplicate, retry.id], [false, true, second.id]);
  assert.notEqual(second.id, first.id);
  assert.equal(t.org.scheduled.length, 1);
});
