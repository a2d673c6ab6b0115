import assert from "node:assert/strict";
import { eachFlavour } from "../support/harness.ts";
import { failing, idsOf, minute, openInbox } from "./open_inbox.ts";

const outcomesOf = (changed: { outcome: string; error?: { code: string } }[]) =>
  changed.map(({ outcome, error }) => error?.code ?? outcome);
const threadFetches = (routes: string[]) => routes.filter((route) => /^GET .*threads\//.test(route));

eachFlavour("the other mail that a read flag reaches is named, and only that", async (flavour) => {
  const t = openInbox(flavour);
  const first = t.receive({ messageId: "<1@x>" });
  const [named, twin] = [t.receive({ messageId: "<2@x>", inReplyTo: "<1@x>" }), t.receive({ inReplyTo: "<1@x>" })];
  const followUp = t.receive({ inReplyTo: "<2@x>" });
  await t.inbox.change([named.id], { read: true });
  const swept = flavour === "newer" ? [followUp, twin, first] : [twin];
  assert.deepEqual([followUp, twin, first].filter(({ isRead }) => isRead), swept);
  assert.deepEqual(t.warned().match(/inb_\w+/g), idsOf(swept));
});

Deno.test("on an older install that includes another person's answer to the same mail of ours", async () => {
  const t = openInbox("older");
  const [ana, bo, cy] = [1, 2, 3].map(() => t.receive({ inReplyTo: "<newsletter@sandbox.test>" }));
  await t.inbox.change([bo!.id], { read: true });
  assert.deepEqual(t.warned().match(/inb_\w+/g), [cy!.id, ana!.id]);
});

Deno.test("a follow-up that arrives during the change is named too", async () => {
  const t = openInbox();
  const { id } = t.receive({ messageId: "<1@x>" });
  t.hooks.before = (route) => route.startsWith("PATCH") && t.receive({ inReplyTo: "<1@x>" });
  await t.inbox.change([id], { read: true });
  assert.deepEqual(t.warned().match(/inb_\w+/g), [t.org.messages[1]!.id]);
});

Deno.test("on an older install a thread is read once all its mail is, and unread again with any", async () => {
  const t = openInbox("older");
  const [first, second] = [t.receive({ messageId: "<1@x>" }), t.receive({ inReplyTo: "<1@x>" })];
  const mark = async (ids: string[], read: boolean) => {
    await t.inbox.change(ids, { read });
    return [first.isRead, second.isRead, t.org.threads.get(first.threadId)!.isRead];
  };
  assert.deepEqual(await mark([first.id], true), [true, false, false]);
  assert.deepEqual(await mark([second.id], true), [true, true, true]);
  assert.deepEqual(await mark([first.id], false), [false, true, false]);
  assert.equal(t.warned(), "");
});

eachFlavour("filing names the mail that goes along, however far down the thread lies", async (flavour) => {
  const t = openInbox(flavour);
  const earlier = t.receive({ messageId: "<1@x>", isRead: true, createdAt: minute(0) });
  const [one, two, unseen] = [1, 2, 3].map((n) => t.receive({ inReplyTo: "<1@x>", createdAt: minute(n) }));
  for (let n = 0; n < 400; n++) t.receive({ createdAt: minute(10 + n) });
  assert.deepEqual(outcomesOf(await t.inbox.change([one!.id, two!.id], { moveTo: "archive" })), ["marked", "marked"]);
  assert.match(t.warned(), new RegExp(`in archive too: ${unseen!.id} \\(was unread\\), ${earlier.id}\\.$`));
  assert.deepEqual([t.org.threads.get(earlier.threadId)!.status, t.org.messages.length], ["archived", 404]);
  // An older install refuses the first try, which is by the mail's id.
  assert.equal(threadFetches(t.routes).length, flavour === "newer" ? 1 : 2);
});

for (
  const [above, change] of [
    [0, { read: true }],
    [0, { read: true, starred: true, moveTo: "archive" }],
    [1300, { read: true, starred: true, moveTo: "archive" }],
    [3000, { read: true, moveTo: "archive" }],
    [3000, { spam: true }],
  ] as const
) {
  Deno.test(`${JSON.stringify(change)} on 100 threads under ${above} newer mails takes 120 requests at most`, async () => {
    const t = openInbox();
    const mails = Array.from({ length: 100 }, (_, n) => t.receive({ createdAt: minute(n) }));
    for (const { threadId, createdAt } of mails) t.logSent({ createdAt }, threadId);
    for (let n = 0; n < above; n++) t.receive({ createdAt: minute(100 + n) });
    assert.deepEqual(new Set(outcomesOf(await t.inbox.change(idsOf(mails), change))), new Set(["marked"]));
    assert.ok(t.routes.length <= 120, `${t.routes.length} requests`);
    for (const { isRead, isStarred, isSpam, threadId } of mails) {
      const isArchived = t.org.threads.get(threadId)!.status === "archived";
      assert.deepEqual(
        [isRead, isStarred, isSpam, isArchived],
        ["read", "starred", "spam", "moveTo"].map((name) => name in change),
      );
    }
    assert.equal(t.warned(), "");
  });
}

Deno.test("a thread past the size cap is asked for once, and the result says that it was not checked", async () => {
  const t = openInbox();
  const mails = Array.from(
    { length: 5 },
    (_, n) => t.receive({ messageId: "<1@x>", inReplyTo: "<1@x>", createdAt: minute(n) }),
  );
  for (let n = 0; n < 300; n++) t.receive({ createdAt: minute(10 + n) });
  const huge = { headers: { "content-length": "23000000" } };
  t.hooks.before = (route) => threadFetches([route]).length > 0 && new Response("", huge);
  assert.deepEqual(new Set(outcomesOf(await t.inbox.change(idsOf(mails), { read: true }))), new Set(["marked"]));
  assert.equal(threadFetches(t.routes).length, 1);
  assert.match(t.warned(), /could not be read/);
});

Deno.test("each mail has its own outcome, also without the batch route", async () => {
  const t = openInbox("older");
  const [spam, threadless] = [t.receive({ isSpam: true }), t.receive()];
  t.org.threads.delete(threadless.threadId);
  t.hooks.before = failing(/threads\/batch/, 404, "NOT_FOUND");
  const ids = [spam.id, threadless.id, "inb_gone", t.logSent().id];
  const changed = await t.inbox.change(ids, { moveTo: "archive" });
  assert.deepEqual(outcomesOf(changed), ["marked", "validation_error", "not_found", "skipped"]);
  assert.equal(t.org.threads.get(spam.threadId)!.status, "archived");
  await t.inbox.change([spam.id], { moveTo: "inbox" });
  assert.deepEqual(idsOf((await t.page({ folder: "inbox" })).messages), [threadless.id, spam.id]);
  await t.inbox.change([spam.id], { moveTo: "spam" });
  assert.equal(spam.isSpam, true);
  await assert.rejects(t.inbox.change(ids, { moveTo: "Clients" }), /Reloop has no folder/);
});

Deno.test("trash cancels a scheduled mail once, and deletes nothing else", async () => {
  const t = openInbox();
  const { threadId } = t.receive();
  t.org.scheduled.push({ id: "pend_1", sendAt: Infinity, send() {} });
  const ids = ["pend_1", t.logSent().id, threadId, "../threads/" + threadId];
  const changed = await t.inbox.change(ids, { moveTo: "trash" });
  assert.deepEqual(outcomesOf(changed), ["marked", "not_found", "not_found", "not_found"]);
  assert.deepEqual([t.org.scheduled, t.org.messages.length, t.org.threads.size], [[], 1, 1]);
  assert.ok(t.routes.every((route) => /^DELETE \/api\/inbox\/v1\/drafts\/[^/]+$|cancel$/.test(route)));
  assert.deepEqual(outcomesOf(await t.inbox.change(["pend_1"], { moveTo: "trash" })), ["validation_error"]);
});

Deno.test("a rate limit stops the change after a few requests", async () => {
  const t = openInbox();
  const ids = idsOf(Array.from({ length: 100 }, () => t.receive()));
  t.hooks.before = failing(/./, 429, "Too many requests");
  const changed = await t.inbox.change(ids, { read: true, moveTo: "archive" });
  assert.deepEqual(new Set(outcomesOf(changed)), new Set(["rate_limited"]));
  assert.ok(t.routes.length <= 10, `${t.routes.length} requests`);
});
