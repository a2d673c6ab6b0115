import { type Context, createContext, Script } from "node:vm";

/** The largest file that is opened. */
export const MAX_FILE_BYTES = 50 * 1024 * 1024;
/** The most that is decoded of a text, web page, calendar or attached mail, which takes many times its size. */
export const MAX_DECODED_BYTES = 12 * 1024 * 1024;
/** The largest picture that is handed on. As base64 it stays under the 5 MB that model providers accept. */
export const MAX_PICTURE_BYTES = 3 * 1024 * 1024;
/** The most text taken from one file, shown and hidden together. It is as much as a mail's body may hold. */
export const MAX_TEXT_LENGTH = 2_000_000;
/** The most XML that is parsed of one Office file. Rows past a sheet's limit do not count, and nor do pictures. */
export const MAX_UNZIPPED_BYTES = 64 * 1024 * 1024;
/** The most XML elements and attributes that are held in memory for one Office file. */
export const MAX_XML_ITEMS = 800_000;
/** The most files that are listed inside one attachment, at all depths together. */
export const MAX_INNER_FILES = 200;
/** The most that those may unpack to. */
export const MAX_INNER_BYTES = 100 * 1024 * 1024;
/** How deep they may lie. A PDF in a zip archive in an attached mail lies two deep. */
export const MAX_INNER_DEPTH = 4;
/** The most cells taken from one sheet. */
export const MAX_CELLS = 150_000;
/** The most memory that the PDF engine may take. */
export const MAX_PDF_MEMORY_BYTES = 128 * 1024 * 1024;

/** How long a file may be read for: 5 seconds, and one more for each 5 MB. A PDF of 3 kB can render for minutes. */
export function millisecondsFor(bytes: number): number {
  return 5000 + 1000 * Math.floor(bytes / (5 * 1024 * 1024));
}

/** Ends the reading of a file. The message completes the sentence "It cannot be read, because …". */
export class CannotRead extends Error {
  override name = "CannotRead";
}

/** Ends the reading of a file that has passed `MAX_TEXT_LENGTH`. */
export function tooMuchText(): CannotRead {
  return new CannotRead(`it holds more than ${MAX_TEXT_LENGTH.toLocaleString("en")} characters`);
}

/** Ends the reading of a sheet that has passed `MAX_CELLS`. */
export function tooManyCells(): CannotRead {
  return new CannotRead(`a sheet has more than ${MAX_CELLS.toLocaleString("en")} cells`);
}

/** A limit in bytes, as it is told to people. */
export function megabytes(bytes: number): string {
  return `${bytes / 1024 / 1024} MB`;
}

/** Shaping is linear, so only a longer text than this can take long. */
const QUICKLY_SHAPED_LENGTH = 200_000;
/** About three times what the densest HTML of the largest size takes. */
const MAX_SHAPING_MILLISECONDS = 10_000;
const CALL = new Script("work()");
let context: Context | undefined;

/** The time that a reader may take, in one step or in many. */
export class TimeLimit {
  #left: number;

  constructor(private readonly milliseconds: number) {
    this.#left = milliseconds;
  }

  /**
   * Runs a synchronous step, and stops it when time is up: only `node:vm` can stop WebAssembly or a loop in mid-call.
   * Whatever a parser throws is put down to the file.
   */
  run<Result>(work: () => Result): Result {
    const late = (): CannotRead => new CannotRead(`it takes more than ${this.milliseconds / 1000} seconds to read`);
    if (this.#left <= 0) throw late();
    const startedAt = performance.now();
    context ??= createContext();
    try {
      context.work = work;
      return CALL.runInContext(context, { timeout: Math.ceil(this.#left) });
    } catch (error) {
      if (error instanceof CannotRead) throw error;
      const isLate = (error as { code?: string } | null)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
      throw isLate ? late() : new CannotRead("it is damaged");
    } finally {
      context.work = undefined;
      this.#left -= performance.now() - startedAt;
    }
  }
}

/** Shapes a text of this length, and throws `CannotRead` if that takes too long. */
export function shapeInTime<Result>(length: number, shape: () => Result): Result {
  return length > QUICKLY_SHAPED_LENGTH ? new TimeLimit(MAX_SHAPING_MILLISECONDS).run(shape) : shape();
}
