import type { Reading } from "../reading.ts";
import type { Document } from "./document.ts";
import type { Piece } from "./pieces.ts";

const SUBTYPE = { link: 2, freeText: 3, popup: 16, widget: 20 };
const FLAG = { hidden: 2, noView: 32 };
const FIELD = { checkBox: 2, radioButton: 3 };
/** The font size that a ticked box counts as, when it is placed on a line. */
const BOX_SIZE = 10;

/** A tick is drawn as a shape or from a font of symbols, so it is put into words. */
function tickBox({ engine, form }: Document, annotation: number): Piece {
  engine.call.FPDFAnnot_GetRect(annotation, engine.out);
  const [start, end, middle] = [engine.float(0), engine.float(2), (engine.float(1) + engine.float(3)) / 2];
  const text = engine.call.FPDFAnnot_IsChecked(form, annotation) ? "[x]" : "[ ]";
  return { text, start, end, baseline: BOX_SIZE / 3 - middle, size: BOX_SIZE, angle: 0 };
}

function readAnnotation(document: Document, annotation: number, reading: Reading): Piece[] {
  const { engine, engine: { call }, form, contentsKey } = document;
  const subtype = call.FPDFAnnot_GetSubtype(annotation);
  const contents = engine.text((...buffer) => call.FPDFAnnot_GetStringValue(annotation, contentsKey, ...buffer));
  const value = engine.text((...buffer) => call.FPDFAnnot_GetFormFieldValue(form, annotation, ...buffer));
  const isHidden = call.FPDFAnnot_GetFlags(annotation) & (FLAG.hidden | FLAG.noView);
  const isTickBox = Object.values(FIELD).includes(call.FPDFAnnot_GetFormFieldType(form, annotation));
  if (isHidden || isTickBox) call.FPDFAnnot_SetFlags(annotation, FLAG.hidden);
  if (isHidden) {
    reading.hide(`${contents}\n${value}\n`);
    return [];
  }
  reading.judge(contents);
  reading.judge(value);
  if (contents && !Object.values(SUBTYPE).includes(subtype)) {
    reading.notes.add("The PDF has comments that open on a click. They are not shown.");
  }
  return isTickBox ? [tickBox(document, annotation)] : [];
}

/**
 * Opens a page with its form fields, stamps and typed notes made part of its content, so that they are checked as
 * any text is and cover what lies under them. Tick boxes are given apart.
 */
export function openPage(document: Document, index: number, reading: Reading): { page: number; boxes: Piece[] } {
  const { engine: { call }, handle, form } = document;
  const page = call.FPDF_LoadPage(handle, index);
  const length = page ? call.FPDFPage_GetAnnotCount(page) : 0;
  if (length === 0) return { page, boxes: [] };
  // This draws the fields that were saved with a value but no appearance.
  call.FORM_OnAfterLoadPage(page, form);
  const boxes = Array.from({ length }, (_, place) => {
    const annotation = call.FPDFPage_GetAnnot(page, place);
    const pieces = readAnnotation(document, annotation, reading);
    call.FPDFPage_CloseAnnot(annotation);
    return pieces;
  }).flat();
  call.FORM_OnBeforeClosePage(page, form);
  call.FPDFPage_Flatten(page, 0);
  call.FPDF_ClosePage(page);
  return { page: call.FPDF_LoadPage(handle, index), boxes };
}
