import { cutEnd } from "../support/cut.ts";

/** A sender's value as one short line, so that it cannot pose as the line that follows it. */
export function oneLine(value: unknown, maxChars: number): string {
  return cutEnd(String(value ?? "").replace(/[\s\u0085]+/g, " ").trim(), maxChars);
}

/** The first few of `items` with commas between, and how many more there are. */
export function someOf(items: string[], count: number): string {
  const more = items.length > count ? ` and ${items.length - count} more` : "";
  return items.slice(0, count).join(", ") + more;
}
