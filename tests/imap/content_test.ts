// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readConfig } from "../../mod.ts";
import { createProvider } from "../../src/providers/mod.ts";
import { localCaller } from "../../src/server/mcp/callers.ts";
import { startWorld } from "../behaviour/world.ts";
import { signed } from "../files/make_mail.ts";
import { unfenced } from "../support/calls.ts";
import { ACCOUNT } from "../support/mail_server.ts";
import { base64Part, mail, mimeMail, multipart, openMailbox, subjectsOf } from "./mailbox.ts";

const plain = (text: string) => `Content-Type: text/plain\n\n${text}`;
const html = (text: string) => `Content-Type: text/html\n\n<p>${text}</p>`;
const noise = (length: number) => Uint8Array.from({ length }, (_, index) => index * 7919 % 251);

/** The provider's own interface, for what the tools do not show. */
async function openInbox(env: Record<string, string>) {
  const config = readConfig(env);
  const provider = createProvider({ config });
  const call = { signal: new AbortController().signal, warn() {}, progress() {} };
  const { inbox } = await provider.open(localCaller(config), call);
  const [newest] = await inbox.load((await inbox.find({ folder: "inbox", limit: 1, purpose: "latest" })).rows);
  return { inbox, newest: newest!, [Symbol.asyncDispose]: () => provider.close() };
}

Deno.test("charsets and transfer encodings give the text that a person sees", async () => {
  await using box = await openMailbox();
  const cases: [text: string, content: string][] = [
    [
      "Grüße, 5 €",
      "Content-Type: text/plain; charset=windows-1252\nContent-Transfer-Encoding: QUOTED-PRINTABLE\n\nGr=FC=\n=DFe, 5 =80",
    ],
    ["café", 'Content-Type: text/plain; charset="ISO-8859-1"\nContent-Transfer-Encoding: 8bit\n\ncaf\xe9'],
    ["日本語", base64Part("text/html; charset=Shift_JIS", Uint8Array.fromHex("93fa967b8cea"))],
    ["日本", "Content-Type: text/plain; charset=iso-2022-jp\n\n\x1b$BF|K\\\x1b(B"],
    ["Привет", base64Part("text/plain; charset=koi8-r", Uint8Array.fromHex("f0d2c9d7c5d4"))],
    ["one line", "Content-Type: text/plain; format=flowed\n\none \nline"],
    ["no such charset", "Content-Type: text/plain; charset=x-none\n\nno such charset"],
  ];
  for (const [index, [, content]] of cases.entries()) {
    await box.server.deliver(Buffer.from(mimeMail(`case ${index}`, content), "latin1"));
  }
  const { messages } = await box.read();
  assert.deepEqual(messages.map(({ body }: any) => unfenced(body)).reverse(), cases.map(([text]) => text));
});

Deno.test("text that names no charset, or ASCII, is read as UTF-8, in a body and in a file", async () => {
  await using box = await openMailbox();
  const utf8 = Buffer.from("Grüße, 5 €");
  const cases: [text: string, content: string][] = [
    ["Grüße, 5 €", `X-Mailer: script\n\n${utf8.toString("latin1")}`],
    ["Grüße, 5 €", base64Part("text/plain; charset=US-ASCII", utf8)],
    ["Grüße, 5 €", base64Part("text/plain; charset=ANSI_X3.4-1968", utf8)],
    ["Ã©", base64Part("text/plain; charset=iso-8859-1", Buffer.from("é"))],
  ];
  for (const [text, content] of cases) {
    await box.server.deliver(Buffer.from(mimeMail("body", content), "latin1"));
    assert.equal(unfenced((await box.row("body")).body), text);
  }
  const file = base64Part("text/plain; charset=us-ascii", utf8, "Content-Disposition: attachment; filename=a.txt");
  await box.server.deliver(mimeMail("file", multipart("mixed", plain("See file."), file)));
  const { id, attachments } = await box.row("file");
  const { message } = await box.call("read_message", { id, attachmentId: attachments[0].id });
  assert.equal(unfenced(message.body), "Grüße, 5 €");
});

Deno.test("encoded names and subjects are decoded, and a mail with no headers to speak of is still listed", async () => {
  await using box = await openMailbox();
  await box.server.deliver(mail("=?iso-8859-1?q?M=FCnchen?=", { From: "=?utf-8?b?SsO8cmdlbg==?= <j@example.com>" }));
  await box.server.deliver("X-Only: this\n\nBare words");
  const [bare, named] = (await box.read()).messages;
  assert.equal(unfenced(bare.body), "Bare words");
  assert.equal(named.subject, "München");
  assert.match(named.from, /Jürgen.*j@example\.com/);
});

Deno.test("text before and after a large attachment is read without fetching it", async () => {
  await using box = await openMailbox();
  const file = base64Part(
    "application/pdf",
    noise(300_000),
    "Content-Disposition: inline; filename*=utf-8''%C3%9Cbersicht.pdf",
  );
  await box.server.deliver(mimeMail("scan", multipart("mixed", plain("Before."), file, plain("After."))));
  const { id, body, attachments } = await box.row("scan");
  await box.call("read_message", { id });
  assert.match(body, /Before\.\s+After\./);
  assert.match(JSON.stringify(attachments), /Übersicht\.pdf/);
  assert.ok(box.tap.bytes < 10_000, `${box.tap.bytes} bytes`);
});

Deno.test("only the version that a mail program shows is the body", async () => {
  await using box = await openMailbox();
  const shown = multipart("related", html("Shown"), "Content-Type: text/html\nContent-ID: <x>\n\nResource");
  const watch = "Content-Type: text/watch-html\n\nWatch";
  await box.server.deliver(
    mimeMail("versions", multipart("alternative", plain("Shown"), watch, html("Unseen"), shown)),
  );
  const { body, attachments } = await box.row("versions");
  assert.equal(unfenced(body), "Shown");
  assert.equal(attachments.length, 1);
});

Deno.test("files come byte for byte in every encoding, with their sizes, charsets and content ids", async () => {
  await using box = await openMailbox();
  const named = (name: string) => `Content-Disposition: attachment; filename=${name}`;
  await box.server.deliver(mimeMail(
    "files",
    multipart(
      "mixed",
      plain("See files."),
      base64Part("image/png", noise(5000), "Content-ID: <logo@x>"),
      `Content-Type: text/csv; charset=latin1\nContent-Transfer-Encoding: quoted-printable\n${
        named("a.csv")
      }\n\na=E9\nb`,
      "Content-Type: text/plain; name=notes.txt\nContent-Disposition: inline\n\nx\ny",
      `Content-Type: message/rfc822\n\n${mail("inner", {}, "Enclosed")}`,
    ),
  ));
  await using opened = await openInbox(box.server.env);
  const { inbox, newest } = opened;
  assert.equal(newest.text?.trim(), "See files.");
  assert.deepEqual(newest.attachments.map(({ filename }) => filename), [
    "unnamed",
    "a.csv",
    "notes.txt",
    "message.eml",
  ]);
  assert.equal(newest.attachments[0]!.contentId, "logo@x");
  assert.ok(Math.abs(newest.attachments[0]!.size! - 5000) <= 3);
  const [picture, table, notes, enclosed] = await Promise.all(
    newest.attachments.map((file) => inbox.attachment(newest, file)),
  );
  assert.deepEqual(picture!.bytes, noise(5000));
  assert.deepEqual(table, { bytes: Uint8Array.fromHex("61e90d0a62"), charset: "latin1" });
  assert.equal(new TextDecoder().decode(notes!.bytes), "x\r\ny");
  // The mock leaves out an enclosed mail's headers.
  const whole = box.server.kind === "mock" ? /Enclosed/ : /^From: Ana.*\r\n\r\nEnclosed/s;
  assert.match(new TextDecoder().decode(enclosed!.bytes), whole);
});

Deno.test("a bounce's report and an invitation come with the text, and the returned mail stays out of it", async () => {
  await using box = await openMailbox();
  const report = "Content-Type: message/delivery-status\n\nReporting-MTA: dns; mx.example.com\n\n" +
    "Final-Recipient: rfc822; gone@example.com\nAction: failed\nStatus: 5.1.1";
  await box.server.deliver(
    mimeMail("Undelivered", multipart("report", plain("Sorry."), report, plain("X-Returned: 1"))),
  );
  const event = "Content-Type: text/calendar; method=REQUEST\n\nBEGIN:VCALENDAR\nVERSION:2.0\nMETHOD:REQUEST\n" +
    "BEGIN:VEVENT\nUID:1\nSUMMARY:Budget review\nDTSTART:20270301T100000Z\nEND:VEVENT\nEND:VCALENDAR";
  await box.server.deliver(mimeMail("Invitation", multipart("alternative", plain("Please come."), event)));
  const [invitation, bounce] = (await box.read()).messages;
  assert.deepEqual([invitation.kind, bounce.kind], ["invitation", "bounce"]);
  assert.match(invitation.body, /Budget review/);
  assert.match(bounce.body, /gone@example\.com/);
  assert.doesNotMatch(bounce.body, /X-Returned/);
  assert.equal(box.tap.sent(/FETCH/).length, 2, "one for the outlines, and one for both mails' parts");
});

Deno.test("a list takes only the start of a very long text and says so, and read_message takes it all", async () => {
  await using box = await openMailbox();
  await box.server.deliver(mail("log", {}, `${"x".repeat(900)}\n`.repeat(1300) + "The end."));
  const { messages: [{ id, body }], warnings } = await box.read();
  assert.match(warnings.join(), /only its start/);
  assert.doesNotMatch(body, /The end/);
  await using opened = await openInbox(box.server.env);
  assert.match((await opened.inbox.get(id)).text!.slice(-20), /The end/);
});

Deno.test("a mail that is too long to fetch whole is not forwarded in part", async () => {
  await using box = await openMailbox();
  await box.server.deliver(mail("log", {}, `${"x".repeat(900)}\n`.repeat(14_000)));
  const forward = { to: "bob@example.com", forwardId: (await box.read({ view: "brief" })).messages[0].id };
  assert.match((await box.fail("email_send", forward, "validation_error")).message, /^Only the start/);
});

Deno.test("the start of a long text is read as UTF-8 though it ends in mid-character, signed or not", async () => {
  await using box = await openMailbox();
  const long = `${"語".repeat(300)}\n`.repeat(1200);
  for (const content of [plain(long), base64Part("application/pkcs7-mime", signed(plain(long)))]) {
    await box.server.deliver(mimeMail("long", content));
    await using opened = await openInbox(box.server.env);
    assert.ok(!/[^語\n]/.test(opened.newest.text!) && opened.newest.text!.length < long.length - 1000);
  }
});

Deno.test("a received mail is not ours for having our address or the draft flag", async () => {
  await using box = await openMailbox();
  await box.server.deliver(mail("forged", { From: ACCOUNT }), { flags: ["\\Draft", "\\Answered"] });
  await using opened = await openInbox(box.server.env);
  const { sent, status, answered, mailboxId } = opened.newest;
  assert.deepEqual([sent, status, answered, mailboxId], [false, undefined, true, ACCOUNT]);
});

Deno.test("mail that is nested deep, has many parts or is cut off does not hide other mail", async () => {
  await using box = await openMailbox();
  await box.receive("plain");
  const deep = Array.from({ length: 60 }).reduce<string>((inner) => multipart("mixed", inner), plain("Deep"));
  await box.server.deliver(mimeMail("deep", deep));
  // The mock knows no part past the ninth.
  const count = box.server.kind === "mock" ? 9 : 200;
  await box.server.deliver(mimeMail("many", multipart("mixed", ...Array(count).fill(plain("Part")))));
  await box.server.deliver(mimeMail("cut off", multipart("mixed", plain("Start")).replace(/--[\w-]+--$/, "")));
  await box.server.deliver(mail("empty", {}, "").trimEnd() + "\n\n");
  const digest = await box.read();
  assert.deepEqual(subjectsOf(digest), ["empty", "cut off", "many", "deep", "plain"]);
  assert.match(digest.messages[1].body, /Start/);
  assert.match(digest.messages[3].body + digest.warnings, /Deep|did not give all of the text/);
});

Deno.test("a mail whose structure or text comes back garbled is listed, with a warning", async () => {
  await using box = await openMailbox();
  await box.receive("garbled");
  for (const item of [/BODYSTRUCTURE \(/, /BODY\[1\] /]) {
    box.tap.edit = (reply) => reply.replace(item, '$&(("');
    const digest = await box.read();
    assert.deepEqual(subjectsOf(digest), ["garbled"]);
    assert.match(digest.warnings.join(), /did not give all of the text/);
  }
});

Deno.test("an empty HTML alternative hides the text part, as it does in a mail program", async () => {
  await using t = await startWorld("own mailbox");
  const parts = "--b\nContent-Type: text/plain\n\nUnseen words\n--b\nContent-Type: text/html\n\n\n--b--\n";
  const id = await t.receive(`From: a@example.com\nContent-Type: multipart/alternative; boundary=b\n\n${parts}`);
  assert.doesNotMatch((await t.call("read_message", { id })).message.body, /Unseen/);
});
