import { HTML } from "../css/defaults.ts";
import { type Element, isText, Node, type Text } from "../dom.ts";
import type { Removal } from "../types.ts";
import type { Appearances } from "../visibility/appearance.ts";
import { findColouredAnswers } from "./coloured_answers.ts";
import { type Placed, readHtmlLines } from "./html_lines.ts";
import { linesToDrop, planRemoval } from "./plan.ts";

function removeLines(placed: readonly Placed[], dropped: Uint8Array): void {
  const droppedBefore = new Uint32Array(dropped.length + 1);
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
}

/** Markdown has no colours, and without some mark an answer would read as the other person's words. */
function embolden(text: Text): void {
  const bold = new Node("b", "", HTML);
  text.parentNode!.insertBefore(bold, text);
  text.remove();
  bold.insertBefore(text, null);
}

/**
 * Takes trailing quoted history and signatures out of `body`, in place, and says which it found. Inline answers,
 * forwarded mail and code stay, and a body is never stripped to nothing. `appearances` give the colours of answers.
 */
export function stripQuotedHtml(body: Element, subject: string, appearances: Appearances = new Map()): Removal[] {
  const { lines, placed } = readHtmlLines(body);
  const plan = planRemoval(lines, subject);
  const answers = plan.answered ? findColouredAnswers(lines, plan.answered, appearances) : [];
  answers.forEach(embolden);
  const { dropped, removed } = linesToDrop(lines, answers.length > 0 ? { ...plan, history: [] } : plan);
  if (removed.length > 0) removeLines(placed, dropped);
  return removed;
}
