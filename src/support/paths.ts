import { isAbsolute, relative, sep } from "node:path";

/** Whether `path` is `folder` or lies under it, going by how both are written. */
export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return !isAbsolute(route) && route.split(sep)[0] !== "..";
}
