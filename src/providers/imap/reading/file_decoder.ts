import { Buffer } from "node:buffer";
import { finished } from "node:stream/promises";
import { Decoder } from "libbase64";
import type { Part } from "../../../files/parts/layout.ts";
import { multipart, parse } from "../../../files/parts/mail_text.ts";

/** Strings of this length die young, and larger ones stay until a full collection. */
const SLICE_BYTES = 32 * 1024;

async function fromQuotedPrintable(content: Uint8Array): Promise<Uint8Array> {
  const head = "Content-Type: application/octet-stream\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n";
  // Inside a multipart, since the parser adds a line break to a part that no boundary ends.
  const { attachments: [file] } = await parse(multipart("multipart/mixed", [[head, content]]));
  return new Uint8Array(file?.content as ArrayBuffer);
}

/** Gathers a part's encoded content in one buffer. Base64, in which all large files come, is decoded as it arrives. */
export class FileDecoder {
  #bytes: Uint8Array;
  #length = 0;
  readonly #base64?: Decoder;

  constructor(private readonly node: Part) {
    if (node.encoding === "base64") this.#base64 = new Decoder().on("data", (bytes) => this.#append(bytes));
    this.#bytes = new Uint8Array(Math.ceil((node.size ?? 0) * (this.#base64 ? 3 / 4 : 1)));
  }

  add(piece: Uint8Array): void {
    if (!this.#base64) return this.#append(piece);
    const buffer = Buffer.from(piece.buffer, piece.byteOffset, piece.length);
    for (let at = 0; at < piece.length; at += SLICE_BYTES) this.#base64.write(buffer.subarray(at, at + SLICE_BYTES));
  }

  /** The part's bytes. */
  async end(): Promise<Uint8Array> {
    if (this.#base64) await finished(this.#base64.end());
    const bytes = this.#bytes.subarray(0, this.#length);
    return this.node.encoding === "quoted-printable" ? await fromQuotedPrintable(bytes) : bytes;
  }

  #append(bytes: Uint8Array): void {
    const length = this.#length + bytes.length;
    // Some servers only estimate a part's size.
    if (length > this.#bytes.length) {
      const larger = new Uint8Array(Math.ceil(length * 1.5));
      larger.set(this.#bytes);
      this.#bytes = larger;
    }
    this.#bytes.set(bytes, this.#length);
    this.#length = length;
  }
}

/** The bytes of a part whose encoded content is all at hand. Where it has no transfer encoding, they are not copied. */
export async function decodeWhole(node: Part, encoded: Uint8Array): Promise<Uint8Array> {
  if (node.encoding === "quoted-printable") return await fromQuotedPrintable(encoded);
  if (node.encoding !== "base64") return encoded;
  const decoder = new FileDecoder({ ...node, size: encoded.length });
  decoder.add(encoded);
  return await decoder.end();
}
