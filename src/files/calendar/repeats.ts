import type ICAL from "ical.js";
import { someOf } from "../line.ts";
import { dayOf } from "./time.ts";

const UNITS: Record<string, string> = {
  SECONDLY: "second",
  MINUTELY: "minute",
  HOURLY: "hour",
  DAILY: "day",
  WEEKLY: "week",
  MONTHLY: "month",
  YEARLY: "year",
};
const WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const MONTH = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", month: "long" });
const ORDINAL = new Intl.PluralRules("en", { type: "ordinal" });
const ENDINGS: Record<string, string> = { one: "st", two: "nd", few: "rd", other: "th" };

function ordinal(place: number): string {
  if (place < 0) return place === -1 ? "last" : `${ordinal(-place)} last`;
  return `${place}${ENDINGS[ORDINAL.select(place)]}`;
}

/** A day such as "TU", or "-1FR" for the last Friday. */
function weekday(code: string): string {
  const name = WEEKDAYS.find((day) => code.endsWith(day.slice(0, 2).toUpperCase())) ?? "day";
  return code.length > 2 ? `the ${ordinal(parseInt(code))} ${name}` : name;
}

/** A rule in words. It is never expanded into dates, since a rule for 30 February would be searched for ever. */
export function describeRule({ freq, interval, parts, count, until }: ICAL.Recur): string {
  const unit = UNITS[freq] ?? "period";
  const { BYDAY, BYMONTHDAY, BYMONTH, BYSETPOS, ...others } = parts;
  return [
    interval > 1 ? `every ${interval} ${unit}s` : `every ${unit}`,
    (BYDAY || BYMONTHDAY) && "on",
    BYSETPOS && `the ${someOf(BYSETPOS.map(ordinal), 7)} of`,
    BYDAY && someOf(BYDAY.map(weekday), 7),
    BYMONTHDAY && `the ${someOf(BYMONTHDAY.map(ordinal), 7)} day`,
    BYMONTH && `in ${someOf(BYMONTH.map((month) => MONTH.format(Date.UTC(2000, month - 1))), 12)}`,
    Object.keys(others).length > 0 && "with further conditions",
  ].filter(Boolean).join(" ") + (count ? `, ${count} times` : "") + (until ? `, until ${dayOf(until)}` : "");
}
