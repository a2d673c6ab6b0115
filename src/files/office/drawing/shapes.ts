import type { Part } from "../archive.ts";
import { either, type Paint, painted } from "../colour.ts";
import { tableLines } from "../markdown.ts";
import { all, below, find, isTrue, type Node, wordsOf } from "../xml.ts";
import { type Shape, shapesIn, shareInside } from "./placement.ts";
import { type Setting, textLines } from "./text.ts";

/** A shape under less than this share of a text's frame is not what the text stands on. */
const SLIGHTEST_BACKGROUND = 0.1;
const NEARLY_ALL = 0.95;

/** What lies behind a shape's text, given the shapes under it. */
export function backOf({ frame, fill }: Shape, under: Shape[], ground: Paint): Paint {
  let back = ground;
  for (const other of under) {
    const share = frame && other.frame && !other.isHidden ? shareInside(frame, other.frame) : 0;
    if (share >= NEARLY_ALL) back = painted(other.fill, back);
    else if (share >= SLIGHTEST_BACKGROUND && other.fill) back = either(back, painted(other.fill, back));
  }
  return painted(fill, back);
}

/** Whether a picture or an opaque rectangle lies over the whole of a shape. */
export function isCovered({ frame }: Shape, above: Shape[]): boolean {
  return above.some(({ node, fill, frame: other, isHidden }) => {
    if (!frame || !other || !fill || isHidden || shareInside(frame, other) < NEARLY_ALL) return false;
    if (fill === "unknown") return below(node, "alphaModFix").every(({ attributes }) => !attributes.amt);
    return fill.every(({ a }) => a >= NEARLY_ALL) &&
      /^(?:round)?rect$/i.test(find(node, "spPr", "prstGeom")?.attributes.prst ?? "");
  });
}

/** PowerPoint's table styles are mostly not in the file. They set the colours of the rows and columns that stand out. */
function gridLines(table: Node, setting: Setting): string[] {
  const properties = find(table, "tblPr");
  const has = (name: string): boolean => isTrue(properties?.attributes[name]);
  const isStyled = find(properties, "tableStyleId") !== undefined;
  const rows = all(table, "tr").map((row, index, rows) =>
    new Map(
      all(row, "tc").map((cell, column) => {
        if (isTrue(cell.attributes.hMerge) || isTrue(cell.attributes.vMerge)) {
          setting.reading.hide(wordsOf(cell));
          return [column, ""];
        }
        const standsOut = isStyled && (has("firstRow") && index === 0 || has("firstCol") && column === 0 ||
          has("lastRow") && index === rows.length - 1);
        const back = painted(setting.theme.fillIn(find(cell, "tcPr")), standsOut ? "unknown" : setting.back);
        const ink = isStyled ? "unknown" : undefined;
        return [column, textLines(find(cell, "txBody"), { ...setting, back, ink }).join("\n")];
      }),
    )
  );
  return ["", ...tableLines(rows), ""];
}

/** The lines of a shape or table that is in sight. */
export function shapeLines({ node, models }: Shape, setting: Setting): string[] {
  const table = find(node, "graphic", "graphicData", "tbl");
  if (table) return gridLines(table, setting);
  const styled = setting.theme.colourIn(find(node, "style", "fontRef"));
  const lists = [...models.map((model) => find(model, "txBody", "lstStyle")), ...setting.lists];
  return textLines(find(node, "txBody"), { ...setting, lists, ink: styled && [styled] });
}

/** The lines of the text boxes that float over a worksheet. */
export function looseShapeLines(part: Part, setting: Pick<Setting, "reading" | "theme" | "back">): string[] {
  return (part.root?.children ?? []).flatMap((anchor) => shapesIn(anchor, setting.theme)).flatMap((shape) => {
    if (!shape.isHidden) {
      return shapeLines(shape, { ...setting, part, back: backOf(shape, [], setting.back), lists: [undefined] });
    }
    setting.reading.hide(wordsOf(shape.node));
    return [];
  });
}
