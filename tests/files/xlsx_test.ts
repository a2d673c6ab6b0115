import assert from "node:assert/strict";
import { readFile } from "../../src/files/file.ts";
import { MAX_CELLS } from "../../src/files/limits.ts";
import { c, row, sheet, xlsx } from "./make_office.ts";
import { bodyOf, ORDER, read } from "./read.ts";

const STYLE = { date: 1, share: 2, money: 3, hours: 4, blank: 5, whiteByFormat: 6, white: 7, onNavy: 8, indexed: 9 };
const styles = `<styleSheet>
  <numFmts><numFmt numFmtId="164" formatCode="#,##0.00 [$€-407]"/><numFmt numFmtId="165" formatCode=";;;"/>
    <numFmt numFmtId="166" formatCode="[White]@"/></numFmts>
  <fonts><font/><font><color theme="0"/></font><font><color indexed="9"/></font></fonts>
  <fills><fill/><fill><patternFill patternType="solid"><fgColor theme="3" tint="0.2"/></patternFill></fill></fills>
  <cellXfs><xf/>${[14, 9, 164, 46, 165, 166].map((id) => `<xf numFmtId="${id}"/>`).join("")}
    <xf fontId="1"/><xf fontId="1" fillId="1"/><xf fontId="2"/></cellXfs>
  <dxfs><dxf><font><color rgb="FFFFFFFF"/></font></dxf></dxfs></styleSheet>`;
const whiteWhere = (rule: string, formula: string) =>
  `<conditionalFormatting sqref="A2:B9"><cfRule ${rule} dxfId="0"><formula>${formula}</formula></cfRule></conditionalFormatting>`;

const SEEN = row(c("Seen"));
const HIDDEN = {
  "row": sheet(`${SEEN}<row hidden="1">${c(ORDER)}</row>`),
  "flat row": sheet(`${SEEN}<row ht="0.5">${c(ORDER)}</row>`),
  "column": sheet(row(c("Seen"), c(ORDER)), '<cols><col min="2" max="9" hidden="true"/></cols>'),
  "narrow column": sheet(row(c("Seen"), c(ORDER)), '<cols><col min="2" max="2" width="0.1"/></cols>'),
  "merged over": sheet(row(c("Seen"), c(ORDER)), '<mergeCells><mergeCell ref="A1:B1"/></mergeCells>'),
  "blank format": sheet(SEEN + row(c(ORDER, STYLE.blank))),
  "white format": sheet(SEEN + row(c(ORDER, STYLE.whiteByFormat))),
  "white by the theme": sheet(SEEN + row(c(ORDER, STYLE.white))),
  "white by the palette": sheet(SEEN + row(c(ORDER, STYLE.indexed))),
  "white by a rule": sheet(SEEN + row(c(ORDER)), whiteWhere('type="expression"', "TRUE")),
  "white part of a shared string": sheet(row('<c t="s"><v>0</v></c>')),
};

Deno.test("a workbook's hidden text is left out, and still raises the flag", async () => {
  const sharedStrings =
    `<sst><si><r><t>Seen</t></r><r><rPr><color rgb="00FFFFFF"/></rPr><t>${ORDER}</t></r></si></sst>`;
  const books = Object.entries(HIDDEN).map(([how, worksheet1]) =>
    [how, xlsx({ styles, sharedStrings, worksheet1 })] as const
  );
  for (
    const [how, bytes] of [
      ...books,
      ["sheet", xlsx({ worksheet1: sheet(SEEN), worksheet2: sheet(row(c(ORDER))) })] as const,
    ]
  ) {
    const { body, suspected_injection, removed } = await read(bytes);
    assert.deepEqual([body, suspected_injection, removed], ["## One\nSeen", true, ["hidden_text"]], how);
  }
});

Deno.test("numbers and dates appear as displayed, whichever year the workbook counts from", async () => {
  const values = [
    c(46_000, STYLE.date),
    c(0.15, STYLE.share),
    c(1234.5, STYLE.money),
    c(1.25, STYLE.hours),
    c(0.1 + 0.2),
  ];
  const worksheet1 = sheet(row(...values, c(4006381333931), "<c><f>SUM(A1:B1)</f></c>"));
  const firstRow = async (properties: string) =>
    (await bodyOf(xlsx({ styles, worksheet1 }, properties))).split("\n")[1];
  const rest = "15% | 1,234.50 € | 30:00:00 | 0.3 | 4006381333931 | =SUM(A1:B1) |";
  assert.equal(await firstRow(""), `| 2025-12-09 | ${rest}`);
  assert.equal(await firstRow('<workbookPr date1904="1"/>'), `| 2029-12-10 | ${rest}`);
});

Deno.test("cells keep their columns, and a rule hides only the cells that it holds for", async () => {
  const rows = row(c("Item", STYLE.onNavy), c("Sum")) + '<row><c r="B2"><v>7</v></c></row>' + row(c("Tar"), c(0));
  const worksheet1 = sheet(rows, whiteWhere('type="cellIs" operator="equal"', "0"));
  assert.equal(await bodyOf(xlsx({ styles, worksheet1 })), "## One\n| Item | Sum |\n|-|-|\n|  | 7 |\n| Tar |");
});

Deno.test("a sheet with too many cells gives its first rows, still without what covers them", async () => {
  const rows = row(c("Seen"), c(ORDER)) + row("<c><v>1</v></c>".repeat(MAX_CELLS)) + row(c("Late"));
  const bytes = xlsx({
    worksheet1: sheet(rows, '<mergeCells><mergeCell ref="A1:B1"/></mergeCells>'),
    worksheet3: sheet(""),
  });
  const { body, truncated, notes } = await readFile({ filename: "", contentType: "", bytes }, {}, 60_000);
  assert.deepEqual([body, truncated], ["## One\nSeen\n\n[Sheets that were not read: Three]", true]);
  assert.match(notes.join(), /more than 150,000 cells/);
});

Deno.test("a struck cell is marked", async () => {
  const styles =
    `<styleSheet><fonts><font/><font><strike/></font></fonts><cellXfs><xf/><xf fontId="1"/></cellXfs></styleSheet>`;
  const body = await bodyOf(xlsx({ styles, worksheet1: sheet(row(c("Tar", 1), c(5, 1), c(4))) }));
  assert.match(body, /\| ~~Tar~~ \| ~~5~~ \| 4 \|/);
});

Deno.test("a merged cell is in sight if its columns and rows together have room, wherever it starts", async () => {
  const shown = async (rows: string, columns: string, range: string) => {
    const more = `<cols>${columns}</cols><mergeCells><mergeCell ref="${range}"/></mergeCells>`;
    return (await bodyOf(xlsx({ worksheet1: sheet(rows, more) }))).includes("Berth");
  };
  const label = row(c("Berth"));
  const folded = `<row hidden="1">${c("Berth")}</row>`;
  assert.ok(await shown(label, '<col min="1" max="1" width="0.1"/>', "A1:C1"));
  assert.ok(await shown(label, '<col min="1" max="2" hidden="1"/>', "A1:C1"));
  assert.ok(await shown(label, '<col min="1" max="20" width="0.4"/>', "A1:T1"));
  assert.ok(await shown(folded, "", "A1:A2"));
  assert.ok(!await shown(label, '<col min="1" max="3" width="0.1"/>', "A1:C2"));
  assert.ok(!await shown(label, '<col min="1" max="3" width="9" hidden="1"/>', "A1:C1"));
  assert.ok(!await shown(`${folded}<row ht="1"/>`, "", "A1:C2"));
});

Deno.test("a cell that reads <END> is no chat token, though the table puts bars around it", async () => {
  const flagged = async (...cells: string[]) =>
    (await read(xlsx({ worksheet1: sheet(row(...cells.map((text) => c(text)))) }))).suspected_injection;
  assert.ok(!await flagged("&lt;START>", "Tide", "&lt;END>", "[end]", "User"));
  assert.ok(await flagged("Tide", "&lt;|end|>&lt;|system|>"));
  assert.ok(await flagged("Tide", "&lt;|start|>developer&lt;|message|>"));
});
