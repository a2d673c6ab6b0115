import { FAINTEST, SMALLEST_POINTS } from "../legible.ts";
import { Canvas, distance } from "./canvas.ts";
import type { Engine } from "./engine.ts";
import type { Glyph, Run } from "./glyphs.ts";
import { type Box, OBJECT, type PageObject } from "./objects.ts";

const UNPAINTED = 3;
/** How many runs may lie on one another. Text in a deeper pile cannot be read. */
const MAX_LAYERS = 6;
/** The contrast that marks the letters of a scan, as against the grain of its paper. */
const INK = 64;
/** Letters that advance by less than this share of their size run into a blot. */
const TIGHTEST = 0.12;
/** A page with more letters than this is read as text, whatever else it shows. A scanner's stamp or a footer has fewer. */
const FEW_LETTERS = 300;
/** The marks that make a page worth an image: about a word's where it has no text, and else far more than a logo's. */
const MARKS = { alone: 30, besideText: 2000 };

/** What was found on a page besides which glyphs are seen. */
export interface Sight {
  hasPictures: boolean;
  /** What it says is mostly in a picture or in shapes, as in a scan or in text that was turned into outlines. */
  needsImage: boolean;
  /** Some of the text is a machine's reading of a scan. It is never drawn, so it cannot be checked. */
  hasOcr: boolean;
  /** Some of the text is in a font that the file lacks, so only its size, place and colour were checked. */
  hasUndrawn: boolean;
}

function isLegible({ size, glyphs }: Run, scale: number): boolean {
  const start = glyphs.reduce((least, glyph) => Math.min(least, glyph.start), Infinity);
  const end = glyphs.reduce((most, glyph) => Math.max(most, glyph.end), -Infinity);
  const isBlot = glyphs.length > 4 && (end - start) / glyphs.length < TIGHTEST * size;
  return size * scale >= SMALLEST_POINTS && !isBlot;
}

/** Sorts runs into layers in which none touches another, so that no run is credited with another's ink. */
function layersOf(runs: Run[], canvas: Canvas): Run[][] {
  const taken = new Uint8Array(canvas.area);
  const layers: Run[][] = [];
  for (const run of runs) {
    let busy = 0;
    for (const { ink } of run.glyphs) canvas.under(ink, (pixel) => busy |= taken[pixel]!);
    let layer = 0;
    while (busy >> layer & 1) layer++;
    if (layer >= MAX_LAYERS) continue;
    for (const { ink } of run.glyphs) canvas.under(ink, (pixel) => taken[pixel]! |= 1 << layer);
    (layers[layer] ??= []).push(run);
  }
  return layers;
}

/** How much each glyph changes the page when it is drawn. */
function changesOf(engine: Engine, canvas: Canvas, runs: Run[], bare: Uint32Array): Map<Glyph, number> {
  const changes = new Map<Glyph, number>();
  for (const layer of layersOf(runs, canvas)) {
    for (const { object } of layer) engine.call.FPDFPageObj_SetIsActive(object, 1);
    const drawn = canvas.draw();
    for (const { object, glyphs } of layer) {
      engine.call.FPDFPageObj_SetIsActive(object, 0);
      for (const glyph of glyphs) {
        let most = 0;
        canvas.under(glyph.ink, (pixel) => most = Math.max(most, distance(drawn[pixel]!, bare[pixel]!)));
        changes.set(glyph, most);
      }
    }
  }
  return changes;
}

/** A thin stroke or a decimal point tints its pixels only a little, so it is judged by the company it keeps. */
function markChanged(runs: Run[], glyphs: Glyph[], changes: Map<Glyph, number>): void {
  for (const run of runs) {
    const strongest = run.glyphs.reduce((most, glyph) => Math.max(most, changes.get(glyph) ?? 0), 0);
    if (strongest <= FAINTEST) continue;
    for (const glyph of run.glyphs) glyph.isSeen = changes.get(glyph)! > strongest / 10;
  }
  // Some programs draw each glyph as a run of its own.
  const faint = glyphs.filter((glyph, index) =>
    glyph.run.glyphs.length === 1 && glyphs[index - 1]?.isSeen && (changes.get(glyph) ?? 0) > FAINTEST / 4
  );
  for (const glyph of faint) glyph.isSeen = true;
}

/** Where a glyph's ink is, or would be if there were a font to draw it with. */
function extentOf({ ink, run: { size } }: Glyph): Box {
  return ink.top - ink.bottom > size / 100 ? ink : { ...ink, right: ink.left + size, top: ink.bottom + 0.8 * size };
}

/** The runs that lie on marks in a picture, as OCR text does on the letters of a scan. */
function onScannedInk(engine: Engine, canvas: Canvas, runs: Run[], pictures: number[], bare: Uint32Array): Run[] {
  if (runs.length === 0 || pictures.length === 0) return [];
  for (const picture of pictures) engine.call.FPDFPageObj_SetIsActive(picture, 0);
  const paper = canvas.draw();
  const isInked = (glyph: Glyph): boolean => {
    let [least, most] = [255, 0];
    canvas.under(extentOf(glyph), (pixel) => {
      const added = distance(bare[pixel]!, paper[pixel]!);
      [least, most] = [Math.min(least, added), Math.max(most, added)];
    });
    return most - least > INK;
  };
  return runs.filter(({ glyphs }) => glyphs.filter(isInked).length >= glyphs.length / 2);
}

/** A person's viewer has fonts for every script, but this engine has only Latin ones. */
function markUndrawn(engine: Engine, run: Run, canvas: Canvas, bare: Uint32Array): boolean {
  const { call, out } = engine;
  const missing = run.glyphs.filter(({ text, isSeen, isUndeclared }) => !isSeen && (isUndeclared || text > "\xff"));
  if (missing.length === 0 || call.FPDFFont_GetIsEmbedded(run.font)) return false;
  // Letters that the engine can draw, and that did not show, give the whole run away.
  if (run.glyphs.some(({ text, isSeen, isUndeclared }) => !isSeen && !isUndeclared && /\w/.test(text))) return false;
  call.FPDFPageObj_GetFillColor(run.object, out, out + 4, out + 8, out + 12);
  const [red, green, blue, alpha] = [0, 4, 8, 12].map((offset) => engine.view.getUint8(out + offset));
  const colour = red! << 16 | green! << 8 | blue!;
  for (const glyph of run.glyphs.filter(({ isSeen }) => !isSeen)) {
    const { left, bottom } = glyph.ink;
    canvas.under({ left, bottom, right: left + 1, top: bottom + 1 }, (pixel) => {
      glyph.isSeen ||= distance(colour, bare[pixel]!) * alpha! / 255 > FAINTEST;
    });
  }
  return missing.some(({ isSeen }) => isSeen);
}

/** Marks the glyphs that a person sees: those whose drawing changes the page, at a size that can be read. */
export function markSeen(engine: Engine, page: number, objects: PageObject[], glyphs: Glyph[]): Sight {
  const { call } = engine;
  const pictures = objects.filter(({ type }) => type === OBJECT.image).map(({ handle }) => handle);
  const hasPictures = pictures.length > 0;
  // A long scan would not be listed in time if each page were drawn.
  if (glyphs.length === 0 && hasPictures) return { hasPictures, needsImage: true, hasOcr: false, hasUndrawn: false };

  const canvas = new Canvas(engine, page);
  for (const { handle, type } of objects) if (type === OBJECT.text) call.FPDFPageObj_SetIsActive(handle, 0);
  const bare = canvas.draw();
  const runs = [...new Set(glyphs.map(({ run }) => run))].filter((run) => isLegible(run, canvas.scale));
  const isUnpainted = ({ object }: Run): boolean => call.FPDFTextObj_GetTextRenderMode(object) === UNPAINTED;
  const painted = runs.filter((run) => !isUnpainted(run));
  markChanged(painted, glyphs, changesOf(engine, canvas, painted, bare));

  // Most OCR programs lay unpainted text over the scan. Some lay plain text under it, and then little else shows.
  const isScan = glyphs.filter(({ isSeen }) => isSeen).length < glyphs.length / 10;
  const unseen = runs.filter((run) => (isScan || isUnpainted(run)) && !run.glyphs.some(({ isSeen }) => isSeen));
  const ocr = onScannedInk(engine, canvas, unseen, pictures, bare);
  for (const glyph of ocr.flatMap((run) => run.glyphs)) glyph.isSeen = true;
  const undrawn = painted.filter((run) => markUndrawn(engine, run, canvas, bare));
  const letters = glyphs.filter(({ isSeen }) => isSeen).length;
  const needsImage = letters === 0
    ? hasPictures || canvas.marksIn(bare) > MARKS.alone
    : letters < FEW_LETTERS && canvas.marksIn(bare) > MARKS.besideText;
  return { hasPictures, needsImage, hasOcr: ocr.length > 0, hasUndrawn: undrawn.length > 0 };
}
