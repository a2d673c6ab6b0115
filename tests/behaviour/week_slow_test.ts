import assert from "node:assert/strict";
import { DEFAULT_POLICY } from "../support/calls.ts";
import { APPROVE, eachService, startWorld } from "./world.ts";

const ACCOUNTANT = "books@accounts.example";
const SUPPLIERS = ["billing@power.example", "invoices@paper.example"];

eachService("a week of ordinary work asks for first contacts, first forwards and one clean-up", async (service) => {
  await using t = await startWorld(service, { env: DEFAULT_POLICY, answer: () => APPROVE });
  const regulars = Array.from({ length: 20 }, (_, n) => `regular${n}@firm${n % 6}.example`);
  const newcomers = ["applicant@college.example", "sales@vendor.example", "press@paper.example"];
  for (const address of [...regulars, ACCOUNTANT]) await t.sentEarlier(address);

  for (let day = 0; day < 5; day++) {
    const today = [...regulars.slice(day * 4, day * 4 + 4), ...newcomers.slice(0, Math.max(0, day - 1))];
    for (const [n, from] of today.entries()) {
      const colleague = regulars[(day + n + 9) % 20]!;
      const id = await t.receive({
        from,
        cc: colleague,
        subject: `Day ${day}, matter ${n}`,
        html: '<p>Could you look at order 48213?</p><img src="https://firm.example/logo.png">',
        attachments: [{ filename: "figures.csv", content: "a,b\n1,2\n" }],
      });
      await t.call("reply_to_message", { id, text: "Will do.", replyAll: n % 2 === 0 });
      if (n === 0) await t.call("email_send", { from: t.me, to: colleague, forwardId: id, text: "For you." });
      if (n === 1) {
        const html = '<p style="color:#333">See <a href="https://firm.example/agenda">the agenda</a>.</p>';
        await t.call("email_send", {
          from: t.me,
          to: from.toUpperCase(),
          bcc: colleague,
          subject: `Agenda ${day}`,
          html,
        });
      }
      await t.call("mark_messages", { ids: [id], read: true, moveTo: "archive" });
    }
    const attachments = [{ filename: "invoice.txt", content: `Invoice ${day}` }];
    const forwardId = await t.receive({ from: SUPPLIERS[day % 2], subject: `Invoice ${day}`, attachments });
    await t.call("email_send", { from: t.me, to: ACCOUNTANT, forwardId });
  }
  for (let n = 0; n < 60; n++) await t.deliver({ from: `news@shop${n % 2}.example`, subject: `Offer ${n}` });
  for (const from of ["news@shop0.example", "news@shop1.example"]) {
    const { selection } = await t.call("read_mailbox", { from, view: "brief" });
    assert.equal((await t.call("mark_messages", { selection, moveTo: "trash" })).changed, 30);
  }

  assert.equal((await t.left()).length, 41);
  assert.deepEqual(t.questions.map((question) => question.split("\n")[0]), [
    ...SUPPLIERS.map((from) => `Passes on a mail from ${from} to someone who was not on it: ${ACCOUNTANT}.`),
    ...newcomers.map((address) => `New, never mailed before: ${address}.`),
    "This makes 30 mails and contacts removed within an hour, and 25 are allowed unasked.",
  ]);
});
