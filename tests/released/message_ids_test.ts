// A repeat is known by its Message-ID in Sent, so these must stay as the released code made them.
import assert from "node:assert/strict";
import { startWorld } from "../behaviour/world.ts";
import { clockAt } from "../support/clock.ts";
import { start } from "../support/harness.ts";

const ORIGINAL = `From: Ana Lima <ana@example.com>
To: desk@example.test, Bo <bo@example.com>, alice+tag@example.test
Reply-To: ana@example.com, cy@example.com
Subject: AW: Re: Dates
Message-ID: <1@example.com>
Date: Thu, 5 Mar 2026 08:12:00 +0000
Content-Type: text/html

<p>Friday?</p>
`;

const RELEASED = [
  "<8df04c197474def2a35e58b0f4e7be70.sent@example.test>",
  "<729f1fbd6104b0bee29089dd9042b46d.sent@example.test>",
  "<ff6be02fb52f14031d13ed7682b4259d.sent@example.test>",
  "<340fd7fa603f1d6dc3c7cedb4b3aeab5.sent@example.test>",
];

Deno.test("a mail keeps its Message-ID whatever is added to it", async () => {
  const env = { POSTERN_SIGNATURE: "Alice", POSTERN_TIMEZONE: "Asia/Tokyo" };
  const accounts = { POSTERN_ACCOUNT: "Alice <alice@example.test>", POSTERN_ALIASES: "Desk <desk@example.test>" };
  await using t = await startWorld("own mailbox", { env: { ...accounts, ...env } });
  await t.server!.deliver(ORIGINAL, { date: "2026-03-06T00:00:00Z" });
  const [{ id }] = (await t.call("read_mailbox")).messages;
  using _clock = clockAt("2026-12-31T08:30:00Z");
  await t.call("reply_to_message", { id, text: "Yes." });
  await t.call("reply_to_message", { id, html: "<p>Yes.</p>", replyAll: true, cc: "di@example.com" });
  await t.call("email_send", { to: "bo@example.com", forwardId: id, text: "See below." });
  await t.call("email_send", { from: "desk@example.test", to: "bo@example.com", subject: "Hi", html: "<p>Hi</p>" });
  assert.deepEqual((await t.left()).map(({ headers }) => headers["message-id"]), RELEASED);
});

Deno.test("on Reloop, a reply that left with no quote or signature is still a repeat in another process and hour", async () => {
  using clock = clockAt("2026-09-01T10:45:00Z");
  const before = await start();
  const reply = { id: before.receive({ subject: "Dates", textBody: "Friday?" }).id, text: "Yes." };
  await before.call("reply_to_message", { ...reply, quote: false });
  clock.advance(30);
  const after = await start({ sandbox: before.sandbox, env: { POSTERN_SIGNATURE: "Alice" } });
  assert.deepEqual([(await after.call("reply_to_message", reply)).duplicate, before.delivered().length], [true, 1]);
});
