// A float adds no height to an ordinary block. Unless something else does, it hangs below that block's background.
import { nameSet } from "../css/values.ts";
import type { Element } from "../dom.ts";
import type { Box } from "./box.ts";
import { SLIVER } from "./clip_shape.ts";
import type { Style } from "./style.ts";

/** The page's background fills the window, and the others grow around their floats by nature. */
const ENCLOSING_TAGS = nameSet("html body fieldset legend button");

/** The side that a box with `style` floats to, or "". */
export function floatSide(style: Style): string {
  const side = style.isAbsolute ? "" : style.keyword("float");
  return side === "left" || side === "inline-start" ? "left" : side === "right" || side === "inline-end" ? "right" : "";
}

function isSealed(style: Style): boolean {
  return /hidden|auto|scroll|overlay/.test(style.keyword("overflow-x") + style.keyword("overflow-y")) ||
    style.values("contain").some(({ name }) => /^(?:layout|paint|strict|content)$/.test(name));
}

/** Whether a box grows around the floats in it. */
export function enclosesFloats({ localName }: Element, style: Style, { size, placement }: Box): boolean {
  if (!size) return false;
  return placement !== "block" || style.display !== "block" || ENCLOSING_TAGS.has(localName) ||
    (!style.isPlain && isSealed(style)) ||
    style.keyword("container-type").endsWith("size") || style.length("column-count", 1) > 0;
}

/** The floats in a box that encloses them. Its methods take the number of runs so far as `end`. */
export class Floats {
  /** The runs from this index on are out of the flow, with nothing beside or below them yet. */
  hangingFrom: number = 0;
  #hangsLeft = false;
  #hangsRight = false;
  #isLineOpen = false;

  /** Notes text or a box on the current line. */
  addInline(end: number): void {
    this.#hold(end);
    this.#isLineOpen = true;
  }

  /** Notes a `<br>` or `<hr>`, which takes height with no text. */
  addBreak(end: number): void {
    this.#hold(end);
    this.#isLineOpen = false;
  }

  /** Notes the start of a block with `style`. */
  openBlock(style: Style, end: number): void {
    this.#isLineOpen = false;
    if (!this.#hangsLeft && !this.#hangsRight) return;
    const clear = style.keyword("clear");
    if ((this.#hangsLeft && /both|left|start/.test(clear)) || (this.#hangsRight && /both|right|end/.test(clear))) {
      this.#hold(end);
    }
  }

  /** Notes the end of a box with `style`, which may enclose floats of its own. */
  closeBox(style: Style, { size, placement }: Box, encloses: boolean, end: number): void {
    if (!size || placement === "absolute") return;
    const side = floatSide(style);
    if (side) {
      if (side === "left") this.#hangsLeft = true;
      else this.#hangsRight = true;
      if (this.#isLineOpen) this.#hold(end);
    } else if (placement !== "block") this.addInline(end);
    else {
      this.#isLineOpen = false;
      const ownHeight = Math.max(size.height || 0, size.minHeight) - size.padding.top;
      if (encloses || Math.max(ownHeight, size.padding.bottom) > SLIVER) this.#hold(end);
    }
  }

  #hold(end: number): void {
    this.hangingFrom = end;
    this.#hangsLeft = false;
    this.#hangsRight = false;
  }
}
