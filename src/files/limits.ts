import { Script } from "node:vm";

/** The largest file that is opened. */
export const MAX_FILE_BYTES = 50 * 1024 * 1024;
/** The largest picture that is handed on. As base64 it stays under the 5 MB that model providers accept. */
export const MAX_PICTURE_BYTES = 3 * 1024 * 1024;
/** The most text taken from one file, shown and hidden together. It is as much as a mail's body may hold. */
export const MAX_TEXT_LENGTH = 2_000_000;
/** How long one file may be read for. Size bounds nothing: a PDF of 3 kB can render for minutes. */
export const MAX_MILLISECONDS = 5_000;
/** The most that is unzipped from one Office file. Its pictures are never unzipped. */
export const MAX_UNZIPPED_BYTES = 64 * 1024 * 1024;
/** The most XML elements that are held in memory for one Office file. */
export const MAX_XML_ELEMENTS = 1_000_000;
/** The most cells taken from one sheet. */
export const MAX_CELLS = 150_000;
/** The most memory that the PDF engine may take. */
export const MAX_PDF_MEMORY_BYTES = 256 * 1024 * 1024;

/** Ends the reading of a file. The message completes the sentence "It cannot be read, because …". */
export class CannotRead extends Error {
  override name = "CannotRead";
}

/** Ends the reading of a file that has passed `MAX_TEXT_LENGTH`. */
export function tooMuchText(): CannotRead {
  return new CannotRead(`it holds more than ${MAX_TEXT_LENGTH.toLocaleString("en")} characters`);
}

/** A limit in bytes, as it is told to people. */
export function megabytes(bytes: number): string {
  return `${bytes / 1024 / 1024} MB`;
}

const CALL = new Script("work()");

/**
 * Runs a synchronous reader, and stops it when time is up: only `node:vm` can stop WebAssembly in mid-call. Whatever
 * a parser throws is put down to the file.
 */
export function withinTime<Result>(milliseconds: number, work: () => Result): Result {
  try {
    return CALL.runInNewContext({ work }, { timeout: milliseconds });
  } catch (error) {
    if (error instanceof CannotRead) throw error;
    const isLate = (error as { code?: string } | null)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    throw new CannotRead(isLate ? `it takes more than ${milliseconds / 1000} seconds to read` : "it is damaged");
  }
}
