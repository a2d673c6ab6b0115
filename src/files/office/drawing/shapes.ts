import type { Part } from "../archive.ts";
import { painted } from "../colour.ts";
import { GRAPHICS_NOT_SHOWN, graphicsIn, hideWithGraphics } from "../graphics.ts";
import { tableLines } from "../markdown.ts";
import { all, below, find, isTrue, type Node, wordsOf } from "../xml.ts";
import { linesOfChart } from "./chart.ts";
import { backOf, isOutOfSight, isSpeck } from "./layers.ts";
import { outlineLines } from "./outline.ts";
import { type Shape, shapesIn } from "./placement.ts";
import { type Setting, textLines } from "./text.ts";

/** Each shape is compared with every other. A diagram that a person can read has far fewer. */
const MAX_DIAGRAM_SHAPES = 500;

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

/** SmartArt keeps its points, and mostly a drawing of them too. The drawing is what has their colours and sizes. */
function diagramLines(model: Node, setting: Setting): string[] {
  const { part, theme, reading } = setting;
  const drawing = part.byId(below(model, "dataModelExt")[0]?.attributes.relId)?.takeOnce();
  const shapes = shapesIn(find(drawing, "spTree"), theme);
  if (shapes.length === 0) return outlineLines(model, setting);
  reading.judge(wordsOf(model));
  if (shapes.length > MAX_DIAGRAM_SHAPES) {
    reading.notes.add(`A diagram of more than ${MAX_DIAGRAM_SHAPES} shapes is not shown.`);
    return [];
  }
  return shapes.flatMap((shape, index) => {
    if (!isOutOfSight(shape, shapes.slice(index + 1))) {
      return shapeLines(shape, {
        ...setting,
        back: backOf(shape, shapes.slice(0, index), setting.back),
        lists: [undefined],
      });
    }
    reading.hide(wordsOf(shape.node));
    return [];
  });
}

/** The lines of the charts and SmartArt in a drawing that is in sight. */
export function graphicLines(drawing: Node, setting: Setting): string[] {
  return graphicsIn(drawing).flatMap(({ attributes: { id, dm } }) => {
    const part = setting.part.byId(id ?? dm);
    const root = part?.takeOnce();
    if (root?.name === "dataModel") return ["[Diagram]", ...diagramLines(root, setting)];
    const lines = part && linesOfChart(root, { ...setting, part });
    if (part && lines) {
      const back = painted(setting.theme.fillIn(find(root, "spPr")), setting.back);
      return lines.concat(
        part.related("chartUserShapes").flatMap((boxes) => looseShapeLines(boxes, { ...setting, back })),
      );
    }
    setting.reading.notes.add(GRAPHICS_NOT_SHOWN);
    setting.reading.judge(wordsOf(root));
    return [];
  });
}

/** The lines of a shape, table, chart or diagram that is in sight. */
export function shapeLines({ node, models, frame }: Shape, setting: Setting): string[] {
  if (graphicsIn(node).length > 0) {
    // On a worksheet the anchor has the size, and the frame has none.
    if (!isSpeck(frame) || setting.part.root?.name === "wsDr") return graphicLines(node, setting);
    hideWithGraphics(node, setting.part, setting.reading);
    return [];
  }
  const table = find(node, "graphic", "graphicData", "tbl");
  if (table) return gridLines(table, setting);
  const styled = setting.theme.colourIn(find(node, "style", "fontRef"));
  const lists = [...models.map((model) => find(model, "txBody", "lstStyle")), ...setting.lists];
  return textLines(find(node, "txBody"), { ...setting, lists, ink: styled && [styled] });
}

/** The lines of the text boxes and charts that float over a worksheet or a chart. */
export function looseShapeLines(
  part: Part,
  setting: Pick<Setting, "reading" | "theme" | "back" | "hidesPoint">,
): string[] {
  return (part.root?.children ?? []).flatMap((anchor) => shapesIn(anchor, setting.theme)).flatMap((shape) => {
    if (!shape.isHidden) {
      return shapeLines(shape, { ...setting, part, back: backOf(shape, [], setting.back), lists: [undefined] });
    }
    hideWithGraphics(shape.node, part, setting.reading);
    return [];
  });
}
