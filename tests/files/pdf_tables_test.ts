import assert from "node:assert/strict";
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
