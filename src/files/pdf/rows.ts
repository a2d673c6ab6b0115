import type { Glyph } from "./glyphs.ts";

/** Sorts glyphs into rows, each from left to right. A row's baselines lie within `slack` font sizes of one another. */
export function rowsOf(glyphs: Glyph[], slack: number): Glyph[][] {
  const rows: Glyph[][] = [];
  const sorted = glyphs.toSorted((one, other) => one.run.angle - other.run.angle || one.baseline - other.baseline);
  for (const glyph of sorted) {
    const last = rows.at(-1)?.at(-1);
    const isLevel = last?.run.angle === glyph.run.angle &&
      glyph.baseline - last.baseline <= slack * Math.min(glyph.run.size, last.run.size);
    if (isLevel) rows.at(-1)!.push(glyph);
    else rows.push([glyph]);
  }
  return rows.map((row) => row.sort((one, other) => one.start - other.start));
}

/** Parts a list between each two neighbours that do not belong together. */
export function stretchesOf<Item>(items: Item[], belong: (one: Item, next: Item) => boolean): Item[][] {
  const stretches: Item[][] = [];
  items.forEach((item, index) => {
    if (index > 0 && belong(items[index - 1]!, item)) stretches.at(-1)!.push(item);
    else stretches.push([item]);
  });
  return stretches;
}
