import { boundaryBefore } from "../support/cut.ts";
import { estimateTokens } from "./tokens.ts";

const PAGE_CHARS = 12_000;
const PAGE_TOKENS = 4000;

/** One page of a long text. It ends between words where it can, so that a URL stays whole. */
export function pageOf(text: string, offset: number): { text: string; next?: number } {
  const start = boundaryBefore(text, offset);
  const most = text.slice(start, start + PAGE_CHARS);
  const length = Math.floor(most.length * Math.min(1, PAGE_TOKENS / Math.max(1, estimateTokens(most))));
  if (start + length >= text.length) return { text: most };
  const afterSpace = Math.max(most.lastIndexOf(" ", length - 1), most.lastIndexOf("\n", length - 1)) + 1;
  const next = boundaryBefore(text, start + (afterSpace > length / 4 ? afterSpace : length));
  return { text: text.slice(start, next), next };
}
