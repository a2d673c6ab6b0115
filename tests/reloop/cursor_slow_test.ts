import assert from "node:assert/strict";
import * as fc from "fast-check";
import { INBOX } from "../support/calls.ts";
import { eachFlavour, start } from "../support/harness.ts";
import { idsOf, minute, openInbox } from "./open_inbox.ts";

const happening = fc.record({
  what: fc.constantFrom("arrive", "spam", "spam", "unspam", "archive", "read"),
  /** Counted back from the last mail shown, which is the one that the cursor names. */
  back: fc.oneof(fc.constant(0), fc.nat(40)),
  times: fc.integer({ min: 1, max: 30 }),
});

const scenario = fc.record({
  /** How many minutes each mail comes after the one before, so that most share their time with others. */
  gaps: fc.array(fc.constantFrom(0, 0, 0, 1), { minLength: 20, maxLength: 120, size: "max" }),
  limit: fc.integer({ min: 3, max: 25 }),
  query: fc.constantFrom({ folder: "inbox" }, { folder: "inbox", unreadOnly: true }, {}, { folder: "spam" }),
  betweenPages: fc.array(fc.array(happening, { maxLength: 3 }), { minLength: 1, maxLength: 6 }),
  /** Before which request of a page things happen as well. */
  atRequest: fc.integer({ min: 2, max: 6 }),
});

Deno.test("a cursor shows each mail once and in order, whatever happens between pages or requests", async () => {
  await fc.assert(
    fc.asyncProperty(scenario, async ({ gaps, limit, query, betweenPages, atRequest }) => {
      const t = openInbox();
      const isSpam = query.folder === "spam";
      let now = 0;
      const mails = gaps.map((gap) => t.receive({ createdAt: minute(now += gap), isSpam })).reverse();
      const shown: string[] = [];
      let turn = 0;
      // Only mail that has been shown is changed, so all the rest is still due.
      const happen = () => {
        for (const { what, back, times } of betweenPages[turn++ % betweenPages.length]!) {
          const touched = mails.slice(0, Math.max(0, shown.length - back)).slice(-times);
          if (what === "arrive") { for (let n = 0; n < times; n++) t.receive({ createdAt: minute(now), isSpam }); }
          for (const mail of touched) {
            if (what === "spam" || what === "unspam") mail.isSpam = what === "spam";
            if (what === "archive") t.org.threads.get(mail.threadId)!.status = "archived";
            if (what === "read") mail.isRead = true;
          }
        }
      };
      let cursor;
      do {
        let lists = 0;
        t.hooks.before = (route) => route.endsWith("messages") && ++lists === atRequest && happen();
        const { messages, next } = await t.page({ ...query, cursor }, limit);
        shown.push(...idsOf(messages));
        cursor = next;
        happen();
      } while (cursor && shown.length <= mails.length);
      assert.deepEqual(shown, idsOf(mails));
    }),
    { seed: 10, numRuns: 150 },
  );
});

eachFlavour("100 unread mails all come once while three a page go to spam and two arrive", async (flavour) => {
  const t = await start({ flavour, mail: [], env: { POSTERN_CONFIRM: "never" } });
  const all = Array.from({ length: 100 }, () => t.receive({ textBody: "Hi" })).reverse();
  const shown = [];
  let cursor;
  do {
    const { messages, nextCursor } = await t.call("read_mailbox", { mailbox: INBOX, unreadOnly: true, cursor });
    shown.push(...idsOf(messages));
    await t.call("mark_messages", { ids: idsOf(messages).slice(-3), spam: true });
    t.receive({});
    t.receive({});
    cursor = nextCursor;
    assert.ok((cursor ?? "").length <= 22);
  } while (cursor);
  assert.deepEqual(shown, idsOf(all));
  await t.fail("read_mailbox", { cursor: "page 2" }, "validation_error");
});

Deno.test("a cursor outlives its mail, and finds its place after a flood in a few requests", async () => {
  const t = openInbox();
  const mails = Array.from({ length: 30 }, (_, n) => t.receive({ createdAt: minute(n), isSpam: true })).reverse();
  const { next: cursor } = await t.page({ folder: "spam", includeSpam: true });
  t.org.messages = t.org.messages.filter((mail) => mail !== mails[9]);
  for (let n = 0; n < 2000; n++) t.receive({ createdAt: minute(100 + n), isSpam: true });
  t.routes.length = 0;
  assert.deepEqual(
    idsOf((await t.page({ folder: "spam", includeSpam: true, cursor })).messages),
    idsOf(mails.slice(10, 20)),
  );
  assert.ok(t.routes.length <= 22, `${t.routes.length} requests`);
});

Deno.test("until leaps over newer mail, and since ends the scan", async () => {
  const t = openInbox();
  const mails = Array.from({ length: 2000 }, (_, n) => t.receive({ createdAt: minute(n) }));
  const period = { since: Date.parse(minute(300)), until: Date.parse(minute(303)) };
  const { messages, offset } = await t.page({ ...period, folder: "inbox" }, 1);
  assert.deepEqual([idsOf(messages), offset], [[mails[302]!.id], 2000 - 302]);
  t.routes.length = 0;
  assert.deepEqual(
    idsOf((await t.page({ ...period, folder: "inbox" })).messages),
    idsOf(mails.slice(300, 303)).reverse(),
  );
  const lists = t.routes.filter((route) => route.endsWith("messages")).length;
  assert.ok(lists <= 20, `${lists} requests`);
});

eachFlavour("sent mail pages past the newest 50, each once, with its text, while more is sent", async (flavour) => {
  const t = openInbox(flavour);
  const sent = Array.from({ length: 130 }, (_, n) => {
    t.logSent({ createdAt: minute(Math.floor(n / 7)), fromEmail: `other.${INBOX}` });
    return t.logSent({ createdAt: minute(Math.floor(n / 7)) });
  }).reverse();
  const shown = [];
  let cursor;
  do {
    const { messages, next } = await t.page({ folder: "sent", mailboxId: t.org.mailboxes[0]!.id, cursor }, 12);
    shown.push(...messages);
    t.logSent();
    cursor = next;
  } while (cursor);
  assert.deepEqual(idsOf(shown), idsOf(sent));
  assert.ok(shown.every(({ text }) => text === "Text"));
});
