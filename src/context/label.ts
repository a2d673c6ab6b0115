import { cutEnd } from "../support/cut.ts";
import { quote } from "../support/errors.ts";
import { removeInvisible } from "../support/unicode.ts";
import { disarmMarkers } from "./fence.ts";

/** Room for padding that cleaning will remove. */
const READ_AHEAD = 10_000;

/** A subject, name or file name as one short line, with nothing invisible, no marker and no Markdown image. */
export function cleanLabel(text: string, maxChars: number): string {
  const line = removeInvisible(text.slice(0, maxChars + READ_AHEAD)).replace(/\s+/g, " ").trim();
  return cutEnd(disarmMarkers(line).replaceAll("![", "! [").replace(/<(?=img\b)/gi, "["), maxChars);
}

/** A folder's name for a sentence. Anyone who shares a folder can choose it. */
export function quoteFolder(name: string): string {
  return quote(cleanLabel(name, 60));
}
