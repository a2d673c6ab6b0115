import ICAL from "ical.js";
import { oneLine } from "../line.ts";

/** Ten years. ical.js adds a duration month by month, so an absurd one would use up the time limit. */
const LONGEST_SECONDS = 10 * 366 * 86_400;
const DAY = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", dateStyle: "full" });

/** A date in words, such as "Thursday 12 March 2026". */
export function dayOf({ year, month, day }: ICAL.Time): string {
  return DAY.format(Date.UTC(year, month - 1, day)).replace(",", "");
}

function clockOf({ hour, minute }: ICAL.Time): string {
  return [hour, minute].map((part) => String(part).padStart(2, "0")).join(":");
}

/** The offset that the file defines for a zone or, where it defines none, the one that the zone's name stands for. */
function offsetOf(time: ICAL.Time, zone: string): string | undefined {
  if (time.zone !== ICAL.Timezone.localTimezone) return ICAL.UtcOffset.fromSeconds(time.utcOffset()).toString();
  try {
    return Temporal.PlainDateTime.from(time.toString()).toZonedDateTime(zone).offset;
  } catch {
    return undefined;
  }
}

function zoneOf(time: ICAL.Time, property: ICAL.Property): string {
  if (time.zone === ICAL.Timezone.utcTimezone) return "UTC";
  const zone = oneLine(property.getFirstParameter("tzid"), 60);
  if (!zone) return "(no time zone given)";
  const offset = offsetOf(time, zone);
  return offset ? `${zone} (UTC${offset})` : zone;
}

/** The one moment or day that `property` names. */
export function momentOf(property: ICAL.Property): string {
  const time = property.getFirstValue() as ICAL.Time;
  return time.isDate ? dayOf(time) : `${dayOf(time)}, ${clockOf(time)} ${zoneOf(time, property)}`;
}

/** When an event takes place, in the zone that its sender chose. Empty when it does not say. */
export function spanOf(event: ICAL.Component): string {
  const from = event.getFirstProperty("dtstart");
  if (!from) return "";
  const until = event.getFirstProperty("dtend");
  const start = from.getFirstValue() as ICAL.Time;
  const end = ((until ?? from).getFirstValue() as ICAL.Time).clone();
  const duration = event.getFirstPropertyValue("duration");
  const lasts = !until && duration instanceof ICAL.Duration && Math.abs(duration.toSeconds()) <= LONGEST_SECONDS;
  if (lasts) end.addDuration(duration);
  if (start.isDate) {
    // The end of a whole-day event is the day after its last.
    end.adjust(-1, 0, 0, 0);
    return `${dayOf(start)}${end.compare(start) > 0 ? ` to ${dayOf(end)}` : ""}, all day`;
  }
  if (!until && !lasts) return momentOf(from);
  const [startZone, endZone] = [zoneOf(start, from), zoneOf(end, until ?? from)];
  const opening = `${dayOf(start)}, ${clockOf(start)}${startZone === endZone ? "" : ` ${startZone}`}`;
  return `${opening} to ${dayOf(end) === dayOf(start) ? "" : `${dayOf(end)}, `}${clockOf(end)} ${endZone}`;
}
