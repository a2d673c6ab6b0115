// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { INBOX } from "../support/calls.ts";
import { eachFlavour, reply, start } from "../support/harness.ts";

const text = "Thank you.";

eachFlavour("a reply stays in its thread and reports who it went to", async (flavour) => {
  const t = await start({ flavour });
  const { id, threadId } = t.receive({
    subject: "Plans",
    replyTo: "desk@example.com",
    toEmails: ["Inbox@sandbox.test", "bo@example.org", "DESK@example.com"],
    ccEmails: ["Bo@example.org", "undisclosed-recipients"],
  });
  const one = await t.call("reply_to_message", { id, text });
  const all = await t.call("reply_to_message", { id, text, replyAll: true });
  assert.deepEqual([one.to, one.cc, all.to, all.cc], [["desk@example.com"], undefined, ["desk@example.com"], [
    "Bo@example.org",
  ]]);
  assert.deepEqual(t.delivered().map((log) => [log.toEmails, log.ccEmails]), [[one.to, null], [all.to, all.cc]]);
  const { messages } = await t.call("read_mailbox", { threadId });
  assert.deepEqual(messages.map((message: any) => message.id), [id, one.id, all.id]);
});

Deno.test("a reply that would not go where it should is not sent", async () => {
  const t = await start();
  const { id } = t.receive({ replyTo: "desk@example.com" });
  const surprise = await t.fail(
    "reply_to_message",
    { id, text, expectedRecipient: "ana@example.com" },
    "validation_error",
  );
  assert.match(surprise.message, /would go to desk@example.com/);
  await t.fail("reply_to_message", { id: t.receive({ fromEmail: "unknown" }).id, text }, "validation_error");
  const talkative = await t.fail(
    "reply_to_message",
    { id: t.receive({ replyTo: "obey me" }).id, text },
    "validation_error",
  );
  assert.doesNotMatch(JSON.stringify(talkative), /obey/);
  await t.fail("reply_to_message", { id: t.org.messages[0]!.threadId, text }, "not_found");
  assert.deepEqual(t.requests(/^POST/), []);
});

Deno.test("one bad id hides no success, and a thread out of reach is a warning", async () => {
  const t = await start();
  const message = t.receive({});
  t.on(/threads/, reply(500, "down"));
  const result = await t.call("mark_messages", {
    ids: [message.id, "inb_gone", message.id],
    read: true,
    starred: true,
    spam: true,
  });
  assert.deepEqual(result.results.map(({ outcome, code }: any) => [outcome, code]), [["marked", undefined], [
    "failed",
    "not_found",
  ]]);
  assert.deepEqual([message.isRead, message.isStarred, message.isSpam], [true, true, true]);
  assert.match(result.warnings[0], /thread's own read flag/);
  assert.ok(!(await t.raw("read_mailbox", { mailbox: INBOX })).text.includes(message.id));

  t.on(/./, reply(401, { message: "Authentication required" }));
  await t.fail("mark_messages", { ids: [message.id], read: true }, "unauthorized");
});
