import { identOf, split, type Value } from "../css/values.ts";
import type { Style } from "./style.ts";

/** A box or opening that is at most this many pixels across shows nothing that can be read. */
export const SLIVER = 4;

/** The opening of `rect(top, right, bottom, left)`, where `auto` is the edge of the box. */
function rectSize(values: readonly Value[], style: Style, width: number, height: number): [number, number] {
  const edges = values.filter((value) => value.kind !== "delim");
  const edge = (index: number, whole: number, auto: number): number =>
    identOf(edges[index]) === "auto" ? auto : style.pixels(edges[index], whole);
  return [edge(1, width, width) - edge(3, width, 0), edge(2, height, height) - edge(0, height, 0)];
}

function polygonSize(values: readonly Value[], style: Style, width: number, height: number): [number, number] {
  const points = split(values, ",").filter((point) => point.length === 2)
    .map(([x, y]) => [style.pixels(x, width), style.pixels(y, height)] as const);
  let [area, left, right] = [0, Infinity, -Infinity];
  points.forEach(([x, y], index) => {
    const [nextX, nextY] = points[(index + 1) % points.length]!;
    area += (x * nextY - nextX * y) / 2;
    [left, right] = [Math.min(left, x), Math.max(right, x)];
  });
  return [right - left, Math.abs(area) / (right - left)];
}

/** The width and height of what a basic shape leaves open. NaN where that is not known. */
function shapeSize({ name, children }: Value, style: Style, width: number, height: number): [number, number] {
  const end = children.findIndex((value) => identOf(value) === "round" || identOf(value) === "at");
  const args = end < 0 ? children : children.slice(0, end);
  const across = (value: Value | undefined): number => style.pixels(value, width);
  const down = (value: Value | undefined): number => style.pixels(value, height);
  if (name === "inset") {
    const [top, right = top, bottom = top, left = right] = args;
    return [width - across(left) - across(right), height - down(top) - down(bottom)];
  }
  if (name === "circle") return [2 * across(args[0]), NaN];
  if (name === "ellipse") return [2 * across(args[0]), 2 * down(args[1])];
  if (name === "xywh") return [across(args[2]), down(args[3])];
  if (name === "rect") return rectSize(args, style, width, height);
  if (name === "polygon") return polygonSize(args, style, width, height);
  // A path that never draws past its starting point has no inside.
  return name === "path" && !/[1-9]/.test(args.at(-1)?.text ?? "1") ? [0, 0] : [NaN, NaN];
}

/** Whether `clip` or `clip-path` leaves no more than a sliver of a box that is about `width` by `height` pixels. */
export function isClippedAway(style: Style, width: number, height: number): boolean {
  if (style.isPlain) return false;
  const shapes = [...style.values("clip-path"), ...(style.isAbsolute ? style.values("clip") : [])];
  return shapes.some((shape) =>
    shape.kind === "function" && shapeSize(shape, style, width, height).some((size) => size <= SLIVER)
  );
}
