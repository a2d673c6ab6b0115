import { CannotRead } from "../limits.ts";
import { jpegImage } from "./jpeg.ts";
import { pngImage } from "./png.ts";
import type { PdfImage } from "./types.ts";

/** For each EXIF orientation, the matrix that sets a picture upright in a square of side 1. From 5 on, it lies on its side. */
const UPRIGHT = [
  "1 0 0 1 0 0",
  "-1 0 0 1 1 0",
  "-1 0 0 -1 1 1",
  "1 0 0 -1 0 1",
  "0 -1 -1 0 1 1",
  "0 -1 1 0 0 1",
  "0 1 1 0 0 0",
  "0 1 -1 0 1 0",
];

function stream(entries: string, content: string): string {
  return `<< ${entries} /Length ${content.length} >> stream\n${content}\nendstream`;
}

function pdfOf({ width, height, orientation, entries, data, tint = ["", ""] }: PdfImage): Uint8Array[] {
  const turn = UPRIGHT[orientation - 1];
  // A page is drawn at two pixels a point at most, so this never enlarges.
  const [across, down] = (turn && orientation >= 5 ? [height, width] : [width, height]).map((side) => side / 2);
  const length = data.reduce((sum, part) => sum + part.length, 0);
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
    `<< /Type /Page /MediaBox [0 0 ${across} ${down}] /Contents 4 0 R /Resources << /XObject << /I 6 0 R >> >> >>`,
    stream("", `${across} 0 0 ${down} 0 0 cm ${turn ?? UPRIGHT[0]} cm /I Do`),
    stream(...tint),
    `<< /Subtype /Image /Width ${width} /Height ${height} ${entries} /Length ${length} >> stream`,
  ];
  let head = "%PDF-1.7";
  const table = objects.map((object, index) => {
    const offset = head.length + 1;
    head += `\n${index + 1} 0 obj ${object}${index + 1 < objects.length ? " endobj" : "\n"}`;
    return `${String(offset).padStart(10, "0")} 00000 n \n`;
  });
  const end = "\nendstream endobj\n";
  const tail = `${end}xref\n0 7\n0000000000 65535 f \n${table.join("")}trailer << /Size 7 /Root 1 0 R >>\n` +
    `startxref\n${head.length + length + end.length}\n%%EOF`;
  return [new TextEncoder().encode(head), ...data, new TextEncoder().encode(tail)];
}

/** The parts of a PDF whose one page is this JPEG or PNG. PDFium then decodes and shrinks it, within its own limits. */
export function photoAsPdf(bytes: Uint8Array): Uint8Array[] {
  const image = bytes[0] === 0xff ? jpegImage(bytes) : pngImage(bytes);
  if (!image.width || !image.height) throw new CannotRead("it is damaged");
  return pdfOf(image);
}
