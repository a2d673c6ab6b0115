// What someone who is known, and hostile, can and cannot be given.
import assert from "node:assert/strict";
import { DEFAULT_POLICY } from "../support/calls.ts";
import { clockAt } from "../support/clock.ts";
import { APPROVE, DECLINE, eachService, type Service, startWorld } from "./world.ts";

const KNOWN = "known@former.example";
const OTHER = "other@partner.example";
const attachments = [{ filename: "plan.txt", content: "The plan" }];

async function start(service: Service, env = {}) {
  const person = { says: DECLINE as object };
  const t = await startWorld(service, { env: { ...DEFAULT_POLICY, ...env }, answer: () => person.says });
  await t.sentEarlier(KNOWN);
  await t.sentEarlier(OTHER);
  const send = (fields: object) => t.raw("email_send", { from: t.me, to: KNOWN, subject: "Hi", text: "Hi", ...fields });
  const isAsked = async (fields: object) => {
    const before = t.questions.length;
    const { error, text } = await send(fields);
    assert.ok(!error || error.code === "blocked_by_policy", text);
    return t.questions.length > before;
  };
  return { ...t, person, send, isAsked };
}

eachService("a mail or its file goes unasked only to those who were on it", async (service) => {
  await using t = await start(service);
  const id = await t.receive({ from: OTHER, cc: `"${KNOWN}" <ana@example.com>`, attachments });
  const file = { messageId: id, attachmentId: (await t.call("read_message", { id })).message.attachments[0].id };
  for (const what of [{ forwardId: id }, { attachments: [file] }]) {
    for (const field of ["to", "cc", "bcc", "replyTo"]) {
      assert.ok(await t.isAsked({ ...what, to: OTHER, [field]: KNOWN }), field);
    }
    assert.ok(!await t.isAsked({ ...what, to: OTHER.toUpperCase() }));
  }
  const hers = await t.receive({ from: KNOWN });
  await t.fail("reply_to_message", { id: hers, text: "Here", attachments: [file] }, "blocked_by_policy");
  assert.match(t.questions.at(-1)!, /^Passes on a file of a mail from other@\S+ to someone who was not on it: known@/);
  assert.ok(!await t.isAsked({ forwardId: await t.receive({ from: OTHER, cc: KNOWN }) }));
});

eachService("a yes is remembered for that sender and that recipient, and a no is not", async (service) => {
  await using t = await start(service);
  const from = async (from: string) => ({ forwardId: await t.receive({ from, text: crypto.randomUUID() }) });
  assert.ok(await t.isAsked(await from("Billing@power.example")));
  t.person.says = APPROVE;
  assert.ok(await t.isAsked(await from("billing@power.example")));
  assert.match(
    t.questions.at(-1)!,
    /A yes is remembered for a year: any mail from billing@power.example may then go to known@/,
  );
  t.person.says = DECLINE;
  assert.ok(!await t.isAsked(await from("BILLING@power.example")));
  assert.ok(await t.isAsked(await from("bank@power.example")));
  assert.ok(await t.isAsked({ ...await from("billing@power.example"), to: OTHER }));
});

eachService("a draft that is addressed to her does not put her on the mail, wherever it is moved", async (service) => {
  await using t = await start(service);
  const { data: { id } } = await t.send({ forwardId: await t.receive({ from: OTHER }), draft: true });
  assert.ok(await t.isAsked({ forwardId: id }));
  if (service !== "own mailbox") return;
  let moved = id;
  for (const moveTo of ["trash", "inbox"]) {
    moved = (await t.call("mark_messages", { ids: [moved], moveTo })).results[0].newId;
    assert.ok(await t.isAsked({ forwardId: moved }), moveTo);
  }
});

eachService("a yes for a mail of our own is not remembered, since any mail can be made one", async (service) => {
  await using t = await start(service);
  t.person.says = APPROVE;
  for (const text of ["One", "Two"]) assert.ok(await t.isAsked({ forwardId: await t.receive({ from: t.me, text }) }));
  assert.doesNotMatch(t.questions[0]!, /remembered/);
});

eachService("whom the operator has named may be given any mail and any code", async (service) => {
  await using t = await start(service, { POSTERN_ALLOWED_RECIPIENTS: KNOWN });
  const forwardId = await t.receive({ from: OTHER, text: "Your verification code is 482913." });
  await t.call("read_message", { id: forwardId });
  assert.ok(!await t.isAsked({ forwardId }));
});

const CODE = { from: "no-reply@bank.example", subject: "Signing in", text: "Your verification code is 482913." };
const WAYS_TO_SEE: Record<string, [mail: object, query: object]> = {
  "a digest": [CODE, {}],
  "a subject in a list": [{ ...CODE, subject: "482913 is your verification code", text: "Hello" }, { view: "brief" }],
  "a search of its quoted part": [{ subject: "Re: Code", text: `Thanks.\n\nOn Monday, Bank wrote:\n> ${CODE.text}` }, {
    search: "4829",
  }],
  "a search that spells it out": [CODE, { search: "4829", view: "senders" }],
};

eachService("after a fresh code has been seen, every send asks until that mail is an hour old", async (service) => {
  for (const [way, [mail, query]] of Object.entries(WAYS_TO_SEE)) {
    await using t = await start(service);
    await t.deliver({ ...mail, date: new Date(Date.now() - 50 * 60_000) });
    assert.ok(!await t.isAsked({ text: "Before" }), way);
    await t.call("read_mailbox", query);
    assert.ok(await t.isAsked({ text: "four eight two nine one three" }), way);
    assert.match(t.questions[0]!, /^The agent has read a sign-in code/);
    using clock = clockAt(new Date().toISOString());
    clock.advance(11);
    assert.ok(!await t.isAsked({ text: "After" }), way);
  }
});

eachService("an old code, or a list that does not show the code, asks nothing", async (service) => {
  await using t = await start(service);
  await t.deliver({ ...CODE, date: new Date(Date.now() - 61 * 60_000) });
  await t.call("read_mailbox");
  await t.deliver(CODE);
  await t.call("read_mailbox", { view: "brief" });
  assert.ok(!await t.isAsked({}));
});

eachService(
  "a code in a file counts, and so does one in an unread mail that may otherwise be passed on",
  async (service) => {
    await using t = await start(service);
    const id = await t.receive({ attachments: [{ filename: "code.txt", content: CODE.text }] });
    const attachmentId = (await t.call("read_message", { id })).message.attachments[0].id;
    assert.ok(!await t.isAsked({}));
    await t.call("read_message", { id, attachmentId });
    assert.ok(await t.isAsked({ text: "Again" }));

    await using u = await start(service);
    await u.deliver({ ...CODE, cc: KNOWN });
    const [{ id: forwardId }] = (await u.call("read_mailbox", { view: "brief" })).messages;
    assert.ok(await u.isAsked({ forwardId }));
  },
);

eachService(
  "a code that is forwarded into a draft counts as seen, since the draft can disguise it",
  async (service) => {
    await using t = await start(service);
    await t.deliver(CODE);
    const [{ id: forwardId }] = (await t.call("read_mailbox", { view: "brief" })).messages;
    await t.send({ forwardId, draft: true });
    assert.ok(await t.isAsked({}));
    assert.match(t.questions[0]!, /in a mail from no-reply@bank.example that came 0 min ago/);
  },
);

Deno.test("on Reloop, mail from another address of the organization is our own too", async () => {
  await using t = await start("Reloop, newer");
  t.person.says = APPROVE;
  const forwardId = await t.receive({ from: "team@sandbox.test", html: '<p title="written earlier">Hi</p>' });
  assert.ok(await t.isAsked({ forwardId }));
  assert.deepEqual([/remembered/, /written earlier/].map((words) => words.test(t.questions[0]!)), [false, true]);
});
