import { CannotRead } from "../limits.ts";
import { Reading } from "../reading.ts";
import { openPage } from "./annotations.ts";
import { render } from "./canvas.ts";
import type { Document } from "./document.ts";
import type { Engine } from "./engine.ts";
import { glyphsOf } from "./glyphs.ts";
import { objectsOf } from "./objects.ts";
import { markSeen } from "./sight.ts";
import { withColumnsTurned } from "./vertical.ts";

/** Small print on A4 can be read at this, and models shrink what is much larger. */
const LONGEST_SIDE = 1400;
/** More pixels a point would bring out what is too small for a person. */
const MAX_SCALE = 2;
const RED_FIRST = 0x10;

/** A picture, with four bytes a pixel: red, green, blue and one that is not used. */
export interface Pixels {
  width: number;
  height: number;
  data: Uint8Array;
}

/** Text that is left out of the reading must not come back in the picture, where a model might make it out. */
function removeHiddenText(engine: Engine, page: number): void {
  const { call } = engine;
  const rotation = call.FPDFPage_GetRotation(page);
  call.FPDFPage_SetRotation(page, 0);
  const objects = objectsOf(engine, page);
  const glyphs = withColumnsTurned(glyphsOf(engine, page, objects));
  if (glyphs.length > 0) markSeen(engine, page, objects, glyphs);
  const hidden = new Set(glyphs.map(({ run }) => run.object));
  for (const { run, isSeen } of glyphs) if (isSeen) hidden.delete(run.object);
  for (const { handle } of objects) call.FPDFPageObj_SetIsActive(handle, hidden.has(handle) ? 0 : 1);
  call.FPDFPage_SetRotation(page, rotation);
}

/** A page as a viewer shows it: turned and cropped, with its stamps and filled fields. */
export function drawPage(document: Document, index: number): Pixels {
  const { engine, engine: { call } } = document;
  // What its annotations say was judged when the file was read.
  const { page } = openPage(document, index, new Reading());
  if (!page) throw new CannotRead("it is damaged");
  removeHiddenText(engine, page);
  const sides = [call.FPDF_GetPageWidthF(page), call.FPDF_GetPageHeightF(page)];
  const scale = Math.min(MAX_SCALE, LONGEST_SIDE / Math.max(...sides));
  const [width, height] = sides.map((side) => Math.max(1, Math.round(side * scale))) as [number, number];
  const data = render(engine, page, width, height, RED_FIRST);
  call.FPDF_ClosePage(page);
  return { width, height, data };
}
