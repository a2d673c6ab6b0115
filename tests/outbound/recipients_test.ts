import assert from "node:assert/strict";
import { MAIL } from "../support/calls.ts";
import { start } from "../support/harness.ts";

const env = { POSTERN_ALLOWED_RECIPIENTS: "@Team.example, Boss@partner.example, bücher.example" };

Deno.test("listed addresses and domains can be mailed, however they are written", async () => {
  const t = await start({ env });
  const to = ["A@TEAM.example", "The Boss <boss@Partner.example>", "x@team.example., y@xn--bcher-kva.example"];
  await t.call("email_send", { ...MAIL, to, cc: '"x@other.example" <z@team.example>' });
  assert.deepEqual(t.requests(/send/)[0]!.body.cc, ["z@team.example"]);
});

Deno.test("no spelling gets another recipient past the list", async () => {
  const t = await start({ env });
  const outside = [
    "x@other.example",
    "intern@partner.example",
    "x@team.example.other.example",
    "x@myteam.example",
    "x@sub.team.example",
    "x@tеam.example",
    '"a@team.example" <x@other.example>',
    "a@team.example <x@other.example>",
    "a@team.example, x@other.example",
    "a@team.example; x@other.example",
    "Team: a@team.example, x@other.example;",
    "x%other.example@team.example",
  ];
  const unreadable = [
    "a@team.example x@other.example",
    "x@other.example (a@team.example)",
    "<a@team.example> <x@other.example>",
    '"x@other.example"@team.example',
    "x@other.example@team.example",
    "a@team.example\r\nBcc: x@other.example",
    "x@other.example\0@team.example",
    "x@[127.0.0.1]",
    "john smith@team.example",
    "John <john smith@team.example>",
    "Ana <a@team.example> and Bo <b@team.example>",
    "a@team.example and Bo <b@team.example>",
    "Bo <b@team.example> c@team.example",
    "a@team.example:b@team.example",
    "a\u{e0100}@team.example",
    "",
  ];
  for (const field of ["to", "cc", "bcc"]) {
    const mailTo = (address: string) => ({ ...MAIL, to: "a@team.example", [field]: [address] });
    for (const address of outside) {
      assert.match(
        (await t.fail("email_send", mailTo(address), "blocked_by_policy")).fix,
        /POSTERN_ALLOWED_RECIPIENTS/,
      );
    }
    for (const address of unreadable) await t.fail("email_send", mailTo(address), "validation_error");
  }
  assert.deepEqual(t.seen, []);
});

Deno.test("headers cannot address a mail, and nothing can start a new header", async () => {
  const t = await start();
  const names = [
    "Bcc",
    "tO",
    "Resent-To",
    "Reply-To",
    "Sender",
    "X-Envelope-To",
    "Disposition-Notification-To",
    "Cc ",
    "A: b\nBcc",
  ];
  const changes = [
    ...names.map((name) => ({ headers: { [name]: "x@other.example" } })),
    { headers: { "X-Note": "a\nBcc: x@other.example" } },
    { subject: "Hi\rBcc: x@other.example" },
    { subject: "Hi\u2028there" },
    { from: "A\nB <inbox@sandbox.test>" },
    { from: "a@sandbox.test, b@sandbox.test" },
  ];
  for (const change of changes) await t.fail("email_send", { ...MAIL, ...change }, "validation_error");
  assert.deepEqual(t.seen, []);
});

Deno.test("a reply is checked where it would really go", async () => {
  const t = await start({ env });
  const answer = (mail: object, extra = {}) => ({
    id: t.receive({ fromEmail: "a@team.example", ...mail }).id,
    text: "Hi",
    ...extra,
  });
  await t.fail(
    "reply_to_message",
    answer({ replyTo: "x@other.example" }, { expectedRecipient: "x@other.example" }),
    "blocked_by_policy",
  );
  await t.fail("reply_to_message", answer({ replyTo: "a@team.example, x@other.example" }), "blocked_by_policy");
  await t.fail("reply_to_message", answer({ ccEmails: ["x@other.example"] }, { replyAll: true }), "blocked_by_policy");
  assert.deepEqual(t.delivered(), []);
  await t.call("reply_to_message", answer({ replyTo: '"x <x@other.example>" <a@team.example>' }));
  assert.deepEqual(t.delivered().map(({ toEmails }) => toEmails), [["a@team.example"]]);
  await t.call("reply_to_message", answer({ ccEmails: ["x@other.example"] }));
  await t.call("reply_to_message", answer({ fromEmail: "x@other.example", replyTo: "boss@partner.example" }));
});
