import type { Element } from "../dom.ts";

/** How a visible element is laid out, which its tag alone does not tell. */
export interface Appearance {
  /** The computed `display`, as one keyword. */
  readonly display: string;
  /** The computed `white-space`, or "" for the default. */
  readonly whiteSpace: string;
}

/** The appearance of each visible element. */
export type Appearances = ReadonlyMap<Element, Appearance>;
