import type { Removal } from "../types.ts";
import { withoutEncodedFiles } from "./machine_text.ts";
import { linesToDrop, planRemoval } from "./plan.ts";
import { readTextLines } from "./text_lines.ts";

/**
 * Takes trailing quoted history, signatures and encoded files out of a plain-text body. Inline answers, forwarded mail
 * and code stay, and a body is never stripped to nothing.
 */
export function stripQuotedText(body: string, subject: string): { text: string; removed: Removal[] } {
  const text = withoutEncodedFiles(body);
  const rawLines = text.split("\n");
  const lines = readTextLines(rawLines);
  const { dropped, removed } = linesToDrop(lines, planRemoval(lines, subject));
  if (removed.length === 0) return { text, removed };
  const kept: string[] = [];
  let atGap = false;
  rawLines.forEach((raw, index) => {
    const blank = raw.trim() === "";
    // The blank lines on both sides of a removed part would otherwise pile up.
    if (!dropped[index] && !(atGap && blank && !kept.at(-1)?.trim())) kept.push(raw);
    atGap = dropped[index] === 1 || (atGap && blank);
  });
  return { text: kept.join("\n").trimEnd(), removed };
}
