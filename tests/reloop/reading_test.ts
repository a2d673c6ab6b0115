// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { newRow } from "../../src/sandbox/rows.ts";
import { eachFlavour } from "../support/harness.ts";
import { failing, idsOf, minute, openInbox } from "./open_inbox.ts";

eachFlavour("each folder has its own mail, and new mail brings a thread back", async (flavour) => {
  const t = openInbox(flavour);
  const [kept, done, junk] = [t.receive(), t.receive({ messageId: "<1@x>" }), t.receive()];
  const [spam, threadless] = [t.receive({ isSpam: true }), t.receive()];
  t.org.threads.delete(threadless.threadId);
  await t.inbox.change([done.id], { moveTo: "archive" });
  await t.inbox.change([junk.id], { moveTo: "trash" });
  const list = async (folder?: string) => idsOf((await t.page({ folder })).messages);
  assert.deepEqual(
    await Promise.all(["inbox", "archive", "trash", "spam", "all"].map(list)),
    [
      [threadless, kept],
      [done],
      [junk],
      [spam],
      [threadless, done, kept],
    ].map(idsOf),
  );
  const followUp = t.receive({ inReplyTo: "<1@x>" });
  assert.deepEqual(await list("inbox"), idsOf([followUp, threadless, done, kept]));
  assert.equal((await t.inbox.details(await t.inbox.get(threadless.id))).threadId, undefined);
  await assert.rejects(list("Clients"), /Reloop has no folder "Clients"/);
  assert.equal(t.warned(), "");
});

Deno.test("a digest takes few requests, also of an inbox above much filed mail", async () => {
  const t = openInbox();
  const filed = Array.from({ length: 1000 }, (_, n) => t.receive({ createdAt: minute(n) }));
  await t.page({ folder: "inbox" });
  assert.equal(t.routes.splice(0).length, 2);

  for (const { threadId } of filed) t.org.threads.get(threadId)!.status = "archived";
  const fresh = t.receive();
  assert.deepEqual(idsOf((await t.page({ folder: "inbox" })).messages), [fresh.id]);
  assert.ok(t.routes.length <= 4, t.routes.join());
  t.org.threads.get(filed[3]!.threadId)!.status = "active";
  assert.deepEqual(idsOf((await t.page({ folder: "inbox" })).messages), [fresh.id, filed[3]!.id]);
});

Deno.test("without the thread list the inbox comes with a warning, and the archive is not shown as empty", async () => {
  const t = openInbox();
  const mails = [t.receive(), t.receive()];
  t.hooks.before = failing(/threads|sent/, 404);
  assert.deepEqual(idsOf((await t.page({ folder: "inbox" })).messages), idsOf(mails).reverse());
  assert.match(t.warned(), /may have been answered[^]*where some mail is filed/);
  assert.equal(t.routes.length, 3);
  await assert.rejects(t.page({ folder: "archive" }), /API 404/);
});

Deno.test("words match in any order across sender and subject, in every mailbox, and literally", async () => {
  const t = openInbox();
  const desk = { ...t.org.mailboxes[0]!, ...newRow("mbx"), email: "desk@sandbox.test" };
  const textBody = `${"Dear customer. ".repeat(30)}See C:\\billing for order 7741.`;
  const wanted = t.receive({ fromName: "Hetzwerk", subject: "Your invoice H-1104", textBody }, desk);
  t.receive({ fromName: "Hetzwerk", fromEmail: "news@example.org", subject: "News" });
  const other = t.receive({ subject: "An invoice in C:\\billing" });
  const found = async (query: object) => idsOf((await t.page(query)).messages);
  for (const search of ["Hetzwerk invoice", " INVOICE  hetzwerk", '"h-1104" Hetzwerk', "hetzwerk 7741"]) {
    assert.deepEqual(await found({ search }), [wanted.id], search);
  }
  assert.deepEqual(await found({ from: "Hetzwerk <ana@example.com>" }), [other.id, wanted.id]);
  assert.deepEqual(await found({ from: "hetzwerk", search: "7741" }), [wanted.id]);
  assert.deepEqual(await found({ search: "C:\\billing" }), [other.id, wanted.id]);
  assert.deepEqual([await found({ from: "invoice" }), await found({ search: "H_1104" })], [[], []]);
  assert.deepEqual(await found({ search: "7741" }), [wanted.id]);
  assert.deepEqual(await found({ search: "invoice", mailboxId: t.org.mailboxes[0]!.id }), [other.id]);
});

eachFlavour("answered means that a later mail of ours left in its thread", async (flavour) => {
  const t = openInbox(flavour);
  const first = t.receive({ messageId: "<1@x>", createdAt: minute(0) });
  t.logSent({ createdAt: minute(1) }, first.threadId);
  const followUp = t.receive({ inReplyTo: "<1@x>", createdAt: minute(1) });
  const failed = t.receive({ createdAt: minute(2) });
  t.logSent({ createdAt: minute(3), status: "failed" }, failed.threadId);
  const answered = async () => idsOf((await t.page()).messages.filter(({ answered }) => answered));
  assert.deepEqual(await answered(), [first.id]);
  for (let n = 0; n < 60; n++) t.logSent();
  assert.deepEqual(await answered(), [first.id]);
  for (const mail of [first, followUp]) {
    const { threadId, answered } = await t.inbox.details(await t.inbox.get(mail.id));
    assert.deepEqual([threadId, answered], [first.threadId, mail === first]);
  }
  const { messages } = await t.inbox.thread(first.threadId, { includeSpam: false });
  assert.deepEqual(messages.map(({ answered }) => answered), [true, undefined, false]);
});

Deno.test("details reads the headers that Reloop drops, and fetches no thread and no heavy raw mail", async () => {
  const t = openInbox();
  const headers = {
    "list-unsubscribe": "<https://example.com/leave>,\r\n <mailto:leave@example.com>",
    precedence: "bulk",
    "authentication-results": "mx; dmarc=pass",
  };
  const light = t.receive({ headers, createdAt: minute(0) });
  const scan = { filename: "scan.tiff", contentType: "image/tiff", bytes: new Uint8Array(2_000_000) };
  const heavy = t.receive({ headers, files: [scan], createdAt: minute(1) });
  for (let n = 2; n < 300; n++) t.receive({ createdAt: minute(n) });
  const message = await t.inbox.get(light.id);
  assert.deepEqual([message.headers, message.senderCheck], [{ precedence: "bulk" }, undefined]);
  const details = await t.inbox.details(message);
  assert.equal(details.threadId, light.threadId);
  assert.match(details.headers!["list-unsubscribe"]!, /^<https:.*>, <mailto:/);
  assert.deepEqual((await t.inbox.details(await t.inbox.get(heavy.id))).headers, { precedence: "bulk" });
  assert.deepEqual(t.routes.filter((route) => /raw|threads\//.test(route)), [
    `GET /api/inbox/v1/messages/${light.id}/raw`,
  ]);
});

eachFlavour(
  "one page of the day's sent mail tells of a bounce on any page, or that it is not complete",
  async (flavour) => {
    const t = openInbox(flavour);
    t.logSent({ createdAt: minute(-1), status: "bounced" });
    const bounced = t.logSent({ createdAt: minute(0), status: "bounced" });
    for (let n = 1; n < 180; n++) t.logSent({ createdAt: minute(n) });
    const today = { folder: "sent", since: Date.parse(minute(0)) };
    assert.equal((await t.page(today)).messages[0].status, "delivered");
    assert.equal(t.warned(), `Of the 180 sent mails found in this period: 179 delivered, 1 bounced (${bounced.id}).`);
    assert.equal(t.routes.length, 3);

    t.hooks.before = failing(/logs/, 404);
    await t.page(today);
    assert.match(t.warned(), /Of the 50 [^]*not complete/);
    t.hooks.before = failing(/sent/, 404);
    assert.equal((await t.page(today)).messages[0].text, "Text");
  },
);

Deno.test("drafts are listed and read, and page once each while they are discarded", async () => {
  const t = openInbox();
  const bytes = new Uint8Array([0xff, 0, 1]);
  t.org.uploads.set("uploads/2026/01/a", bytes);
  const file = { id: "", filename: "a.bin", url: "", content_type: "application/zip", size: "3" };
  const attachments = ["uploads/2026/01/a", "http://127.0.0.1:9/elsewhere"].map((path) => ({ ...file, path }));
  const mail = { mailboxId: t.org.mailboxes[0]!.id, to: ["ana@example.com"], cc: [], bcc: [], subject: "", html: "" };
  t.org.drafts = Array.from({ length: 7 }, () => ({ ...newRow("drf", minute(0)), ...mail, text: "Soon", attachments }));

  const draft = await t.inbox.get(t.org.drafts[0]!.id);
  assert.deepEqual([draft.status, draft.from, draft.to, draft.text], ["draft", "inbox@sandbox.test", mail.to, "Soon"]);
  assert.deepEqual((await t.inbox.attachment(draft, draft.attachments[0]!)).bytes, bytes);
  await assert.rejects(t.inbox.attachment(draft, draft.attachments[1]!), /does not give/);

  let cursor: any;
  do {
    const { messages, next } = await t.page({ folder: "drafts", cursor }, 3);
    await t.inbox.change(idsOf(messages), { moveTo: "trash" });
    cursor = next;
  } while (cursor);
  assert.deepEqual(t.org.drafts, []);
});

Deno.test("a sent file can be had where it was uploaded, and not where it went as inline text", async () => {
  const t = openInbox();
  const bytes = new Uint8Array([0xff, 0, 1]);
  t.org.uploads.set("uploads/2026/01/a", bytes);
  const file = { filename: "a.bin", contentType: "application/zip", size: 3 };
  const attachments = [{ ...file, id: "a", storagePath: "uploads/2026/01/a" }, { ...file, id: "b", storagePath: "" }];
  const sent = await t.inbox.get(t.logSent({ attachments }).id);
  assert.deepEqual((await t.inbox.attachment(sent, sent.attachments[0]!)).bytes, bytes);
  await assert.rejects(t.inbox.attachment(sent, sent.attachments[1]!), /does not give/);
});

eachFlavour("a text file has the character set that only the raw mail declares", async (flavour) => {
  const t = openInbox(flavour);
  const file = (charset: string, ...bytes: number[]) => (
    { filename: "größe.txt", contentType: `text/plain; charset=${charset}`, bytes: new Uint8Array(bytes) }
  );
  const files = [file("iso-8859-1", 0xf6), file("koi8-r", 0xf6, 0xf7), file("utf-16le", 0x61, 0)];
  const message = await t.inbox.get(t.receive({ files }).id);
  assert.equal(message.attachments[0]!.contentType, "text/plain");
  for (const [index, { contentType, bytes }] of files.entries()) {
    const content = await t.inbox.attachment(message, { ...message.attachments[index]! });
    assert.deepEqual(content, { bytes, charset: contentType.split("=")[1] });
  }
});

Deno.test("a search sees the words of the HTML beside a stub text, and not its markup", async () => {
  const t = openInbox();
  t.receive({
    textBody: "View online",
    htmlBody: '<style>p{border:0}</style><p class="order">M&uuml;ller <b>rec</b>eipt',
  });
  const count = async (search: string) => (await t.page({ search })).messages.length;
  assert.deepEqual([await count("muller receipt online"), await count("order"), await count("border")], [1, 0, 0]);
});
