import { Buffer, isUtf8 } from "node:buffer";
import { crc32, inflateRawSync } from "node:zlib";
import { detectMimeType } from "nodemailer/lib/mime-funcs";
// @ts-types="@types/yauzl"
import { type Entry, fromBufferPromise, getFileNameLowLevel } from "yauzl";
import { CannotRead, MAX_INNER_FILES } from "../limits.ts";
import type { Opened, Packed } from "./types.ts";

const [STORED, DEFLATED] = [0, 8];
const NAME_IS_UTF8 = 0x800;
/** Folders, and what macOS and Windows leave beside a person's files. */
const NO_FILE = /\/$|(?:^|\/)(?:__MACOSX\/|(?:\.DS_Store|Thumbs\.db)$)/;
/** Those are not counted as files, so they need a limit of their own. */
const MAX_ENTRIES = 10 * MAX_INNER_FILES;
const LEAST_CHUNK = 64;

/** macOS and Linux write names in UTF-8 without saying so. */
function pathOf({ generalPurposeBitFlag, fileNameRaw, extraFields }: Entry): string {
  const flags = generalPurposeBitFlag | (isUtf8(fileNameRaw) ? NAME_IS_UTF8 : 0);
  return getFileNameLowLevel(flags, fileNameRaw, extraFields, false);
}

function contentOf(entry: Entry, packed: Uint8Array | undefined): Uint8Array {
  const { compressionMethod: method, uncompressedSize: size } = entry;
  if (entry.isEncrypted()) throw new CannotRead("it needs a password");
  if (method !== STORED && method !== DEFLATED) throw new CannotRead("it is packed in a way that Postern cannot undo");
  // One chunk takes it all, and an entry that holds more than it declares is stopped there.
  const room = { chunkSize: size + LEAST_CHUNK, maxOutputLength: size + 1 };
  const bytes = method === DEFLATED && packed?.length ? inflateRawSync(packed, room) : packed;
  if (bytes?.length !== size || crc32(bytes) !== entry.crc32) throw new CannotRead("it is damaged");
  return bytes;
}

/** The files of a zip archive, in the order of its directory. */
export async function openZip(bytes: Uint8Array): Promise<Opened> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  // yauzl would refuse the whole archive for one odd name or size. No name is used as a path here.
  const zip = await fromBufferPromise(buffer, { decodeStrings: false, validateEntrySizes: false });
  const files: Packed[] = [];
  for await (const entry of zip.eachEntry()) {
    if (zip.entriesRead > MAX_ENTRIES) return { files, notes: ["The archive has more entries than are looked at."] };
    const path = pathOf(entry);
    if (NO_FILE.test(path)) continue;
    const header = await zip.readLocalFileHeaderPromise(entry, { minimal: true }).catch(() => undefined);
    const packed = header && bytes.subarray(header.fileDataStart, header.fileDataStart + entry.compressedSize);
    const filename = path.slice(path.lastIndexOf("/") + 1);
    files.push({
      filename,
      path,
      // It would take a name with no ending for an ending.
      contentType: detectMimeType(filename.includes(".") ? filename : ""),
      size: entry.uncompressedSize,
      packedSize: packed?.length,
      unpack: () => contentOf(entry, packed),
    });
    if (files.length > MAX_INNER_FILES) break;
  }
  return { files, notes: [] };
}
