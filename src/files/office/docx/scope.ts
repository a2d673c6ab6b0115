import type { Reading } from "../../reading.ts";
import type { Part } from "../archive.ts";
import type { Paint } from "../colour.ts";
import type { Numbering } from "./numbering.ts";
import type { Layers, Styles } from "./styles.ts";

/** The longer side of an A4 page, in points. */
export const A4 = 842;

/** What is known of the place in a document that is being read. */
export interface Scope {
  reading: Reading;
  styles: Styles;
  numbering: Numbering;
  /** The page's longer side, in points. What is moved further than this is off the page. */
  pageSize: number;
  /** The marks of the footnotes, endnotes and comments that shown text refers to, by kind and id. */
  references: Map<string, string>;
  /** The part that holds the text, through which its links are found. */
  part: Part;
  /** What lies behind the text. */
  back: Paint;
  /** The run properties that a table's style or a shape gives to the text in it. */
  inherited: Layers;
}
