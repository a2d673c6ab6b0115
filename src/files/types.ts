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
}

/** A file as a person would see it. The flag is judged on all of its text, hidden text included. */
export interface ShownFile extends ShapedMessage {
  /** Postern's own sentences about the reading, such as that pages were left out. Never the sender's words. */
  notes: string[];
  /** The media type, when the file is a picture that can be handed to the model as it is. */
  imageType?: string;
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
}

/** Does the heavy work of reading, here or on another thread. All that passes through it can be cloned. */
export interface Reader {
  body(input: BodyInput, options: ShapeOptions): Promise<ShapedMessage>;
  file(input: FileInput, options: ShapeOptions): Promise<ShownFile>;
}
