import { once } from "./once.ts";

const GAP = " […] ";
const HEAD_SHARE = 0.6;
/** How far around a cut to look for the edges of a character. No real grapheme is this long. */
const GRAPHEME_WINDOW = 64;

/** Made on first use, since it loads Unicode tables that a start has no need of. */
const segmenter = once(() => new Intl.Segmenter());

/** The start and end of the character, as a person counts them, that holds the code unit at `index`. */
function characterAround(text: string, index: number): [number, number] {
  let from = Math.max(0, index - GRAPHEME_WINDOW);
  if (from > 0 && text.codePointAt(from - 1)! > 0xffff) from--;
  // Flags pair up from the start of their run, so the window must not open inside one.
  while (from >= 2 && /^\p{Regional_Indicator}$/u.test(text.slice(from - 2, from))) from -= 2;
  const found = segmenter().segment(text.slice(from, index + GRAPHEME_WINDOW)).containing(index - from)!;
  const start = from + found.index;
  const end = start + found.segment.length;
  return [start, text.codePointAt(end - 1)! > 0xffff ? end + 1 : end];
}

/** The nearest place at or before `index` where `text` can be cut without splitting a character. */
export function boundaryBefore(text: string, index: number): number {
  if (index <= 0) return 0;
  return index >= text.length ? text.length : characterAround(text, index)[0];
}

function boundaryAfter(text: string, index: number): number {
  if (index >= text.length) return text.length;
  const [start, end] = characterAround(text, index);
  return start === index ? index : end;
}

/** Cuts the middle out of `text`, keeping 60% head and 40% tail, so that it is at most `maxChars` long. */
export function cutMiddle(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const room = Math.floor(maxChars) - GAP.length;
  if (room <= 0) return text.slice(0, boundaryBefore(text, Math.floor(maxChars)));
  const headLength = Math.ceil(room * HEAD_SHARE);
  const head = text.slice(0, boundaryBefore(text, headLength));
  const tail = text.slice(boundaryAfter(text, text.length - (room - headLength)));
  return head.trimEnd() + GAP + tail.trimStart();
}

/** Cuts the end off `text`, with an ellipsis, so that it is at most `maxChars` long. */
export function cutEnd(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : text.slice(0, boundaryBefore(text, maxChars - 1)) + "…";
}
