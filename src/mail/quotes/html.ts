import { type Element, isText } from "../dom.ts";
import type { Removal } from "../types.ts";
import { readHtmlLines } from "./html_lines.ts";
import { planRemoval } from "./plan.ts";

/**
 * Takes trailing quoted history and signatures out of `body`, in place, and says which it found. Inline answers,
 * forwarded mail and code stay, and a body is never stripped to nothing.
 */
export function stripQuotedHtml(body: Element, subject: string): Removal[] {
  const { lines, placed } = readHtmlLines(body);
  const { dropped, removed } = planRemoval(lines, subject);
  if (removed.length === 0) return removed;

  const droppedBefore = new Uint32Array(lines.length + 1);
  dropped.forEach((flag, index) => droppedBefore[index + 1] = droppedBefore[index]! + flag);

  for (let index = 0; index < placed.length;) {
    const { node, start, end, after } = placed[index]!;
    const count = droppedBefore[end]! - droppedBefore[start]!;
    const whole = count > 0 && count === end - start;
    if (whole) node.remove();
    else if (count > 0 && isText(node)) {
      node.data = node.data.split("\n").filter((_, offset) => !dropped[start + offset]).join("\n");
    }
    index = whole || count === 0 ? after : index + 1;
  }
  return removed;
}
