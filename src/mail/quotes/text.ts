import type { Removal } from "../types.ts";

/** Takes trailing quoted lines out of a body. */
export function stripQuotedText(
  text: string,
  _subject: string,
  _format: "text" | "markdown",
): { text: string; removed: Removal[] } {
  const lines = text.split("\n");
  const last = lines.findLastIndex((line) => line.trim() !== "" && !line.startsWith(">"));
  if (last < 1 || !lines[last]!.trimEnd().endsWith("wrote:")) return { text, removed: [] };
  return { text: lines.slice(0, last).join("\n").trimEnd(), removed: ["quoted_history"] };
}
