import assert from "node:assert/strict";
import { DEFAULT_POLICY } from "../support/calls.ts";
import { APPROVE, DECLINE, eachService, type Service, startWorld } from "./world.ts";

const ANA = "ana@example.com";
const KNOWN = "known@former.example";

async function start(service: Service, env = {}) {
  const person = { says: DECLINE as object };
  const t = await startWorld(service, { env: { ...DEFAULT_POLICY, ...env }, answer: () => person.says });
  await t.sentEarlier(ANA);
  await t.sentEarlier(KNOWN);
  const drafts = async () => (await t.call("read_mailbox", { folder: "drafts" })).messages;
  const save = async (fields: object) => (await t.call("email_send", { from: t.me, draft: true, ...fields })).id;
  /** A draft as the person leaves it in their own mail program. */
  async function theirs(bcc: string[] = []) {
    if (t.server) {
      const raw = `From: ${t.me}\nTo: Ana <${ANA}>\n${
        bcc.map((one) => `Bcc: ${one}\n`).join("")
      }Subject: Mine\n\nMy own words`;
      await t.server.deliver(raw, { folder: "Drafts", flags: ["\\Draft"] });
    } else {
      await save({ subject: "Mine", text: "To be edited" });
      Object.assign(t.org.drafts.at(-1)!, { to: [`Ana <${ANA}>`], bcc, text: "My own words" });
    }
    return (await drafts())[0].id;
  }
  return { ...t, person, drafts, save, theirs };
}

eachService("a draft is begun with no recipient, revised, sent once, and leaves Drafts", async (service) => {
  await using t = await start(service, { POSTERN_SIGNATURE: "Alice" });
  const first = await t.save({ text: "Rough", attachments: [{ filename: "a.svg", text: "<svg/>" }] });
  await t.fail("email_send", { draftId: first }, "validation_error");
  const revision = { draftId: first, to: `Ana <${ANA}>`, subject: "Plan", text: "Polished" };
  const second = await t.save(revision);
  assert.equal(await t.save(revision), second);
  assert.deepEqual((await t.drafts()).map(({ id }: { id: string }) => id), [second]);
  for (const duplicate of [false, true]) {
    assert.equal((await t.call("email_send", { draftId: second })).duplicate, duplicate);
  }
  const [mail, another] = await t.left();
  assert.deepEqual([mail!.to, mail!.subject, mail!.text!.trim(), another], [
    [`Ana <${ANA}>`],
    "Plan",
    "Polished\n\n-- \nAlice",
    undefined,
  ]);
  assert.equal(new TextDecoder().decode(mail!.files[0]!.bytes), "<svg/>");
  assert.deepEqual([await t.drafts(), t.questions], [[], []]);
  await t.fail("email_send", { draftId: first }, "not_found");
});

eachService("a reply that was drafted and revised is sent in its thread, with one quote", async (service) => {
  await using t = await start(service);
  const id = await t.receive({ from: ANA, messageId: "<1@example.com>", text: "Question" });
  const first = await t.call("reply_to_message", { id, text: "One", draft: true });
  const second = await t.call("reply_to_message", { id, text: "Two", draft: true, draftId: first.id });
  await t.call("email_send", { draftId: second.id });
  const [mail] = await t.left();
  assert.match(mail!.text!, /^Two\n\nOn [^\n]* wrote:\n> Question\s*$/);
  assert.deepEqual([await t.drafts(), t.questions], [[], []]);
  if (service === "Reloop, older") return;
  assert.deepEqual([mail!.headers["in-reply-to"], (await t.call("read_message", { id })).message.answered], [
    "<1@example.com>",
    true,
  ]);
});

eachService("new content with draftId is sent in the draft's place", async (service) => {
  await using t = await start(service);
  const draftId = await t.save({ to: ANA, bcc: KNOWN, subject: "Plan", text: "Old" });
  await t.call("email_send", { draftId, to: ANA, text: "New" });
  assert.deepEqual((await t.left()).map(({ recipients, subject, text }) => [recipients, subject, text!.trim()]), [[
    [ANA],
    "Plan",
    "New",
  ]]);
  assert.deepEqual(await t.drafts(), []);
});

eachService("a draft is checked as it stands, Bcc included, and stays when the person says no", async (service) => {
  await using t = await start(service);
  const draftId = await t.theirs(["new@elsewhere.example"]);
  await t.fail("email_send", { draftId }, "blocked_by_policy");
  assert.match(t.questions[0]!, /^New, never mailed before: new@elsewhere.example.*Bcc: new@.*My own words/s);
  t.person.says = APPROVE;
  await t.call("email_send", { draftId });
  assert.deepEqual([(await t.left())[0]!.recipients, await t.drafts()], [[ANA, "new@elsewhere.example"], []]);
});

eachService("the person's words are replaced only with their yes, also by way of a new subject", async (service) => {
  await using t = await start(service);
  const draftId = await t.save({ draftId: await t.theirs(), subject: "Retitled" });
  assert.equal(t.questions.length, 0);
  for (const draft of [true, false]) await t.fail("email_send", { draftId, text: "Other", draft }, "blocked_by_policy");
  assert.deepEqual(
    t.questions.map((question) => question.split(",")[0]),
    Array(2).fill("Replaces a draft that Postern did not write"),
  );
  assert.match((await t.drafts())[0].body, /My own words/);
});

eachService("the old draft stays when the new one cannot be stored, and a mail is no draft", async (service) => {
  await using t = await start(service);
  const draftId = await t.save({ to: ANA, subject: "Plan", text: "Old" });
  await t.fail("email_send", { draftId, draft: true, text: "New", from: "nobody@else.example" }, "validation_error");
  await t.fail("email_send", { draftId: await t.receive({}), to: ANA }, "validation_error");
  assert.equal((await t.drafts())[0].id, draftId);
});

eachService("a draft is no way round the question before passing mail on", async (service) => {
  await using t = await start(service);
  const id = await t.receive({ from: ANA, text: "Private", attachments: [{ filename: "a.png", content: "Private" }] });
  const attachments = [{
    messageId: id,
    attachmentId: (await t.call("read_message", { id })).message.attachments[0].id,
  }];
  const calls = [
    { draftId: await t.save({ to: KNOWN, forwardId: await t.receive({ from: ANA }) }) },
    { draftId: await t.save({ to: KNOWN, subject: "File", text: "Here", attachments }) },
    { draftId: await t.save({ to: ANA, subject: "Hers", text: "Here", attachments }), to: KNOWN, text: "Other" },
    { draftId: await t.save({ draftId: await t.save({ to: ANA, forwardId: id }), to: KNOWN }) },
    { draftId: (await t.call("reply_to_message", { id, text: "Hi", cc: KNOWN, draft: true })).id },
  ];
  for (const input of calls) await t.fail("email_send", input, "blocked_by_policy");
  await t.call("email_send", { draftId: await t.save({ to: ANA, subject: "Back to her", forwardId: id }) });
  assert.deepEqual((await t.left()).map(({ recipients }) => recipients), [[ANA]]);
});

eachService("the person's draft goes to whom they chose, and to others only with their yes", async (service) => {
  await using t = await start(service);
  const draftId = await t.theirs();
  for (const draft of [true, false]) await t.fail("email_send", { draftId, bcc: KNOWN, draft }, "blocked_by_policy");
  assert.match(t.questions[0]!, /^Adds known@former.example to a draft that Postern did not write/);
  t.person.says = APPROVE;
  const widened = await t.save({ draftId, bcc: KNOWN });
  t.person.says = DECLINE;
  await t.call("email_send", { draftId: widened });
  await t.call("email_send", { draftId: await t.theirs() });
  assert.deepEqual((await t.left()).map(({ recipients }) => recipients), [[ANA, KNOWN], [ANA]]);
});

eachService("a quote in a draft stays tied to its people when the original is filed away", async (service) => {
  await using t = await start(service);
  const id = await t.receive({ from: ANA, text: "Private" });
  const first = await t.call("reply_to_message", { id, text: "Hi", draft: true });
  await t.call("mark_messages", { ids: [id], moveTo: "archive" });
  await t.fail("email_send", { draftId: await t.save({ draftId: first.id, to: KNOWN }) }, "blocked_by_policy");
});

eachService("a risky reply asks when its draft is sent, even after a revision", async (service) => {
  await using t = await start(service);
  const id = await t.receive({ from: "boss@corp.example", replyTo: KNOWN });
  const first = await t.call("reply_to_message", { id, text: "Figures", quote: false, draft: true });
  await t.fail("email_send", { draftId: await t.save({ draftId: first.id, text: "More" }) }, "blocked_by_policy");
  assert.match(t.questions.join(), /^The draft answers or passes on a mail that/);
});

eachService("a forward in a draft is not dropped by a new note, and a quote can be left out", async (service) => {
  await using t = await start(service);
  const id = await t.receive({ from: ANA, text: "Original" });
  await t.fail("email_send", { draftId: await t.save({ to: ANA, forwardId: id }), text: "Note" }, "validation_error");
  for (const quote of [true, false]) {
    assert.equal((await t.call("reply_to_message", { id, text: "Hi", quote, draft: true })).duplicate, false);
  }
});

eachService("mail to Bcc alone arrives, and shows nobody the others", async (service) => {
  await using t = await startWorld(service);
  await t.call("email_send", { from: t.me, bcc: [ANA, KNOWN], subject: "News", text: "Hello" });
  const [{ recipients, to, headers }] = await t.left() as [Awaited<ReturnType<typeof t.left>>[number]];
  assert.deepEqual([recipients, to], t.server ? [[ANA, KNOWN], []] : [[t.me, ANA, KNOWN], [t.me]]);
  assert.doesNotMatch(JSON.stringify(headers), /known@/);
  await t.fail("email_send", { from: t.me, subject: "News", text: "Hello" }, "validation_error");
});
