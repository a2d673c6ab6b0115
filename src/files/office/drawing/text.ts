import type { Reading } from "../../reading.ts";
import type { Part } from "../archive.ts";
import { BLACK, isLegible, type Paint, painted } from "../colour.ts";
import { linked, struck } from "../markdown.ts";
import { share, type Theme } from "../theme.ts";
import { all, find, type Node } from "../xml.ts";

/** What is known of the place where DrawingML's text stands. */
export interface Setting {
  reading: Reading;
  theme: Theme;
  /** The part that holds the text, through which its links are found. */
  part: Part;
  /** What lies behind the text. */
  back: Paint;
  /** The colour that the shape's or table's style gives to text. It outranks the last of `lists`. */
  ink?: Paint;
  /** The list styles that the text inherits, the one that wins first. The last is the presentation's default. */
  lists: (Node | undefined)[];
  /** In a sheet: whether the cell that a point of this range stands for is in a hidden row or column. */
  hidesPoint?(range: string, point: number): boolean;
}

const USUAL_SIZE = 1800;

function first<Found>(layers: (Node | undefined)[], read: (layer: Node | undefined) => Found): Found | undefined {
  return layers.map(read).find((found) => found !== undefined);
}

function runText(run: Node, levels: (Node | undefined)[], scale: number, setting: Setting): string {
  const { theme, reading, part } = setting;
  const own = find(run, "rPr");
  const layers = [own, ...levels.map((level) => find(level, "defRPr"))];
  const points = scale * Number(first(layers, (layer) => layer?.attributes.sz) ?? USUAL_SIZE) / 100;
  const ink = first(layers.slice(0, -1), (layer) => theme.fillIn(layer)) ?? setting.ink ??
    theme.fillIn(layers.at(-1)) ?? [theme.named("tx1") ?? BLACK];
  const highlight = theme.colourIn(find(own, "highlight"));
  const back = painted(highlight && [highlight], setting.back);
  const outline = theme.fillIn(find(own, "ln"));
  const text = find(run, "t")?.text ?? "";
  if (text.trim() === "" || isLegible(points, ink, back) || (outline && isLegible(points, outline, back))) {
    const isStruck = /^(?:sng|dbl)Strike$/.test(own?.attributes.strike ?? "");
    return linked(isStruck ? struck(text) : text, part.url(find(own, "hlinkClick")?.attributes.id));
  }
  reading.hide(text);
  return "";
}

/** The lines that show in a `txBody`, with a dash in front of each item of a list. */
export function textLines(body: Node | undefined, setting: Setting): string[] {
  const scale = share(find(body, "bodyPr", "normAutofit")?.attributes.fontScale) || 1;
  let number = 0;
  return all(body, "p").flatMap((paragraph) => {
    const own = find(paragraph, "pPr");
    const depth = Math.min(8, Math.max(0, Number(own?.attributes.lvl) || 0));
    const levels = [own, ...[find(body, "lstStyle"), ...setting.lists].map((list) => find(list, `lvl${depth + 1}pPr`))];
    const text = paragraph.children.map((child) => {
      if (child.name === "r" || child.name === "fld") return runText(child, levels, scale, setting);
      return child.name === "br" ? "\n" : "";
    }).join("").trim();
    setting.reading.endPassage();
    if (text === "") return [];
    const bullet = first(levels, (level) => level?.children.find(({ name }) => /^bu(?:None|Char|AutoNum)$/.test(name)));
    if (depth === 0) number = bullet?.name === "buAutoNum" ? number + 1 : 0;
    const marker = depth === 0 && number > 0 ? `${number + Number(bullet?.attributes.startAt ?? 1) - 1}.` : "-";
    return bullet && bullet.name !== "buNone" ? `${"  ".repeat(depth)}${marker} ${text}` : text;
  });
}
