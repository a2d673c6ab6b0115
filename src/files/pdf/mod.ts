import { CannotRead } from "../limits.ts";
import type { Reading } from "../reading.ts";
import type { FileInput } from "../types.ts";
import { type Document, openPage } from "./annotations.ts";
import { withoutCopies } from "./copies.ts";
import type { Engine } from "./engine.ts";
import { type Glyph, glyphsOf } from "./glyphs.ts";
import { layOut } from "./layout.ts";
import { objectsOf } from "./objects.ts";
import { piecesOf } from "./pieces.ts";
import { mendLigatures } from "./right_to_left.ts";
import { markSeen } from "./sight.ts";
import { withColumnsTurned } from "./vertical.ts";

export { startEngine } from "./engine.ts";

const LOAD_ERRORS = new Map([
  [4, "it is encrypted and needs a password"],
  [5, "it is encrypted for certain readers only"],
]);
const XFA_FORM = 2;

function open(engine: Engine, { bytes, isSpare }: FileInput): Document {
  const { call } = engine;
  const handle = call.FPDF_LoadMemDocument(engine.put(bytes), bytes.length, 0);
  if (isSpare) (bytes.buffer as ArrayBuffer).transfer(0);
  if (!handle) throw new CannotRead(LOAD_ERRORS.get(call.FPDF_GetLastError()) ?? "it is damaged");
  // An FPDF_FORMFILLINFO of version 2, with none of its callbacks set.
  const formInfo = new Uint8Array(256).fill(2, 0, 1);
  const form = call.FPDFDOC_InitFormFillEnvironment(handle, engine.put(formInfo));
  return { engine, handle, form, contentsKey: engine.key("Contents") };
}

function unseenText(glyphs: Glyph[]): string {
  return glyphs.map(({ text, before, isSeen }, index) => {
    if (isSeen) return glyphs[index - 1]?.isSeen === false ? "\n" : "";
    return before === "nothing" ? text : ` ${text}`;
  }).join("");
}

function readPage(document: Document, index: number, reading: Reading): string {
  const { engine } = document;
  const { page, boxes } = openPage(document, index, reading);
  if (!page) return "[This page is damaged.]";
  // Text is placed on the unturned page, so the picture that it is checked against must be unturned too.
  engine.call.FPDFPage_SetRotation(page, 0);
  const objects = objectsOf(engine, page);
  const drawn = withColumnsTurned(glyphsOf(engine, page, objects));
  mendLigatures(drawn);
  const { hasPictures, hasOcr, hasUndrawn } = markSeen(engine, page, objects, drawn);
  engine.call.FPDF_ClosePage(page);
  const glyphs = withoutCopies(drawn);
  // Hidden text is judged whole, although some of its letters may lie under the same ones of a seen line.
  if (glyphs.some(({ isSeen }) => !isSeen)) reading.hide(unseenText(drawn));
  reading.endPassage();

  const text = layOut([...piecesOf(glyphs), ...boxes]);
  if (hasUndrawn) reading.notes.add("The PDF lacks a font, so text in it may be shown although something covers it.");
  if (hasOcr) {
    reading.notes.add("Some text is a scan's OCR layer. It is unverified: it may differ from what the scan shows.");
    return `[Scanned page, OCR text, unverified]\n${text}`;
  }
  if (hasPictures) reading.notes.add("The PDF has pictures, which are not shown. Words in them are not read.");
  return text || (hasPictures ? "[This page is a scan or picture, with no text to read.]" : "[This page has no text.]");
}

/** Shows what a person would see on each page of a PDF, one page a step. */
export function* readPdf(engine: Engine, file: FileInput, reading: Reading): Generator<void> {
  const document = open(engine, file);
  if (engine.call.FPDF_GetFormType(document.handle) === XFA_FORM) {
    reading.notes.add("The PDF is an XFA form, whose content only Adobe's reader shows.");
  }
  for (const key of ["Title", "Author", "Subject", "Keywords"].map((name) => engine.key(name))) {
    reading.judge(engine.text((...buffer) => engine.call.FPDF_GetMetaText(document.handle, key, ...buffer)));
  }
  const count = engine.call.FPDF_GetPageCount(document.handle);
  for (let index = 0; index < count; index++) {
    const text = readPage(document, index, reading);
    reading.show(count > 1 ? `[Page ${index + 1} of ${count}]\n${text}\n` : text);
    if (index + 1 < count) yield;
  }
}
