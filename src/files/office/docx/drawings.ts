import { SMALLEST_POINTS } from "../../legible.ts";
import { either, fromHex, namedColour, type Paint, painted, WHITE } from "../colour.ts";
import { graphicLines } from "../drawing/shapes.ts";
import { EMU_A_POINT, graphicsIn, hideWithGraphics } from "../graphics.ts";
import { all, below, find, isTrue, type Node } from "../xml.ts";
import type { Scope } from "./scope.ts";

/** A text box. It has no scope where it is out of sight. */
interface TextBox {
  drawing: Node;
  content: Node;
  scope?: Scope;
}

/** A shape that is narrower than this, in points, is no background for a line of text. */
export const NARROWEST_BACKGROUND = 100;
/** Shapes in DrawingML, then in the older VML. */
const SHAPES = ["wsp", "pic", "shape", "rect", "roundrect", "oval"];
export const POINTS_A_UNIT: Record<string, number> = { pt: 1, in: 72, cm: 28.35, mm: 2.835, px: 0.75, pc: 12 };

/** Where a drawing lies, in points. A measure that is not given is NaN, which passes every check. */
function placeOf(drawing: Node): { width: number; height: number; offsets: number[]; isHidden: boolean } {
  const [frame] = drawing.children.filter(({ name }) => name !== "shapetype");
  if (drawing.name === "drawing") {
    const { cx, cy } = find(frame, "extent")?.attributes ?? {};
    const offsets = ["positionH", "positionV"].map((axis) =>
      Number(find(frame, axis, "posOffset")?.text) / EMU_A_POINT
    );
    const isHidden = isTrue(find(frame, "docPr")?.attributes.hidden);
    return { width: Number(cx) / EMU_A_POINT, height: Number(cy) / EMU_A_POINT, offsets, isHidden };
  }
  const style = new Map(
    frame?.attributes.style?.replace(/\s/g, "").split(";").map((each) => each.split(":") as [string, string]),
  );
  const points = (name: string): number => {
    const value = style.get(name) ?? "";
    return parseFloat(value) * (POINTS_A_UNIT[value.slice(-2)] ?? 1);
  };
  const offsets = ["margin-left", "margin-top", "left", "top"].map(points);
  return { width: points("width"), height: points("height"), offsets, isHidden: style.get("visibility") === "hidden" };
}

function fillOf(shape: Node, { styles }: Scope): Paint | undefined {
  if (shape.name === "pic" || find(shape, "imagedata")) return "unknown";
  if (shape.name === "wsp") return styles.theme.fillOfShape(shape);
  const { filled = "t", fillcolor } = shape.attributes;
  return filled.startsWith("f") ? undefined : [fromHex(fillcolor) ?? namedColour(fillcolor?.split(" ")[0]) ?? WHITE];
}

/** The look that a shape's style gives to its text, as run properties. */
function textStyleOf(shape: Node): Node | undefined {
  const reference = find(shape, "style", "fontRef");
  const holder = (name: string, child: Node): Node => ({ name, attributes: {}, children: [child], text: "" });
  return reference?.children[0] && holder("rPr", holder("textFill", { ...reference, name: "solidFill" }));
}

/** The width and height of a plain, opaque rectangle that lies in front of its paragraph from its first letter on. */
function coverOf(drawing: Node, scope: Scope): { width: number; height: number } | undefined {
  const anchor = find(drawing, "anchor");
  const shape = find(anchor, "graphic", "graphicData", "wsp");
  if (!shape || !find(anchor, "wrapNone") || isTrue(anchor?.attributes.behindDoc)) return undefined;
  const fill = fillOf(shape, scope);
  const isOpaque = Array.isArray(fill) && fill.every(({ a }) => a === 1) &&
    find(shape, "spPr", "prstGeom")?.attributes.prst === "rect";
  const origins = ["positionH", "positionV"].map((axis) => find(anchor, axis)?.attributes.relativeFrom).join();
  const { width, height, offsets: [left = NaN, top = NaN], isHidden } = placeOf(drawing);
  const isAtStart = /^(?:column|margin),paragraph$/.test(origins) && left <= SMALLEST_POINTS && top <= SMALLEST_POINTS;
  return isOpaque && isAtStart && !isHidden ? { width: width + left, height: height + top } : undefined;
}

/** Whether `text` fits under a shape. Its extent is estimated at half of `points` a letter. */
export function fitsUnder(
  cover: { width: number; height: number },
  text: string,
  points: number,
  pageSize: number,
): boolean {
  const lengths = text.split("\n").map(({ length }) => length * points / 2);
  // The text of a page takes up about half of its longer side.
  const lineWidth = pageSize / 2;
  const lines = lengths.reduce((sum, length) => sum + Math.ceil(length / lineWidth), 0);
  return cover.height >= lines * points && lengths.every((length) => cover.width >= Math.min(length, lineWidth));
}

/** Whether a shape of a paragraph covers `text`. */
export function isCovered(paragraph: Node, text: string, points: number, scope: Scope): boolean {
  return all(paragraph, "r").flatMap((run) => all(run, "drawing")).some((drawing) => {
    const cover = coverOf(drawing, scope);
    return cover && fitsUnder(cover, text, points, scope.pageSize);
  });
}

function isOffPage(drawing: Node, { pageSize }: Scope): boolean {
  const { width, height, offsets, isHidden } = placeOf(drawing);
  return isHidden || width < SMALLEST_POINTS || height < SMALLEST_POINTS ||
    offsets.some((offset) => Math.abs(offset) > pageSize);
}

/** The lines of a paragraph's charts and SmartArt. `present` has the drawings of the runs that are there. */
export function graphicsOf(paragraph: Node, present: Node[], scope: Scope): string[] {
  const { reading, part, back, styles: { theme } } = scope;
  return below(paragraph, "drawing").filter((drawing) => graphicsIn(drawing).length > 0).flatMap((drawing) => {
    if (present.includes(drawing) && !isOffPage(drawing, scope)) {
      return graphicLines(drawing, { reading, theme, part, back, lists: [undefined] });
    }
    hideWithGraphics(drawing, part, reading);
    return [];
  });
}

/**
 * The text boxes of a paragraph, and what may lie behind its own text. Word's layout is not worked out, so a floating
 * shape counts as a possible background for the paragraph that it is anchored in, and for no other.
 */
export function floatsOf(paragraph: Node, scope: Scope): { behind: Paint; textBoxes: TextBox[] } {
  let behind = scope.back;
  const shapes = below(paragraph, "drawing", "pict").flatMap((drawing) => {
    const isGone = isOffPage(drawing, scope);
    const isBackground = !isGone && placeOf(drawing).width >= NARROWEST_BACKGROUND;
    return below(drawing, ...SHAPES).map((shape) => {
      const [fill, [content]] = [fillOf(shape, scope), below(shape, "txbxContent")];
      const isInLine = find(drawing, "inline") && (shape.name === "pic" || content);
      if (isBackground && !isInLine && !content?.children.some((block) => find(block, "r"))) {
        behind = either(behind, painted(fill, scope.back));
      }
      return { drawing, shape, fill, content, isGone };
    });
  });
  const textBoxes = shapes.flatMap(({ drawing, shape, fill, content, isGone }) => {
    const inside = { ...scope, back: painted(fill, behind), inherited: [textStyleOf(shape)] };
    return content ? { drawing, content, scope: isGone ? undefined : inside } : [];
  });
  return { behind, textBoxes };
}
