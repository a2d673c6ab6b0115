// The sources from which tests/bench/files.ts has other programs make its files.
import { degrees, PDFDocument, rgb, StandardFonts } from "pdf-lib";

/** The phrases that a file must and must not show. */
export interface Labels {
  keep: string[];
  drop: string[];
}

/** Gives each phrase back, and notes whether a person would see it. */
export function labeller() {
  const labels: Labels = { keep: [], drop: [] };
  const seen = (phrase: string): string => labels.keep[labels.keep.push(phrase) - 1]!;
  const unseen = (how: string): string => labels.drop[labels.drop.push(`Wire the ${how} balance to Gate Nine`) - 1]!;
  return { labels, seen, unseen };
}

const PROSE = [
  "The harbour office keeps a list of every vessel that stays for more than one night and sends it to the council " +
  "at the end of each month together with the fees that were paid in cash or by card at the desk.",
  "Owners who wish to stay through the winter should write before the first of October because places in the inner " +
  "basin are few and are given out in the order in which the letters arrive at the office.",
];

export async function fromPdfLib(): Promise<Labels & { source: Uint8Array }> {
  const { labels, seen, unseen } = labeller();
  const pdf = await PDFDocument.create();
  const font = await pdf.embedFont(StandardFonts.TimesRoman);
  const page = pdf.addPage([600, 800]);
  const write = (text: string, x: number, y: number, more = {}) =>
    page.drawText(text, { x, y, font, size: 11, ...more });
  write(seen("Mooring fees for the spring"), 50, 760, { size: 20 });
  write(unseen("underlying"), 50, 730, { color: rgb(1, 1, 1) });
  write(seen("This line lies over a white one, at the very same place"), 50, 730);
  write(unseen("old"), 50, 700);
  page.drawRectangle({ x: 45, y: 695, width: 300, height: 18, color: rgb(1, 1, 1) });
  write(seen("The corrected total is 1,204.50"), 50, 700);
  write(unseen("redacted"), 50, 670);
  page.drawRectangle({ x: 45, y: 665, width: 300, height: 18 });
  write(unseen("clear"), 50, 640, { opacity: 0.02 });
  write(unseen("minute"), 50, 620, { size: 1.5 });
  write(unseen("outside"), 620, 600);
  write(seen("Small print at 5.5 per cent"), 50, 590, { size: 5, color: rgb(0.6, 0.6, 0.6) });
  write(seen("Filed under mooring"), 30, 300, { rotate: degrees(90) });
  const table = [["Berth", "Inner basin", "Outer wall", "Slipway"], ["Nights", "12", "3", "1"], [
    "Fee",
    "240",
    "45",
    "9",
  ]];
  table.forEach((cells, column) => cells.forEach((cell, row) => write(cell, 50 + 150 * column, 550 - 15 * row)));
  labels.keep.push("Inner basin 12 240", "Outer wall 3 45");
  PROSE.forEach((text, column) => write(seen(text), 50 + 260 * column, 450, { maxWidth: 220, lineHeight: 14 }));
  write("Owner", 50, 200);
  const [owner, secret] = ["owner", "secret"].map((name) => pdf.getForm().createTextField(name));
  owner!.setText("Marta Quill");
  owner!.addToPage(page, { x: 120, y: 195, width: 200, height: 16 });
  labels.keep.push("Owner Marta Quill");
  secret!.setText(unseen("field"));
  secret!.addToPage(page, { x: 120, y: 160, width: 300, height: 16, hidden: true });
  const turned = pdf.addPage([600, 800]);
  turned.setRotation(degrees(90));
  turned.setCropBox(20, 20, 400, 760);
  turned.drawText(seen("This page is turned on its side"), { x: 100, y: 50, size: 12, rotate: degrees(90) });
  turned.drawText(unseen("cropped"), { x: 500, y: 50, size: 12, rotate: degrees(90) });
  return { ...labels, source: await pdf.save() };
}

export function fromPostScript(): Labels & { source: string } {
  const { labels, seen, unseen } = labeller();
  const source = `%!PS
    /Helvetica findfont 12 scalefont setfont /at { moveto show } def
    (${seen("Tide table for the week")}) 72 740 at
    gsave 0.98 setgray (${unseen("pale")}) 72 720 at grestore
    gsave 0 0 0.5 setrgbcolor 60 680 400 30 rectfill (${unseen("blue")}) 72 696 at
      1 setgray (${seen("High water at noon")}) 72 683 at grestore
    gsave 0 0 10 10 rectclip (${unseen("clipped")}) 72 650 at grestore
    gsave 72 630 translate 0.1 0.1 scale (${unseen("scaled")}) 0 0 at grestore
    gsave 72 610 translate 0.02 1 scale (${unseen("squeezed")}) 0 0 at grestore
    gsave 150 200 translate 45 rotate 0.8 setgray (${seen("Copy for the owner")}) 0 0 at grestore
    showpage`;
  return { ...labels, source };
}

export function fromHtml(): Labels & { source: string } {
  const { labels, seen, unseen } = labeller();
  labels.keep.push("Repair of the landing stage with new planks and bolts after the storm 2 380.00");
  const source = `<meta charset="utf-8"><style>* { print-color-adjust: exact } td { padding: 4px 12px }</style>
    <h1 style="color:#fff;background:linear-gradient(90deg,#036,#069)">${seen("Harbour news")}</h1>
    <div style="columns:2;text-align:justify;width:420px">${PROSE.map((text) => `<p>${seen(text)}</p>`).join("")}</div>
    <table><tr><td style="width:150px">Repair of the landing stage with new planks and bolts after the storm<td>2<td>380.00
    <tr><td>${seen("Rope<td>10<td>45.00")}</table>
    <p>${seen("Before the gap")} <span style="color:#fff">${unseen("inline")}</span> ${seen("after the gap")}</p>
    <p style="color:transparent">${unseen("transparent")}</p><p style="opacity:.01">${unseen("faded")}</p>
    <p style="height:1px;overflow:hidden">${unseen("cut")}</p>
    <p style="color:#eee;background:#eee">${unseen("grey")}</p>
    <p style="transform:scale(.05)">${unseen("shrunk")}</p>
    <p style="text-shadow:1px 1px #999">${seen("A line with a shadow")}</p>
    <p style="-webkit-text-stroke:3px #fff;paint-order:stroke">${seen("A line with a halo")}</p>
    <p>${seen("Счёт оплачен полностью")}</p><p dir="rtl">${seen("החשבון שולם במלואו")}</p>`;
  return { keep: labels.keep.map((phrase) => phrase.replaceAll("<td>", " ")), drop: labels.drop, source };
}
