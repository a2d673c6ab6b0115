// fflate unzips an entry only whole, or in a stream that goes by the local headers, where Office goes by the directory.
import { Buffer } from "node:buffer";
import { Inflate } from "fflate";
import { CannotRead } from "../limits.ts";

/** A file in a zip archive, still packed. */
export interface Entry {
  name: string;
  method: number;
  packed: Uint8Array;
}

const [STORED, DEFLATED] = [0, 8];
/** Stands for a number that is given in 64 bits elsewhere. */
const IN_ZIP64 = 0xffffffff;
/** Deflate can swell a thousandfold, so little is unpacked at once. */
const PACKED_STEP = 4096;
const CHUNK_BYTES = 256 * 1024;

function directoryOf(zip: Buffer): number {
  const end = zip.lastIndexOf("PK\x05\x06", -22, "latin1");
  if (end < 0) throw new CannotRead("it is damaged");
  const hasZip64 = end >= 20 && zip.toString("latin1", end - 20, end - 16) === "PK\x06\x07";
  return hasZip64
    ? Number(zip.readBigUInt64LE(Number(zip.readBigUInt64LE(end - 12)) + 48))
    : zip.readUInt32LE(end + 16);
}

/** Replaces each number that does not fit 32 bits with the next one from an entry's extra fields. */
function widened(numbers: number[], extra: Buffer): number[] {
  if (!numbers.includes(IN_ZIP64)) return numbers;
  let at = 0;
  while (extra.readUInt16LE(at) !== 1) at += 4 + extra.readUInt16LE(at + 2);
  let taken = 0;
  return numbers.map((number) => number === IN_ZIP64 ? Number(extra.readBigUInt64LE(at + 4 + 8 * taken++)) : number);
}

/** The entries in an archive's directory, as APPNOTE.TXT lays it out. Throws when the archive is damaged. */
export function* entriesOf(bytes: Uint8Array): Generator<Entry> {
  const zip = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = directoryOf(zip); zip.toString("latin1", at, at + 4) === "PK\x01\x02";) {
    const nameEnd = at + 46 + zip.readUInt16LE(at + 28);
    const extraEnd = nameEnd + zip.readUInt16LE(at + 30);
    const narrow = [24, 20, 42].map((field) => zip.readUInt32LE(at + field));
    const [_size, packedSize = 0, header = 0] = widened(narrow, zip.subarray(nameEnd, extraEnd));
    const start = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
    const packed = bytes.subarray(start, start + packedSize);
    yield { name: zip.toString("utf8", at + 46, nameEnd), method: zip.readUInt16LE(at + 10), packed };
    at = extraEnd + zip.readUInt16LE(at + 32);
  }
}

function* slices(bytes: Uint8Array, length: number): Generator<Uint8Array> {
  for (let start = 0; start < bytes.length; start += length) yield bytes.subarray(start, start + length);
}

/** An entry's content, unpacked only as far as it is asked for. */
export function* unpacked({ method, packed }: Entry): Generator<Uint8Array> {
  if (method === STORED) return yield* slices(packed, CHUNK_BYTES);
  if (method !== DEFLATED) throw new CannotRead("it is damaged");
  const ready: Uint8Array[] = [];
  const inflate = new Inflate((chunk) => void ready.push(chunk));
  let left = packed.length;
  for (const step of slices(packed, PACKED_STEP)) {
    inflate.push(step, (left -= step.length) === 0);
    for (const chunk of ready.splice(0)) yield* slices(chunk, CHUNK_BYTES);
  }
}
