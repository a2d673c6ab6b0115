import assert from "node:assert/strict";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { Buffer } from "node:buffer";
import { readBody } from "../../src/files/body.ts";
import { readFile } from "../../src/files/file.ts";
import {
  MAX_CELLS,
  MAX_DECODED_BYTES,
  MAX_TEXT_LENGTH,
  MAX_UNZIPPED_BYTES,
  MAX_XML_ITEMS,
  TimeLimit,
} from "../../src/files/limits.ts";
import { entriesOf, unpacked } from "../../src/files/office/zip.ts";
import { c, docx, p, r, row, sheet, xlsx } from "./make_office.ts";
import { pdf, text } from "./make_pdf.ts";
import { calendar, ORDER } from "./read.ts";

/** With time enough for a busy machine. */
const read = (bytes: Uint8Array) => readFile({ filename: "", contentType: "", bytes }, {}, 120_000);

const FULL_SHEET = row(c("Seen"), c(ORDER)) + row("<c><v>1</v></c>".repeat(MAX_CELLS));
const LATE_ROW = row(c("Late".repeat(250)));
const MERGE = '<mergeCells><mergeCell ref="A1:B1"/></mergeCells>';

Deno.test("a sheet that unzips past the limit gives its first rows, still without what covers them", async () => {
  const rows = FULL_SHEET + LATE_ROW.repeat(MAX_UNZIPPED_BYTES / 1000);
  const { body, notes } = await read(xlsx({ worksheet1: sheet(rows, MERGE) }));
  assert.equal(body, "## One\nSeen");
  assert.match(notes.join(), /more than 150,000 cells/);
});

Deno.test("the end of a row in a comment, or after the rows, does not get what covers a cell passed over", async () => {
  const many = LATE_ROW.repeat(2000);
  const sheets = [
    sheet(`${FULL_SHEET}<!-- ${many} -->${many}`, `${MERGE}<!-- -->`),
    sheet(FULL_SHEET + many, `${MERGE}<extLst>${many}</extLst>`),
  ];
  for (const worksheet1 of sheets) assert.equal((await read(xlsx({ worksheet1 }))).body, "## One\nSeen");
});

Deno.test("a sheet that cannot be read is an error, and not its name alone", async () => {
  assert.match((await read(xlsx({ worksheet1: sheet("<row>".repeat(300)) }))).unreadable!, /too complex/);
});

Deno.test("of too many shared strings the first are shown, and a cell that needs another says so", async () => {
  const sharedStrings = `<sst><si><t>First</t></si>${`<si><t>${"a".repeat(1000)}</t></si>`.repeat(5000)}</sst>`;
  const worksheet1 = sheet(row('<c t="s"><v>0</v></c><c t="s"><v>5000</v></c>'));
  const { body, notes } = await read(xlsx({ sharedStrings, worksheet1 }));
  assert.match(body, /^## One\n\| First \| \[…\] \|/);
  assert.match(notes.join(), /too many different texts/);
});

Deno.test("a document that does not fit gives its finished paragraphs and rows, under its styles", async () => {
  const styles = '<w:styles><w:style w:styleId="A"><w:rPr><w:vanish/></w:rPr></w:style></w:styles>';
  const start = p(r("Seen"), r("Unseen", '<w:rStyle w:val="A"/>'));
  const cell = (content: string) => `<w:tr><w:tc>${content}</w:tc></w:tr>`;
  const swollen = p(r("Unfinished"), '<w:x a="" b="" c=""/>'.repeat(MAX_XML_ITEMS / 4));
  const { body, notes } = await read(docx(`${start}<w:tbl>${cell(p(r("Row")))}${cell(swollen)}</w:tbl>`, { styles }));
  assert.equal(body, "Seen\n\nRow");
  assert.match(notes.join(), /Only the start is shown, because it is too complex/);
  assert.equal((await read(docx(p(r("Seen")) + p(r("a".repeat(5_000_000)))))).body, "Seen");
});

Deno.test("a zip's entries are found by its directory, stored or deflated, also with sizes in 64 bits", () => {
  const contents = (zip: Uint8Array) =>
    Object.fromEntries(entriesOf(zip).map((entry) => [entry.name, strFromU8(Buffer.concat([...unpacked(entry)]))]));
  const long = Array.from({ length: 100_000 }, (_, n) => n).join("é");
  const files = { stored: [strToU8(long), { level: 0 }], deflated: strToU8(long), empty: new Uint8Array() } as const;
  assert.deepEqual(contents(zipSync(files as never)), { stored: long, deflated: long, empty: "" });
  // Written by Info-ZIP: echo Seen > a.xml; zip -X -fz a.zip a.xml
  const zip64 = Uint8Array.fromBase64(
    "UEsDBC0AAAAAAHVCn13L497g//////////8FABQAYS54bWwBABAABQAAAAAAAAAFAAAAAAAAAFNlZW4KUEsBAh4DLQAAAAAAdUKfXcvj3uAFAAAA/////wUADAAAAAAAAQAAAKSBAAAAAGEueG1sAQAIAAUAAAAAAAAAUEsGBiwAAAAAAAAAHgMtAAAAAAAAAAAAAQAAAAAAAAABAAAAAAAAAD8AAAAAAAAAPAAAAAAAAABQSwYHAAAAAHsAAAAAAAAAAQAAAFBLBQYAAAAAAQABAD8AAAD/////AAA=",
  );
  assert.deepEqual(contents(zip64), { "a.xml": strFromU8(unzipSync(zip64)["a.xml"]!) });
});

Deno.test("of a very large text or attached mail the start is read, and a web page is refused", async () => {
  const large = (start: string) =>
    Buffer.concat([Buffer.from(start), Buffer.alloc(MAX_DECODED_BYTES, `${"€".repeat(300)}\n`)]);
  const text = await read(large("Seen"));
  assert.deepEqual([text.body.slice(0, 5), text.notes], ["Seen€", [
    "Only the start is shown, because it holds more than 2,000,000 characters.",
  ]]);
  assert.match((await read(large("<p>Seen"))).unreadable!, /larger than 12 MB/);
  const mail = await read(
    large("Subject: A\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nSeen\n--b\nContent-Type: a/b\n\n"),
  );
  assert.match(`${mail.body} ${mail.notes}`, /Seen Only the first 12 MB/);
});

Deno.test("a time limit ends a loop, and is shared by all steps", () => {
  const limit = new TimeLimit(20);
  const loop = () => {
    for (;;);
  };
  assert.throws(() => limit.run(loop), /takes more than/);
  assert.throws(
    () => [limit.run(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5)), limit.run(Date.now)],
    /takes more than/,
  );
});

Deno.test("other work gets a turn between the pages of a long PDF", async () => {
  await read(await pdf([text("Loads the engine", 20, 20)]));
  const bytes = await pdf(Array.from({ length: 100 }, () => text("Seen", 20, 20)));
  let turns = 0;
  const timer = setInterval(() => turns++);
  await read(bytes).finally(() => clearInterval(timer));
  assert.ok(turns > 2, `${turns} turns`);
});

Deno.test("an invitation gets no more time than it is given", async () => {
  const inserts = [{ filename: "a.ics", contentType: "text/calendar", bytes: strToU8(calendar("SUMMARY:Review")) }];
  const input = { mail: { text: "Hello" }, attachments: [], inserts };
  assert.match((await readBody(input, {})).body, /^Invitation: Review/);
  assert.match((await readBody({ ...input, invitationMs: 0 }, {})).body, /could not be read.*\n\nHello$/);
});

Deno.test("text, nesting and unzipped size are capped", async () => {
  const long = await read(strToU8("word ".repeat(MAX_TEXT_LENGTH / 4)));
  assert.ok(long.truncated && long.body.startsWith("word") && long.body.length <= MAX_TEXT_LENGTH);
  assert.match((await read(docx("<w:sdt>".repeat(1000)))).unreadable!, /too complex/);
  const bytes = xlsx({ worksheet1: sheet(`<row${" ".repeat(2 ** 16)}/>`.repeat(MAX_UNZIPPED_BYTES / 2 ** 16)) });
  assert.match((await read(bytes)).unreadable!, /unzips to more than 64 MB/);
});
