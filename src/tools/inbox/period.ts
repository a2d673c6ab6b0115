import { invalid, quote } from "../../support/errors.ts";
import { instantOf } from "../fields.ts";

const DAY_MS = 24 * 60 * 60 * 1000;

/** The first millisecond of a typed date or time, and how long it lasts. */
function spanOf(typed: string, field: string): { start: number; length: number } {
  const instant = instantOf(typed);
  if (instant) return { start: Date.parse(instant), length: 0 };
  const midnight = instantOf(`${typed.trim()}T00:00:00Z`);
  if (midnight) return { start: Date.parse(midnight), length: DAY_MS };
  const fix = `Give an ISO 8601 date, or a time with Z or an offset. It is now ${new Date().toISOString()}.`;
  throw invalid(`${field} is not a date, or a time with a zone: ${quote(typed)}.`, fix);
}

/** `since` and `until` in milliseconds. A date is a whole day in UTC, so the same date for both means that day. */
export function periodOf(since?: string, until?: string): { since?: number; until?: number } {
  const first = since === undefined ? undefined : spanOf(since, "since");
  const last = until === undefined ? undefined : spanOf(until, "until");
  if (first && last && last.start + last.length < first.start) {
    throw invalid("until is before since.", "Swap them, or leave one out.");
  }
  return { since: first?.start, until: last && last.start + last.length };
}
