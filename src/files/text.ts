import { CannotRead, MAX_DECODED_BYTES } from "./limits.ts";
import type { FileInput } from "./types.ts";

/** The encoding that a byte-order mark gives, which outranks a declared one. */
export function markedEncoding([first, second, third]: Uint8Array): string | undefined {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  if (first === 0xfe && second === 0xff) return "utf-16be";
  return first === 0xef && second === 0xbb && third === 0xbf ? "utf-8" : undefined;
}

function decoderFor(charset: string): TextDecoder {
  try {
    return new TextDecoder(charset);
  } catch {
    throw new CannotRead("it is in an unknown character set");
  }
}

/** A file's text, up to the limit, in the character set that it declares. `notes` is told when characters are lost. */
export function decodeText({ bytes, charset, contentType }: FileInput, notes: Set<string>): string {
  const declared = charset ?? /;\s*charset="?([\w:.-]+)/i.exec(contentType)?.[1];
  const decoder = decoderFor(markedEncoding(bytes) ?? declared ?? "utf-8");
  const text = decoder.decode(bytes.subarray(0, MAX_DECODED_BYTES), { stream: bytes.length > MAX_DECODED_BYTES });
  if (text.includes("\0")) throw new CannotRead("it is binary, or UTF-16 that does not say so");
  if (text.includes("\ufffd")) {
    notes.add(`Some characters are lost, as the file is not valid ${decoder.encoding.toUpperCase()}.`);
  }
  return text;
}
