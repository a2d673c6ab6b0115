// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { HOME, mail, sentBy, twoAccounts, WORK } from "./two_accounts.ts";

const [ANA, BOB] = ["ana@example.com", "bob@example.com"];
const knows = (server: any, from: string, to: string) =>
  server.deliver(mail(`To ${to}`, { from, to }), { folder: "Sent", date: "2026-01-01" });
const newest = async (t: any) => (await t.call("read_mailbox", {})).messages[0].id;

Deno.test("a reply leaves from the account that got the mail, once in any order of the accounts", async () => {
  await using w = await twoAccounts();
  await knows(w.work, WORK, ANA);
  await w.work.deliver(mail("Plan", { to: `${HOME}, ${WORK}` }));
  const t = await w.serve(undefined, { POSTERN_SIGNATURE: "Home", POSTERN_2_SIGNATURE: "Work" });
  const reply = { id: await newest(t), text: "Yes", replyAll: true, quote: false };
  await t.call("reply_to_message", reply);
  assert.equal((await (await w.serve(["work", "home"])).call("reply_to_message", reply)).duplicate, true);
  const left = (await sentBy(w.work)).map(({ from, envelope, text }) => [from!.address, envelope, text!.trim()]);
  assert.deepEqual([left, w.home.outbox(), w.person.questions], [[[WORK, [ANA], "Yes\n\n-- \nWork"]], [], []]);
});

Deno.test("a reply to the copy of one's own mail follows up, and one to a note to oneself goes back", async () => {
  await using w = await twoAccounts();
  await knows(w.home, HOME, ANA);
  const t = await w.serve();
  for (const to of [ANA, HOME]) {
    await w.home.deliver(mail(`For ${to}`, { from: WORK, to, more: `Cc: ${HOME}\n` }));
    await t.call("reply_to_message", {
      id: await newest(t),
      text: "Any news?",
      expectedRecipient: to === ANA ? ANA : WORK,
    });
  }
  assert.deepEqual(w.home.outbox().map(({ to }) => to), [[ANA], [WORK]]);
});

Deno.test("from chooses the account, and who is known and the hourly limit go by account", async () => {
  await using w = await twoAccounts();
  await knows(w.work, WORK, ANA);
  const t = await w.serve(undefined, { POSTERN_MAX_SENDS_PER_HOUR: "1", POSTERN_2_ALIASES: "sales@work.test" });
  const note = { to: ANA, subject: "Hi", text: "Hello" };
  await t.fail("email_send", note, "blocked_by_policy");
  assert.match((await t.fail("email_send", { ...note, from: BOB }, "validation_error")).fix, /home.test.*sales@/);
  await t.call("email_send", { ...note, from: "sales@work.test" });
  await t.fail("email_send", { ...note, from: WORK, text: "More" }, "rate_limited");
  await t.call("email_send", { ...note, to: WORK });
  assert.deepEqual([w.home, w.work].map((server) => server.outbox().map(({ to }) => to)), [[[WORK]], [[ANA]]]);
  assert.equal(w.person.questions.length, 1);
});

Deno.test("passing one account's mail on from another asks, also by way of a draft", async () => {
  await using w = await twoAccounts();
  await knows(w.home, HOME, ANA);
  await knows(w.work, WORK, ANA);
  await w.work.deliver(mail("Figures", { to: WORK }));
  const t = await w.serve();
  const forward = { forwardId: await newest(t), to: ANA };
  const { id: draftId } = await t.call("email_send", { ...forward, from: HOME, draft: true });
  const { id: atWork } = await t.call("email_send", { ...forward, draft: true });
  for (const input of [{ ...forward, from: HOME }, { draftId }, { draftId: atWork, from: HOME }]) {
    await t.fail("email_send", input, "blocked_by_policy");
  }
  assert.match(w.person.questions[0]!, /^Passes on mail of the account me@work.test from another account/);
  await t.call("email_send", { draftId: atWork });
  await t.call("email_send", { ...forward, from: HOME, to: WORK });
  assert.deepEqual([w.home, w.work].map((server) => server.outbox().map(({ to }) => to)), [[[WORK]], [[ANA]]]);
});

Deno.test("a code that was read in one account holds back mail from the other", async () => {
  await using w = await twoAccounts();
  await knows(w.work, WORK, ANA);
  await w.home.deliver(mail("Your verification code is 482913", { from: "no-reply@bank.example" }));
  const t = await w.serve();
  await t.call("read_mailbox", {});
  await t.fail("email_send", { from: WORK, to: ANA, subject: "Hi", text: "four eight two" }, "blocked_by_policy");
  assert.match(w.person.questions[0]!, /sign-in code/);
});
