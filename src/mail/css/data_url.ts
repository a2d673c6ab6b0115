import type { Value } from "./values.ts";

/** The address in `url(…)` or in a string. */
export function addressOf(value: Value | undefined): string {
  return (value?.kind === "function" ? value.children[0]?.text : value?.text) ?? "";
}

/** The style sheet that `url` carries within itself. Empty for any other: nothing is ever fetched. */
export function embeddedSheet(url: string): string {
  const [head, isBase64] = /^\s*data:text\/css[^,]{0,100}?(;base64)?,/i.exec(url) ?? [];
  if (!head) return "";
  const text = url.slice(head.length).replace(/%([0-9a-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  try {
    return isBase64 ? atob(text) : text;
  } catch {
    // A browser does not load broken base64 either.
    return "";
  }
}
