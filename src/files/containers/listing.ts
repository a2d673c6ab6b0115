import { cutMiddle } from "../../support/cut.ts";
import { kindOf } from "../kind.ts";
import { CannotRead, MAX_FILE_BYTES, MAX_INNER_BYTES, MAX_INNER_DEPTH, MAX_INNER_FILES, megabytes } from "../limits.ts";
import type { InnerFile } from "../types.ts";
import { isContainer, open } from "./open.ts";
import type { Opened, Packed, Timed } from "./types.ts";

const MAX_LABEL_LENGTH = 255;
/** Mails and directories are parsed in steps, which `timed` does not count. */
const MAX_MS = 10_000;

/** One walk through a container and those inside it, which share the limits. */
export class Listing {
  #filesLeft = MAX_INNER_FILES;
  #bytesLeft = MAX_INNER_BYTES;
  readonly #endsAt = performance.now() + MAX_MS;

  constructor(private readonly timed: Timed, private readonly notes: Set<string>) {}

  /**
   * The files of a container. Each is unpacked once, since only its bytes tell whether it is whole and whether it
   * holds more. `room` is what is left of the memory while the containers around it are open.
   */
  async of({ files, notes }: Opened, depth: number = 1, room: number = MAX_FILE_BYTES): Promise<InnerFile[]> {
    for (const note of notes) this.notes.add(note);
    // Counted before any is opened, so that one full container cannot push out its neighbours.
    const taken = files.slice(0, this.#filesLeft);
    this.#filesLeft -= taken.length;
    if (taken.length < files.length) this.notes.add(`Only ${MAX_INNER_FILES} of the files inside are listed.`);
    const listed: InnerFile[] = [];
    for (const file of taken) {
      const { size, inline, charset } = file;
      const filename = cutMiddle(file.filename, MAX_LABEL_LENGTH);
      const label = { filename, contentType: file.contentType.slice(0, MAX_LABEL_LENGTH), size, inline, charset };
      listed.push({ ...label, ...await this.#look(file, depth, room) });
    }
    return listed;
  }

  async #look(file: Packed, depth: number, room: number): Promise<Pick<InnerFile, "inner" | "refusal">> {
    let bytes: Uint8Array;
    try {
      bytes = this.#unpack(file, room);
    } catch (error) {
      return { refusal: (error as CannotRead).message };
    }
    const { format } = kindOf({ ...file, bytes });
    if (!isContainer(format)) return {};
    if (depth === MAX_INNER_DEPTH) {
      this.notes.add(`Files that lie more than ${MAX_INNER_DEPTH} deep are not opened.`);
      return {};
    }
    try {
      return { inner: await this.of(await open(format, bytes, this.timed), depth + 1, room - bytes.length) };
    } catch (error) {
      // It can still be attached or saved, and reading it tells what is wrong.
      if (error instanceof CannotRead) return {};
      throw error;
    }
  }

  #unpack({ size, packedSize = 0, unpack }: Packed, room: number): Uint8Array {
    if (performance.now() > this.#endsAt) throw new CannotRead("the files before it took too long");
    if (size > room) throw new CannotRead(`unpacking it takes more than ${megabytes(MAX_FILE_BYTES)}`);
    // Many entries of a zip archive can point at the same bytes.
    const cost = Math.max(size, packedSize);
    if (cost > this.#bytesLeft) throw new CannotRead(`the files come to more than ${megabytes(MAX_INNER_BYTES)}`);
    this.#bytesLeft -= cost;
    return this.timed(unpack);
  }
}
