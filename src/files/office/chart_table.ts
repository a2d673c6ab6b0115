import type { Reading } from "../reading.ts";
import { gathered, tableLines } from "./markdown.ts";

/** A column of a chart's data: its categories, or one series. Its texts go by the number of the point. */
export interface Column {
  name: string;
  texts: Map<number, string>;
}

/** A chart with more points shows a trend, and no figure could be read off it. */
const MAX_POINTS = 1000;

/** A chart as its title, the titles of its axes, and a table of what it plots. */
export function chartLines(title: string, axes: string[], columns: Column[], reading: Reading): string[] {
  const rows = new Map([[-1, new Map(columns.map(({ name }, index) => [index, name]))]]);
  for (const [index, { texts }] of columns.entries()) {
    for (const [point, text] of texts) {
      if (point >= MAX_POINTS) reading.notes.add(`Only the first ${MAX_POINTS} points of a chart are shown.`);
      else if (point >= 0) rows.set(point, (rows.get(point) ?? new Map()).set(index, text));
    }
  }
  const ordered = [...rows].sort(([one], [other]) => one - other).map(([_point, cells]) => cells);
  const named = axes.filter(Boolean).map((axis) => `Axis: ${axis}`);
  return ["", `[Chart] ${title}`.trimEnd(), ...named, ...gathered(tableLines(ordered)), ""];
}
