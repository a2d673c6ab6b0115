// Outlook keeps a body as compressed RTF, which mostly only wraps the HTML or text that was written ([MS-OXRTFEX]).
import { Buffer } from "node:buffer";
import { decompressRTF } from "@kenjiuno/decompressrtf";
import { deEncapsulateSync } from "rtf-stream-parser";
import { BLACK, type Colour, isLegible, WHITE } from "../office/colour.ts";
import { bufferOf, decodeCodePage } from "./properties.ts";

/** The library unpacks into an array of numbers, which can take 70 times this. */
const MAX_PACKED_BYTES = 512 * 1024;
const WRAPS = /\\from(?:html|text)/;
/** Hidden and deleted text, shapes and frames that can lie anywhere, squeezed or shifted type, and shading. */
const HIDES =
  /\\(?:(?:v|webhidden|deleted)(?![a-z]|0(?!\d))|shp(?![a-z])|do(?![a-z])|pos(?:neg)?[xy]-?\d|charscalex(?!100)|(?:ch|cl|tr)?shd?(?:ading|ng)[1-9])/;
const MAX_COLOURS = 256;

/** What a body in RTF comes to. Of one that was written as RTF, only whether all of its text is in sight is told. */
export type RichText = { html: string } | { text: string } | { mayHide: boolean };

function numbersAfter(word: RegExp, rtf: string): number[] {
  return [...new Set(rtf.matchAll(word).map(([, number]) => Number(number)))];
}

function coloursOf(rtf: string): (Colour | undefined)[] {
  const [, entries = ""] = /\\colortbl([^}]*)/.exec(rtf) ?? [];
  return entries.split(";", MAX_COLOURS + 1).map((entry) => {
    const [r, g, b] = [/\\red(\d+)/, /\\green(\d+)/, /\\blue(\d+)/].map((part) => Number(part.exec(entry)?.[1] ?? 0));
    return /\d/.test(entry) ? { r: r!, g: g!, b: b!, a: 1 } : undefined;
  });
}

/** Each size and colour of type is tried on each background, wherever in the text they are used. */
function mayHide(source: string): boolean {
  // An escaped backslash starts no word.
  const rtf = source.replaceAll("\\\\", " ");
  const colours = coloursOf(rtf);
  if (HIDES.test(rtf) || colours.length > MAX_COLOURS) return true;
  const used = (word: RegExp): Colour[] => numbersAfter(word, rtf).flatMap((index) => colours[index] ?? []);
  const points = numbersAfter(/\\fs(-?\d+)/g, rtf).reduce((least, halves) => Math.min(least, halves / 2), Infinity);
  const grounds = [WHITE, ...used(/\\(?:highlight|cb|(?:ch|cl|tr)?cbpat(?:raw)?)(\d+)/g)];
  return [BLACK, ...used(/\\cf(\d+)/g)].some((ink) => grounds.some((ground) => !isLegible(points, [ink], [ground])));
}

/** Reads a body in compressed RTF. One that is too large or damaged may hide anything. */
export function readRichText(packed: Uint8Array): RichText {
  try {
    // The library reads on to the length that the header gives, past the end if need be.
    if (packed.length > MAX_PACKED_BYTES || bufferOf(packed).readUInt32LE() > packed.length) return { mayHide: true };
    const rtf = Buffer.from(decompressRTF(packed as unknown as number[]));
    if (!WRAPS.test(rtf.toString("latin1", 0, 200))) return { mayHide: mayHide(rtf.toString("latin1")) };
    // The library takes as much memory as a run of binary data says that it needs.
    if (numbersAfter(/\\bin(\d+)/g, rtf.toString("latin1")).some((length) => length > rtf.length)) {
      return { mayHide: true };
    }
    const { mode, text } = deEncapsulateSync(rtf, {
      decode: (bytes, encoding) => decodeCodePage(bytes, Number(encoding.slice("cp".length))),
      warn() {},
    });
    return mode === "html" ? { html: String(text) } : { text: String(text) };
  } catch {
    return { mayHide: true };
  }
}
