import { isDeviceLine } from "./device_line.ts";
import { filledLines, isIntroduced, isRule, type Line, nextFilled, previousFilled, type Span } from "./line.ts";
import { countPlainWords, hasContact, isCode, isFooterText, isGreeting, isListItem, isProse } from "./prose.ts";

/** Most filled lines in a signature, by how sure its delimiter is. */
const MAX_LINES = { exact: 40, bare: 15 };
/** Only this many filled lines at the end of the sender's text are looked at. */
const SEARCH_LINES = 60;

const POSTSCRIPT = new RegExp(
  String.raw`^[*_(]?(?:p\.? ?(?:p\.? ?)?[sd]\b|n\.?b\b|edit:|update:|з\.?ы[.: ]|追伸|추신|又及|附言|` +
    String
      .raw`(?:oh,? and|oh,|also,|btw\b|by the way|one (?:more|last|other) thing|(?:i )?(?:almost |nearly )?forgot))`,
  "i",
);
/** A motto may ask a question, but it asks no favour. */
const REQUEST = /^(?:\p{L}+,? )?(?:can|could|would|will) (?:you|we) [^"]*\?$/iu;

/** Whether the dashes at `index` go on with a comment or a diff. "-- Ann" in a paragraph of its own is a sign-off. */
function continuesCode(lines: readonly Line[], index: number): boolean {
  const above = previousFilled(lines, index);
  const text = lines[above]?.text ?? "";
  const isSignedName = above < index - 1 && /^--(?: \p{Lu}[\p{L}.'-]*){1,3}$/u.test(text);
  return /^(?:-- |@@ )/.test(text) && !isSignedName;
}

/** Whether the lines under the delimiter at `span.start` are a signature, and not a further part of the message. */
function isSignatureBlock(lines: readonly Line[], span: Span): boolean {
  const exact = lines[span.start]!.mark === "delimiter";
  const block = filledLines(lines, span);
  if (block.length > MAX_LINES[exact ? "exact" : "bare"]) return false;
  if (block.length === 0) return true;
  const first = block[0]!;
  if (isCode(first) || continuesCode(lines, span.start)) return false;
  if (exact || isFooterText(first)) return true;
  if (isIntroduced(lines, span.start) || isListItem(first) || isProse(first)) return false;
  if (block.some(isFooterText)) return true;
  if (block.some(isCode)) return false;
  // A short heading over paragraphs is a section. A signature has at most a motto.
  return block.filter(isProse).length * 2 < block.length + (hasContact(first) ? 1 : 0);
}

/** Whether `line` is the "--" that stands above a signature. */
export function isDelimiter(line: Line): boolean {
  return (line.text === "--" || line.mark === "delimiter") && !line.literal;
}

/** The delimited signature that runs to the end of `span`, with any footer that has a delimiter of its own. */
function delimitedStart(lines: readonly Line[], span: Span): number {
  let start = span.end;
  for (let index = span.end - 1; index >= span.start; index--) {
    if (!isDelimiter(lines[index]!)) continue;
    const below = filledLines(lines, { start, end: span.end });
    const stacked = below.length === 0 || below.some(isFooterText) || lines[index]!.mark === "delimiter";
    // Bare dashes that come again are dividers between items.
    if (!stacked) return lines[start]!.mark === "delimiter" ? start : span.end;
    if (!isSignatureBlock(lines, { start: index, end: start })) break;
    start = index;
  }
  return start;
}

/** The last block in `span` that the client marked as the signature. People also type their message there. */
function markedSignature(lines: readonly Line[], span: Span): Span | undefined {
  const isMarked = (index: number): boolean => lines[index]!.mark === "signature";
  let end = span.end;
  while (end > span.start && !(isMarked(end - 1) && lines[end - 1]!.text)) end--;
  let start = end;
  while (start > span.start && (isMarked(start - 1) || lines[start - 1]!.text === "")) start--;
  const block = filledLines(lines, { start, end });
  if (block.length === 0) return undefined;
  if (start > span.start && isDelimiter(lines[start - 1]!)) return { start: start - 1, end };
  const fits = block.length > 1 && block.length <= MAX_LINES.bare && !isIntroduced(lines, start);
  return fits && !block.some(isProse) ? { start, end } : undefined;
}

/** Whether a later paragraph of a signature is something that the sender went on to type. A motto may pass for one. */
function isAfterthought(paragraph: readonly Line[]): boolean {
  const first = paragraph[0]!;
  const isSaying = first.indented || /^["“«'[]/.test(first.text) ||
    /^(?:--?|[—–~]) ?\p{Lu}/u.test(paragraph.at(-1)!.text);
  if (isSaying || paragraph.some(isFooterText) || /[|·•]/.test(first.text)) return false;
  const endsSentence = /(?:^| )[\p{Ll}\d]+[.!]$/u.test(first.text) && !hasContact(first);
  return isProse(first) || countPlainWords(first.text) >= (endsSentence ? 1 : 5);
}

/** What follows a further divider was added by a list or a company. */
function isDivider(line: Line): boolean {
  return isDelimiter(line) || /^[-_=*~#]{4}/.test(line.text);
}

/** The first line in `block` that is the sender's words again, or its end. */
function afterthoughtStart(lines: readonly Line[], block: Span): number {
  const first = nextFilled(lines, block.start + 1);
  let inFooter = false;
  for (let index = block.start; index < block.end; index++) {
    const line = lines[index]!;
    if (POSTSCRIPT.test(line.text) || REQUEST.test(line.text)) return index;
    if (index <= first || line.text === "") continue;
    inFooter ||= isDivider(line) || isFooterText(line);
    if (inFooter || lines[index - 1]!.text !== "" || line.mark === "signature") continue;
    let end = index;
    while (end < block.end && lines[end]!.text && !isDivider(lines[end]!)) end++;
    if (isAfterthought(lines.slice(index, end))) return index;
  }
  return block.end;
}

/** `block` without anything that the sender typed under the signature, which ends at a list's own delimiter. */
function withoutAfterthought(lines: readonly Line[], block: Span): Span[] {
  const start = afterthoughtStart(lines, block);
  let end = start;
  while (end < block.end && !isDelimiter(lines[end]!)) end++;
  return [{ start: block.start, end: start }, { start: end, end: block.end }].filter((span) => span.start < span.end);
}

/** Whether the message was typed into the signature, since there is none above `block`. */
function holdsMessage(lines: readonly Line[], block: Span): boolean {
  const above = filledLines(lines, { start: 0, end: block.start });
  if (above.length > 0) return above.every(isGreeting);
  return filledLines(lines, block).some((line) => isProse(line) && !isFooterText(line));
}

function deviceLines(lines: readonly Line[], span: Span): Span[] {
  const found: Span[] = [];
  for (let index = span.start; index < span.end; index++) {
    const below = index + 1 < span.end ? lines[index + 1]!.text : "";
    const standsAlone = below === "" || below === "--" || isRule(below) || POSTSCRIPT.test(below);
    const { text, literal } = lines[index]!;
    if (text && standsAlone && !literal && isDeviceLine(text) && !isIntroduced(lines, index)) {
      found.push({ start: index, end: index + 1 });
    }
  }
  return found;
}

/** The signatures and app lines at the end of `section`, a stretch of the sender's own lines. */
export function findSignatures(lines: readonly Line[], section: Span): Span[] {
  let start = section.end;
  for (let seen = 0; start > section.start && seen < SEARCH_LINES; start--) if (lines[start - 1]!.text) seen++;
  const tail: Span = { start, end: section.end };
  // The client knows where its signature ends, so no delimiter above that point can claim what follows.
  const marked = markedSignature(lines, tail);
  const delimited = {
    start: delimitedStart(lines, { start: marked?.end ?? tail.start, end: tail.end }),
    end: tail.end,
  };
  const blocks = (marked ? [marked, delimited] : [delimited])
    .filter((block) => block.start < block.end && !holdsMessage(lines, block));
  return [...blocks.flatMap((block) => withoutAfterthought(lines, block)), ...deviceLines(lines, tail)];
}
