import { encode } from "jpeg-js";
import { createPacer } from "../../support/pacer.ts";
import { kindOf } from "../kind.ts";
import { CannotRead, TimeLimit } from "../limits.ts";
import { openDocument } from "../pdf/document.ts";
import { startEngine } from "../pdf/engine.ts";
import { drawPage } from "../pdf/page_image.ts";
import type { FileInput, ShownFile } from "../types.ts";
import { flattenFaint } from "./faint.ts";
import { photoAsPdf } from "./photo.ts";

const QUALITY = 70;

/** Draws pages of a PDF, or a photo as its page 1, in turn. What was drawn before a limit or a fault is kept. */
export async function drawImages(
  file: FileInput,
  pages: number[],
  milliseconds: number,
): Promise<Pick<ShownFile, "images" | "notes">> {
  const { imageType } = kindOf(file);
  const engine = await startEngine();
  const limit = new TimeLimit(milliseconds);
  const pace = createPacer(new AbortController().signal);
  const images: ArrayBuffer[] = [];
  try {
    const document = limit.run(() => openDocument(engine, imageType ? photoAsPdf(file.bytes) : [file.bytes]));
    if (file.isSpare) (file.bytes.buffer as ArrayBuffer).transfer(0);
    for (const page of pages) {
      images.push(limit.run(() => {
        const pixels = drawPage(document, page - 1);
        // PDFium draws nothing for a picture that it cannot decode.
        if (imageType && pixels.data.every((value) => value === 255)) throw new CannotRead("it is blank or damaged");
        if (!imageType) flattenFaint(pixels);
        return new Uint8Array(encode(pixels, QUALITY).data).buffer;
      }));
      await pace();
    }
  } catch (error) {
    if (!(error instanceof CannotRead)) throw error;
    if (images.length === 0) return { images, notes: [`Image ${pages[0]} is not shown, because ${error.message}.`] };
  }
  return { images, notes: [] };
}
