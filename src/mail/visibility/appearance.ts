import { type Color, parseColor } from "../css/color.ts";
import { identOf } from "../css/values.ts";
import type { Element } from "../dom.ts";
import type { Style } from "./style.ts";

/** The narrowest gap that reads as a space, in pixels. */
const SPACE_WIDTH = 4;
const SIDEWAYS = ["margin-left", "margin-right", "padding-left", "padding-right"];

/** How a visible element is laid out, which its tag alone does not tell. */
export interface Appearance {
  /** The computed `display`, as one keyword. */
  readonly display: string;
  /** The computed `white-space`, or "" for the default. */
  readonly whiteSpace: string;
  /** Whether a margin or padding keeps it from touching the text beside it. */
  readonly standsApart: boolean;
  /** Whether a line is drawn through its text. */
  readonly isStruck: boolean;
  /** The computed `color`. */
  readonly color: Color;
  /** Its own `background-color`, if it declares one. */
  readonly background: Color | undefined;
  /** Its own `list-style-type` if that is a keyword, else "". */
  readonly listStyle: string;
}

/** The appearance of each visible element. */
export type Appearances = ReadonlyMap<Element, Appearance>;

/** The appearance of `element`, which has `style`. */
export function appearanceOf({ localName }: Element, style: Style): Appearance {
  return {
    display: style.display,
    whiteSpace: identOf(style.inherited("white-space")[0]),
    // Code is padded for its background, in the middle of a sentence.
    standsApart: style.isSpaced && style.display === "inline" && localName !== "code" &&
      SIDEWAYS.some((property) => style.length(property, 0) >= SPACE_WIDTH),
    isStruck: style.values("text-decoration").some((value) => identOf(value) === "line-through"),
    color: style.color,
    background: parseColor(style.values("background-color")[0], style.color),
    listStyle: style.keyword("list-style-type"),
  };
}
