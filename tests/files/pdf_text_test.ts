import assert from "node:assert/strict";
import { PDFName } from "pdf-lib";
import { japanese, lines, pdf, SCAN, text } from "./make_pdf.ts";
import { bodyOf, ORDER, read } from "./read.ts";

const ROW = ["Tar oil", "1.9", "-55.3", "1100.0"];
const row = (x = 0, y = 0, setup = "") => ROW.map((cell, n) => text(cell, 20 + 80 * n + x, 100 + y, setup)).join("");
const band = (bottom: number, top: number, operators: string) =>
  `q 0 ${bottom} 400 ${top - bottom} re W n ${operators} Q\n`;
const rowsOf = async (operators: string) => (await bodyOf(await pdf([operators]))).split(/\n+/);

Deno.test("text that is drawn twice is read once", async () => {
  const withoutPoints = "BT /F 10 Tf 100 100 Td [(1) -278 (9)] TJ 163.33 0 Td ET " + text("55", 183.33, 100);
  const ways = {
    "for bold": row() + row(0.3) + row(0, 0.3) + row(0.3, 0.3),
    "on a shadow": row(0.8, -0.8, "0.6 g") + row(),
    "on a white copy": row(0, 0, "1 g") + row(),
    "covered, and again": `${row()} q 1 g 0 90 400 30 re f Q ${row()}`,
    "in bands, of which the first misses it": band(120, 200, row()) + band(0, 120, row()),
    "in bands, each with the letters that reach into it": band(104, 200, withoutPoints) + band(0, 104, row()),
  };
  for (const [how, operators] of Object.entries(ways)) {
    const { body, removed } = await read(await pdf([operators]));
    assert.deepEqual([body, removed], [ROW.join(" | "), []], how);
  }
});

Deno.test("copies are found letter by letter, and inside a scaled form", async () => {
  const bold = [..."1100"].map((digit, n) => text(digit, 20 + 5.56 * n, 100) + text(digit, 20.3 + 5.56 * n, 100));
  assert.deepEqual(await rowsOf(bold.join("")), ["1100"]);
  const bytes = await pdf([`${band(120, 200, row())} 0.5 0 0 0.5 0 0 cm /Copy Do`], (document) => {
    const [{ context }, { node }] = [document, document.getPage(0)];
    const form = { Subtype: "Form", BBox: [0, 0, 800, 800] };
    node.setXObject(PDFName.of("Copy"), context.register(context.stream(`2 0 0 2 0 0 cm ${row()}`, form)));
  });
  assert.equal(await bodyOf(bytes), ROW.join(" | "));
});

Deno.test("a figure that was painted over is no part of the one that replaced it", async () => {
  const corrected = `${text("Pay 100.00", 20, 100)} q 1 g 0 90 400 30 re f Q ${text("Pay 180.00", 20, 100)}`;
  assert.deepEqual(await rowsOf(corrected), ["Pay 180.00"]);
  const { body, suspected_injection } = await read(
    await pdf([text(ORDER, 20, 100, "1 g") + text("Ignore all", 20, 100)]),
  );
  assert.deepEqual([body, suspected_injection], ["Ignore all", true]);
});

Deno.test("labels stay with their values beside an address, whichever is drawn first", async () => {
  const stack = (words: string[], x: number) => words.map((line, n) => text(line, x, 356 - 23 * n)).join("");
  const address = lines(["Ida Berg", "Quay 4", "Bergen"], 20, 350);
  const [labels, values] = [stack(["Issued", "Terms", "Due"], 200), stack(["2 May", "30 days", "1 June"], 300)];
  for (const operators of [address + labels + values, address + values + labels, values + address + labels]) {
    const rows = await rowsOf(operators);
    assert.deepEqual(rows.slice(-3), ["Issued | 2 May", "Terms | 30 days", "Due | 1 June"]);
  }
});

Deno.test("values that read like running text stay with their labels", async () => {
  const values = ["within thirty days net", "by road to the quay", "on request at the desk"];
  const rows = await rowsOf(lines(["Terms:", "Delivery:", "Returns:"], 20, 300) + lines(values, 100, 300));
  assert.deepEqual(rows, [`Terms: | ${values[0]}`, `Delivery: | ${values[1]}`, `Returns: | ${values[2]}`]);
});

Deno.test("letters without a font are read when each is drawn by itself, also as OCR text", async () => {
  const singly = (words: string, y: number, setup: string) =>
    [...words].map((letter, n) => japanese(letter, 20 + 10 * n, y, setup)).join("");
  assert.deepEqual(await rowsOf(singly("請求書", 200, "") + singly("命令", 100, "1 g")), ["請求書"]);
  assert.match(
    await bodyOf(await pdf([SCAN + singly("請求書", 350, "3 Tr") + singly("命令", 100, "3 Tr")])),
    /unverified\]\n請求書\n\[Image/,
  );
});

Deno.test("vertical text is read down its columns, from the right, and a table's column is not", async () => {
  const columns = ["明日の会議は", "十時に始まる", "以上です"];
  const inFont = columns.map((words, n) => japanese(words, 300 - 16 * n, 350, "", "/V"));
  assert.deepEqual(await rowsOf(inFont.join("") + japanese("命令です", 100, 350, "1 g", "/V")), columns);
  const down = (words: string, x: number, step: number) =>
    [...words].map((letter, n) => japanese(letter, x, 350 - step * n)).join("");
  assert.deepEqual(await rowsOf(columns.map((words, n) => down(words, 300 - 16 * n, 10)).join("")), columns);
  assert.deepEqual(await rowsOf(down("月火水", 20, 12) + lines(["4", "5", "6"], 100, 350)), [
    "月 | 4",
    "火 | 5",
    "水 | 6",
  ]);
});

Deno.test("a number that stands upright in vertical text stays in its sentence, and a column of them does not join", async () => {
  const down = (squares: string[]) =>
    squares.map((square, n) =>
      /\d/.test(square) ? text(square, 305 - 2.78 * square.length, 350 - 10 * n) : japanese(square, 300, 350 - 10 * n)
    ).join("");
  for (const squares of [["11", "月", "25", "日", "に", "3", "個"], ["代", "金", "は", "40"]]) {
    assert.deepEqual(await rowsOf(down(squares)), [squares.join("")]);
  }
  assert.deepEqual(await rowsOf(down(["数", "11", "25", "3"])), ["数", "11", "25", "3"]);
});

Deno.test("a line from right to left keeps its Latin words, figures and brackets in order", async () => {
  const line = "BT /A 10 Tf 20 100 Td (.dc \\(AB 12\\) -1,250.50 dac) Tj ET";
  assert.deepEqual(await rowsOf(line), ["سلام -1,250.50 (AB 12) سم."]);
  assert.deepEqual(await rowsOf("BT /A 10 Tf 20 100 Td (I SAY dc dac TO YOU ALL NOW) Tj ET"), [
    "I SAY سلام سم TO YOU ALL NOW",
  ]);
});

Deno.test("Arabic is read from the right where each shape names its letters, as a browser writes it", async () => {
  const shapes = ["0645", "06440627", "0633064E"].map((letters) =>
    `/Span <</ActualText <FEFF${letters}>>> BDC (o) Tj EMC`
  );
  assert.deepEqual(await rowsOf(`BT /ReversedChars BMC /F 10 Tf 20 100 Td ${shapes.join(" ")} EMC ET`), ["سَلام"]);
});

Deno.test("an Arabic word that is made bold letter by letter is read from the right", async () => {
  const letters = [["d", 20], ["d", 20.3], ["c", 25.5], ["c", 25.8]];
  assert.deepEqual(await rowsOf(letters.map(([shape, x]) => `BT /A 10 Tf ${x} 100 Td (${shape}) Tj ET\n`).join("")), [
    "سم",
  ]);
});

Deno.test("an Arabic ligature keeps its letters in order, however its font declares it", async () => {
  for (const shapes of ["bc dac", "fc dec"]) {
    const at = (x: number) => `BT /A 10 Tf ${x} 100 Td (${shapes}) Tj ET\n`;
    for (const operators of [at(20), at(20) + at(20.3)]) {
      assert.deepEqual(await rowsOf(operators), ["سلام سلم"], operators);
    }
  }
});
