// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { INBOX } from "../support/calls.ts";
import { start } from "../support/harness.ts";
import { failing, idsOf, minute, openInbox } from "./open_inbox.ts";

Deno.test("a count past the cap is atLeast and says where it stopped, and a period within it is exact", async () => {
  const t = await start({ mail: [] });
  for (let n = 0; n < 1100; n++) t.receive({ fromEmail: `shop${n % 2}@example.com`, createdAt: minute(n) });
  const all = await t.call("read_mailbox", { view: "senders" });
  assert.deepEqual([all.total, all.atLeast, all.senders.map(({ count }: any) => count)], [undefined, 1000, [500, 500]]);
  assert.match(all.warnings.join(), /1,?000 received mails/);
  assert.ok(t.seen.length < 40, `${t.seen.length} requests`);
  assert.equal((await t.call("read_mailbox", { view: "senders", until: minute(200) })).total, 200);
});

Deno.test("telling bulk mail stops within the rate limit, says so, and goes on at the next call", async () => {
  const t = openInbox();
  for (let n = 0; n < 300; n++) t.receive({ createdAt: minute(n) });
  const ask = () => t.inbox.find({ folder: "inbox", only: ["people"], limit: 1, purpose: "list" });
  const first = await ask();
  assert.deepEqual([first.matched!.count, t.routes.length < 300], [250, true]);
  assert.match(first.gaps.join(), /^50 mails were not checked/);
  assert.partialDeepStrictEqual(await ask(), { matched: { count: 300 } });
});

Deno.test("an outsider's spam answers nothing, and a mail that cannot be checked is a gap", async () => {
  const t = openInbox();
  const question = t.receive({ messageId: "<q@x>", toEmails: [INBOX], createdAt: minute(1) });
  t.receive({ fromEmail: "eve@spam.example", isSpam: true, inReplyTo: "<q@x>", createdAt: minute(2) });
  const ask = () => t.inbox.find({ folder: "inbox", only: ["unanswered"], limit: 5, purpose: "list" });
  assert.deepEqual(idsOf((await ask()).rows), [question.id]);
  t.hooks.before = failing(/messages\/batch/, 404);
  const { rows, gaps } = await ask();
  assert.match(`${rows.length} ${gaps}`, /^0 1 mails could not be checked/);
});
