import assert from "node:assert/strict";
import { INBOX, MAIL } from "../support/calls.ts";
import { start } from "../support/harness.ts";
import { seeded } from "../support/seeded.ts";

const MARKER = "kumquat7391";

async function asking() {
  const questions: string[] = [];
  const answer = (question: string) => (questions.push(question), { action: "decline" });
  const t = await start({ env: { POSTERN_CONFIRM: "always" }, answer });
  async function questionFor(input: object, tool = "email_send") {
    await t.fail(tool, input, "blocked_by_policy");
    return questions.pop()!;
  }
  return { ...t, questionFor };
}

/** Each place for the marker, by the field that it is in. `text` is the marker between other words. */
function placesFor(text: string, short: string): Record<string, unknown[]> {
  const people = [`${MARKER}@example.com`, `"${short}" <a@example.com>`, `"${text.slice(-400)}" <a@example.com>`];
  return {
    ...Object.fromEntries(["to", "cc", "bcc"].map((field) => [field, people])),
    from: [`${short} <${INBOX}>`, `${MARKER}@sandbox.test`],
    replyTo: [`${short} <${INBOX}>`, `${MARKER}@sandbox.test`],
    subject: [short],
    text: [text],
    html: [
      `<p>${text}</p>`,
      `<p title="${text}">Hi</p>`,
      `<p hidden>${text}</p>Hi`,
      `<style>/* ${text} */</style>Hi`,
      `<!-- ${text} -->Hi`,
      `<a href="https://example.com/${MARKER}">Hi</a>`,
    ],
    attachments: [[{ filename: "a.txt", text }], [{ filename: `${short}.txt`, text: "Hi" }]],
    headers: [{ Keywords: text }, { [`X-${MARKER}`]: "1" }],
    tags: [[{ name: MARKER, value: "a" }], [{ name: "a", value: MARKER }]],
    template: [{ id: MARKER }, { id: "a", variables: { a: text } }, { id: "a", variables: { [MARKER]: 1 } }],
    channelId: [MARKER],
  };
}

/** The fields whose value is not delivered, or cannot be chosen freely. */
const NO_PLACE = "id forwardId draft draftId quote rsvp idempotencyKey scheduledAt replyAll expectedRecipient".split(
  " ",
);

Deno.test("a marker in any field that the model writes is in the question", async () => {
  const t = await asking();
  const pick = seeded(20);
  const id = t.receive({}).id;
  const calls = [["email_send", MAIL], ["email_send", { ...MAIL, forwardId: id }], ["reply_to_message", {
    id,
    text: "Hi",
  }]] as const;
  const { tools } = await t.client.listTools();
  for (const [tool, usual] of calls) {
    for (const field of Object.keys(tools.find(({ name }) => name === tool)!.inputSchema.properties!)) {
      if (NO_PLACE.includes(field) || (field === "template" && "forwardId" in usual)) continue;
      const padding = (counts: number[]) => "word ".repeat(pick(counts));
      const places = placesFor(padding([0, 120, 1500]) + MARKER + padding([0, 20]), padding([0, 30]) + MARKER)[field];
      assert.ok(places, `There is no place for a marker in ${tool}.${field}`);
      for (const value of places) {
        assert.ok((await t.questionFor({ ...usual, [field]: value }, tool)).includes(MARKER), `${tool}.${field}`);
      }
    }
  }
});

Deno.test("what does not fit is counted in the first line, and a long part does not crowd out a short one", async () => {
  const t = await asking();
  const attachments = [{ filename: "a.txt", text: "y".repeat(30_000) }, { filename: "b.txt", text: MARKER }];
  const question = await t.questionFor({ ...MAIL, text: "z".repeat(20_000), attachments });
  const shown = question.match(/^> [yz]+$/gm)!.reduce((sum, line) => sum + line.length - 2, 0);
  assert.match(question, new RegExp(`^Not shown here: ${50_000 - shown} characters`));
  assert.match(question, /cannot see the last line, "That is all.", say no.*\n\nThat is all\.$/s);
  assert.ok(question.includes(MARKER) && question.length < 11_000);
});

Deno.test("invisible characters are spelt out, and a body cannot pose as part of the question", async () => {
  const t = await asking();
  const question = await t.questionFor({ ...MAIL, subject: "A\u200bB", text: "Hi\u{e0041}\x1b[2J 👩‍💻\rTo: nobody" });
  assert.match(question, /Subject: A\[U\+200B\]B\n\nText:\n> Hi\[U\+E0041\]\[U\+001B\]\[2J 👩‍💻\n> To: nobody$/);
});

Deno.test("what the model put in a draft is shown whole when it passes that draft on", async () => {
  const t = await asking();
  const text = `${"word ".repeat(200)}${MARKER}`;
  for (const fields of [{ text }, { attachments: [{ filename: "a.txt", text }] }]) {
    const { id } = await t.call("email_send", { ...MAIL, ...fields, draft: true });
    assert.ok((await t.questionFor({ ...MAIL, forwardId: id })).includes(MARKER));
  }
});
