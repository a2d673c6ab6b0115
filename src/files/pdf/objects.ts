import type { Engine } from "./engine.ts";

/** PDFium's numbers for the types of object. */
export const OBJECT = { text: 1, image: 3, form: 5 };

/** A rectangle on the page, in points, with `top` above `bottom`. */
export interface Box {
  left: number;
  right: number;
  bottom: number;
  top: number;
}

export type Matrix = [a: number, b: number, c: number, d: number, e: number, f: number];

/** Something that is drawn on a page. */
export interface PageObject {
  handle: number;
  type: number;
  /** Takes its coordinates to the page's. They differ inside a form. */
  toPage: Matrix;
}

export function matrixOf(engine: Engine, handle: number): Matrix {
  engine.call.FPDFPageObj_GetMatrix(handle, engine.out);
  return [0, 1, 2, 3, 4, 5].map((index) => engine.float(index)) as Matrix;
}

function apply([a, b, c, d, e, f]: Matrix, x: number, y: number): [number, number] {
  return [a * x + c * y + e, b * x + d * y + f];
}

function within([a, b, c, d, e, f]: Matrix, outer: Matrix): Matrix {
  const turn = outer.with(4, 0).with(5, 0) as Matrix;
  return [...apply(turn, a, b), ...apply(turn, c, d), ...apply(outer, e, f)];
}

/** Where an object's ink is on the page. */
export function boxOf(engine: Engine, { handle, toPage }: PageObject): Box {
  const { call, out } = engine;
  call.FPDFPageObj_GetBounds(handle, out, out + 4, out + 8, out + 12);
  const [x1, y1] = apply(toPage, engine.float(0), engine.float(1));
  const [x2, y2] = apply(toPage, engine.float(2), engine.float(3));
  return { left: Math.min(x1, x2), right: Math.max(x1, x2), bottom: Math.min(y1, y2), top: Math.max(y1, y2) };
}

/** All that a page draws, in order, with each form's content in its place. */
export function objectsOf(engine: Engine, page: number): PageObject[] {
  const { call } = engine;
  const inside = (handle: number, toPage: Matrix): PageObject[] => {
    const type = call.FPDFPageObj_GetType(handle);
    if (type !== OBJECT.form) return [{ handle, type, toPage }];
    const [length, inner] = [call.FPDFFormObj_CountObjects(handle), within(matrixOf(engine, handle), toPage)];
    return Array.from({ length }, (_, index) => inside(call.FPDFFormObj_GetObject(handle, index), inner)).flat();
  };
  const length = call.FPDFPage_CountObjects(page);
  return Array.from({ length }, (_, index) => inside(call.FPDFPage_GetObject(page, index), [1, 0, 0, 1, 0, 0])).flat();
}
