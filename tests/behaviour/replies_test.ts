// Replies and forwards, as their recipient gets them.
import assert from "node:assert/strict";
import { DEFAULT_POLICY } from "../support/calls.ts";
import { invitation } from "./invitation.ts";
import { DECLINE, eachService, startWorld } from "./world.ts";

const env = { POSTERN_TIMEZONE: "Europe/Berlin", POSTERN_SIGNATURE: "Alice Roe\\nRoe & Co" };
const ANA = "Ana Lima <ana@example.com>";
const BO = "Bo Ek <bo@example.com>";
const WROTE = "On Thu, 5 Mar 2026 at 09:12, Ana Lima <ana@example.com> wrote:";
const written = { from: ANA, messageId: "<1@example.com>", headers: { Date: "Thu, 5 Mar 2026 08:12:00 +0000" } };

eachService("a reply has names, one Re:, the signature and a quote of only what a person saw", async (service) => {
  await using t = await startWorld(service, { env });
  const html = '<p>Is <b>Friday</b> fine? <a href="https://example.com/plan">Plan</a></p><p hidden>unseen</p>' +
    '<img src="https://example.com/pixel"><blockquote>Earlier &lt;words&gt;</blockquote>';
  const id = await t.receive({ ...written, subject: "AW: Re: AW: Dates", html });
  await t.call("reply_to_message", { id, text: "Yes." });
  await t.call("reply_to_message", { id, html: "<html><body><p>It <b>is</b>.</p></body></html>" });
  await t.call("reply_to_message", { id, text: "Short.\n\nAlice Roe\nRoe & Co", quote: false });
  const [plain, rich, bare] = await t.left();
  const below =
    `-- \nAlice Roe\nRoe & Co\n\n${WROTE}\n> Is Friday fine? Plan <https://example.com/plan>\n>\n>> Earlier <words>`;
  assert.deepEqual([plain!.to, plain!.subject, plain!.headers["in-reply-to"]], [[ANA], "Re: Dates", "<1@example.com>"]);
  assert.deepEqual([plain!.text!.trim(), plain!.html], [`Yes.\n\n${below}`, undefined]);
  assert.equal(rich!.text!.trim(), `It is.\n\n${below}`);
  assert.match(
    rich!.html!,
    /<\/b>.*Roe &amp; Co.*wrote:.*<blockquote type="cite".*&lt;words&gt;(?:<\/blockquote>){2}\s*<\/body>/s,
  );
  assert.doesNotMatch(rich!.whole, /unseen|pixel/);
  assert.equal(bare!.text!.trim(), "Short.\n\nAlice Roe\nRoe & Co");
  if (t.server) assert.match(plain!.headers.date!, / \+0[12]00$/);
});

eachService("a forward says when the original was written, and has a text part", async (service) => {
  await using t = await startWorld(service, { env });
  const forwardId = await t.receive({ ...written, html: "<p>The <b>plan</b></p>" });
  await t.call("email_send", { from: t.me, to: BO, forwardId, text: "See below." });
  assert.match(
    (await t.left())[0]!.text!,
    /^See below.\n\n-- \nAlice.*\nDate: Thu, 5 Mar 2026 09:12:00 \+0100\n.*The plan/s,
  );
});

eachService("a follow-up on our own mail goes to its recipients, in its thread, unasked", async (service) => {
  await using t = await startWorld(service, { env: DEFAULT_POLICY });
  for (const address of [ANA, BO, "cy@example.com"]) await t.sentEarlier(address);
  const { id } = await t.call("email_send", {
    from: t.me,
    to: [ANA, BO],
    cc: "cy@example.com",
    subject: "Offer",
    text: "Here.",
  });
  const result = await t.call("reply_to_message", { id, text: "Any news?" });
  await t.call("reply_to_message", { id, text: "All of you?", replyAll: true });
  const [first, second, third] = await t.left();
  assert.deepEqual([second!.to, second!.cc, second!.subject, third!.cc], [[ANA, BO], [], "Re: Offer", [
    "cy@example.com",
  ]]);
  assert.match(second!.text!, /wrote:\n> Here\./);
  if (service === "Reloop, older") assert.match(result.warnings.join(), /only the subject ties/);
  else assert.equal(second!.headers["in-reply-to"], first!.headers["message-id"] ?? `<${id}@sandbox.test>`);
});

eachService(
  "both addresses of a Reply-To are shown and answered, and reply-all leaves out our tagged address",
  async (service) => {
    await using t = await startWorld(service);
    const tagged = t.me.replace("@", "+shop@");
    const id = await t.receive({ replyTo: `${ANA}, ${BO}`, to: [tagged, "cy@example.com"] });
    assert.match((await t.call("read_message", { id })).message.replyTo, /ana@example.com.*bo@example.com/);
    await t.call("reply_to_message", { id, text: "Hi", replyAll: true });
    assert.deepEqual((await t.left())[0]!.recipients, ["ana@example.com", "bo@example.com", "cy@example.com"]);
  },
);

eachService("a quote goes unasked only to those who were on the mail", async (service) => {
  await using t = await startWorld(service, { env: DEFAULT_POLICY });
  for (const address of [ANA, BO]) await t.sentEarlier(address);
  const reply = { id: await t.receive({ from: ANA }), text: "Adding Bo.", cc: BO };
  const { why, fix } = await t.fail("reply_to_message", reply, "blocked_by_policy");
  assert.match(`${why} ${fix}`, /^Passes on a quote .*bo@example.com\. Give quote: false/);
  await t.call("reply_to_message", { ...reply, quote: false });
});

eachService("a reply to an older mail does not mark a newer one as answered", async (service) => {
  await using t = await startWorld(service);
  const older = await t.receive({ messageId: "<1@x.example>" });
  const newer = await t.receive({ inReplyTo: "<1@x.example>" });
  await t.call("reply_to_message", { id: older, text: "Hi" });
  const { messages } = await t.call("read_mailbox");
  const thread = await t.call("read_mailbox", { threadId: messages[0].threadId });
  const one = (await t.call("read_message", { id: newer })).message;
  const answered = (rows: { id: string; answered?: boolean }[]) =>
    rows.filter((row) => row.answered).map(({ id }) => id);
  assert.deepEqual([messages, thread.messages, [one]].map(answered), [[older], [older], []]);
});

eachService("one of Postern's ids is no In-Reply-To", async (service) => {
  await using t = await startWorld(service);
  const headers = { "In-Reply-To": `<${await t.receive({})}>` };
  const mail = { from: t.me, to: ANA, subject: "Re: Hello", text: "Hi" };
  assert.match((await t.fail("email_send", { ...mail, headers }, "validation_error")).fix, /reply_to_message/);
});

eachService("rsvp answers that very event, its sequence and its occurrence, once", async (service) => {
  await using t = await startWorld(service);
  const id = await t.receive({ from: "calendar@example.com", icalEvent: invitation({ attendee: t.me.toUpperCase() }) });
  for (const duplicate of [false, true]) {
    assert.equal((await t.call("reply_to_message", { id, rsvp: "accepted" })).duplicate, duplicate);
  }
  await t.call("reply_to_message", { id, rsvp: "declined", text: "Ill; sorry\nEND:VEVENT" });
  for (const duplicate of [false, true]) {
    assert.equal((await t.call("reply_to_message", { id, rsvp: "accepted" })).duplicate, duplicate);
  }
  const [accepted, declined, acceptedAgain] = await t.left();
  assert.equal(acceptedAgain!.subject, accepted!.subject);
  assert.deepEqual([accepted!.to, accepted!.subject], [[ANA], "Accepted: Planning, moved"]);
  assert.match(accepted!.files[0]!.type!, /^text\/calendar;.*method=REPLY/);
  const linesOf = (mail: typeof accepted) =>
    new TextDecoder().decode(mail!.files[0]!.bytes).replace(/\r?\n /g, "").split(/\r?\n/);
  const wanted = [
    "METHOD:REPLY",
    "TZID:Office time",
    "UID:weekly-7@example.com",
    "SEQUENCE:3",
    "RECURRENCE-ID;TZID=Office time:20270112T100000",
  ];
  assert.deepEqual(wanted.filter((line) => !linesOf(accepted).includes(line)), []);
  assert.deepEqual(linesOf(accepted).filter((line) => /^ATTENDEE|^DESC/.test(line)), [
    `ATTENDEE;PARTSTAT=ACCEPTED:mailto:${t.me.toUpperCase()}`,
  ]);
  assert.ok(
    linesOf(declined).includes("COMMENT:Ill\\; sorry\\nEND:VEVENT") && /PARTSTAT=DECLINED/.test(declined!.whole),
  );
});

eachService("an organizer is a recipient like any other, and only an invitation can be answered", async (service) => {
  await using t = await startWorld(service, { env: DEFAULT_POLICY, answer: () => DECLINE });
  await t.sentEarlier(ANA);
  const id = await t.receive({ from: ANA, icalEvent: invitation({ organizer: "eve@example.com" }) });
  await t.fail("reply_to_message", { id, rsvp: "accepted" }, "blocked_by_policy");
  assert.match(t.questions[0]!, /^New, never mailed before: eve@example.com/);
  for (const icalEvent of [undefined, invitation({ method: "CANCEL" }), { content: "BEGIN:VCALENDAR\nbroken" }]) {
    await t.fail("reply_to_message", { id: await t.receive({ icalEvent }), rsvp: "accepted" }, "validation_error");
  }
  assert.deepEqual(await t.left(), []);
});

Deno.test("a reply comes from the alias that got the mail, under its name", async () => {
  const DESK = "Front Desk <desk@example.test>";
  await using t = await startWorld("own mailbox", { env: { POSTERN_ALIASES: DESK } });
  assert.deepEqual((await t.call("list_mailboxes")).mailboxes.at(-1).aliases, [DESK]);
  const mails = [{ to: "desk+x@example.test", cc: BO }, {
    to: BO,
    headers: { "Delivered-To": [t.me, "desk@example.test"] },
  }];
  for (const mail of mails) await t.call("reply_to_message", { id: await t.receive(mail), text: "Hi", replyAll: true });
  await t.call("email_send", { from: "desk@example.test", to: "ana@example.com", cc: BO, subject: "Hi", text: "Hi" });
  assert.deepEqual((await t.left()).map(({ from, cc }) => [from, cc]), Array(3).fill([DESK, [BO]]));
});

eachService("a quote of HTML keeps the signs that its writer typed, and gains none", async (service) => {
  await using t = await startWorld(service);
  const html = `<h1>Plan</h1><p># of <b>seats</b>: 2*3*4</p><pre>a ** b\n  c</pre>
    <p><a href="https://example.com/a_(b)">[PDF] Terms</a></p>
    <table><tr><th>A|B</th><th>C</th></tr><tr><td>1</td><td>2</td></tr></table>`;
  await t.call("reply_to_message", { id: await t.receive({ html }), text: "Yes" });
  assert.deepEqual((await t.left())[0]!.text!.split("\n").filter((line) => line.startsWith("> ")), [
    "> Plan",
    "> # of seats: 2*3*4",
    "> a ** b",
    ">   c",
    "> [PDF] Terms <https://example.com/a_(b)>",
    "> A|B | C",
    "> 1 | 2",
  ]);
});
