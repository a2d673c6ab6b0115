/** A picture as a PDF holds it. */
export interface PdfImage {
  width: number;
  height: number;
  /** EXIF's number for the way up. 1 is as stored. */
  orientation: number;
  /** What its dictionary says of colours and compression. */
  entries: string;
  data: Uint8Array[];
  /** The entries and content of a function that `entries` names as `5 0 R`. */
  tint?: [string, string];
}
