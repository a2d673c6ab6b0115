import type { Engine } from "./engine.ts";
import { type Box, boxOf, type Matrix, matrixOf, OBJECT, type PageObject } from "./objects.ts";

const STROKED = 1;
/** PDFium's list leaves out a text object that is narrower than this, in points. */
const NARROWEST = 0.01;
/** How far apart overlapping text is moved, in points. */
const APART = 2048;
/** Objects are compared within squares of this side, in points. The other two bound the work for each. */
const [SQUARE, MAX_SQUARES, MAX_NEIGHBOURS] = [32, 64, 24];

/** PDFium's list of a page's characters. */
export interface TextPage {
  handle: number;
  /** By how much the list has some objects out of place. */
  shifts: Map<number, { x: number; y: number }>;
}

function overlap(one: Box, other: Box): boolean {
  const shares = (low: "left" | "bottom", high: "right" | "top"): boolean =>
    Math.min(one[high], other[high]) - Math.max(one[low], other[low]) >=
      Math.min(one[high] - one[low], other[high] - other[low]) / 2;
  return shares("left", "right") && shares("bottom", "top");
}

function squaresOf({ left, right, bottom, top }: Box): string[] {
  const squares: string[] = [];
  const [x, y] = [Math.floor(left / SQUARE), Math.floor(bottom / SQUARE)];
  for (let row = 0; (y + row) * SQUARE <= top && row < MAX_SQUARES; row++) {
    for (let column = 0; (x + column) * SQUARE <= right; column++) {
      // So large a box is a watermark's, which lies across other text without repeating it.
      if (squares.push(`${x + column} ${y + row}`) > MAX_SQUARES) return [];
    }
  }
  return squares;
}

/** For each box, a level that no earlier box under it has. Most are at 0. */
function levelsOf(boxes: Box[]): number[] {
  const squares = new Map<string, { box: Box; level: number }[]>();
  return boxes.map((box) => {
    const near = squaresOf(box).map((key) => squares.get(key) ?? squares.set(key, []).get(key)!);
    const under = near.flatMap((square) => square.slice(-MAX_NEIGHBOURS)).filter((other) => overlap(box, other.box));
    const taken = new Set(under.map(({ level }) => level));
    let level = 0;
    while (taken.has(level)) level++;
    for (const square of near) square.push({ box, level });
    return level;
  });
}

/** This also makes PDFium measure the object anew. */
function place(engine: Engine, handle: number, matrix: Matrix): void {
  matrix.forEach((value, index) => engine.view.setFloat32(engine.out + 4 * index, value, true));
  engine.call.FPDFPageObj_SetMatrix(handle, engine.out);
}

/** An outline counts towards an object's width, even where there is no letter to draw. */
function widen(engine: Engine, handle: number): void {
  const { call } = engine;
  const mode = call.FPDFTextObj_GetTextRenderMode(handle);
  call.FPDFTextObj_SetTextRenderMode(handle, STROKED);
  call.FPDFPageObj_SetStrokeWidth(handle, 1);
  place(engine, handle, matrixOf(engine, handle));
  call.FPDFTextObj_SetTextRenderMode(handle, mode);
}

/**
 * Lists every character. Left to itself, PDFium skips text that has no width for want of a font, and drops some letters
 * of text that is drawn twice, whichever copy shows. So the one is widened, and the other is moved apart meanwhile.
 */
export function loadTextPage(engine: Engine, page: number, objects: PageObject[]): TextPage {
  const { call } = engine;
  const texts = objects.filter(({ type }) => type === OBJECT.text);
  const boxes = texts.map((object) => boxOf(engine, object));
  const levels = levelsOf(boxes);
  const shifts: TextPage["shifts"] = new Map();
  const homes = new Map<number, Matrix>();
  texts.forEach(({ handle, toPage }, index) => {
    const { left, right, bottom, top } = boxes[index]!;
    const isFlat = Math.min(right - left, top - bottom) < NARROWEST;
    const isFontless = isFlat && !call.FPDFFont_GetIsEmbedded(call.FPDFTextObj_GetFont(handle));
    if (levels[index]! > 0 && (isFontless || !isFlat)) {
      const [home, rise] = [matrixOf(engine, handle), levels[index]! * APART / Math.hypot(toPage[2], toPage[3])];
      homes.set(handle, home);
      place(engine, handle, home.with(5, home[5] + rise) as Matrix);
      shifts.set(handle, { x: toPage[2] * rise, y: toPage[3] * rise });
    }
    if (isFontless) widen(engine, handle);
  });
  const handle = call.FPDFText_LoadPage(page);
  for (const [object, home] of homes) place(engine, object, home);
  return { handle, shifts };
}
