import type { Reading } from "../reading.ts";
import type { Part } from "./archive.ts";
import { below, type Node, wordsOf } from "./xml.ts";

/** How many of the unit in which drawings are measured make a point. */
export const EMU_A_POINT = 12_700;

/** The note for what is drawn but has no text that can be read. */
export const GRAPHICS_NOT_SHOWN = "The file has pictures or other graphics, which are not shown.";

/** Says so where a drawing holds a picture or an embedded object, and has the descriptions of its parts judged. */
export function noteGraphics(drawing: Node | undefined, reading: Reading): void {
  for (const { attributes } of below(drawing, "docPr", "cNvPr")) reading.judge(attributes.descr);
  if (below(drawing, "pic", "imagedata", "oleObj").length > 0) reading.notes.add(GRAPHICS_NOT_SHOWN);
}

/** The references to charts and SmartArt below `node`. Their text is in parts of their own. */
export function graphicsIn(node: Node | undefined): Node[] {
  return below(node, "chart", "relIds", "txbxContent").filter(({ name }) => name !== "txbxContent");
}

/** Hands the reading the words of what is out of sight, with those of its charts and SmartArt. */
export function hideWithGraphics(node: Node | undefined, part: Part, reading: Reading): void {
  reading.hide(wordsOf(node));
  for (const { attributes: { id, dm } } of graphicsIn(node)) reading.hide(wordsOf(part.byId(id ?? dm)?.takeOnce()));
}
