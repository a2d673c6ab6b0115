import { cutEnd } from "../support/cut.ts";
import { disarmMarkers } from "./fence.ts";
import { removeInvisible } from "../support/unicode.ts";

/** Room for padding that cleaning will remove. */
const READ_AHEAD = 10_000;

/** A subject, name or file name as one short line, with nothing invisible, no marker and no Markdown image. */
export function cleanLabel(text: string, maxChars: number): string {
  const line = removeInvisible(text.slice(0, maxChars + READ_AHEAD)).replace(/\s+/g, " ").trim();
  return cutEnd(disarmMarkers(line).replaceAll("![", "! [").replace(/<(?=img\b)/gi, "["), maxChars);
}
