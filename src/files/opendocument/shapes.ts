import { SMALLEST_POINTS } from "../legible.ts";
import type { Frame, Layer } from "../office/drawing/placement.ts";
import { EMU_A_POINT } from "../office/graphics.ts";
import { find, type Node } from "../office/xml.ts";
import { SHAPE } from "./inline.ts";
import type { Scope } from "./scope.ts";
import { overlaid, points, type Properties } from "./styles.ts";

/** A shape or frame, with what it inherits worked out. Its frame is measured as Office measures one. */
export interface Shape extends Layer {
  node: Node;
  graphic: Properties;
  look: Properties;
}

const STEP = /(rotate|translate) ?\( ?([^\s,)]+)[\s,]*([^\s)]*) ?\)/g;

/** The box around a shape. One that is turned gives its place in a transform. */
function frameOf({ attributes }: Node): Frame | undefined {
  const at = (name: string): number => points(attributes[name]);
  const [x, y] = [at("x") || 0, at("y") || 0];
  let corners = attributes.x1
    ? [[at("x1"), at("y1")], [at("x2"), at("y2")]]
    : [0, at("width")].flatMap((across) => [0, at("height") || 0].map((down) => [x + across, y + down]));
  for (const [, step, first = "", second] of (attributes.transform ?? "").slice(0, 300).matchAll(STEP)) {
    const [cos, sin] = [Math.cos(Number(first)), Math.sin(Number(first))];
    corners = corners.map(([x = 0, y = 0]) =>
      step === "rotate" ? [x * cos + y * sin, y * cos - x * sin] : [x + points(first), y + (points(second) || 0)]
    );
  }
  const [xs = [], ys = []] = [0, 1].map((axis) => corners.map((corner) => corner[axis]! * EMU_A_POINT));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const frame = { x: left, y: top, width: Math.max(...xs) - left, height: Math.max(...ys) - top };
  return Number.isNaN(frame.width + frame.height) ? undefined : frame;
}

/** The shapes among `nodes` and in their groups, from back to front. */
export function shapesIn(nodes: Node[], scope: Scope, isGroupHidden: boolean = false): Shape[] {
  const { styles, hiddenLayers } = scope;
  return nodes.flatMap((node): Shape[] => {
    const { display = "always", layer, "style-name": style, "text-style-name": textStyle } = node.attributes;
    const isHidden = isGroupHidden || /^(?:none|printer)$/.test(display) || hiddenLayers.has(layer);
    if (node.name === "g" || node.name === "a") return shapesIn(node.children, scope, isHidden);
    if (!SHAPE.test(node.name)) return [];
    const family = styles.get("presentation", style) ? "presentation" : "graphic";
    const graphic = styles.of(family, style, "graphic");
    const look = [styles.of(family, style, "text"), styles.of("paragraph", textStyle, "text")]
      .reduce(overlaid, styles.defaults("graphic", "text"));
    const isFilled = /^(?:custom-shape|rect|ellipse|circle|polygon|regular-polygon|caption)$/.test(node.name);
    const isPicture = find(node, "image") !== undefined && !find(node, "table") && !find(node, "object");
    const usual = isFilled ? { fill: "solid", ...styles.defaults("graphic", "graphic") } : {};
    const hasInside = !/^(?:line|polyline|connector|measure)$/.test(node.name);
    const fill = isPicture ? "unknown" : hasInside ? styles.fillIn({ ...usual, ...graphic }) : undefined;
    const outline = find(node, "enhanced-geometry")?.attributes.type ?? node.name;
    const fillsFrame = /^(?:frame|(?:ooxml-|round-)?(?:round)?rect(?:angle)?)$/i.test(outline) &&
      !node.attributes.transform && (fill !== "unknown" || parseFloat(graphic["image-opacity"] ?? "100") === 100);
    return [{ node, graphic, look, fill, fillsFrame, isHidden, frame: frameOf(node) }];
  });
}

/** Whether a shape in a text or on a sheet is switched off, too small for its text, or further than `reach` away. */
export function isGone({ node, isHidden }: Shape, reach: number): boolean {
  const { x, y, width, height } = node.attributes;
  const grows = find(node, "text-box")?.attributes["min-height"] !== undefined;
  return isHidden || points(width) < SMALLEST_POINTS || (points(height) < SMALLEST_POINTS && !grows) ||
    [x, y].some((offset) => Math.abs(points(offset)) > reach);
}
