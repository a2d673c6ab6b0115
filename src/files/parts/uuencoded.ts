import { Buffer } from "node:buffer";
import type { Part } from "./layout.ts";

/** A uuencoded file, and where its lines are in the text around it. */
export interface Uuencoded {
  name: Uint8Array;
  bytes: Uint8Array;
  start: number;
  end: number;
}

const ENCODING = /^(?:x-)?uue(?:ncode)?$/;
const MAX_FILES = 200;

/** Six bits. Some programs write 0 as a space, which may have been trimmed from the line's end. */
function valueAt(line: string, index: number): number {
  return index < line.length ? (line.charCodeAt(index) - 32) & 63 : 0;
}

/** The lines from `at`, up to the first that is not uuencoded. Each begins with the number of its bytes. */
function* linesAt(text: string, at: number): Generator<RegExpExecArray> {
  const pattern = /([ -`]{0,86})\r?\n/y;
  pattern.lastIndex = at;
  for (let match; (match = pattern.exec(text));) yield match;
}

function decoded(text: string, at: number, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  let filled = 0;
  for (const [, line = ""] of linesAt(text, at)) {
    for (let n = 0, count = valueAt(line, 0); n < count; n++) {
      const [index, shift] = [1 + Math.floor(n * 4 / 3), 2 * (n % 3 + 1)];
      bytes[filled++] = valueAt(line, index) << shift | valueAt(line, index + 1) >> (6 - shift);
    }
  }
  return bytes;
}

/** The files between `begin` and `end` lines. Where the content is cut, the last one may lack its end. */
export function uuencodedIn(content: Uint8Array, isCut = false): Uuencoded[] {
  const buffer = Buffer.from(content.buffer, content.byteOffset, content.length);
  if (!buffer.includes("begin ")) return [];
  const text = buffer.toString("latin1");
  const files: Uuencoded[] = [];
  for (const begin of text.matchAll(/^begin [0-7]{3,4} (.{1,255})\r?\n/gm)) {
    const first = begin.index + begin[0].length;
    let [end, length] = [first, 0];
    for (const [whole, line = ""] of linesAt(text, first)) {
      end += whole.length;
      length += valueAt(line, 0);
    }
    const rest = text.slice(end, end + 100);
    const last = /^end[ \r]*(?:\n|$)/.exec(rest) ?? (isCut && length > 0 ? /^[ -`]{0,86}\r?$/.exec(rest) : null);
    // Lines that claim far more bytes than they have characters are not a file.
    if (!last || length > 4 * (end - first)) continue;
    const name = Buffer.from(begin[1]!.trim(), "latin1");
    files.push({ name, bytes: decoded(text, first, length), start: begin.index, end: end + last[0].length });
    if (files.length === MAX_FILES) break;
  }
  return files;
}

/** A part's content, decoded if the part says that it is uuencoded. postal-mime knows no such transfer encoding. */
export function withoutUuencoding({ encoding = "", isCut }: Part, content: Uint8Array): Uint8Array {
  return ENCODING.test(encoding) && uuencodedIn(content, isCut)[0]?.bytes || content;
}
