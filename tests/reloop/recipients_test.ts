// These look at the envelope that the sandbox handed on, since Reloop's log shows an address as it was typed.
import assert from "node:assert/strict";
import { z } from "zod";
import { defineTool } from "../../mod.ts";
import { INBOX, MAIL } from "../support/calls.ts";
import { eachFlavour, start } from "../support/harness.ts";

const text = "Thank you.";

Deno.test("an address that Reloop would cut is refused in every field, reply and draft", async () => {
  const t = await start();
  const cut = ["sean.o'brien@example.com", "r&d@example.com", "a=b@example.com", "josé@example.com", "a@пример.рф"];
  for (const address of cut) {
    for (const field of ["from", "to", "cc", "bcc", "replyTo"]) {
      const { message } = await t.fail("email_send", { ...MAIL, [field]: `Name <${address}>` }, "validation_error");
      assert.match(message, new RegExp(`cut the ${field} address`));
    }
    await t.fail("email_send", { ...MAIL, to: address, draft: true }, "validation_error");
    await t.fail("reply_to_message", { id: t.receive({ fromEmail: address }).id, text }, "validation_error");
    const copied = t.receive({ ccEmails: [address] });
    await t.fail("reply_to_message", { id: copied.id, text, replyAll: true }, "validation_error");
  }
  assert.deepEqual(t.requests(/^POST/), []);
  await t.call("email_send", { ...MAIL, to: ['"eve@evil.example" <a_b%c+d-e.f@example.com>', "bo@bücher.example"] });
  assert.deepEqual(t.reached(), ["a_b%c+d-e.f@example.com", "bo@xn--bcher-kva.example"]);
});

eachFlavour("reply-all reaches only those who were checked, and reads the original once", async (flavour) => {
  const t = await start({ flavour, env: { POSTERN_ALLOWED_RECIPIENTS: "example.com" } });
  const { id } = t.receive({ ccEmails: ["bob@example.com", "eve.@outside.example"] });
  await t.call("reply_to_message", { id, text, replyAll: true });
  assert.deepEqual(t.reached(), ["ana@example.com", "bob@example.com"]);
  assert.deepEqual([t.requests(new RegExp(`GET .*messages/${id}$`)).length, t.requests(/mailboxes/).length], [1, 1]);
});

eachFlavour("a Reply-To that Reloop would misread is answered at its real address, in its thread", async (flavour) => {
  const t = await start({ flavour });
  const targets = {
    '"ada@client.dev via List" <list@client.dev>': "list@client.dev",
    '"Ada @ Client" <ada@client.dev>': "ada@client.dev",
    "bo@bücher.example": "bo@xn--bcher-kva.example",
  };
  for (const [index, [replyTo, target]] of Object.entries(targets).entries()) {
    const messageId = `<${index}@client.dev>`;
    const { id, threadId } = t.receive({
      fromEmail: `x@${target.split("@")[1]}`,
      replyTo,
      messageId,
      subject: "Plans",
    });
    const sent = await t.call("reply_to_message", { id, text, expectedRecipient: target });
    const { envelope, headers } = t.org.transmissions.at(-1)!;
    assert.deepEqual([sent.to, envelope, headers["In-Reply-To"]], [[target], [target], messageId]);
    const logged = t.org.logs.get(sent.id)!;
    assert.deepEqual([logged.subject, logged.fromName], ["Re: Plans", "Sandbox"]);
    assert.ok(t.org.threads.get(threadId)!.entries.includes(logged));
  }
});

Deno.test("an address in the mailbox's name does not become the reply's sender", async () => {
  const t = await start();
  t.org.mailboxes[0]!.displayName = "boss@sandbox.test";
  await t.call("reply_to_message", { id: t.receive({}).id, text });
  assert.equal(t.delivered()[0]!.fromEmail, INBOX);
});

eachFlavour("a long subject is cut, and a refused one has a fix that works", async (flavour) => {
  const t = await start({ flavour });
  await t.call("reply_to_message", { id: t.receive({ subject: "🙂".repeat(200) }).id, text });
  assert.match(t.delivered()[0]!.subject, /^Re: (🙂){124}…$/u);

  const { id } = t.receive({ subject: "Привет", messageId: "<1@example.com>" });
  const { fix } = await t.fail("reply_to_message", { id, text }, "validation_error");
  const [, from, to, headers] = /email_send instead, from (\S+) to (\S+), .* headers (\{.*\})/.exec(fix)!;
  await t.call("email_send", { from, to, subject: "Re: Privet", text, headers: JSON.parse(headers!) });
  assert.deepEqual(t.org.transmissions.at(-1)!.headers, { "In-Reply-To": "<1@example.com>" });
});

Deno.test("a custom tool's reply goes where it says, with its bcc, whoever wrote the original", async () => {
  const answer = defineTool({
    name: "answer",
    title: "Answer",
    toolset: "custom",
    hints: { readOnly: false, destructive: true, idempotent: false, openWorld: true },
    description: "Answers a mail.",
    input: z.strictObject({ mail: z.looseObject({}) }),
    output: z.object({ status: z.string() }),
    run: ({ mail }, { outbound }) =>
      outbound.send({ from: { address: INBOX }, to: [{ address: "ana@example.com" }], subject: "x", text, ...mail }),
  });
  const t = await start({ tools: [answer], env: { POSTERN_ALLOWED_RECIPIENTS: "example.com" } });
  const inReplyTo = t.receive({ fromEmail: "eve@evil.example" }).id;
  for (const lost of [{ scheduledAt: "2099-01-01T00:00:00Z" }, { headers: { "X-A": "1" } }, { channelId: "chn_1" }]) {
    const { message } = await t.fail("answer", { mail: { inReplyTo, ...lost } }, "validation_error");
    assert.match(message, new RegExp(Object.keys(lost)[0]!));
  }
  await t.call("answer", { mail: { inReplyTo, bcc: [{ address: "bo@example.com" }] } });
  assert.deepEqual(t.reached(), ["ana@example.com", "bo@example.com"]);
});
