import { attributionEndingAt } from "./attribution.ts";
import { type Line, nextFilled } from "./line.ts";

/** What people and forums quote with in place of ">": a sign, or the author's name in front of a ">". */
const MARK = /^(?:[=-]>|[|#:)\]}%!+~=$]|\p{L}{1,12}>)/u;
/** Gnus starts its attribution with ">>>>>", and the lines under it with the author's name. */
const GNUS_DEPTH = 5;

/** The mark that the lines under the attribution that ends at `last` are quoted with, if there is one. */
function markUnder(lines: readonly Line[], last: number): string | undefined {
  const first = nextFilled(lines, last + 1);
  const { text = "", depth, literal } = lines[first] ?? {};
  const mark = MARK.exec(text)?.[0];
  if (!mark || depth !== 0 || literal) return undefined;
  const rest = text.slice(mark.length);
  const isRepeated = lines[nextFilled(lines, first + 1)]?.text.startsWith(mark);
  if (!isRepeated && !rest.startsWith(" ")) return undefined;
  return attributionEndingAt(lines, last) ? mark : undefined;
}

/**
 * Reads lines that start with another mark than ">" as quoted. Tables, prompts and comments start with such marks too,
 * so one counts only from where it stands right under an attribution.
 */
export function readOtherQuoteMarks(lines: readonly Line[]): void {
  let mark: string | undefined;
  lines.forEach((line, index) => {
    if ((line.depth > 0 && line.depth !== GNUS_DEPTH) || line.literal || line.text === "") return;
    if (mark && line.depth === 0 && line.text.startsWith(mark)) {
      Object.assign(line, { text: line.text.slice(mark.length).trim(), depth: 1, cited: true });
    } else mark ??= markUnder(lines, index);
  });
}
