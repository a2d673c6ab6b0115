// There is no layout engine here, so a position is a pair of bounds. Both move in step with the real position, one
// by the least that content can take and one by the most. Text counts as outside a box only if it is by both.
import { identOf } from "../css/values.ts";
import type { Style } from "./style.ts";

/** The average width of a character, in ems. */
export const CHARACTER_WIDTH = 0.5;

/** The least that they can average, as in a run of spaces and narrow letters. */
export const LEAST_CHARACTER_WIDTH = 0.25;

/** Bounds on a position, in page pixels. */
export interface Point {
  readonly minX: number;
  readonly maxX: number;
  readonly minY: number;
  readonly maxY: number;
}

/** Something on the page: its top left corner and its size. */
export interface Area extends Point {
  readonly width: number;
  readonly height: number;
}

/** A clipping region. `left` and `top` are compared with upper bounds, `right` and `bottom` with lower bounds. */
export interface Clip {
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

/** Where an element's letters stand in their line. */
export interface Baseline {
  /** The least that it is below the top of the line. */
  readonly depth: number;
  /** Whether the other text of the line stands on it too. */
  readonly isShared: boolean;
}

/** `point`, moved. */
export function moved({ minX, maxX, minY, maxY }: Point, x: number, y: number): Point {
  return { minX: minX + x, maxX: maxX + x, minY: minY + y, maxY: maxY + y };
}

/** The area of the given size at `point`. */
export function areaAt({ minX, maxX, minY, maxY }: Point, width: number, height: number): Area {
  return { minX, maxX, minY, maxY, width, height };
}

/** Whether more than `margin` pixels of `area` may lie inside `clip`, in both directions. */
export function reaches(area: Area, clip: Clip, margin: number): boolean {
  return area.maxX + area.width > clip.left + margin && area.minX < clip.right - margin &&
    area.maxY + area.height > clip.top + margin && area.minY < clip.bottom - margin;
}

/** How far along the free space of a line its text is pushed: 0, a half or 1. */
export function alignment(style: Style): number {
  const align = identOf(style.inherited("text-align")[0]);
  if (align.endsWith("center")) return 0.5;
  return align.endsWith("right") || align === "end" || identOf(style.inherited("direction")[0]) === "rtl" ? 1 : 0;
}

/** Whether text in `style` moves to the next line when it runs out of room. */
export function wrapsLines(style: Style): boolean {
  const whiteSpace = identOf(style.inherited("white-space")[0]);
  return whiteSpace !== "nowrap" && whiteSpace !== "pre";
}

/** The lines and blocks inside one box, and how far down they have come. */
export class Flow {
  readonly origin: Point;
  /** The most that the content box can be. */
  readonly width: number;
  /** NaN when the content decides. */
  readonly height: number;
  readonly #alignment: number;
  #indent: number;
  #least = 0;
  #most = 0;
  #lineLeast = 0;
  #lineMost = 0;
  /** The width taken on the current line. */
  #used = 0;
  /** The least width that text which cannot wrap has taken on it. */
  #unbroken = 0;
  /** The least depth of its shared baseline. */
  #baseline = 0;

  constructor(origin: Point, width: number, height: number, indent: number, alignment: number) {
    this.origin = origin;
    this.width = width;
    this.height = height;
    this.#indent = indent;
    this.#alignment = alignment;
  }

  /** Where the next block would start. */
  get cursor(): Point {
    const { minX, maxX, minY, maxY } = this.origin;
    return { minX, maxX, minY: minY + this.#least, maxY: maxY + this.#most };
  }

  /** The least height that the content so far takes. */
  get leastHeight(): number {
    return this.#least + this.#lineLeast;
  }

  /** The most height that it takes. */
  get mostHeight(): number {
    return this.#most + this.#lineMost;
  }

  /** Ends the current line. A `<br>` gives its `lineHeight`, which an empty line takes too. */
  endLine(lineHeight: number = 0): void {
    if (this.#used > 0 || lineHeight > 0) this.#indent = 0;
    this.#least += this.#lineLeast || lineHeight;
    this.#most += this.#lineMost || lineHeight;
    this.#lineLeast = 0;
    this.#lineMost = 0;
    this.#used = 0;
    this.#unbroken = 0;
    this.#baseline = 0;
  }

  /** Makes room for a block. */
  addBlock(least: number, most: number): void {
    this.#least += least;
    this.#most += most;
  }

  /** Where something `width` wide would start on the current line. */
  nextOnLine(width: number): Point {
    const { minX, maxX, minY, maxY } = this.cursor;
    const indent = Math.min(0, this.#indent);
    const pushed = this.#alignment * Math.max(0, this.width - indent - this.#used - width);
    return { minX: minX + indent, maxX: maxX + indent + Math.min(this.#used, this.width) + pushed, minY, maxY };
  }

  /** Puts a box on the current line. Unless the line is `rigid`, as a table row is, it may wrap to the next. */
  addToLine(width: number, least: number, most: number, rigid: boolean): void {
    if (!rigid && this.#used > 0 && this.#used + width > this.width) {
      this.#most += this.#lineMost;
      this.#lineMost = 0;
      this.#used = 0;
    }
    this.#used += width;
    this.#lineLeast = Math.max(this.#lineLeast, least);
    this.#lineMost = Math.max(this.#lineMost, most);
  }

  /** Stands text on the current line, and returns the least depth of its baseline there. */
  standOn({ depth, isShared }: Baseline): number {
    if (!isShared) return depth;
    this.#baseline = Math.max(this.#baseline, depth);
    return this.#baseline;
  }

  /** Lays out `length` characters in `style`, and returns where they may be. `isCut` is for a line that is cut off. */
  addText(length: number, style: Style, isCut: boolean): Area {
    const width = length * CHARACTER_WIDTH * style.fontSize;
    const lineHeight = style.lineHeight;
    const wraps = wrapsLines(style);
    const leastWidth = length * LEAST_CHARACTER_WIDTH * style.fontSize;
    const height = Math.max(lineHeight, style.fontSize);
    if (!wraps || this.#used + width <= this.width - this.#indent) {
      const start = moved(this.nextOnLine(width), Math.max(0, this.#indent), 0);
      const minX = start.minX + (wraps ? 0 : this.#unbroken);
      this.#unbroken = isCut ? this.#unbroken + leastWidth : 0;
      this.addToLine(width, lineHeight, lineHeight, true);
      return { minX, maxX: start.maxX, minY: start.minY, maxY: start.maxY, width, height };
    }
    const start = this.cursor;
    const room = Math.max(this.width, style.fontSize, 1);
    const extraLines = Math.max(0, Math.ceil((this.#used + width) / room) - 1);
    this.#most += extraLines * lineHeight;
    this.#least += Math.floor(leastWidth / room) * lineHeight;
    this.#unbroken = 0;
    this.#baseline = 0;
    this.#used = (this.#used + width) % room || room;
    this.#indent = 0;
    this.addToLine(0, lineHeight, lineHeight, true);
    // A word that is wider than its box spills out of it.
    return areaAt(start, Math.max(room, Math.min(width, 4 * style.fontSize)), height + extraLines * lineHeight);
  }
}
