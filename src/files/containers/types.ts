import type { ParsedMail } from "../mime.ts";
import type { FileLabel } from "../types.ts";

/** A file in a container, still packed. */
export interface Packed extends FileLabel {
  /** What it declares, and never less than `unpack` gives. */
  size: number;
  /** With its folders, where the container has those. */
  path?: string;
  /** How many bytes are gone through to unpack it, where that can be more than its size. */
  packedSize?: number;
  charset?: string;
  /** Whether it is a picture that the text of its mail shows. */
  inline?: boolean;
  /** Throws `CannotRead` when it cannot be had whole. */
  unpack(): Uint8Array;
}

/** The headers and text of a mail in any format. */
export interface Letter extends Omit<ParsedMail, "source"> {
  /** Text that may be hidden from a person. It counts only for the flag. */
  withheld?: string;
}

/** What a container holds. */
export interface Opened {
  files: Packed[];
  /** Where the container is a mail. It is put together only when it is to be shown. */
  letter?(): Letter;
  /** Postern's own sentences about what is missing. */
  notes: string[];
}

/** Runs a step whose length the sender controls. */
export type Timed = <Result>(work: () => Result) => Result;
