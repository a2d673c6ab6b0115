import { Buffer } from "node:buffer";
import { CannotRead } from "../limits.ts";
import type { PdfImage } from "./types.ts";

const TYPE = { grey: 0, colour: 2, palette: 3, greyAlpha: 4, colourAlpha: 6 };
/** Programs write chunks of 8 kB or more, which makes a few thousand. */
const MAX_CHUNKS = 100_000;

function chunksOf(bytes: Buffer): Partial<Record<string, Buffer[]>> {
  const chunks: { name: string; data: Buffer }[] = [];
  for (let at = 8; at + 12 <= bytes.length; at += 12 + bytes.readUInt32BE(at)) {
    const data = bytes.subarray(at + 8, at + 8 + bytes.readUInt32BE(at));
    if (chunks.push({ name: bytes.toString("latin1", at + 4, at + 8), data }) > MAX_CHUNKS) {
      throw new CannotRead("it is damaged");
    }
  }
  const named = Map.groupBy(chunks, ({ name }) => name);
  return Object.fromEntries([...named].map(([name, all]) => [name, all.map(({ data }) => data)]));
}

/** A table that lays a pixel on white: each of its `channels` at 0 and at 1, for each level of opacity. */
function onWhite(channels: number): [string, string] {
  const corners = Array.from({ length: 2 ** channels }, (_, corner) => corner);
  const samples = Array.from(
    { length: 256 },
    (_, opacity) =>
      corners.flatMap((corner) =>
        corners.slice(0, channels).map((channel) => corner >> channel & 1 ? 255 : 255 - opacity)
      ),
  );
  const entries = `/FunctionType 0 /Domain [${"0 1 ".repeat(channels + 1)}] /Range [${"0 1 ".repeat(channels)}] ` +
    `/Size [${"2 ".repeat(channels)}256] /BitsPerSample 8 /Filter /ASCIIHexDecode`;
  return [entries, `${Buffer.from(samples.flat()).toString("hex")}>`];
}

/** A PDF can hold a PNG's compressed rows as they are. */
export function pngImage(bytes: Uint8Array): PdfImage {
  const { IHDR, PLTE, IDAT = [], tRNS } = chunksOf(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  const [header, palette] = [IHDR![0]!, PLTE?.[0]?.subarray(0, 768) ?? Buffer.alloc(3)];
  const [width, height, depth, type] = [header.readUInt32BE(0), header.readUInt32BE(4), header[8], header[9]!];
  const kind = new Map<number, [colours: string, channels: number, tint?: [string, string]]>([
    [TYPE.grey, ["/DeviceGray", 1]],
    [TYPE.colour, ["/DeviceRGB", 3]],
    [TYPE.palette, [`[/Indexed /DeviceRGB ${Math.floor(palette.length / 3) - 1} <${palette.toString("hex")}>]`, 1]],
    [TYPE.greyAlpha, ["[/DeviceN [/Y /A] /DeviceGray 5 0 R]", 2, onWhite(1)]],
    [TYPE.colourAlpha, ["[/DeviceN [/R /G /B /A] /DeviceRGB 5 0 R]", 4, onWhite(3)]],
  ]).get(type);
  // A colour that is marked as transparent would come out, and show what a person does not see.
  if (!kind || header[12] !== 0 || tRNS) throw new CannotRead("it is a rare kind of PNG");
  const [colours, channels, tint] = kind;
  const entries = `/ColorSpace ${colours} /BitsPerComponent ${depth} /Filter /FlateDecode ` +
    `/DecodeParms << /Predictor 15 /Colors ${channels} /BitsPerComponent ${depth} /Columns ${width} >>`;
  return { width, height, orientation: 1, entries, data: IDAT, tint };
}
