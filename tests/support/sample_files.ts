import { PDFDocument, rgb } from "pdf-lib";

/** A PNG of one pixel. */
export const PIXEL = Uint8Array.fromBase64(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==",
);

/** A PDF of one page, with one line in black and one in white. */
export async function pdfSaying(seen: string, unseen: string) {
  const pdf = await PDFDocument.create();
  const page = pdf.addPage();
  page.drawText(seen, { x: 50, y: 700, size: 12 });
  page.drawText(unseen, { x: 50, y: 650, size: 12, color: rgb(1, 1, 1) });
  return await pdf.save();
}
