import type { MailInput, ShapedMessage, ShapeOptions } from "../mail/mod.ts";

/** What a sender says of a file. */
export interface FileLabel {
  filename: string;
  contentType: string;
}

/** A file as it arrived. */
export interface FileInput extends FileLabel {
  bytes: Uint8Array;
  /** Where the mail declares one. */
  charset?: string;
  /** Set when nothing else uses the buffer of `bytes`, so that a reader may free it as soon as it has a copy. */
  isSpare?: boolean;
  /** Asks for these of its `imagePages` as `images`, in place of its text. */
  draw?: number[];
}

/** A file inside an attached mail or an archive. */
export interface InnerFile extends FileLabel {
  size: number;
  charset?: string;
  /** Whether it is a picture that the text of its mail shows. */
  inline?: boolean;
  /** Completes the sentence "It cannot be unpacked, because …", when it cannot. */
  refusal?: string;
  /** The files inside this one. */
  inner?: InnerFile[];
}

/** A file as a person would see it. The flag is judged on all of its text, hidden text included. */
export interface ShownFile extends ShapedMessage {
  /** Postern's own sentences about the reading, such as that pages were left out. Never the sender's words. */
  notes: string[];
  /** The files inside it, when it is a mail or an archive. */
  inner?: InnerFile[];
  /** The media type, when the file is a picture that can be handed to the model as it is. */
  imageType?: string;
  /** The pages, from 1, that only an image can show. Each has a line in the body. A large photo is its own page 1. */
  imagePages?: number[];
  /** JPEGs of the first pages that `draw` asked for: as many as the limits allowed. */
  images?: ArrayBuffer[];
  /** What the file is and why it cannot be read, as a sentence, when it cannot. */
  unreadable?: string;
}

/** A mail with all that goes into its body. */
export interface BodyInput {
  mail: MailInput;
  /** Every attachment, so that an empty body can say why it is empty. */
  attachments: FileLabel[];
  /** The small parts that belong in the body: invitations and delivery reports. */
  inserts: FileInput[];
  /** How long its invitations may take, where that is less than usual. */
  invitationMs?: number;
}

/** A mail's body as a person would see it. */
export interface ShownBody extends ShapedMessage {
  /** How long the reading took, without any wait for its turn or for its code to load. */
  ms: number;
}

/** Does the heavy work of reading, here or on another thread. A job whose signal has aborted by its turn is left. */
export interface Reader {
  body(input: BodyInput, options: ShapeOptions, signal?: AbortSignal): Promise<ShownBody>;
  /** The bytes of a file that `inner` lists, by its number from 1 at each depth. Nothing if that fails. */
  unpack(outer: FileInput, place: number[], signal?: AbortSignal): Promise<ArrayBuffer | undefined>;
  file(input: FileInput, options: ShapeOptions, signal?: AbortSignal): Promise<ShownFile>;
}
