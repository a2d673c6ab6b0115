import assert from "node:assert/strict";
import { PDFDocument, StandardFonts } from "pdf-lib";
import { lines, pdf, text } from "./make_pdf.ts";
import { bodyOf } from "./read.ts";

const rowsOf = async (operators: string) => (await bodyOf(await pdf([operators]))).split(/\n+/);

Deno.test("stacked labels keep their values beside a single line, also where one is blank or longer", async () => {
  const blocks = [
    [["Issued", "Due"], ["2 May", "1 June"]],
    [["Net", "Rebate", "VAT", "To pay"], ["80.00", "", "16.00", "96.00"]],
    [["Net:", "Rebate:"], ["80.00", ""]],
    [["Issued", "Due", "Send to"], ["2 May", "1 June", "Quay 4", "Bergen"]],
  ] as [string[], string[]][];
  for (const [labels, values] of blocks) {
    const rows = await rowsOf(text("Boatyard", 20, 350) + lines(labels, 200, 350) + lines(values, 300, 350));
    assert.deepEqual(
      rows.map((row) => row.replace(/^(Boatyard )?[| ]*/, "")),
      values.map((value, n) => [labels[n], value].filter(Boolean).join(" | ")),
    );
  }
});

Deno.test("two cells of a row are joined where both break in mid-sentence, or are headings", async () => {
  const row = (one: string[], other: string[], last: string) =>
    rowsOf(text("Job", 20, 350) + lines(one, 60, 350) + lines(other, 180, 350) + text(last, 300, 350));
  assert.deepEqual(await row(["Repair of the", "stage"], ["Done on", "site"], "9.00"), [
    "Job | Repair of the stage | Done on site | 9.00",
  ]);
  assert.deepEqual(await row(["Money", "Out"], ["Money", "In"], "Left"), ["Job | Money Out | Money In | Left"]);
});

const font = await (await PDFDocument.create()).embedFont(StandardFonts.Helvetica);
const [LEFT, CENTRE, RIGHT] = [0, 0.5, 1];

/** Columns of 95 points. The first holds words, at its left. */
function table(rows: string[][], headings: number, figures: number) {
  return rows.flatMap((row, line) =>
    row.map((cell, column) => {
      const side = line === 0 ? headings : column === 0 ? LEFT : figures;
      return text(cell, 10 + 95 * column + side * (85 - font.widthOfTextAtSize(cell, 10)), 350 - 20 * line);
    })
  ).join("");
}

Deno.test("empty cells are kept however headings and figures are aligned, also where a whole column is empty", async () => {
  const headings = ["Item", "Out", "In", "Left"];
  const [start, rent, wage] = [["Start", "", "", "950"], ["Rent", "900", "", "50"], ["Wage", "", "70", "120"]];
  for (const body of [[start, rent, wage], [wage, rent], [start, rent], [start, wage]]) {
    const rows = [headings, ...body];
    for (const above of [LEFT, CENTRE, RIGHT]) {
      for (const below of [LEFT, CENTRE, RIGHT]) {
        const expected = rows.map((row) => row.join(" | "));
        assert.deepEqual(await rowsOf(table(rows, above, below)), expected, `${body}: ${above} over ${below}`);
      }
    }
  }
});

Deno.test("a statement that goes on without its headings keeps money in apart from money out", async () => {
  const rows = [["Rent", "900", "", "50"], ["Wage", "", "70", "120"], ["Tip", "", "5", "125"]];
  const found = await rowsOf(table([[], ...rows], LEFT, RIGHT));
  assert.deepEqual(found, rows.map((row) => row.join(" | ")));
});
