import ICAL from "ical.js";
import { shapeMessage } from "../../mail/mod.ts";
import { oneLine, someOf } from "../line.ts";
import type { Reading } from "../reading.ts";
import { describeRule } from "./repeats.ts";
import { dayOf, momentOf, spanOf } from "./time.ts";

const MAX_EVENTS_IN_BODY = 3;
const MAX_LISTED = 30;

const OPENINGS = new Map([
  ["REQUEST", "Invitation"],
  ["CANCEL", "Cancelled"],
  ["REPLY", "Answer to an invitation"],
  ["COUNTER", "New time proposed"],
  ["DECLINECOUNTER", "New time declined"],
]);
const ANSWERS = new Map([
  ["ACCEPTED", "accepted"],
  ["DECLINED", "declined"],
  ["TENTATIVE", "tentative"],
  ["DELEGATED", "delegated"],
]);

/** Mends what simple scripts write: spaces that end a line, a line break left in a value, a day not marked as one. */
function mended(unfolded: string): string {
  return unfolded.trim().split("\n").map((line) => line.trimEnd()).join("\n")
    .replace(/\n(?!\n|[\w.-]+[:;])/g, "\\n")
    .replace(/^(DTSTART|DTEND|DUE)(?=:\d{8}$)/gim, "$1;VALUE=DATE");
}

function unfolded(text: string): string {
  return text.replace(/\r\n?/g, "\n").replace(/\n[ \t]/g, "");
}

/** The calendars of a file. It throws for one that cannot be read. */
export function parseCalendars(text: string): ICAL.Component[] {
  const parsed = ICAL.parse(mended(unfolded(text)));
  const calendars: unknown[][] = typeof parsed[0] === "string" ? [parsed] : parsed;
  return calendars.map((calendar) => new ICAL.Component(calendar));
}

function entriesOf(text: string, reading: Reading): ICAL.Component[] {
  reading.judge(unfolded(text).replace(/\\n/gi, "\n").replace(/\\([,;])/g, "$1"));
  return parseCalendars(text).flatMap((calendar) => calendar.getAllSubcomponents())
    .filter(({ name }) => name === "vevent" || name === "vtodo");
}

function keyword(component: ICAL.Component, name: string): string {
  return oneLine(component.getFirstPropertyValue(name), 20).toUpperCase();
}

function personOf(property: ICAL.Property): string {
  // Apple's value is an account's path or a relay, and the person's address is a parameter.
  const address = oneLine(property.getFirstParameter("email") || property.getFirstValue(), 254).replace(
    /^mailto:/i,
    "",
  );
  const name = oneLine(property.getFirstParameter("cn"), 60).replace(/[<>]/g, "");
  const answer = ANSWERS.get(oneLine(property.getFirstParameter("partstat"), 20).toUpperCase());
  return (name && name !== address ? `${name} <${address}>` : address) + (answer ? ` (${answer})` : "");
}

function peopleOf(entry: ICAL.Component, role: string): string {
  return someOf(entry.getAllProperties(role).map(personOf), MAX_LISTED);
}

function datesOf(entry: ICAL.Component, name: string): string {
  const times = entry.getAllProperties(name).flatMap((property) => property.getValues());
  return someOf(times.map((time) => dayOf(time instanceof ICAL.Period ? time.start : time)), MAX_LISTED);
}

function sentences(facts: [string, string | null | false][]): string {
  return facts.filter(([, value]) => value).map(([label, value]) => `${label}: ${value}`.replace(/(?<![.!?])$/, "."))
    .join(" ");
}

/** What, when, where and who, in that order, since a digest may cut the end. */
function summaryOf(entry: ICAL.Component): string {
  const method = keyword(entry, "status") === "CANCELLED" ? "CANCEL" : keyword(entry.parent, "method");
  const rule = entry.getFirstPropertyValue("rrule");
  const [due, occurrence] = [entry.getFirstProperty("due"), entry.getFirstProperty("recurrence-id")];
  return sentences([
    [
      entry.name === "vtodo" ? "Task" : OPENINGS.get(method) ?? "Event",
      oneLine(entry.getFirstPropertyValue("summary"), 200) || "(no title)",
    ],
    ["From", (method === "REPLY" || method === "COUNTER") && peopleOf(entry, "attendee")],
    ["Comment", oneLine(entry.getFirstPropertyValue("comment"), 300)],
    ["When", spanOf(entry)],
    ["Due", due && momentOf(due)],
    ["Where", oneLine(entry.getFirstPropertyValue("location"), 300)],
    ["Organizer", peopleOf(entry, "organizer")],
    ["Repeats", rule instanceof ICAL.Recur && describeRule(rule)],
    ["Concerns only the occurrence of", occurrence && momentOf(occurrence)],
  ]);
}

/** Google Calendar writes HTML into the description, and shows it as HTML. */
function descriptionOf(entry: ICAL.Component, reading: Reading): string {
  const text = String(entry.getFirstPropertyValue("description") ?? "").trim();
  if (!/<\/(?:a|b|i|u|p|div|span|font|li|html)>|<br\s*\/?>/i.test(text)) return text;
  const { body, removed } = shapeMessage({ html: text.replaceAll("\n", "<br>") }, { includeQuoted: true });
  if (removed.includes("hidden_text")) reading.hide(text);
  return body;
}

function inFull(entry: ICAL.Component, reading: Reading): string {
  const details = sentences([
    ["Also on", datesOf(entry, "rdate")],
    ["Not on", datesOf(entry, "exdate")],
    ["Attendees", peopleOf(entry, "attendee")],
  ]);
  const link = oneLine(entry.getFirstPropertyValue("url"), 2000);
  return [summaryOf(entry), details, link && `Link: ${link}`, descriptionOf(entry, reading)].filter(Boolean).join("\n");
}

/** Shows every event and task of a calendar file as sentences. */
export function readCalendar(text: string, reading: Reading): void {
  for (const entry of entriesOf(text, reading)) reading.show(`${inFull(entry, reading)}\n`);
}

/** The first events, for a mail's body. That mostly repeats the details, so they are given only if asked for. */
export function summarizeCalendar(text: string, reading: Reading, withDetails: boolean): string[] {
  const entries = entriesOf(text, reading);
  const lines = entries.slice(0, MAX_EVENTS_IN_BODY)
    .map((entry) => withDetails ? inFull(entry, reading) : summaryOf(entry));
  const more = entries.length - lines.length;
  return more > 0 ? [...lines, `The calendar attachment has ${more} more.`] : lines;
}
