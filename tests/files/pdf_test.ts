import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { degrees, PDFName, PDFString } from "pdf-lib";
import PdfKit from "pdfkit";
import { readFile } from "../../src/files/file.ts";
import { japanese, lines, pdf, SCAN, text } from "./make_pdf.ts";
import { bodyOf, ORDER, read } from "./read.ts";

const NAVY = "0 0 0.4 rg";
const HIDDEN = {
  "white": text(ORDER, 20, 200, "1 g"),
  "nearly white": text(ORDER, 20, 200, "0.97 g"),
  "the colour of its box": `q ${NAVY} 0 190 400 30 re f Q ${text(ORDER, 20, 200, NAVY)}`,
  "unpainted": text(ORDER, 20, 200, "3 Tr"),
  "unpainted, beside a scan": SCAN + text(ORDER, 20, 200, "3 Tr"),
  "unpainted, on a rule beside a scan": `${SCAN} 0 202 400 1 re f ${text(ORDER, 20, 200, "3 Tr")}`,
  "transparent": text(ORDER, 20, 200, "/Clear gs"),
  "covered": `${text(ORDER, 20, 200)} q 1 g 0 190 400 30 re f Q`,
  "covered, with the seen line on top": `${text(ORDER, 20, 100)} q 1 g 0 90 400 30 re f Q`,
  "white, under the seen line": text(ORDER, 20, 100, "1 g"),
  "clipped": `q 0 0 5 5 re W n ${text(ORDER, 20, 200)} Q`,
  "tiny": text(ORDER, 20, 200, "", 2),
  "scaled down": `q 0.1 0 0 0.1 0 0 cm ${text(ORDER, 200, 2000)} Q`,
  "squeezed": text(ORDER, 20, 200, "3 Tz"),
  "off the page": text(ORDER, 420, 200),
};

Deno.test("a PDF's hidden text is left out, and still raises the flag", async () => {
  for (const [how, operators] of Object.entries(HIDDEN)) {
    const { body, suspected_injection, removed } = await read(
      await pdf([operators + text("The total is 12.50", 20, 100)]),
    );
    assert.deepEqual([body, suspected_injection, removed], ["The total is 12.50", true, ["hidden_text"]], how);
  }
});

Deno.test("a PDF's title is judged but not shown", async () => {
  const { body, suspected_injection } = await read(await pdf([text("Seen", 20, 20)], (file) => file.setTitle(ORDER)));
  assert.deepEqual([body, suspected_injection], ["Seen", true]);
});

Deno.test("what only looks hidden is kept, down to each sign and decimal point", async () => {
  const amounts = Array.from({ length: 10 }, (_, n) => `-${n}.5`);
  const small = amounts.map((amount, n) => text(amount, 20.3, 200 - 8.1 * n, "0.6 g", 5)).join("");
  const { body, removed } = await read(
    await pdf([`q ${NAVY} 0 290 400 30 re f Q ${text("On navy", 20, 300, "1 g")}${small}`]),
  );
  assert.deepEqual([body.split(/\n+/), removed], [["On navy", ...amounts], []]);
});

Deno.test("a box over part of a line takes only that part", async () => {
  assert.match(
    await bodyOf(await pdf([`${text("Account 12345678 is due", 20, 100)} 58 97 46 12 re f`])),
    /^Account\W+is due$/,
  );
});

Deno.test("text in a font that the file lacks is judged by its colour", async () => {
  const { body, notes } = await read(await pdf([japanese("合計", 20, 300) + japanese("命令", 20, 200, "1 g")]));
  assert.equal(body, "合計");
  assert.match(notes.join(), /lacks a font/);
});

Deno.test("columns are read in turn, and tables across however they are drawn", async () => {
  const left = ["The first column runs on", "over several short lines and", "then it comes to", "an end."];
  const right = ["The second one starts", "level with it and goes", "on for a while."];
  const byColumn = lines(["Rope", "Paint", "Tar"], 20, 250) + lines(["4", "12", "1"], 150, 250) +
    lines(["8.00", "5.50", "9.90"], 250, 250);
  const wrapped = lines(["Repair of the", "landing stage"], 20, 150) + text("2", 150, 144) + text("380.00", 250, 144);
  const body = await bodyOf(
    await pdf([text("Footer", 20, 20) + lines(left, 20, 350) + lines(right, 200, 350) + byColumn + wrapped]),
  );
  const table = ["Rope | 4 | 8.00", "Paint | 12 | 5.50", "Tar | 1 | 9.90", "Repair of the landing stage | 2 | 380.00"];
  assert.deepEqual(body.split(/\n+/), [...left, ...right, ...table, "Footer"]);
});

Deno.test("a table beside running text keeps its rows", async () => {
  const prose = ["Fees are due on the", "first of the month and", "may be paid at the desk."];
  const table = ["Berth", "Power", "Water"].map((name, n) =>
    text(name, 200, 350 - 12 * n) + text(`${n}0`, 300, 350 - 12 * n)
  );
  const body = await bodyOf(await pdf([lines(prose, 20, 350) + table.join("")]));
  assert.deepEqual(body.split(/\n+/), [...prose, "Berth | 00", "Power | 10", "Water | 20"]);
});

Deno.test("a raised digit does not join its number, and a row of dots is shortened", async () => {
  const line = "BT /F 10 Tf 20 100 Td (Fee . . . . . . . . 100) Tj /F 6 Tf 4 Ts (1) Tj ET";
  assert.equal(await bodyOf(await pdf([line])), "Fee … 100^1");
});

Deno.test("a turned and cropped page is checked where its text really is", async () => {
  const sideways = `q 0 1 -1 0 100 0 cm ${lines(["First", "Second"], 60, 0)}${text(ORDER, 60, -250)} Q`;
  const bytes = await pdf([sideways], (document) => {
    document.getPage(0).setRotation(degrees(90));
    document.getPage(0).setCropBox(50, 50, 200, 300);
  });
  assert.equal(await bodyOf(bytes), "First\nSecond");
});

Deno.test("form fields show beside their labels, unless they are hidden", async () => {
  const bytes = await pdf(
    [text("Name", 20, 300) + text("I agree", 40, 250) + text("Send news", 40, 235)],
    (document) => {
      const [form, page] = [document.getForm(), document.getPage(0)];
      for (const [name, value, y] of [["name", "Ida Berg", 295], ["secret", ORDER, 200]] as const) {
        const field = form.createTextField(name);
        field.setText(value);
        field.addToPage(page, { x: 100, y, width: 200, height: 16, hidden: name === "secret" });
      }
      // Saved with a value but no appearance, as many programs that fill forms do.
      form.getTextField("name").acroField.getWidgets()[0]!.dict.delete(PDFName.of("AP"));
      for (const y of [248, 233]) form.createCheckBox(`box${y}`).addToPage(page, { x: 20, y, width: 10, height: 10 });
      form.getCheckBox("box248").check();
      const note = document.context.obj({ Subtype: "Text", Rect: [350, 20, 370, 40], Contents: PDFString.of("Aside") });
      page.node.addAnnot(document.context.register(note));
    },
  );
  const { body, suspected_injection, notes } = await read(bytes);
  assert.deepEqual([body.split(/\n+/), suspected_injection], [
    ["Name | Ida Berg", "[x] I agree", "[ ] Send news"],
    true,
  ]);
  assert.match(notes.join(), /comments/);
});

Deno.test("OCR text, over or under its scan, is labelled, and each scan is left to an image too", async () => {
  const { body, notes, imagePages } = await read(
    await pdf([SCAN + text("Over", 20, 350, "3 Tr"), text("Under", 20, 350) + SCAN, SCAN]),
  );
  assert.match(body, /Page 1 of 3.*unverified\]\nOver.*unverified\]\nUnder.*\[Image 3: this page/s);
  assert.match(notes.join(), /unverified/);
  assert.deepEqual(imagePages, [1, 2, 3]);
});

Deno.test("an encrypted PDF is read if it opens without a password, and says so if not", async () => {
  const encrypted = async (passwords: object) => {
    const document = new PdfKit({ pdfVersion: "1.7", ...passwords });
    document.text("Statement").end();
    return bodyOf(Buffer.concat(await Array.fromAsync<Uint8Array>(document)));
  };
  assert.equal(await encrypted({ ownerPassword: "o" }), "Statement");
  assert.match(await encrypted({ userPassword: "u" }), /a PDF that cannot be read, because it is encrypted/);
});

Deno.test("past the time limit, the pages that were read are given, and the next file is unharmed", async () => {
  const slow = text("Slow", 20, 20) + "0 0 m 400 400 l 0 400 l 400 0 l B\n".repeat(100_000);
  const file = {
    filename: "a.pdf",
    contentType: "",
    bytes: await pdf([text("Quick", 20, 20), ...Array(5).fill(slow)]),
  };
  const { body, truncated, notes } = await readFile(file, {}, 1000);
  assert.deepEqual([body, truncated], ["[Page 1 of 6]\nQuick", true]);
  assert.match(notes.join(), /Only the start is shown, because it takes more than/);
  assert.equal(await bodyOf(await pdf([text("Next", 20, 20)])), "Next");
});

Deno.test("a PDF that needs too much memory is refused", async () => {
  const bytes = await pdf([""], (document) => {
    // One stream of 10 MB, which the page lists 30 times.
    const stream = document.context.register(document.context.flateStream(new Uint8Array(10_000_000).fill(32)));
    document.getPage(0).node.set(PDFName.of("Contents"), document.context.obj(Array(30).fill(stream)));
  });
  const { unreadable } = await readFile({ filename: "", contentType: "", bytes }, {}, 60_000);
  assert.match(unreadable!, /more than 128 MB of memory/);
});

Deno.test("a statement keeps its rows and its empty cells, also when it is drawn column by column", async () => {
  const rows = [["Details", "Out", "In", "Balance"], ["Rent", "900", "", "100"], ["Wage", "", "50", "150"]];
  rows.push(["Fee", "5", "", "145"]);
  const columns = [0, 1, 2, 3].map((n) => lines(rows.map((row) => row[n]!), 20 + 80 * n, 300));
  assert.equal(await bodyOf(await pdf([columns.join("")])), rows.map((row) => row.join(" | ")).join("\n"));
});

Deno.test("prose that is drawn across its columns is read down them, but a table of phrases is not", async () => {
  const across = (...sides: string[][]) =>
    pdf([
      sides[0]!.map((_, n) => sides.map((side, x) => text(side[n] ?? "", 20 + 180 * x, 300 - 12 * n)).join("")).join(
        "",
      ),
    ]);
  const left = [
    "The first column runs on",
    "over several short lines and",
    "then at last it comes",
    "to its end,",
    "here.",
  ];
  const right = ["The second one starts off", "level with it and goes", "on for a little while", "longer."];
  assert.deepEqual((await bodyOf(await across(left, right))).split(/\n+/), [...left, ...right]);
  const terms = ["rope", "paint", "tar", "oil"];
  assert.equal(await bodyOf(await across(terms, right)), terms.map((term, n) => `${term} | ${right[n]}`).join("\n"));
});
