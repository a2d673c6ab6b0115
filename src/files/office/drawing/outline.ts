import { either, painted } from "../colour.ts";
import { all, find, type Node, wordsOf } from "../xml.ts";
import { type Setting, textLines } from "./text.ts";

const MAX_INDENT = 8;

/** SmartArt's points as a list, for a file that keeps no drawing of them. One that is joined to none is not drawn. */
export function outlineLines(model: Node | undefined, setting: Setting): string[] {
  const { theme, reading } = setting;
  const left = new Map(all(find(model, "ptLst"), "pt").map((point) => [point.attributes.modelId, point]));
  const links = all(find(model, "cxnLst"), "cxn").map(({ attributes }) => attributes)
    .filter(({ type = "parOf" }) => type === "parOf").sort((one, other) => Number(other.srcOrd) - Number(one.srcOrd));
  const bySource = Map.groupBy(links, ({ srcId }) => srcId);
  const accent = theme.named("accent1");
  const lines: string[] = [];
  const waiting = [...left].filter(([, { attributes }]) => attributes.type === "doc").map(([id]) => ({
    id,
    depth: -1,
  }));
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { id, depth } = next;
    const point = left.get(id);
    if (!point) continue;
    for (const { destId } of bySource.get(id) ?? []) waiting.push({ id: destId, depth: depth + 1 });
    left.delete(id);
    if (depth < 0) continue;
    // The layout decides whether a point gets a box, and boxes mostly have the theme's first colour.
    const fill = theme.fillIn(find(point, "spPr"));
    const back = fill ? painted(fill, setting.back) : either(setting.back, accent ? [accent] : "unknown");
    const text = textLines(find(point, "t"), { ...setting, back, ink: "unknown", lists: [undefined] }).join(" ");
    if (text !== "") lines.push(`${"  ".repeat(Math.min(depth, MAX_INDENT))}- ${text}`);
  }
  for (const point of left.values()) reading.hide(wordsOf(point));
  return lines;
}
