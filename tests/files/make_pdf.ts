// Writes small PDFs from the drawing operators that a test cares about.
import { PDFDocument, PDFName, StandardFonts } from "pdf-lib";

/** Operators that write `words` with their baseline starting at `x`, `y`, after the operators in `setup`. */
export function text(words: string, x: number, y: number, setup = "", size = 10) {
  return `\nq BT ${setup} /F ${size} Tf ${x} ${y} Td (${words}) Tj ET Q\n`;
}

export const lines = (words: string[], x: number, y: number) =>
  words.map((line, n) => text(line, x, y - 12 * n)).join("");

/** Draws a picture of stripes, which stands for a scan, over the top 100 points of the page. */
export const SCAN = "q 400 0 0 100 0 300 cm /Stripes Do Q\n";

/** A PDF with a page of 400 by 400 points for each string of operators. `/Clear` is a transparent graphics state. */
export async function pdf(pages: string[], finish?: (document: PDFDocument) => void) {
  const document = await PDFDocument.create();
  const { context } = document;
  const font = await document.embedFont(StandardFonts.Helvetica);
  const stripes = context.register(context.stream(Uint8Array.from({ length: 200 }, (_, n) => n % 2 * 255), {
    Subtype: "Image",
    Width: 200,
    Height: 1,
    BitsPerComponent: 8,
    ColorSpace: "DeviceGray",
  }));
  // A Japanese font that the file does not carry.
  const descendant = { Type: "Font", Subtype: "CIDFontType0", BaseFont: "HeiseiMin-W3" };
  const J = { ...descendant, Subtype: "Type0", Encoding: "UniJIS-UCS2-H", DescendantFonts: [descendant] };
  const resources = { Font: { F: font.ref, J }, XObject: { Stripes: stripes }, ExtGState: { Clear: { ca: 0 } } };
  for (const operators of pages) {
    const { node } = document.addPage([400, 400]);
    node.set(PDFName.of("Resources"), context.obj(resources));
    node.set(PDFName.of("Contents"), context.register(context.flateStream(operators)));
  }
  finish?.(document);
  return document.save({ useObjectStreams: false, updateFieldAppearances: false });
}
