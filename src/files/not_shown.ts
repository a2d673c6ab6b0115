import type { ShapedMessage } from "../mail/mod.ts";

/** Stands in for text that could not be shaped. It is flagged, because it could not be judged. */
export function notShown(what: "message" | "file", because: string = "it could not be read"): ShapedMessage {
  const body = `[This ${what} is not shown because ${because}.]`;
  return { body, truncated: true, suspected_injection: true, reasons: [], removed: [] };
}
