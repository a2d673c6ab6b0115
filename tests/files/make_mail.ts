import { Buffer } from "node:buffer";

function element(tag: number, ...content: Uint8Array[]) {
  const body = Buffer.concat(content);
  const length = body.length < 128 ? [body.length] : [0x83, body.length >> 16, body.length >> 8, body.length];
  return Buffer.concat([Buffer.from([tag, ...length]), body]);
}

const openEnded = (tag: number, ...content: Uint8Array[]) =>
  Buffer.concat([Buffer.from([tag, 0x80]), ...content, Buffer.alloc(2)]);
const oid = (last: number) => element(6, Buffer.from(`2a864886f70d01070${last}`, "hex"));

/** S/MIME signed data with no signer. `streamed` gives no lengths, and the content in pieces. Kind 3 is encrypted. */
export function signed(content: string, { streamed = false, kind = 2 } = {}) {
  const [wrap, bytes] = [streamed ? openEnded : element, Buffer.from(content.replace(/\r?\n/g, "\r\n"))];
  const pieces = Array.from(
    { length: Math.ceil(bytes.length / 150) },
    (_, n) => bytes.subarray(n * 150, n * 150 + 150),
  );
  const octets = streamed ? wrap(0x24, ...pieces.map((piece) => element(4, piece))) : element(4, bytes);
  const data = [element(2, Buffer.from([1])), wrap(0x31, wrap(0x30, oid(9))), wrap(0x30, oid(1), wrap(0xa0, octets))];
  return wrap(0x30, oid(kind), wrap(0xa0, wrap(0x30, ...data, element(0x31))));
}

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

export function uuencoded(name: string, content: string | Uint8Array) {
  const bytes = Buffer.from(content);
  const character = (value: number) => value > 0 ? String.fromCharCode(32 + value) : "`";
  const lines = (bytes.toBase64().match(/.{1,60}/g) ?? []).map((line, n) =>
    character(Math.min(45, bytes.length - 45 * n)) + line.replace(/./g, (digit) => character(BASE64.indexOf(digit)))
  );
  return [`begin 644 ${name}`, ...lines, "`", "end"].join("\n");
}
