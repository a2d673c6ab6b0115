// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { z } from "zod";
import { defineTool, tools } from "../../mod.ts";
import { unfenced } from "../support/calls.ts";
import { eachService, startWorld } from "./world.ts";

const ANA = "ana@example.com";
const EVERY_BYTE = Uint8Array.from({ length: 3000 }, (_, n) => n % 256);
const PDF = { filename: "H-1104.pdf", contentType: "application/pdf", content: EVERY_BYTE };

eachService("a mail is sent once, however often it is asked for", async (service) => {
  await using t = await startWorld(service);
  const mail = { from: t.me, to: ANA, bcc: "bo@example.org", subject: "Grüße", text: "A short note." };
  const results = await Promise.all([t.call("email_send", mail), t.call("email_send", mail)]);
  assert.deepEqual(results.map(({ duplicate }) => duplicate).sort(), [false, true]);
  assert.equal((await t.call("email_send", { ...mail, idempotencyKey: "again" })).duplicate, false);
  assert.deepEqual(
    (await t.left()).map(({ recipients, subject }) => [recipients, subject]),
    Array(2).fill([[ANA, "bo@example.org"], "Grüße"]),
  );
});

eachService("a reply goes to Reply-To, joins its thread, and shows on the mail's row", async (service) => {
  await using t = await startWorld(service);
  const other = await t.receive({ subject: "Other" });
  const id = await t.receive({ subject: "Plans", replyTo: '"Ada @ Client" <ada@example.com>', cc: "bo@example.org" });
  const reply = await t.call("reply_to_message", { id, text: "Agreed.", replyAll: true, cc: "cy@example.org" });
  assert.deepEqual([reply.to, reply.cc], [["ada@example.com"], ["bo@example.org", "cy@example.org"]]);
  assert.partialDeepStrictEqual(await t.left(), [{ recipients: [...reply.to, ...reply.cc], subject: "Re: Plans" }]);
  const { messages } = await t.call("read_mailbox");
  assert.deepEqual(messages.map((row: any) => [row.id, row.answered]), [[id, true], [other, undefined]]);
  const thread = await t.call("read_mailbox", { threadId: messages[0].threadId });
  assert.deepEqual(thread.messages.map((row: any) => [unfenced(row.body), row.sent]), [["Hello.", undefined], [
    "Agreed.",
    true,
  ]]);
});

eachService("a draft waits in Drafts and in its thread, once, until it is discarded", async (service) => {
  await using t = await startWorld(service, { env: { POSTERN_CONFIRM: "always" } });
  const id = await t.receive({ subject: "Plans" });
  const input = { id, text: "For you to check.", draft: true };
  const [first, again] = [await t.call("reply_to_message", input), await t.call("reply_to_message", input)];
  assert.deepEqual([first.status, first.duplicate, again.duplicate, again.id], ["draft", false, true, first.id]);
  const { messages: [draft, ...others] } = await t.call("read_mailbox", { folder: "drafts" });
  const { message: original } = await t.call("read_message", { id });
  assert.partialDeepStrictEqual(draft, {
    id: first.id,
    status: "draft",
    to: [ANA],
    subject: "Re: Plans",
  });
  // An older Reloop has no field for what a draft answers.
  assert.equal(draft.threadId, service === "Reloop, older" ? undefined : original.threadId);
  assert.deepEqual([others, draft.sent, original.answered, await t.left()], [[], undefined, undefined, []]);
  assert.equal(unfenced((await t.call("read_message", { id: first.id })).message.body), input.text);
  assert.equal((await t.call("mark_messages", { ids: [first.id], moveTo: "trash" })).results[0].outcome, "marked");
  assert.deepEqual((await t.call("read_mailbox", { folder: "drafts" })).messages, []);
});

eachService("a draft obeys the allowlist, and is not the send of the same mail", async (service) => {
  await using t = await startWorld(service, { env: { POSTERN_ALLOWED_RECIPIENTS: "example.com" } });
  const mail = { from: t.me, to: ANA, subject: "Hi", text: "Hello" };
  await t.fail("email_send", { ...mail, to: "bo@example.org", draft: true }, "blocked_by_policy");
  await t.fail("email_send", { ...mail, headers: { Bcc: "bo@example.org" }, draft: true }, "validation_error");
  await t.call("email_send", { ...mail, draft: true });
  assert.partialDeepStrictEqual(await t.call("email_send", mail), { status: "sent", duplicate: false });
  assert.equal((await t.left()).length, 1);
});

eachService("drafts-only turns every send into a draft, a custom tool's too, and says so", async (service) => {
  const page = defineTool({
    name: "page",
    title: "Page someone",
    toolset: "ops",
    hints: { readOnly: false, destructive: true, idempotent: false, openWorld: true },
    description: "Pages.",
    input: z.strictObject({ from: z.string() }),
    output: z.object({ status: z.string() }),
    run: ({ from }, { outbound }) =>
      outbound.send({ from: { address: from }, to: [{ address: ANA }], subject: "Page", text: "Come." }),
  });
  await using t = await startWorld(service, { env: { POSTERN_DRAFTS_ONLY: "true" }, tools: [...tools, page] });
  const calls = {
    email_send: { from: t.me, to: ANA, subject: "Hi", text: "Hello", draft: false },
    reply_to_message: { id: await t.receive({}), text: "Hello" },
    page: { from: t.me },
  };
  const listed = (await t.client.listTools()).tools;
  for (const [name, input] of Object.entries(calls)) {
    const { status, warnings } = await t.call(name, input);
    assert.match(`${status} ${warnings}`, /^draft .*only saves drafts/);
    assert.match(listed.find((tool) => tool.name === name)!.description!, /as a draft/);
  }
  assert.deepEqual([(await t.call("read_mailbox", { folder: "drafts" })).messages.length, await t.left()], [3, []]);
});

eachService("a forward carries the note, the original and its file, byte for byte", async (service) => {
  await using t = await startWorld(service);
  const forwardId = await t.receive({
    subject: "Invoice",
    text: "480 EUR",
    html: "<p>480 EUR</p>",
    attachments: [PDF],
  });
  const input = { from: t.me, to: "books@example.org", forwardId, text: "Please <pay>." };
  if (service === "Reloop, older") {
    assert.match((await t.fail("email_send", input, "validation_error")).message, /Only images/);
    return assert.deepEqual(await t.left(), []);
  }
  await t.call("email_send", input);
  assert.equal((await t.call("email_send", input)).duplicate, true);
  const [{ subject, text, html, files }, ...others] = await t.left() as any[];
  assert.deepEqual([subject, files.map(({ type: _, ...file }: any) => file), others], ["Fwd: Invoice", [{
    filename: PDF.filename,
    bytes: EVERY_BYTE,
  }], []]);
  assert.match(text, /^Please <pay>.\s+-+ Forwarded message -+\s+From: ana@example.com.*480 EUR/s);
  assert.match(html, /Please &lt;pay&gt;.*Subject: Invoice.*<p>480 EUR<\/p>/s);
});

eachService("files come from a mail or from text, and are part of what makes a mail the same", async (service) => {
  await using t = await startWorld(service);
  const id = await t.receive({ attachments: [{ filename: "old.csv", content: "a,b\r\n" }] });
  const attachmentId = (await t.call("read_message", { id })).message.attachments[0].id;
  for (const text of ["größer\n", "kleiner\n"]) {
    const attachments = [{ messageId: id, attachmentId }, { filename: "new.txt", text }];
    assert.equal((await t.call("reply_to_message", { id, text: "Both.", attachments })).duplicate, false);
    const files = (await t.left()).at(-1)!.files.map((
      { filename, bytes },
    ) => [filename, new TextDecoder().decode(bytes)]);
    assert.deepEqual(files, [["old.csv", "a,b\r\n"], ["new.txt", text]]);
  }
  const unusable = [
    { filename: "a.txt" },
    { filename: "a.txt", text: "a", file: "a" },
    { filename: "../a.txt", text: "a" },
    { filename: "a.pdf", text: "JVBERi0=" },
    { url: "http://127.0.0.1:9/a" },
  ];
  for (const entry of unusable) {
    await t.fail("reply_to_message", { id, text: "Hi", attachments: [entry] }, "validation_error");
  }
  assert.equal((await t.left()).length, 2);
});

eachService("a reply that no one will read warns", async (service) => {
  await using t = await startWorld(service);
  const cases: [object, RegExp][] = [
    [{ from: "no-reply@example.com" }, /no-reply address/],
    [{ from: "MAILER-DAEMON@example.com" }, /bounce/],
    [{ headers: { "Auto-Submitted": "auto-replied" }, subject: "Automatic reply: Plans" }, /automatic reply/],
    [{ from: "juno-replyson@example.com" }, /^undefined$/],
  ];
  for (const [mail, warning] of cases) {
    assert.match(
      String((await t.call("reply_to_message", { id: await t.receive(mail), text: "Hi" })).warnings),
      warning,
    );
  }
});
