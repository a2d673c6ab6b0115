import { Buffer, isUtf8 } from "node:buffer";
import iconv from "iconv-lite";
import { CannotRead, MAX_DECODED_BYTES } from "./limits.ts";
import { decodeCharset } from "./parts/postal.ts";
import type { FileInput } from "./types.ts";

const ASCII = /^(?:(?:us-)?ascii|ansi_x3\.4-1968)$/i;
/** UTF-7 and the code pages of DOS. Browsers lack them, and so does postal-mime. */
const OLD_CHARSET = /^(?:(?:unicode-1-1-)?utf-?7|(?:cp|ibm)-?(?:437|85[0278]))$/i;

/** What is known of some bytes of text. */
export interface TextLabel {
  charset?: string;
  isHtml?: boolean;
  /** Whether the bytes are only the start. */
  isCut?: boolean;
}

/** The encoding that a byte-order mark gives, which outranks a declared one. */
export function markedEncoding([first, second, third]: Uint8Array): string | undefined {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  if (first === 0xfe && second === 0xff) return "utf-16be";
  return first === 0xef && second === 0xbb && third === 0xbf ? "utf-8" : undefined;
}

/** A declared charset, where it says something. IMAP servers report ASCII where the sender named none. */
export function namedCharset(charset: string | undefined): string | undefined {
  return charset && !ASCII.test(charset) ? charset : undefined;
}

/** Half a character at the end would make all of an unlabelled text pass for something other than UTF-8. */
function toWholeCharacter(bytes: Uint8Array): Uint8Array {
  // Two bytes may be what is left of an escape in quoted-printable.
  let end = Math.max(0, bytes.length - 3);
  for (const least = end - 3; end > least && (bytes[end]! & 0xc0) === 0x80;) end--;
  return bytes.subarray(0, end);
}

/** Text and its charset as they are handed to postal-mime, which decodes bodies and files alike. */
export function decodable(
  bytes: Uint8Array,
  { charset: declared, isCut }: TextLabel,
): { bytes: Uint8Array; charset?: string } {
  const charset = markedEncoding(bytes) ?? namedCharset(declared);
  const whole = isCut ? toWholeCharacter(bytes) : bytes;
  if (!charset || !OLD_CHARSET.test(charset)) return { bytes: whole, charset };
  return { bytes: Buffer.from(iconv.decode(Buffer.from(whole), charset)), charset: "utf-8" };
}

/** Some bytes as text. */
export function textOf(given: Uint8Array, label: TextLabel): string {
  const { bytes, charset } = decodable(given, label);
  const text = decodeCharset(bytes, label.isHtml ? "text/html" : "text/plain", charset);
  return label.isCut ? text.replace(/\ufffd$/, "") : text;
}

/** A file's text, up to the limit. `notes` is told when characters are lost or may be wrong. */
export function decodeText(file: FileInput, notes: Set<string>, isHtml = false): string {
  const { bytes, charset = /;\s*charset="?([\w:.-]+)/i.exec(file.contentType)?.[1] } = file;
  const text = textOf(bytes.subarray(0, MAX_DECODED_BYTES), {
    charset,
    isHtml,
    isCut: bytes.length > MAX_DECODED_BYTES,
  });
  if (text.includes("\0")) throw new CannotRead("it is binary, or UTF-16 that does not say so");
  if (text.includes("\ufffd")) notes.add("Some characters are lost, as the file does not keep to its character set.");
  else if (!markedEncoding(bytes) && !namedCharset(charset) && !isUtf8(bytes)) {
    notes.add("The mail names no character set for this file, so letters outside ASCII may be wrong.");
  }
  return text;
}
