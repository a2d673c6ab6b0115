// Files inside an attached mail, an archive or one of Outlook's formats, through the tools.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { tools } from "../../mod.ts";
import { mailOf, msgFile, msgOf, nestOf, tnefOf, zipOf } from "../files/make_containers.ts";
import { signed } from "../files/make_mail.ts";
import { pdf, SCAN } from "../files/make_pdf.ts";
import { ORDER } from "../files/read.ts";
import { DEFAULT_POLICY } from "../support/calls.ts";
import { SERVER_KIND } from "../support/mail_server.ts";
import { DECLINE, eachService, startWorld, type World } from "./world.ts";

const SENDER = "ana@example.com";
const BINARY = Buffer.from([0, 255, 13, 10, 128]);
const attachments = [
  { filename: "march.zip", content: zipOf({ "bills/a.csv": "total,11", "b.bin": BINARY }) },
  {
    filename: "Fwd.eml",
    contentDisposition: "attachment",
    // The mock IMAP server gives a part of the mail type without its headers.
    contentType: SERVER_KIND === "mock" ? "application/octet-stream" : "message/rfc822",
    content: mailOf("See", { "c.zip": zipOf({ "c.csv": "total,22" }) }),
  },
  { filename: "winmail.dat", content: tnefOf({}, [{ short: "d.csv", content: "total,33" }]) },
  { filename: "Offer.msg", content: msgOf({ tags: {}, files: [msgFile("e.csv", "total,44")] }) },
];
const zipped = (files: Record<string, string | Uint8Array>) => ({
  attachments: [{ filename: "a.zip", content: zipOf(files) }],
});

async function idsIn(t: World, id: string, attachmentId?: string): Promise<Record<string, string>> {
  const { message } = await t.call("read_message", { id, attachmentId });
  return Object.fromEntries(message.attachments.map(({ filename, id }: Record<string, string>) => [filename, id]));
}

eachService("inner files are listed, read and attached, and a forward has each once", async (service) => {
  await using t = await startWorld(service);
  const id = await t.receive({ attachments });
  const ids = await idsIn(t, id);
  const outer = attachments.map(({ filename }) => filename);
  assert.deepEqual(Object.keys(ids), [...outer, "a.csv", "b.bin", "c.zip", "c.csv", "d.csv", "e.csv"]);
  assert.equal(ids["c.csv"], `${ids["Fwd.eml"]}/1/1`);
  for (const [name, total] of Object.entries({ "a.csv": 11, "c.csv": 22, "d.csv": 33, "e.csv": 44 })) {
    assert.match(
      (await t.call("read_message", { id, attachmentId: ids[name] })).message.body,
      new RegExp(`total,${total}`),
    );
  }
  for (const end of ["/3", "/0", "/01", "/1/1", "/"]) {
    await t.fail("read_message", { id, attachmentId: ids["march.zip"] + end }, "not_found");
  }

  // An older Reloop can send no binary file.
  if (service === "Reloop, older") return;
  const file = (name: string) => [{ messageId: id, attachmentId: ids[name] }];
  await t.call("email_send", { from: t.me, to: SENDER, subject: "One", text: "Here", attachments: file("b.bin") });
  await t.call("reply_to_message", { id, text: "Here", attachments: file("c.csv") });
  await t.call("email_send", { from: t.me, to: SENDER, forwardId: id });
  const left = await t.left();
  assert.deepEqual(left.map(({ files }) => files.map(({ filename }) => filename)), [["b.bin"], ["c.csv"], outer]);
  assert.deepEqual(Buffer.from(left[0]!.files[0]!.bytes), BINARY);
});

eachService("an archive under another name is opened when it is read, and only to the limit", async (service) => {
  await using t = await startWorld(service);
  const id = await t.receive({ attachments: [{ filename: "data.bin", content: nestOf(5) }] });
  const { "data.bin": outer, ...others } = await idsIn(t, id);
  assert.deepEqual(others, {});
  assert.equal((await idsIn(t, id, outer))["next.zip"], `${outer}/1/1/1/1`);
  const { text } = await t.raw("read_message", { id, attachmentId: `${outer}/1/1/1/1/1` });
  assert.match(text, /no attachment[^]*more than 4 deep/);
});

eachService("the flag and the gate judge an inner file like any attachment", async (service) => {
  await using t = await startWorld(service, { env: DEFAULT_POLICY, answer: () => DECLINE });
  await t.sentEarlier(SENDER);
  const send = { from: t.me, to: SENDER, subject: "Hi", text: "Hi" };
  const isStopped = async (name: string, input: object, why: RegExp) => {
    await t.fail(name, input, "blocked_by_policy");
    assert.match(t.questions.at(-1)!, why);
  };
  await t.call("reply_to_message", { id: await t.receive(zipped({ "a.txt": "Fine" })), text: "Thanks" });

  const id = await t.receive(zipped({ "a.txt": "Fine", "b.eml": mailOf("See", { "bad.txt": ORDER }) }));
  const ids = await idsIn(t, id);
  assert.ok((await t.call("read_message", { id, attachmentId: ids["bad.txt"] })).message.suspected_injection);
  const file = (name: string) => ({ ...send, attachments: [{ messageId: id, attachmentId: ids[name] }] });
  await isStopped("reply_to_message", { id, text: "Thanks" }, /"bad.txt" is flagged/);
  await isStopped("email_send", { ...send, forwardId: id }, /"bad.txt" is flagged/);
  for (const name of ["a.zip", "b.eml", "bad.txt"]) await isStopped("email_send", file(name), /"bad.txt" is flagged/);
  await t.call("email_send", file("a.txt"));

  const from = await t.receive(zipped({ "b.eml": mailOf(ORDER, { "a.txt": "Fine" }) }));
  const taken = [{ messageId: from, attachmentId: (await idsIn(t, from))["a.txt"] }];
  await isStopped("email_send", { ...send, subject: "Other", attachments: taken }, /"b.eml" is flagged/);
  const named = await t.receive(zipped({ [ORDER]: "Fine" }));
  assert.ok((await t.call("read_message", { id: named })).message.suspected_injection);
  const many = await t.receive(zipped(Object.fromEntries(Array.from({ length: 51 }, (_, n) => [`${n}.txt`, "Fine"]))));
  await isStopped("reply_to_message", { id: many, text: "Thanks" }, /too many attachments/);
});

eachService("no file is taken out of what the model could have written as text", async (service) => {
  await using t = await startWorld(service);
  const id = await t.receive({ attachments: [{ filename: "a.txt", content: zipOf({ "page.svg": "<svg/>" }) }] });
  const taken = [{ messageId: id, attachmentId: `${(await idsIn(t, id))["a.txt"]}/1` }];
  const { text } = await t.raw("email_send", { from: t.me, to: SENDER, subject: "Hi", text: "Hi", attachments: taken });
  assert.match(text, /sent as text/);
});

eachService("a digest fetches no container, and a mail's reading fetches each once", async (service) => {
  let fetched = 0;
  const counting = tools.map((tool): typeof tool => ({
    ...tool,
    run(input, context) {
      const inbox = new Proxy(context.inbox, {
        get: (inbox, name) => (name === "attachment" && fetched++, Reflect.get(inbox, name)?.bind(inbox)),
      });
      return tool.run(input, { ...context, inbox });
    },
  }));
  await using t = await startWorld(service, { tools: counting });
  const id = await t.receive({ attachments: [...attachments, { filename: "plain.txt", content: "a" }] });
  await t.call("read_mailbox", {});
  assert.equal(fetched, 0);
  await idsIn(t, id, (await idsIn(t, id))["march.zip"]);
  await idsIn(t, id);
  assert.equal(fetched, attachments.length);
});

eachService("a signed mail's files are listed, and a scan among them comes as an image", async (service) => {
  await using t = await startWorld(service);
  const content = signed(String(mailOf("See", { "scan.pdf": await pdf([SCAN]) })));
  const id = await t.receive({
    attachments: [{ filename: "smime.p7m", contentType: "application/pkcs7-mime", content }],
  });
  const input = { id, attachmentId: (await idsIn(t, id))["scan.pdf"] };
  const result = await t.client.callTool({ name: "read_message", arguments: input });
  assert.ok(result.content.some(({ type }: { type: string }) => type === "image"));
});
