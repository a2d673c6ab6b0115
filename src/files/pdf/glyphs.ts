import type { Engine } from "./engine.ts";
import type { Box, PageObject } from "./objects.ts";
import { loadTextPage, type TextPage } from "./text_page.ts";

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
  /** Where the pen stands along the line as it is drawn. */
  origin: number;
  /** The font does not say which character it draws, so `text` is only its number in the font. */
  isUndeclared: boolean;
  isSeen: boolean;
}

/** Characters that are drawn in one go, in one font, size, direction and colour. */
export interface Run {
  /** PDFium's handle. */
  object: number;
  font: number;
  /** Its place in the order of drawing. */
  order: number;
  /** The font size as it comes out on the page, in points. */
  size: number;
  /** The direction of the line, in whole degrees. */
  angle: number;
  glyphs: Glyph[];
}

/** A crooked scan's lines count as level. */
const MAX_TILT = 10;
/** A gap of less than this many font sizes is no space. */
export const TOUCHING = 0.12;

function startRun(engine: Engine, textPage: number, index: number, object: number, order: number): Run {
  engine.call.FPDFText_GetMatrix(textPage, index, engine.out);
  const [a, b, c, d] = [engine.float(0), engine.float(1), engine.float(2), engine.float(3)];
  const fontSize = engine.call.FPDFText_GetFontSize(textPage, index);
  const degrees = Math.atan2(b, a) * 180 / Math.PI + (fontSize < 0 ? 180 : 0);
  const square = Math.round(degrees / 90) * 90;
  const angle = (Math.abs(degrees - square) <= MAX_TILT ? square : Math.round(degrees)) + 360;
  const size = Math.abs(fontSize * (a * d - b * c)) / Math.hypot(a, b) || 0;
  return { object, font: engine.call.FPDFTextObj_GetFont(object), order, size, angle: angle % 360, glyphs: [] };
}

function placeOf(engine: Engine, { handle, shifts }: TextPage, index: number, { angle, object }: Run) {
  const { call, out } = engine;
  const { x, y } = shifts.get(object) ?? { x: 0, y: 0 };
  const [cos, sin] = [Math.cos(angle * Math.PI / 180), Math.sin(angle * Math.PI / 180)];
  call.FPDFText_GetCharBox(handle, index, out, out + 8, out + 16, out + 24);
  const ink = {
    left: engine.double(0) - x,
    right: engine.double(1) - x,
    bottom: engine.double(2) - y,
    top: engine.double(3) - y,
  };
  call.FPDFText_GetCharOrigin(handle, index, out, out + 8);
  const [penX, penY] = [engine.double(0) - x, engine.double(1) - y];
  call.FPDFText_GetLooseCharBox(handle, index, out);
  const [x1, x2] = [(engine.float(0) - x) * cos, (engine.float(2) - x) * cos];
  const [y1, y2] = [(engine.float(1) - y) * sin, (engine.float(3) - y) * sin];
  const [start, end] = [Math.min(x1, x2) + Math.min(y1, y2), Math.max(x1, x2) + Math.max(y1, y2)];
  return { ink, baseline: penX * sin - penY * cos, origin: penX * cos + penY * sin, start, end };
}

function touches(one: Glyph, next: Glyph): boolean {
  const slack = TOUCHING * next.run.size;
  return Math.abs(next.baseline - one.baseline) < slack && next.start > one.start && next.start - one.end < slack;
}

/** Every character of a page other than spaces, seen or not, in the order in which it is drawn. */
export function glyphsOf(engine: Engine, page: number, objects: PageObject[]): Glyph[] {
  const { call } = engine;
  const list = loadTextPage(engine, page, objects);
  const textPage = list.handle;
  const orders = new Map(objects.map(({ handle }, order) => [handle, order]));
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
    const run = runs.get(object) ?? startRun(engine, textPage, index, object, orders.get(object)!);
    runs.set(object, run);
    const { ink, baseline, origin, start, end } = placeOf(engine, list, index, run);
    const isUndeclared = call.FPDFText_HasUnicodeMapError(textPage, index) === 1;
    const glyph: Glyph = { text, run, before, ink, start, end, baseline, origin, isUndeclared, isSeen: false };
    // A bitmap font's size is in units of its own, so its glyphs have to tell.
    if (run.angle % 180 === 0) run.size = Math.max(run.size, ink.top - ink.bottom);
    // PDFium sees a new line on each side of text that was moved.
    const last = glyphs.at(-1);
    const isAtMove = last && (list.shifts.has(object) || list.shifts.has(last.run.object));
    if (before === "gap" && isAtMove && last.run !== run && touches(last, glyph)) glyph.before = "nothing";
    run.glyphs.push(glyph);
    glyphs.push(glyph);
    before = "nothing";
  }
  call.FPDFText_ClosePage(textPage);
  return glyphs;
}
