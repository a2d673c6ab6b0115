import type { Part } from "../archive.ts";
import type { Paint } from "../colour.ts";
import type { Theme } from "../theme.ts";
import { below, find, isTrue, type Node } from "../xml.ts";

/** A rectangle on a slide. */
export interface Frame {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** What something on a slide does to the things under and over it. */
export interface Layer {
  frame?: Frame;
  fill?: Paint;
  isHidden: boolean;
  /** Whether it is a picture or a rectangle, which fills its whole frame. */
  fillsFrame: boolean;
}

/** A shape, picture or table, with what it inherits worked out. */
export interface Shape extends Layer {
  node: Node;
  /** The placeholders of the layout and the master that it takes its look from. */
  models: Node[];
  /** The kind of placeholder that it is, if it is one. */
  role?: string;
}

/** The master has one title and one body, for all the kinds of placeholder that layouts have. */
const MASTER_ROLES = new Map([["ctrTitle", "title"], ["subTitle", "body"], ["obj", "body"]]);

function placeholderOf(shape: Node): Node["attributes"] | undefined {
  return find(shape.children[0], "nvPr", "ph")?.attributes;
}

function roleOf(shape: Node): string | undefined {
  const placeholder = placeholderOf(shape);
  const type = placeholder && (placeholder.type ?? "obj");
  return MASTER_ROLES.get(type ?? "") ?? type;
}

/** The root of the shapes of a slide, layout or master. */
export function treeOf(part: Part | undefined): Node | undefined {
  return find(part?.root, "cSld", "spTree");
}

function modelsOf(shape: Node, [layout, master]: (Part | undefined)[]): Node[] {
  const role = roleOf(shape);
  if (!role) return [];
  const index = placeholderOf(shape)?.idx;
  const withRole = (part: Part | undefined) => below(treeOf(part), "sp").find((model) => roleOf(model) === role);
  const withIndex = below(treeOf(layout), "sp").find((model) => index && placeholderOf(model)?.idx === index);
  return [withIndex ?? withRole(layout), withRole(master)].filter((model) => model !== undefined);
}

function frameIn(transform: Node | undefined, corner: string = "off", extent: string = "ext"): Frame | undefined {
  const { x, y } = find(transform, corner)?.attributes ?? {};
  const { cx, cy } = find(transform, extent)?.attributes ?? {};
  return x && y && cx && cy ? { x: Number(x), y: Number(y), width: Number(cx), height: Number(cy) } : undefined;
}

/** A group measures its members in a space of its own. */
function outOfGroup(frame: Frame | undefined, group: Node): Frame | undefined {
  const transform = find(group, "grpSpPr", "xfrm");
  const [outer, inner] = [frameIn(transform), frameIn(transform, "chOff", "chExt")];
  if (!frame || !outer || !inner) return frame;
  const [across, down] = [inner.width ? outer.width / inner.width : 1, inner.height ? outer.height / inner.height : 1];
  const [x, y] = [outer.x + (frame.x - inner.x) * across, outer.y + (frame.y - inner.y) * down];
  return { x, y, width: frame.width * across, height: frame.height * down };
}

/** The shapes in a tree or group, from back to front. `parents` are the layout and the master. */
export function shapesIn(tree: Node | undefined, theme: Theme, parents: (Part | undefined)[] = []): Shape[] {
  return tree?.children.flatMap((node): Shape[] => {
    const isHidden = isTrue(find(node.children[0], "cNvPr")?.attributes.hidden);
    if (node.name === "grpSp") {
      return shapesIn(node, theme, parents).map((shape) => ({
        ...shape,
        frame: outOfGroup(shape.frame, node),
        fill: find(shape.node, "spPr", "grpFill") ? theme.fillIn(find(node, "grpSpPr")) : shape.fill,
        isHidden: isHidden || shape.isHidden,
      }));
    }
    if (!/^(?:sp|pic|graphicFrame)$/.test(node.name)) return [];
    const models = modelsOf(node, parents);
    const sources = [node, ...models];
    const frame = sources.map((source) => frameIn(find(source, "spPr", "xfrm") ?? find(source, "xfrm"))).find(Boolean);
    const fill = node.name === "pic" ? "unknown" : sources.map((source) => theme.fillOfShape(source)).find(Boolean);
    const fillsFrame = fill === "unknown"
      ? below(node, "alphaModFix").every(({ attributes }) => !attributes.amt)
      : /^(?:round)?rect$/i.test(find(node, "spPr", "prstGeom")?.attributes.prst ?? "");
    return [{ node, models, role: roleOf(node), frame, fill, isHidden, fillsFrame }];
  }) ?? [];
}

/** The share of `frame` that lies inside `other`. A frame with no width or height counts as a line or point. */
export function shareInside(frame: Frame, other: Frame): number {
  const along = (start: number, length: number, otherStart: number, otherLength: number): number => {
    const overlap = Math.min(start + length, otherStart + otherLength) - Math.max(start, otherStart);
    return overlap < 0 ? 0 : length > 0 ? overlap / length : 1;
  };
  return along(frame.x, frame.width, other.x, other.width) * along(frame.y, frame.height, other.y, other.height);
}
