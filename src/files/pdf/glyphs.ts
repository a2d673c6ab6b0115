import type { Engine } from "./engine.ts";

/** A rectangle on the page, in points, with `top` above `bottom`. */
export interface Box {
  left: number;
  right: number;
  bottom: number;
  top: number;
}

/** One character. */
export interface Glyph {
  text: string;
  run: Run;
  /** What stands before it: nothing, a space in the text, or a gap that PDFium takes for one. */
  before: "nothing" | "space" | "gap";
  /** Where its ink is. */
  ink: Box;
  /** Where it starts and ends along its line, and how far down its baseline is, with the line turned level. */
  start: number;
  end: number;
  baseline: number;
  isSeen: boolean;
}

/** Characters that are drawn in one go, in one font, size, direction and colour. */
export interface Run {
  /** PDFium's handle. */
  object: number;
  /** The font size as it comes out on the page, in points. */
  size: number;
  /** The direction of the line, in whole degrees. */
  angle: number;
  glyphs: Glyph[];
}

/** A crooked scan's lines count as level. */
const MAX_TILT = 10;

function startRun(engine: Engine, textPage: number, index: number, object: number): Run {
  engine.call.FPDFText_GetMatrix(textPage, index, engine.out);
  const [a, b, c, d] = [engine.float(0), engine.float(1), engine.float(2), engine.float(3)];
  const fontSize = engine.call.FPDFText_GetFontSize(textPage, index);
  const degrees = Math.atan2(b, a) * 180 / Math.PI + (fontSize < 0 ? 180 : 0);
  const square = Math.round(degrees / 90) * 90;
  const angle = (Math.abs(degrees - square) <= MAX_TILT ? square : Math.round(degrees)) + 360;
  const size = Math.abs(fontSize * (a * d - b * c)) / Math.hypot(a, b) || 0;
  return { object, size, angle: angle % 360, glyphs: [] };
}

function placeOf(engine: Engine, textPage: number, index: number, { angle }: Run) {
  const { call, out } = engine;
  const [cos, sin] = [Math.cos(angle * Math.PI / 180), Math.sin(angle * Math.PI / 180)];
  call.FPDFText_GetCharBox(textPage, index, out, out + 8, out + 16, out + 24);
  const ink = { left: engine.double(0), right: engine.double(1), bottom: engine.double(2), top: engine.double(3) };
  call.FPDFText_GetCharOrigin(textPage, index, out, out + 8);
  const baseline = engine.double(0) * sin - engine.double(1) * cos;
  call.FPDFText_GetLooseCharBox(textPage, index, out);
  const [x1, y1, x2, y2] = [engine.float(0) * cos, engine.float(1) * sin, engine.float(2) * cos, engine.float(3) * sin];
  return { ink, baseline, start: Math.min(x1, x2) + Math.min(y1, y2), end: Math.max(x1, x2) + Math.max(y1, y2) };
}

/** Every character of a page other than spaces, seen or not, in the order in which it is drawn. */
export function glyphsOf(engine: Engine, page: number): Glyph[] {
  const { call } = engine;
  const textPage = call.FPDFText_LoadPage(page);
  const runs = new Map<number, Run>();
  const glyphs: Glyph[] = [];
  let before: Glyph["before"] = "gap";
  for (let index = 0, count = call.FPDFText_CountChars(textPage); index < count; index++) {
    const code = call.FPDFText_IsHyphen(textPage, index) === 1 ? 0x2d : call.FPDFText_GetUnicode(textPage, index);
    const text = code > 0 && code <= 0x10ffff ? String.fromCodePoint(code) : "\ufffd";
    const object = call.FPDFText_GetTextObject(textPage, index);
    if (text.trim() === "" || !object) {
      if (before !== "space") before = call.FPDFText_IsGenerated(textPage, index) === 1 ? "gap" : "space";
      continue;
    }
    const run = runs.get(object) ?? startRun(engine, textPage, index, object);
    runs.set(object, run);
    const { ink, baseline, start, end } = placeOf(engine, textPage, index, run);
    const glyph = { text, run, before, ink, start, end, baseline, isSeen: false };
    // A bitmap font's size is in units of its own, so its glyphs have to tell.
    if (run.angle % 180 === 0) run.size = Math.max(run.size, ink.top - ink.bottom);
    run.glyphs.push(glyph);
    glyphs.push(glyph);
    before = "nothing";
  }
  call.FPDFText_ClosePage(textPage);
  return glyphs;
}
