import { VIEWPORT } from "../css/length.ts";
import { type Area, LEAST_CHARACTER_WIDTH, wrapsLines } from "./flow.ts";
import type { Frame } from "./frame.ts";

/** How many characters of `text` take space, since a run of white space counts as one. */
export function collapsedLength(text: string): number {
  let length = 0;
  for (let index = 0; index < text.length; index++) {
    if (text.charCodeAt(index) > 32 || text.charCodeAt(index - 1) > 32) length++;
  }
  return length;
}

/** Whether long lines are cut off. The window scrolls sideways, and preformatted text has lines of its own. */
export function cutsLines({ style, box }: Frame): boolean {
  return box.clip.right < VIEWPORT.width && style.inherited("white-space")[0]?.name === "nowrap";
}

/** The most characters of a text that starts at `area` that can show before its box cuts it off. */
export function roomFor(area: Area, frame: Frame): number {
  const { style, box } = frame;
  const characterWidth = LEAST_CHARACTER_WIDTH * style.fontSize;
  if (wrapsLines(style)) {
    return Math.ceil((box.clip.bottom - area.minY) / style.lineHeight) * Math.ceil(area.width / characterWidth);
  }
  return cutsLines(frame) ? Math.ceil((box.clip.right - area.minX) / characterWidth) : Infinity;
}
