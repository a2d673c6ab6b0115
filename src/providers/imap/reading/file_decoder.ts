import { Buffer } from "node:buffer";
import type { MessageStructureObject as Node } from "imapflow";
import { decodeFile } from "./decode.ts";

/** Strings of this length die young, and larger ones stay until a full collection. */
const SLICE_BYTES = 32 * 1024;

/** Takes a file's encoded content piece by piece. Base64, in which all large files come, is decoded as it arrives. */
export class FileDecoder {
  #bytes: Buffer;
  #length = 0;
  /** The characters of a group of four that the last piece ended in. */
  #rest = "";

  constructor(private readonly node: Node) {
    this.#bytes = Buffer.alloc(Math.ceil((node.size ?? 0) * (node.encoding === "base64" ? 3 / 4 : 1)));
  }

  add(piece: Buffer): void {
    if (this.node.encoding !== "base64") {
      this.#makeRoom(piece.length);
      this.#length += piece.copy(this.#bytes, this.#length);
      return;
    }
    for (let at = 0; at < piece.length; at += SLICE_BYTES) {
      const text = this.#rest + piece.toString("latin1", at, at + SLICE_BYTES).replace(/[^A-Za-z0-9+/=]+/g, "");
      // Some mailers pad every line.
      const runs = text.split(/=+/);
      const open = runs.pop()!;
      const whole = open.length - open.length % 4;
      for (const run of [...runs, open.slice(0, whole)]) this.#decode(run);
      this.#rest = open.slice(whole);
    }
  }

  /** The file's bytes. */
  async end(): Promise<Uint8Array> {
    this.#decode(this.#rest);
    const bytes = new Uint8Array(this.#bytes.buffer, this.#bytes.byteOffset, this.#length);
    return this.node.encoding === "quoted-printable" ? await decodeFile(this.node, bytes) : bytes;
  }

  #decode(base64: string): void {
    if (base64.length < 2) return;
    this.#makeRoom(Math.floor(base64.length * 3 / 4));
    this.#length += this.#bytes.write(base64, this.#length, "base64");
  }

  /** Some servers only estimate a part's size. */
  #makeRoom(more: number): void {
    if (this.#length + more <= this.#bytes.length) return;
    const larger = Buffer.alloc(Math.ceil((this.#length + more) * 1.5));
    this.#bytes.copy(larger);
    this.#bytes = larger;
  }
}
