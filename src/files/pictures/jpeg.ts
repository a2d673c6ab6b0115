import { CannotRead } from "../limits.ts";
import type { PdfImage } from "./types.ts";

/** The frames that PDFium decodes: baseline, extended and progressive. */
const FRAMES = [0xc0, 0xc1, 0xc2];
const MARKER = { exif: 0xe1, scan: 0xda, padding: 0xff };
const EXIF = 0x45786966;
const ORIENTATION_TAG = 0x112;
/** By the number of components. Adobe's programs, which make the CMYK ones, store it inverted. */
const COLOURS = new Map([[1, "/DeviceGray"], [3, "/DeviceRGB"], [4, "/DeviceCMYK /Decode [1 0 1 0 1 0 1 0]"]]);

/** Looks through the first directory of an EXIF segment. A damaged one says nothing. */
function orientationIn(segment: DataView): number | undefined {
  const tiff = 6;
  if (segment.byteLength < tiff + 8 || segment.getUint32(0) !== EXIF) return undefined;
  const isLittle = segment.getUint8(tiff) === 0x49;
  const first = tiff + segment.getUint32(tiff + 4, isLittle) + 2;
  if (first > segment.byteLength) return undefined;
  const end = Math.min(segment.byteLength, first + 12 * segment.getUint16(first - 2, isLittle));
  for (let at = first; at + 12 <= end; at += 12) {
    if (segment.getUint16(at, isLittle) === ORIENTATION_TAG) return segment.getUint16(at + 8, isLittle);
  }
  return undefined;
}

/** Reads a JPEG's size and way up from its headers. */
export function jpegImage(bytes: Uint8Array): PdfImage {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let orientation: number | undefined;
  let frame: DataView | undefined;
  for (let at = 2; bytes[at] === MARKER.padding && bytes[at + 1] !== MARKER.scan; at++) {
    const marker = bytes[at + 1]!;
    if (marker === MARKER.padding) continue;
    const length = view.getUint16(at + 2);
    const segment = new DataView(bytes.buffer, bytes.byteOffset + at + 4, length - 2);
    if (marker === MARKER.exif) orientation ??= orientationIn(segment);
    if (FRAMES.includes(marker)) frame ??= segment;
    at += length + 1;
  }
  const colours = frame && COLOURS.get(frame.getUint8(5));
  if (!frame || !colours) throw new CannotRead("it is damaged, or a rare kind of JPEG");
  const entries = `/ColorSpace ${colours} /BitsPerComponent 8 /Filter /DCTDecode`;
  return {
    width: frame.getUint16(3),
    height: frame.getUint16(1),
    orientation: orientation ?? 1,
    entries,
    data: [bytes],
  };
}
