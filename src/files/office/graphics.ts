import type { Reading } from "../reading.ts";
import { below, type Node } from "./xml.ts";

/** How many of the unit in which drawings are measured make a point. */
export const EMU_A_POINT = 12_700;

/** Says so where a drawing holds a picture, chart or diagram, and has the descriptions of its parts judged. */
export function noteGraphics(drawing: Node | undefined, reading: Reading): void {
  for (const { attributes } of below(drawing, "docPr", "cNvPr")) reading.judge(attributes.descr);
  if (below(drawing, "pic", "chart", "relIds", "imagedata", "oleObj").length > 0) {
    reading.notes.add("The file has pictures, charts or diagrams, which are not shown.");
  }
}
