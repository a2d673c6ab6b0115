import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { MAX_DECODED_BYTES } from "../../src/files/limits.ts";
import { parseMail } from "../../src/files/mime.ts";
import { signedMailIn } from "../../src/files/parts/signed.ts";
import { uuencodedIn } from "../../src/files/parts/uuencoded.ts";
import { decodeText } from "../../src/files/text.ts";
import { unfenced } from "../support/calls.ts";
import { start } from "../support/harness.ts";
import { signed, uuencoded } from "./make_mail.ts";
import { ORDER, read } from "./read.ts";

const SEEDED = { seed: 20_261_231, numRuns: Number(Deno.env.get("FUZZ_RUNS") ?? 200) };
const INNER = `Content-Type: text/html\n\n<p>Due in June.<p hidden>${ORDER}`;

Deno.test("a signed mail that Reloop stored as one attachment is read, and judged on its hidden text", async () => {
  const t = await start();
  const file = { filename: "smime.p7m", contentType: "application/pkcs7-mime", bytes: signed(INNER) };
  const { id, files } = t.receive({ files: [file] });
  for (const attachmentId of [undefined, files[0]!.id]) {
    const { message } = await t.call("read_message", { id, attachmentId });
    assert.deepEqual([unfenced(message.body), message.suspected_injection], ["Due in June.", true]);
  }
  assert.ok((await read(signed("%PDF-1.7"), "a.pdf.p7m")).unreadable);
});

Deno.test("a guess at a file's character set is told, and a cut does not cause one", async () => {
  assert.match((await read(Buffer.from("caf\xe9", "latin1"), "a.csv")).notes.join(), /names no character set/);
  assert.deepEqual((await read("café", "a.csv")).notes, []);
  const [bytes, notes] = [Buffer.from(`a${"語".repeat(MAX_DECODED_BYTES / 3)}`), new Set<string>()];
  assert.match(decodeText({ filename: "", contentType: "", bytes }, notes).slice(-5), /^語+$/);
  assert.equal(notes.size, 0);
});

Deno.test("an enclosed mail that is marked to be shown gives its text and its files", async () => {
  const inner = "Subject: Inner\nContent-Type: multipart/mixed; boundary=i\n\n--i\n\nWords\n--i\n" +
    "Content-Type: text/csv; charset=cp932; name=a.csv\n\n1\n--i--";
  const { text, files } = await parseMail(Buffer.from(`Content-Type: message/rfc822\n\n${inner}`));
  assert.match(text!, /Inner.*Words/s);
  assert.deepEqual(files.map(({ filename, charset }) => [filename, charset]), [["a.csv", "cp932"]]);
});

Deno.test("signatures in signatures are opened only so far", async () => {
  const wrap = (content: string) =>
    `Content-Type: application/pkcs7-mime\nContent-Transfer-Encoding: base64\n\n${signed(content).toBase64()}`;
  const nested = (depth: number) => parseMail(Buffer.from(Array(depth).fill(0).reduce(wrap, INNER)));
  assert.match((await nested(4)).html!, /Due in June/);
  assert.equal((await nested(5)).html, undefined);
});

Deno.test("any bytes come back from uuencoding", () => {
  const property = fc.property(fc.uint8Array({ maxLength: 200, size: "max" }), (bytes) => {
    assert.deepEqual(uuencodedIn(Buffer.from(uuencoded("a", bytes)))[0]!.bytes, bytes);
  });
  fc.assert(property, SEEDED);
});

Deno.test("damaged signatures, uuencoding and boundaries never throw", async () => {
  const text = `Content-Type: multipart/mixed; boundary=a\n\n--b\nContent-Type: text/plain\n\n${
    uuencoded("a", INNER)
  }\n--b--`;
  const sources = fc.constantFrom(signed(text), signed(text, { streamed: true }));
  const changes = fc.array(fc.tuple(fc.nat(400), fc.constantFrom(0, 4, 10, 0x24, 0x2d, 0x80, 0x84, 0xff)));
  let opened = 0;
  const property = fc.asyncProperty(sources, changes, fc.nat(100), async (source, changes, less) => {
    const bytes = Buffer.from(source.subarray(0, source.length - less));
    for (const [place, value] of changes) bytes[place] = value;
    if (signedMailIn(bytes)) opened++;
    await parseMail(Buffer.concat([Buffer.from("Content-Type: application/pkcs7-mime\n\n"), bytes]));
  });
  await fc.assert(property, SEEDED);
  assert.ok(opened > SEEDED.numRuns / 10);
});
