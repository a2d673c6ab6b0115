import type { Value } from "../css/values.ts";
import type { Style } from "./style.ts";

/** What `transform` and its kin do to a box. */
export interface Transform {
  readonly x: number;
  readonly y: number;
  /** The factor by which it shrinks or grows in its most squeezed direction. */
  readonly scale: number;
}

type Matrix = readonly [a: number, b: number, c: number, d: number, x: number, y: number];

const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];
const UNCHANGED: Transform = { x: 0, y: 0, scale: 1 };

function multiply([a, b, c, d, x, y]: Matrix, next: Matrix): Matrix {
  return [
    a * next[0] + c * next[1],
    b * next[0] + d * next[1],
    a * next[2] + c * next[3],
    b * next[2] + d * next[3],
    a * next[4] + c * next[5] + x,
    b * next[4] + d * next[5] + y,
  ];
}

/** A rotation about any axis, seen from the front. */
function rotation(axisX: number, axisY: number, axisZ: number, degrees: number): Matrix {
  const size = Math.hypot(axisX, axisY, axisZ);
  if (!size) return IDENTITY;
  const [x, y, z] = [axisX / size, axisY / size, axisZ / size];
  const [cos, sin] = [Math.cos(degrees * Math.PI / 180), Math.sin(degrees * Math.PI / 180)];
  return [
    cos + x * x * (1 - cos),
    x * y * (1 - cos) + z * sin,
    x * y * (1 - cos) - z * sin,
    cos + y * y * (1 - cos),
    0,
    0,
  ];
}

function matrixOf(name: string, values: readonly Value[], style: Style, width: number, height: number): Matrix {
  const args = values.filter((value) => value.kind !== "delim" && value.kind !== "ident");
  if (args.length === 0) return IDENTITY;
  const at = (index: number, whole: number = 1): number => style.pixels(args[index], whole) || 0;
  const slope = (index: number): number => Math.tan(at(index) * Math.PI / 180);
  switch (name) {
    case "matrix":
      return args.length === 6 ? [at(0), at(1), at(2), at(3), at(4), at(5)] : IDENTITY;
    case "matrix3d":
      return args.length === 16 ? [at(0), at(1), at(4), at(5), at(12), at(13)] : IDENTITY;
    case "translate":
    case "translate3d":
    case "translatex":
      return [1, 0, 0, 1, at(0, width), at(1, height)];
    case "translatey":
      return [1, 0, 0, 1, 0, at(0, height)];
    case "scale":
    case "scale3d":
      return [at(0), 0, 0, at(args.length > 1 ? 1 : 0), 0, 0];
    case "scalex":
      return [at(0), 0, 0, 1, 0, 0];
    case "scaley":
      return [1, 0, 0, at(0), 0, 0];
    case "rotate":
    case "rotatez":
    case "rotate3d":
      return args.length === 4 ? rotation(at(0), at(1), at(2), at(3)) : rotation(0, 0, 1, at(0));
    case "rotatex":
      return rotation(1, 0, 0, at(0));
    case "rotatey":
      return rotation(0, 1, 0, at(0));
    case "skew":
    case "skewx":
      return [1, slope(1), slope(0), 1, 0, 0];
    case "skewy":
      return [1, slope(0), 0, 1, 0, 0];
    default:
      return IDENTITY;
  }
}

/** Whether the element declares any transform. */
export function isTransformed(style: Style): boolean {
  const declares = (property: string): boolean => style.values(property).some((value) => value.kind !== "ident");
  return !style.isPlain && ["transform", "scale", "translate", "rotate"].some(declares);
}

/** The transform of a box of `width` by `height` pixels. */
export function transformOf(style: Style, width: number, height: number): Transform {
  if (!isTransformed(style)) return UNCHANGED;
  const steps = [
    { name: "translate", children: style.values("translate") },
    { name: `rotate${style.keyword("rotate")}`, children: style.values("rotate") },
    { name: "scale", children: style.values("scale") },
    ...style.values("transform"),
  ];
  const [a, b, c, d, x, y] = steps.map(({ name, children }) => matrixOf(name, children, style, width, height))
    .reduce(multiply);
  const turnedOver = a * d - b * c < 0 && steps.some(({ name }) => name.startsWith("rotate") && name !== "rotate");
  if (turnedOver && style.keyword("backface-visibility") === "hidden") return { x, y, scale: 0 };
  // The smaller singular value of the matrix.
  return { x, y, scale: Math.abs(Math.hypot(a + d, c - b) - Math.hypot(a - d, c + b)) / 2 || 0 };
}
