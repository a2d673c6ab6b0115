import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { MAX_PICTURE_BYTES } from "../../src/files/limits.ts";
import { parseEml } from "../../src/sandbox/eml.ts";
import { ENV_GRANT, execute, ROOT, tempFolder } from "../support/processes.ts";
import { msgOf, packedRtf, tnefOf, zipOf } from "./make_containers.ts";
import { c, docx, p, pptx, r, row, shape, sheet, slide, xlsx, zip } from "./make_office.ts";
import { pdf, text } from "./make_pdf.ts";
import { bodyOf, calendar, ORDER, read } from "./read.ts";
import * as open from "./make_opendocument.ts";

const latin1 = (characters: string) => Buffer.from(characters, "latin1");
const MAIL = `From: Bo <bo@example.com>\nTo: ann@example.com\nSubject: Lease\nMIME-Version: 1.0
Content-Type: multipart/mixed; boundary=b\n
--b\nContent-Type: text/html\n\n<p>Seen</p><p hidden>${ORDER}</p>
--b\nContent-Type: text/csv;\n charset="windows-1252"\nContent-Disposition: attachment; filename=rent.csv\n\n\x805
--b\nContent-Type: text/csv\nContent-Disposition: attachment; filename=plain.csv\n\n5\n--b--\n`;

Deno.test("the bytes tell the type, whatever the label says", async () => {
  assert.equal((await read(await pdf([text("Seen", 20, 20)]), "a.txt", "text/plain")).body, "Seen");
  assert.equal((await read(docx(p(r("Seen"))), "a.xlsx", "application/zip")).body, "Seen");
  assert.equal((await read("<html><p>Seen<p hidden>No", "a.xls", "application/vnd.ms-excel")).body, "Seen");
  assert.equal(await bodyOf(Buffer.from("\ufeff<!-- Export -->\n<p>Seen<p hidden>No", "utf16le")), "Seen");
  assert.equal(await bodyOf("Subject: Hi\nContent-Type: text/html\n\nSeen<p hidden>No"), "Subject: Hi\n\nSeen");
  assert.equal((await read("<html>", "a.txt")).body, "<html>");
  assert.equal(await bodyOf(Buffer.from("\ufeffGrüße", "utf16le")), "Grüße");
  assert.equal(await bodyOf(""), "[This file is empty.]");
});

Deno.test("a picture under the limit is handed on, with a warning", async () => {
  const heads = { png: "\x89PNG\r\n\x1a\n", jpeg: "\xff\xd8\xff\xe0", gif: "GIF89a", webp: "RIFF\n\0\0\0WEBP" };
  for (const [type, head] of Object.entries(heads)) {
    const { imageType, notes } = await read(latin1(head), "a.pdf");
    assert.equal(imageType, `image/${type}`);
    assert.match(notes.join(), /untrusted.*Some clients drop/);
  }
  assert.match(await bodyOf(latin1(heads.gif.padEnd(MAX_PICTURE_BYTES + 1))), /GIF picture of more than 3 MB/);
});

Deno.test("what cannot be read says what it is", async () => {
  const compound = latin1("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1");
  const files: [Uint8Array, RegExp][] = [
    [compound, /old binary format.*save it as DOCX, XLSX, PPTX or PDF, or ask the sender/],
    [Buffer.concat([compound, Buffer.from("EncryptedPackage", "utf16le")]), /encrypted with a password/],
    [zip({ "_rels/.rels": "<Relationships/>" }), /zip archive.*not a DOCX/],
    [latin1("{\\rtf1 \\v hidden}"), /RTF.*save it as DOCX or PDF, or ask the sender/],
    [latin1("%PDF-1.7 and no more"), /PDF.*damaged/],
    [docx(p(r("Seen"))).subarray(0, 200), /damaged/],
    [latin1("\x01\x02\x03"), /unknown kind/],
  ];
  for (const [bytes, what] of files) assert.match((await read(bytes)).unreadable!, what);
});

Deno.test("an attached mail is shaped like any other, and names its own attachments", async () => {
  const { body, suspected_injection, inner } = await read(latin1(MAIL));
  assert.equal(
    body,
    "From: Bo <bo@example.com>\nTo: ann@example.com\nSubject: Lease\nAttachments: rent.csv, plain.csv\n\nSeen",
  );
  assert.ok(suspected_injection);
  assert.deepEqual(inner!.map(({ charset }) => charset), ["windows-1252", undefined]);
});

Deno.test("an attachment keeps the character set that it declares", async () => {
  const { files = [] } = await parseEml(latin1(MAIL.replaceAll("\n", "\r\n")));
  assert.deepEqual(files.map(({ contentType }) => contentType), ["text/csv; charset=windows-1252", "text/csv"]);
  assert.equal((await read(files[0]!.bytes, "rent.csv", files[0]!.contentType)).body, "€5");
});

Deno.test("a file's text is cleaned as a mail's is, but keeps what looks like a signature", async () => {
  const { body, removed } = await read(docx(p(r("A\u200bB ![x](https://example.com/x)")) + p(r("--")) + p(r("Kept"))));
  assert.deepEqual([body, removed], ["AB !\\[x](https://example.com/x)\n--\nKept", ["invisible_characters"]]);
});

Deno.test("every reader runs under the env grant alone, and writes nothing", async () => {
  const files = [
    await pdf([text("Seen", 20, 20)]),
    docx(p(r("Seen"))),
    xlsx({ worksheet1: sheet(row(c("Seen"), c(1.5))) }),
    pptx({ slide1: slide(shape("Seen")) }),
    open.odt(open.p("Seen")),
    latin1(calendar("SUMMARY:Seen\nDTSTART;TZID=Asia/Tokyo:20270701T230000")),
    latin1(MAIL),
    zipOf({ "Seen.txt": "a" }),
    tnefOf({ 0x10090102: packedRtf("{\\rtf1\\fromtext Seen}") }),
    msgOf({ tags: { 0x1000001f: "Seen" } }),
  ];
  await using folder = await tempFolder();
  await Deno.writeTextFile(
    `${folder.path}/read.ts`,
    `import { localReader } from ${JSON.stringify(import.meta.resolve("../../src/files/mod.ts"))};
    for (const bytes of ${JSON.stringify(files.map((bytes) => [...bytes]))}) {
      const shown = await localReader.file({ filename: "", contentType: "", bytes: new Uint8Array(bytes) }, {});
      console.log(structuredClone(shown).body.includes("Seen"));
    }`,
  );
  const args = ["run", "-q", "--no-prompt", ENV_GRANT, "--config", `${ROOT}deno.json`, `${folder.path}/read.ts`];
  assert.deepEqual(await execute(Deno.execPath(), args), {
    code: 0,
    stdout: "true\n".repeat(files.length),
    stderr: "",
  });
});
