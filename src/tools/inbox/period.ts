import { invalid, quote } from "../../support/errors.ts";
import type { LocalTime } from "../../support/local_time.ts";
import { instantOf } from "../fields.ts";

const DAYS_AGO = new Map([["today", 0], ["yesterday", 1]]);

function dateOf(typed: string, time: LocalTime): Temporal.PlainDate | undefined {
  const days = DAYS_AGO.get(typed.toLowerCase());
  if (days !== undefined) return time.dateOf(Date.now()).subtract({ days });
  return instantOf(`${typed}T00:00:00Z`) ? Temporal.PlainDate.from(typed) : undefined;
}

/** The first millisecond of a typed date or time, and the first after it. */
function spanOf(typed: string, field: string, time: LocalTime): { start: number; end: number } {
  const instant = instantOf(typed);
  if (instant) return { start: Date.parse(instant), end: Date.parse(instant) };
  const date = dateOf(typed.trim(), time);
  if (date) return { start: time.startOf(date), end: time.startOf(date.add({ days: 1 })) };
  const fix = `Give an ISO 8601 date, or a time with Z or an offset. It is now ${
    new Date().toISOString()
  }. ${time.today()}`;
  throw invalid(`${field} is not a date, or a time with a zone: ${quote(typed)}.`, fix);
}

/** `since` and `until` in milliseconds. A date is a whole local day, so the same date for both means that day. */
export function periodOf(
  since: string | undefined,
  until: string | undefined,
  time: LocalTime,
): { since?: number; until?: number } {
  const first = since === undefined ? undefined : spanOf(since, "since", time);
  const last = until === undefined ? undefined : spanOf(until, "until", time);
  if (first && last && last.end < first.start) throw invalid("until is before since.", "Swap them, or leave one out.");
  return { since: first?.start, until: last?.end };
}
