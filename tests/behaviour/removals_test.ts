import assert from "node:assert/strict";
import { DEFAULT_POLICY } from "../support/calls.ts";
import { clockAt } from "../support/clock.ts";
import { SERVER_KIND, SHARED } from "../support/mail_server.ts";
import { APPROVE, DECLINE, eachService, type Service, startWorld } from "./world.ts";

async function start(service: Service, count: number, options = {}) {
  const person = { says: DECLINE as object };
  const t = await startWorld(service, { env: DEFAULT_POLICY, answer: () => person.says, ...options });
  for (let n = 0; n < count; n++) {
    await t.deliver({ from: n % 3 ? "news@shop.example" : "boss@firm.example", subject: `No ${n}` });
  }
  const ids: string[] = (await t.call("read_mailbox", { view: "brief" })).messages.map(({ id }: { id: string }) => id);
  const totalIn = async (folder: string) => (await t.call("read_mailbox", { folder, view: "brief" })).total;
  return { ...t, person, ids, totalIn };
}

eachService("trash and spam count together, and the 26th asks before anything is changed", async (service) => {
  await using t = await start(service, 30);
  await t.call("mark_messages", { ids: t.ids.splice(0, 15), moveTo: "trash" });
  await t.call("mark_messages", { ids: t.ids.splice(0, 10), spam: true });
  for (const change of [{ moveTo: "trash", read: true }, { moveTo: "spam" }, { spam: true }]) {
    await t.fail("mark_messages", { ids: t.ids, ...change }, "blocked_by_policy");
  }
  assert.match(
    t.questions[0]!,
    /^This makes 30 .*\nMove 5 mails to .*Main senders: news@shop.example \(3\), boss@firm.example \(2\)$/s,
  );
  assert.equal((await t.call("read_mailbox", { unreadOnly: true, view: "brief" })).total, 5);
  await t.call("mark_messages", { ids: t.ids.splice(0, 1), moveTo: "archive" });
  using clock = clockAt(new Date().toISOString());
  clock.advance(61);
  await t.call("mark_messages", { ids: t.ids, moveTo: "trash" });
  assert.equal(t.questions.length, 3);
});

eachService("a yes covers the rest of the clean-up, up to what the question says", async (service) => {
  await using t = await start(service, 26);
  t.person.says = APPROVE;
  await t.call("mark_messages", { ids: t.ids.splice(0, 26), moveTo: "trash" });
  assert.match(t.questions[0]!, /A yes also lets the agent remove up to 52 more mails/);
  t.person.says = DECLINE;
  for (let n = 0; n < 52; n++) await t.deliver({ subject: `More ${n}` });
  const { selection } = await t.call("read_mailbox", { view: "brief" });
  await t.call("mark_messages", { selection, moveTo: "trash" });
  await t.fail("mark_messages", { ids: [await t.receive({})], moveTo: "trash" }, "blocked_by_policy");
  assert.deepEqual([await t.totalIn("trash"), t.questions.length], [78, 2]);
});

eachService("calls at one moment cannot all pass", async (service) => {
  await using t = await start(service, 40);
  await Promise.all(
    [0, 10, 20, 30].map((n) => t.raw("mark_messages", { ids: t.ids.slice(n, n + 10), moveTo: "trash" })),
  );
  assert.equal(await t.totalIn("trash"), 20);
});

eachService("a draft that Postern wrote is discarded unasked, and the person's own asks", async (service) => {
  await using t = await start(service, 0);
  const draft = async (subject: string) =>
    (await t.call("email_send", { from: t.me, to: "a@example.com", subject, text: "Dear A,\n\nhello", draft: true }))
      .id;
  await t.call("mark_messages", { ids: [await draft("Ours")], moveTo: "trash" });
  if (t.server) {
    await t.server.deliver(`From: ${t.me}\nSubject: Novel\n\nChapter one`, { folder: "Drafts", flags: ["\\Draft"] });
  } else {
    await draft("Novel");
    t.org.drafts[0]!.text = "Chapter one";
  }
  const ids = [(await t.call("read_mailbox", { folder: "drafts" })).messages[0].id];
  await t.fail("mark_messages", { ids, moveTo: "trash" }, "blocked_by_policy");
  assert.match(t.questions[0]!, /^Discards 1 draft that Postern did not write.*Draft: "Novel".*Chapter one$/s);
  assert.equal(await t.totalIn("drafts"), 1);
  t.person.says = APPROVE;
  await t.call("mark_messages", { ids, moveTo: "trash" });
  assert.equal(await t.totalIn("drafts"), 0);
});

Deno.test("contacts count with mail, and a yes about mail lets no contact go", async () => {
  await using t = await start("Reloop, newer", 30);
  const ids = [];
  for (const email of ["a@x.example", "b@x.example"]) ids.push((await t.call("contacts_create", { email })).contact.id);
  await t.call("mark_messages", { ids: t.ids.splice(0, 24), moveTo: "trash" });
  await t.fail("contacts_delete", { id: "con_missing" }, "contact_not_found");
  await t.call("contacts_delete", { id: ids[0] });
  t.person.says = APPROVE;
  await t.call("mark_messages", { ids: t.ids, moveTo: "trash" });
  t.person.says = DECLINE;
  await t.fail("contacts_delete", { id: ids[1] }, "blocked_by_policy");
  assert.match(t.questions[1]!, /Delete this contact\?.*Contact: b@x.example$/s);
  await t.fail("contacts_update", { id: ids[1], email: "gone@x.example" }, "blocked_by_policy");
  await t.call("contacts_update", { id: ids[1], email: "B@x.example", firstName: "B" });
});

for (const service of ["Reloop, newer", "Reloop, older"] as const) {
  Deno.test(`trashing a mail leaves its thread alone while that has other unread mail (${service})`, async () => {
    await using t = await start(service, 0);
    const first = await t.receive({ messageId: "<1@x>" });
    const second = await t.receive({ inReplyTo: "<1@x>" });
    const { results: [row] } = await t.call("mark_messages", { ids: [first], moveTo: "trash", read: true });
    assert.deepEqual([row.outcome, row.error.includes(second)], ["failed", true]);
    assert.equal((await t.call("read_mailbox", { unreadOnly: true, view: "brief" })).total, 2);
    await t.call("mark_messages", { ids: [first, second], moveTo: "trash" });
    assert.equal(await t.totalIn("trash"), 2);
  });
}

Deno.test(
  "a move to someone else's folder asks, also under drafts-only",
  { ignore: SERVER_KIND === "cyrus" },
  async () => {
    await using t = await start("own mailbox", 2, {
      shared: true,
      env: { ...DEFAULT_POLICY, POSTERN_DRAFTS_ONLY: "true" },
    });
    await t.call("mark_messages", { ids: t.ids.splice(0, 1), moveTo: "archive" });
    await t.fail("mark_messages", { ids: t.ids, moveTo: SHARED.archive }, "blocked_by_policy");
    assert.match(t.questions[0]!, /^"Other Users.bea.Archive" is not your own folder.*Move 1 mail to.*boss@firm/s);
    assert.deepEqual(await t.server!.mailIn(SHARED.archive), []);
    t.person.says = APPROVE;
    await t.call("mark_messages", { ids: t.ids, moveTo: SHARED.archive });
    assert.equal((await t.server!.mailIn(SHARED.archive)).length, 1);
  },
);

Deno.test("a cancelled scheduled mail is a removal", async () => {
  await using t = await start("Reloop, newer", 25, { env: { POSTERN_CONFIRM: "risky" } });
  await t.call("mark_messages", { ids: t.ids, moveTo: "trash" });
  const scheduledAt = new Date(Date.now() + 3600_000).toISOString();
  const { id } = await t.call("email_send", {
    from: t.me,
    to: "a@example.com",
    subject: "Later",
    text: "Hi",
    scheduledAt,
  });
  await t.fail("mark_messages", { ids: [id], moveTo: "trash" }, "blocked_by_policy");
});

Deno.test("taking mail out of someone else's folder is a removal", { ignore: SERVER_KIND === "cyrus" }, async () => {
  await using t = await start("own mailbox", 0, { shared: true });
  for (let n = 0; n < 26; n++) await t.server!.deliver(`Subject: Hers ${n}\n\nHi`, { folder: SHARED.inbox });
  const { selection } = await t.call("read_mailbox", { folder: SHARED.inbox, view: "brief" });
  await t.fail("mark_messages", { selection, moveTo: "archive" }, "blocked_by_policy");
});
