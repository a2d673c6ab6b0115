// Damages small, valid files at random. A reader must answer each with text or a reason, without running out of time.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { strFromU8, unzipSync } from "fflate";
import { localReader } from "../../src/files/mod.ts";
import * as graphics from "./make_graphics.ts";
import * as open from "./make_opendocument.ts";
import { c, docx, fill, p, pptx, r, row, shape, sheet, slide, xlsx, zip } from "./make_office.ts";
import { lines, pdf, SCAN, text } from "./make_pdf.ts";
import { calendar, read } from "./read.ts";

const SEED = 20_261_225;
/** Raise this for a longer search. */
const RUNS = Number(Deno.env.get("FUZZ_RUNS") ?? 100);
const ODD_VALUES = ["", "0", "-1", "1e9", "99999999999", "0.00001", "NaN", "constructor", "__proto__", "A1:XFD1048576"];

const edits = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.constantFrom(...ODD_VALUES)), { minLength: 1, maxLength: 4 });
type Edits = [place: number, kind: number, value: string][];

/** Replaces, drops or repeats some of the stretches that `pieces` finds. */
function damaged(source: string, pieces: RegExp, changes: Edits) {
  return changes.reduce((text, [place, kind, value]) => {
    const matches = [...text.matchAll(pieces)];
    const { index = 0, 0: old = "" } = matches[place % matches.length] ?? {};
    return text.slice(0, index) + [value, value, "", old.repeat(3)][kind % 4] + text.slice(index + old.length);
  }, source);
}

function fuzz(name: string, make: (changes: Edits) => Uint8Array | string | Promise<Uint8Array>, numRuns = RUNS) {
  Deno.test(`a damaged ${name} is read or refused`, async () => {
    let readable = 0;
    const property = fc.asyncProperty(edits, async (changes) => {
      const { body, notes, unreadable } = await read(
        await make(changes),
        name.startsWith("OpenDocument") ? "a.odt" : "file",
      );
      assert.ok(unreadable || body);
      assert.doesNotMatch(`${body} ${notes} ${unreadable}`, /takes more than|could not be run|file is not shown/);
      if (!unreadable) readable++;
    });
    await fc.assert(property, { seed: SEED, numRuns });
    assert.ok(readable > numRuns / 10, "Some damage should get past the first check.");
  });
}

function fuzzOffice(name: string, bytes: Uint8Array) {
  const parts = Object.entries(unzipSync(bytes)).map(([path, content]) => [path, strFromU8(content)] as const);
  const content = parts.filter(([path]) => !/\.rels$|^mimetype/.test(path));
  fuzz(name, (changes) => {
    const [path, xml] = content[changes[0]![0] % content.length]!;
    return zip({ ...Object.fromEntries(parts), [path]: damaged(xml, /(?<==")[^"]*|(?<=>)[^<]+|<[^<>]*\/>/g, changes) });
  });
}

const LIST_ITEM = '<w:pPr><w:pStyle w:val="A"/><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr></w:pPr>';
const DOCX = docx(
  `<w:tbl><w:tr><w:tc><w:tcPr><w:gridSpan w:val="2"/><w:shd w:val="pct10" w:fill="002060"/></w:tcPr>
    ${
    p(LIST_ITEM, r("One", '<w:sz w:val="20"/><w:color w:themeColor="text2" w:themeTint="80"/>'))
  }</w:tc></w:tr></w:tbl>`,
  {
    styles: '<w:styles><w:style w:styleId="A"><w:basedOn w:val="A"/></w:style></w:styles>',
    numbering: `<w:numbering><w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/>
      <w:numFmt w:val="upperRoman"/><w:lvlText w:val="%1."/></w:lvl></w:abstractNum>
      <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>`,
  },
);
fuzzOffice("Word file", DOCX);
fuzzOffice(
  "workbook",
  xlsx({
    styles: `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[Color2]0.0;# ?/?"/></numFmts>
      <cellXfs><xf numFmtId="164"/><xf numFmtId="14"/></cellXfs></styleSheet>`,
    worksheet1: sheet(
      row(c("One"), c(-1.5), c(46_000, 1)) + '<row r="9"><c r="C9" t="s"><v>0</v></c></row>',
      '<cols><col min="1" max="2" width="9"/></cols><mergeCells><mergeCell ref="A9:B9"/></mergeCells>',
    ),
  }),
);
fuzzOffice(
  "presentation",
  pptx({
    slideLayout: slide(shape("Model", { role: "title" }), { background: fill("tx2") }),
    slide1: slide(shape("One", { role: "title", run: fill("bg1") }) + shape("Two", { ground: fill("FFFFFF") })),
  }),
);

const { CHART, DIAGRAM, framed } = graphics;
fuzzOffice(
  "chart or SmartArt",
  pptx({
    slide1: slide(framed(CHART) + framed(DIAGRAM)),
    chart: graphics.chart(graphics.series("Cod", ["May"], [0.5], "0%"), { axis: graphics.title("Month") }),
    diagramData: graphics.diagram([1, 0, "Load"], [2, 1, "Ice"]),
  }),
);

const OPEN_TABLE = open.table(
  '<t:table-column t:number-columns-repeated="2" t:style-name="hair"/>' + open.row(
    open.cell("One", 't:number-columns-spanned="3" t:number-rows-spanned="1" t:style-name="rule"') +
      open.cell("5", 'o:value="5" t:number-columns-repeated="3" t:style-name="pale"'),
    't:number-rows-repeated="2"',
  ) + `<c:conditional-formats><c:conditional-format c:target-range-address="One.A1:One.D2">
    <c:condition c:value="between(1,9)" c:apply-style-name="navy"/></c:conditional-format></c:conditional-formats>`,
);
const OPEN_TEXT = '<t:h t:outline-level="1">Top</t:h>' + OPEN_TABLE +
  open.list([open.p(open.span("One", "half"), "navy") + open.list([open.p(open.frame('<d:object x:href="Chart"/>'))])]);
const OPEN_CHART = { "Chart/content.xml": open.chart("Cod", "<c:legend/>") };
fuzzOffice("OpenDocument text", open.odt(OPEN_TEXT, open.master("<s:header><t:p>Head</t:p></s:header>"), OPEN_CHART));
fuzzOffice("OpenDocument sheet", open.ods(OPEN_TABLE));
fuzzOffice(
  "OpenDocument deck",
  open.odp(open.page(open.box(OPEN_TEXT, 'd:style-name="navy" d:transform="rotate (1) translate (2cm 9cm)"'))),
);

const bytewise = (bytes: Uint8Array) => (changes: Edits) =>
  Buffer.from(damaged(Buffer.from(bytes).toString("latin1"), /[^]{1,3}/g, changes), "latin1");
const PAGE = SCAN + text("Scan", 20, 350, "3 Tr") + `q 1 0 0 1 0 0 cm ${lines(["a b c d", "e f g"], 20, 200)} Q` +
  lines(["h i j", "k"], 200, 200);
fuzz("PDF page", (changes) => pdf([damaged(PAGE, /[\d.]+|\b[A-Za-z]{1,2}\b/g, changes)]), RUNS / 4);
fuzz("PDF file", bytewise(await pdf([PAGE])), RUNS / 4);
fuzz("zip", (changes) => {
  const bytes = DOCX.slice();
  for (const [place, value] of changes) bytes[place % bytes.length] = value;
  return bytes;
});

const EVENT = calendar(
  "SUMMARY:Talk\nDTSTART;TZID=Europe/Oslo:20270701T090000\nDURATION:PT1H\nRRULE:FREQ=MONTHLY;BYDAY=-1FR;BYMONTH=2\nEXDATE:20270801T090000Z",
);
const MAIL = "Message-ID: <1@example.com>\nSubject: Hi\nContent-Type: multipart/report; boundary=b\n\n--b\n" +
  `Content-Type: text/calendar; charset=utf-8\n\n${EVENT}\n--b\nContent-Type: message/delivery-status\n\n` +
  "Final-Recipient: rfc822; a@example.com\nAction: failed\nStatus: 5.1.1\n--b--\n";
fuzz("calendar", (changes) => damaged(EVENT, /\d+|(?<=[:=])[A-Za-z/]+(?=[;:\r])/g, changes));
fuzz("mail", (changes) => damaged(MAIL, /\w+|\n/g, changes));

Deno.test("a damaged invitation or report never costs a mail its own words", async () => {
  const property = fc.asyncProperty(
    edits,
    fc.constantFrom("text/calendar", "message/delivery-status"),
    async (changes, contentType) => {
      const source = contentType === "text/calendar" ? EVENT : MAIL;
      const inserts = [{ filename: "", contentType, bytes: Buffer.from(damaged(source, /\w+|\n/g, changes)) }];
      assert.match(
        (await localReader.body({ mail: { text: "Own words" }, attachments: inserts, inserts }, {})).body,
        /Own words$/,
      );
    },
  );
  await fc.assert(property, { seed: SEED, numRuns: RUNS });
});
