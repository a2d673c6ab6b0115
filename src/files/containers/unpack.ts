// Files inside files. A file's place is its number in each container on the way, counted from 1. Users hold those
// numbers in ids, so the order in which a container gives its files must not change.
import { kindOf } from "../kind.ts";
import { MAX_FILE_BYTES, millisecondsFor, TimeLimit } from "../limits.ts";
import type { FileInput } from "../types.ts";
import { isContainer, open } from "./open.ts";
import type { Timed } from "./types.ts";

/** The bytes of the file at a place that a reading of `outer` has listed, in a buffer of their own. */
export async function unpack(outer: FileInput, place: number[]): Promise<ArrayBuffer | undefined> {
  const limit = new TimeLimit(millisecondsFor(outer.bytes.length));
  const timed: Timed = (work) => limit.run(work);
  let file = outer;
  for (const number of place) {
    const { format } = kindOf(file);
    const packed = isContainer(format) ? (await open(format, file.bytes, timed)).files[number - 1] : undefined;
    if (!packed || packed.size > MAX_FILE_BYTES) return undefined;
    file = { filename: packed.filename, contentType: packed.contentType, bytes: timed(packed.unpack) };
  }
  return new Uint8Array(file.bytes).buffer;
}
