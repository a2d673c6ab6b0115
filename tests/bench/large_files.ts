// Files that are costly to fetch, read or pass on.
import { randomBytes } from "node:crypto";
import { PDFName } from "pdf-lib";
import { docx, p, r, sheet, xlsx } from "../files/make_office.ts";
import { lines, pdf } from "../files/make_pdf.ts";

const range = <T>(length: number, make: (n: number) => T) => Array.from({ length }, (_, n) => make(n));
const pageText = (page: number) =>
  lines(range(30, (n) => `Line ${n} of page ${page}, on the fees for a berth`), 20, 380);

export const longPdf = (pages: number) => pdf(range(pages, pageText));

/** A picture of noise, which takes a megabyte, under the text of each page. */
export function scannedPdf(megabytes: number) {
  return pdf(range(megabytes, (page) => `q 400 0 0 20 0 0 cm /Scan Do Q ${pageText(page)}`), (document) => {
    const { context } = document;
    const picture = { Subtype: "Image", Width: 1000, Height: 1000, BitsPerComponent: 8, ColorSpace: "DeviceGray" };
    for (const { node } of document.getPages()) {
      node.setXObject(PDFName.of("Scan"), context.register(context.stream(randomBytes(1_000_000), picture)));
    }
  });
}

/** A few hundred kilobytes that PDFium can open only by taking all the memory that it is given. */
export const swellingPdf = () => pdf([pageText(0), "0 0 m 1 1 l S\n".repeat(5_000_000)]);

/** Each zips to little. They swell as elements, as text, as attributes, and as the cells of one table. */
export const SWELLING_DOCX = {
  paragraphs: () => docx(p(r("a")).repeat(240_000)),
  text: () => docx(p(r("é€ ".repeat(10_000_000)))),
  attributes: () => docx(p(r("a")) + `<w:p ${range(12, (n) => `a${n}=""`).join(" ")}/>`.repeat(800_000)),
  cells: () => docx(p(r("a")) + `<w:tbl>${`<w:tr>${"<w:tc><w:p/></w:tc>".repeat(50)}</w:tr>`.repeat(9000)}</w:tbl>`),
};

/** An export as Excel writes one: ten columns, of which one has a shared string of its own in each row. */
export function largeWorkbook(rows: number) {
  const cells = (n: number) =>
    `<c r="A${n + 1}" t="s"><v>${n}</v></c>` +
    range(9, (column) => `<c r="${"BCDEFGHIJ"[column]}${n + 1}"><v>${n * (column + 3) % 1000}</v></c>`).join("");
  return xlsx({
    worksheet1: sheet(range(rows, (n) => `<row r="${n + 1}" spans="1:10">${cells(n)}</row>`).join("")),
    sharedStrings: `<sst>${range(rows, (n) => `<si><t>Order ${n}</t></si>`).join("")}</sst>`,
  });
}

/** Its zone has a rule for a day that never comes, which ical.js looks for without end. */
export const LOOPING_INVITATION = `BEGIN:VCALENDAR
METHOD:REQUEST
BEGIN:VTIMEZONE
TZID:Loop
BEGIN:STANDARD
DTSTART:19700101T000000
TZOFFSETFROM:+0100
TZOFFSETTO:+0100
RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30
END:STANDARD
END:VTIMEZONE
BEGIN:VEVENT
SUMMARY:Review
DTSTART;TZID=Loop:20270312T140000
END:VEVENT
END:VCALENDAR
`;
