// What a PDF's reading can get wrong:
// - A font that declares no letters gives guesses, labelled unverified. Non-Latin text in a font that the file does not
//   carry cannot be drawn, so only its size, place and colour are checked.
// - Hebrew and Arabic with vowel signs can gain a space. A table's cells are always given from the left.
// - Columns of prose that were drawn line by line across the page come out as a table's rows, unless most lines break
//   off in mid-sentence. A row in which two cells wrap can take several lines.
// - Ruled lines are not used: a line through text is not seen, and a column with no heading or entry is missed.
// - In a page's image, faint marks right beside dark ones stay, and so does tiny print that is part of a scan.
import { imageLine } from "../image_lines.ts";
import type { Reading } from "../reading.ts";
import type { FileInput } from "../types.ts";
import { openPage } from "./annotations.ts";
import { withoutCopies } from "./copies.ts";
import { type Document, openDocument } from "./document.ts";
import type { Engine } from "./engine.ts";
import { type Glyph, glyphsOf } from "./glyphs.ts";
import { layOut } from "./layout.ts";
import { objectsOf } from "./objects.ts";
import { piecesOf } from "./pieces.ts";
import { inReadingOrder, mendLigatures } from "./right_to_left.ts";
import { markSeen } from "./sight.ts";
import { withColumnsTurned } from "./vertical.ts";

export { startEngine } from "./engine.ts";

const XFA_FORM = 2;
/** Up to this share of a page's letters, those that a font does not declare are bullets or signs, and not its text. */
const FEW_UNDECLARED = 0.02;

function unseenText(glyphs: Glyph[]): string {
  return glyphs.map(({ text, before, isSeen }, index) => {
    if (isSeen) return glyphs[index - 1]?.isSeen === false ? "\n" : "";
    return before === "nothing" ? text : ` ${text}`;
  }).join("");
}

/** Whether much of a page is only the numbers of its letters in their font. Those are right in some files, and noise in others. */
function markUndeclared(glyphs: Glyph[], { notes }: Reading): boolean {
  const seen = glyphs.filter(({ isSeen }) => isSeen);
  const undeclared = seen.filter(({ isUndeclared }) => isUndeclared);
  if (undeclared.length > FEW_UNDECLARED * seen.length) {
    notes.add("A font does not say which letters it draws, so some text is guessed. Take figures from the image.");
    return true;
  }
  for (const glyph of undeclared) glyph.text = "\ufffd";
  if (undeclared.length > 0) notes.add("A font does not say what some of its signs are. Each is given as \ufffd.");
  return false;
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
  const { hasPictures, needsImage, hasOcr, hasUndrawn } = markSeen(engine, page, objects, drawn);
  engine.call.FPDF_ClosePage(page);
  const glyphs = withoutCopies(drawn);
  // Hidden text is judged whole, although some of its letters may lie under the same ones of a seen line.
  if (glyphs.some(({ isSeen }) => !isSeen)) reading.hide(unseenText(drawn));
  reading.endPassage();

  const isGuessed = markUndeclared(glyphs, reading);
  if (hasUndrawn) reading.notes.add("The PDF lacks a font, so text in it may be shown although something covers it.");
  if (hasOcr) {
    reading.notes.add("Some text is a scan's OCR layer. It is unverified: it may differ from what the scan shows.");
  }
  const lines = [
    hasOcr ? "[Scanned page, OCR text, unverified]" : "",
    isGuessed ? "[Guessed letters, unverified]" : "",
    layOut([...piecesOf(inReadingOrder(glyphs)), ...boxes]),
  ];
  if (needsImage || hasOcr || isGuessed) {
    reading.imagePages.push(index + 1);
    lines.push(imageLine(index + 1, "this page, which text alone does not give."));
  } else if (hasPictures) {
    reading.notes.add("The PDF has pictures, which are not shown. Words in them are not read.");
  }
  return lines.filter(Boolean).join("\n") || "[This page has no text.]";
}

/** Shows what a person would see on each page of a PDF, one page a step. */
export function* readPdf(engine: Engine, file: FileInput, reading: Reading): Generator<void> {
  const document = openDocument(engine, [file.bytes]);
  if (file.isSpare) (file.bytes.buffer as ArrayBuffer).transfer(0);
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
