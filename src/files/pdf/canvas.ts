import { FAINTEST } from "../legible.ts";
import type { Engine } from "./engine.ts";
import type { Box } from "./objects.ts";

/** A larger page is drawn smaller, as a viewer would draw it. This is a little more than A1 at one pixel a point. */
const MAX_PIXELS = 4_200_000;
/** PDFium moves a glyph up or down to a whole pixel, which can take a minus sign right out of its box. */
const SNAP = 0.5;
const WHITE = 0xffffffff;

/** How far apart two pixels are: the largest difference in red, green or blue, from 0 to 255. */
export function distance(one: number, other: number): number {
  if (one === other) return 0;
  const apart = (shift: number): number => Math.abs((one >> shift & 255) - (other >> shift & 255));
  return Math.max(apart(0), apart(8), apart(16));
}

/** A page as it now stands, on white paper, with four bytes a pixel. `flags` are PDFium's. */
export function render(engine: Engine, page: number, width: number, height: number, flags: number = 0): Uint8Array {
  const { call } = engine;
  const bitmap = call.FPDFBitmap_Create(width, height, 0);
  call.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
  call.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, flags);
  const pixels = engine.bytes(call.FPDFBitmap_GetBuffer(bitmap), 4 * width * height).slice();
  call.FPDFBitmap_Destroy(bitmap);
  return pixels;
}

/** Draws a page, and finds the pixels under a box. */
export class Canvas {
  /** Pixels a point. */
  readonly scale: number;
  readonly #engine: Engine;
  readonly #page: number;
  readonly #left: number;
  readonly #top: number;
  readonly #width: number;
  readonly #height: number;

  constructor(engine: Engine, page: number) {
    this.#engine = engine;
    this.#page = page;
    engine.call.FPDF_GetPageBoundingBox(page, engine.out);
    [this.#left, this.#top] = [engine.float(0), engine.float(1)];
    const [width, height] = [engine.float(2) - this.#left, this.#top - engine.float(3)];
    const scale = Math.min(1, Math.sqrt(MAX_PIXELS / (width * height)));
    this.#width = Math.min(MAX_PIXELS, Math.max(1, Math.round(width * scale)));
    this.#height = Math.min(MAX_PIXELS, Math.max(1, Math.round(height * scale)));
    this.scale = scale;
  }

  /** How many pixels there are. */
  get area(): number {
    return this.#width * this.#height;
  }

  /** The page as it now stands, on white paper. */
  draw(): Uint32Array {
    return new Uint32Array(render(this.#engine, this.#page, this.#width, this.#height).buffer);
  }

  /** How many pixels stand out from both the one above and the one to the left. Letters have many, and rules none. */
  marksIn(pixels: Uint32Array): number {
    const differs = (one: number, other: number): boolean => distance(pixels[one]!, pixels[other]!) > FAINTEST;
    let marks = 0;
    for (let at = this.#width; at < pixels.length; at++) {
      if (differs(at, at - 1) && differs(at, at - this.#width)) marks++;
    }
    return marks;
  }

  /** Calls `visit` with the index of each pixel that `box` touches. There are none beyond the page. */
  under(box: Box, visit: (pixel: number) => void): void {
    const left = Math.max(0, Math.floor((box.left - this.#left) * this.scale));
    const right = Math.min(this.#width, Math.ceil((box.right - this.#left) * this.scale));
    const top = Math.max(0, Math.floor((this.#top - box.top) * this.scale - SNAP));
    const bottom = Math.min(this.#height, Math.ceil((this.#top - box.bottom) * this.scale + SNAP));
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) visit(y * this.#width + x);
    }
  }
}
