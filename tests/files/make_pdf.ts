// Writes small PDFs from the drawing operators that a test cares about.
import { PDFDocument, PDFName, StandardFonts } from "pdf-lib";

/** Operators that write `words` with their baseline starting at `x`, `y`, after the operators in `setup`. */
export function text(words: string, x: number, y: number, setup = "", size = 10) {
  return `\nq BT ${setup} /F ${size} Tf ${x} ${y} Td (${words}) Tj ET Q\n`;
}

export const lines = (words: string[], x: number, y: number) =>
  words.map((line, n) => text(line, x, y - 12 * n)).join("");

/** Like `text`, in a font that the file lacks: `/J` runs across and `/V` down. */
export function japanese(words: string, x: number, y: number, setup = "", font = "/J") {
  const codes = [...words].map((letter) => letter.charCodeAt(0).toString(16).padStart(4, "0")).join("");
  return `\nq BT ${setup} ${font} 10 Tf ${x} ${y} Td <${codes}> Tj ET Q\n`;
}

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
  const V = { ...J, Encoding: "UniJIS-UCS2-V" };
  // Latin shapes that are declared to be Arabic: a and b are lam-alef and lam-meem, and e is lam-alef as one character.
  const arabic = "<61> <06440627> <62> <06440645> <63> <0633> <64> <0645> <65> <FEFB> <66> <FC42>";
  const ToUnicode = context.register(context.stream(`begincmap 6 beginbfchar ${arabic} endbfchar endcmap`));
  const A = { Type: "Font", Subtype: "Type1", BaseFont: "Helvetica", ToUnicode };
  // A font whose letters have names that mean nothing.
  const U = {
    Type: "Font",
    Subtype: "Type3",
    FontBBox: [0, 0, 1000, 1000],
    FontMatrix: [0.001, 0, 0, 0.001, 0, 0],
    FirstChar: 55,
    LastChar: 55,
    Widths: [600],
    Encoding: { Differences: [55, "shape"] },
    CharProcs: { shape: context.register(context.stream("600 0 0 0 500 700 d1 0 0 500 700 re f")) },
  };
  const resources = {
    Font: { F: font.ref, J, V, A, U },
    XObject: { Stripes: stripes },
    ExtGState: { Clear: { ca: 0 } },
  };
  for (const operators of pages) {
    const { node } = document.addPage([400, 400]);
    node.set(PDFName.of("Resources"), context.obj(resources));
    node.set(PDFName.of("Contents"), context.register(context.flateStream(operators)));
  }
  finish?.(document);
  return document.save({ useObjectStreams: false, updateFieldAppearances: false });
}
