// Signed S/MIME mail lies in clear at the start of its signature (RFC 5652). Nothing is verified here. It is read from
// the front, since an ASN.1 library needs the whole, and a list fetches only the start of a large mail.
import { Buffer } from "node:buffer";

const MAX_HEAD_BYTES = 16 * 1024;
const TAG = { end: 0, integer: 2, octets: 4, oid: 6, pieces: 0x24, sequence: 0x30, set: 0x31, content: 0xa0 };
const OID = { signedData: "2a864886f70d010702", data: "2a864886f70d010701" };
/** The way from the first byte to the content: what is entered, what is passed over, and what must be named. */
const WAY: ({ enter: number } | { pass: number; value?: string })[] = [
  { enter: TAG.sequence },
  { pass: TAG.oid, value: OID.signedData },
  { enter: TAG.content },
  { enter: TAG.sequence },
  { pass: TAG.integer },
  { pass: TAG.set },
  { enter: TAG.sequence },
  { pass: TAG.oid, value: OID.data },
  { enter: TAG.content },
];

interface Element {
  tag?: number;
  start: number;
  /** Infinity where a mark ends it, as in mail that was signed while it was written. */
  end: number;
}

function elementAt(bytes: Uint8Array, at: number): Element {
  const [tag, first = 0] = [bytes[at], bytes[at + 1]];
  if (first <= 0x80) return { tag, start: at + 2, end: first === 0x80 ? Infinity : at + 2 + first };
  const start = at + 2 + first - 0x80;
  return { tag, start, end: start + bytes.subarray(at + 2, start).reduce((length, byte) => length * 256 + byte, 0) };
}

/** Where the next element begins. */
function after(bytes: Uint8Array, at: number): number {
  let open = 0;
  do {
    const { tag, start, end } = elementAt(bytes, at);
    open += end === Infinity ? 1 : tag === TAG.end ? -1 : 0;
    at = end === Infinity ? start : end;
  } while (open > 0 && at < bytes.length);
  return at;
}

function contentIn(bytes: Uint8Array): Element | undefined {
  let at = 0;
  for (const step of WAY) {
    const { tag, start, end } = elementAt(bytes, at);
    if (tag !== ("enter" in step ? step.enter : step.pass)) return undefined;
    if ("value" in step && bytes.subarray(start, Math.min(end, start + 20)).toHex() !== step.value) return undefined;
    at = "enter" in step ? start : after(bytes, at);
  }
  return elementAt(bytes, at);
}

function joined(bytes: Uint8Array, { start, end }: Element): Uint8Array {
  const whole = new Uint8Array(bytes.length);
  let length = 0;
  for (let next = elementAt(bytes, start); next.tag === TAG.octets && next.start <= end;) {
    const piece = bytes.subarray(next.start, next.end);
    whole.set(piece, length);
    length += piece.length;
    next = elementAt(bytes, next.end);
  }
  return whole.subarray(0, length);
}

/** The mail in a signature, or as much of it as `bytes` holds. Undefined for all else, such as encrypted mail. */
export function signedMailIn(bytes: Uint8Array): Uint8Array | undefined {
  const content = contentIn(bytes);
  if (content?.tag !== TAG.octets && content?.tag !== TAG.pieces) return undefined;
  const mail = content.tag === TAG.octets ? bytes.subarray(content.start, content.end) : joined(bytes, content);
  const start = Buffer.from(mail.subarray(0, MAX_HEAD_BYTES)).toString("latin1");
  if (/^content-[\w-]+:/im.test(start) && /^[\w-]+:/.test(start)) return mail;
  // A script may sign bare text, and a document can be signed in the same way.
  return /^(?!%PDF-)[^\0]+$/.test(start) ? Buffer.concat([Buffer.from("\r\n"), mail]) : undefined;
}
