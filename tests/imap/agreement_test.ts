// The same mail must read the same over IMAP and through the parser that `inspect` and the sandbox share.
// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import PostalMime from "postal-mime";
import { parseEml } from "../../src/sandbox/eml.ts";
import { signed, uuencoded } from "../files/make_mail.ts";
import { unfenced } from "../support/calls.ts";
import { start } from "../support/harness.ts";
import { SERVER_KIND } from "../support/mail_server.ts";
import { base64Part, mail, mimeMail, multipart, openMailbox } from "./mailbox.ts";

/** A mail's content, with its body and the text of each of its files by name. */
type Case = [content: string, body: string, files?: Record<string, string>];

const plain = (text: string) => `Content-Type: text/plain\n\n${text}`;
const latin1 = (characters: string) => Buffer.from(characters, "latin1");
const attached = (name: string) => `Content-Disposition: attachment; filename=${name}`;
const signedPart = (...given: Parameters<typeof signed>) =>
  base64Part("application/pkcs7-mime; name=smime.p7m", signed(...given));

async function shownBy({ call }: { call: any }, id: string) {
  const { message } = await call("read_message", { id });
  const files: Record<string, string> = {};
  for (const { id: attachmentId, filename } of message.attachments ?? []) {
    if (filename === "smime.p7m") continue;
    files[filename] = unfenced((await call("read_message", { id, attachmentId })).message.body);
  }
  return [unfenced(message.body), files];
}

function agree(name: string, cases: Case[], { needsRealServer = false } = {}) {
  Deno.test(name, async () => {
    await using box = await openMailbox();
    const sandbox = await start();
    for (const [index, [content, body, files = {}]] of cases.entries()) {
      const raw = latin1(mimeMail(`case ${index}`, content));
      assert.deepEqual(await shownBy(sandbox, sandbox.receive(await parseEml(raw)).id), [body, files]);
      if (needsRealServer && SERVER_KIND === "mock") continue;
      await box.server.deliver(raw);
      const row = await box.row(`case ${index}`);
      assert.deepEqual(await shownBy(box, row.id), [body, files]);
      assert.equal(unfenced(row.body), body);
    }
  });
}

const ENCODED: [type: string, bytes: Uint8Array, text: string][] = [
  ["text/plain", latin1("Cr\xe8me, 7 \x80"), "Crème, 7 €"],
  ["text/plain; charset=us-ascii", Buffer.from("Crème, 7 €"), "Crème, 7 €"],
  ["text/plain; charset=cp949", Uint8Array.fromHex("c7d1b1db"), "한글"],
  ["text/plain; charset=cp850", latin1("Cr\x8ame"), "Crème"],
  ["text/plain; charset=iso-8859-1", Buffer.from("\ufeffCrème", "utf16le"), "Crème"],
  ["text/html", latin1('<meta charset="koi8-r"><p>\xe4\xc1'), "Да"],
];
agree(
  "a body and a file are decoded alike",
  ENCODED.map(([type, bytes, text]) => [
    multipart("mixed", base64Part(type, bytes), base64Part(type, bytes, attached("a.dat"))),
    text,
    { "a.dat": text },
  ]),
);

agree("UTF-7 is decoded", [["Content-Type: text/plain; charset=unicode-1-1-utf-7\n\nCr+AOg-me", "Crème"]]);

const named = (name: string, text: string) => `Content-Type: text/plain; name=${name}\n\n${text}`;
agree("a named text file is not the body, unless it is all the text and named like one", [
  [multipart("mixed", named("log.txt", "Line"), plain("See log.")), "See log.", { "log.txt": "Line" }],
  [multipart("mixed", plain("See log."), named("log.txt", "Line")), "See log.", { "log.txt": "Line" }],
  [named("sums.csv", "1,2"), "[This message has no text, only attachments.]", { "sums.csv": "1,2" }],
  [named("message.txt", "Hello"), "Hello"],
]);

agree("a file name without quotes keeps its spaces", [[
  multipart(
    "mixed",
    plain("Two."),
    base64Part("text/csv", latin1("1"), `${attached("Rent for May.csv")}; size=1`),
    base64Part("text/csv; name=v1.2 of plan.csv", latin1("2")),
  ),
  "Two.",
  { "Rent for May.csv": "1", "v1.2 of plan.csv": "2" },
]]);

const TABLE = "part,count\n" + "washer,17\n".repeat(20) + "é";
agree("a uuencoded file is decoded, as a part and in the text", [
  [
    multipart(
      "mixed",
      plain("One."),
      `Content-Type: text/csv\nContent-Transfer-Encoding: x-uue\n${attached("a.csv")}\n\n${uuencoded("a.csv", TABLE)}`,
    ),
    "One.",
    { "a.csv": TABLE },
  ],
  [
    plain(`Before.\n${uuencoded("a b.csv", TABLE)}\nBetween.\n${uuencoded("c.txt", "abc")}\nAfter.`),
    "Before.\nBetween.\nAfter.",
    { "a b.csv": TABLE, "c.txt": "abc" },
  ],
  [plain("begin 644 at noon\nand then\nend"), "begin 644 at noon\nand then\nend"],
]);

const WITH_FILE = multipart("mixed", plain("Due in June."), base64Part("text/csv", latin1("3,4"), attached("a.csv")));
const wrong = (content: string, instead = "; boundary=other") => content.replace(/; boundary=.*/, instead);
agree("the parts behind a wrong or missing boundary are found", [
  [wrong(WITH_FILE), "Due in June.", { "a.csv": "3,4" }],
  [wrong(WITH_FILE, ""), "Due in June.", { "a.csv": "3,4" }],
  [multipart("mixed", wrong(multipart("alternative", plain("Inner."))), named("b.csv", "5")), "Inner.", {
    "b.csv": "5",
  }],
  ["Content-Type: multipart/mixed; boundary=b\n\nNo parts.\n--Ann\n\nAt all.", "No parts.\n--Ann\n\nAt all."],
], { needsRealServer: true });

agree("a signed mail shows its text and files, and an encrypted one says that it cannot", [
  [signedPart(WITH_FILE), "Due in June.", { "a.csv": "3,4" }],
  [signedPart(WITH_FILE, { streamed: true }), "Due in June.", { "a.csv": "3,4" }],
  [signedPart("Content-Type: text/html\n\n<p>Seen<p hidden>Unseen"), "Seen"],
  [signedPart("Note: bare text"), "Note: bare text"],
  [multipart("mixed", signedPart(plain("Signed.")), plain("List footer.")), "Signed.\n\nList footer."],
  [multipart("mixed", plain("Own words."), signedPart(plain("Only a file."))), "Own words."],
  [signedPart(WITH_FILE, { kind: 3 }), "[This message is encrypted or sealed with S/MIME, so it cannot be read.]"],
]);

Deno.test("a signature keeps its id and bytes, and a file inside it is passed on", async () => {
  await using box = await openMailbox({ env: { POSTERN_CONFIRM: "never", POSTERN_SAVE_SENT: "false" } });
  await box.server.deliver(mimeMail("signed", signedPart(WITH_FILE)));
  const { id, attachments } = await box.row("signed");
  assert.equal(attachments.find(({ id }: any) => id === "1").filename, "smime.p7m");
  await box.call("email_send", { to: "ada@example.com", forwardId: id });
  const sent = await PostalMime.parse(box.server.outbox()[0]!.raw);
  assert.deepEqual(sent.attachments.map(({ content }) => Buffer.from(content as any)), [
    latin1("3,4"),
    signed(WITH_FILE),
  ]);
});

Deno.test("a character that is split between two words of a subject is joined", async () => {
  await using box = await openMailbox();
  const bytes = Buffer.from("Café à Nîmes");
  const words = [bytes.subarray(0, 4), bytes.subarray(4)].map((half) => `=?utf-8?B?${half.toBase64()}?=`);
  await box.server.deliver(mail(words.join(" ")));
  assert.equal((await box.read()).messages[0].subject, "Café à Nîmes");
  assert.equal((await parseEml(latin1(mail(words.join(" "))))).subject, "Café à Nîmes");
});
