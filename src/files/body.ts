import { type ShapedMessage, shapeMessage, type ShapeOptions } from "../mail/mod.ts";
import type { BodyInput } from "./types.ts";

/** Shapes a mail's body. */
export function readBody({ mail }: BodyInput, options: ShapeOptions): ShapedMessage {
  try {
    return shapeMessage(mail, options);
  } catch {
    // Flagged, because it could not be judged: a reply to it then needs approval.
    const body = "[This message is not shown because it could not be read.]";
    return { body, truncated: true, suspected_injection: true, reasons: [], removed: [] };
  }
}
