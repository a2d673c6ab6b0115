// Answers an invitation as iTIP (RFC 5546) has it.
import ICAL from "ical.js";
import { parseCalendars } from "./mod.ts";

/** What a calendar needs to find the very event, its revision and its occurrence, and what a person needs to know it. */
const REPEATED = ["uid", "sequence", "recurrence-id", "organizer", "dtstart", "dtend", "duration", "summary"];

/** An event that asks for an answer. */
export interface Invitation {
  summary: string;
  /** As the sender claims it. */
  organizer: { address: string; name?: string };
  attendees: string[];
  /** Tells this revision of this event or occurrence from any other. */
  key: string;
  /** The calendar file with one attendee's answer. */
  answer(attendee: { address: string; name?: string }, status: string, comment?: string): string;
}

/** Apple's value can be an account's path, and the person's address is then a parameter. */
function addressOf(property: ICAL.Property): string {
  const value = String(property.getFirstValue() ?? "");
  return /^mailto:/i.test(value) ? value.slice("mailto:".length) : String(property.getFirstParameter("email") ?? "");
}

function copyOf(property: ICAL.Property): ICAL.Property {
  return new ICAL.Property(structuredClone(property.toJSON()));
}

function answerTo(
  event: ICAL.Component,
  attendee: { address: string; name?: string },
  status: string,
  comment?: string,
): string {
  const reply = new ICAL.Component("vevent");
  for (const property of REPEATED.flatMap((name) => event.getFirstProperty(name) ?? [])) {
    reply.addProperty(copyOf(property));
  }
  reply.addPropertyWithValue("dtstamp", ICAL.Time.fromJSDate(new Date(), true));
  if (comment) reply.addPropertyWithValue("comment", comment);
  const invited = event.getAllProperties("attendee").find((one) => addressOf(one) === attendee.address);
  const answering = reply.addPropertyWithValue("attendee", invited?.getFirstValue() ?? `mailto:${attendee.address}`);
  answering.setParameter("partstat", status.toUpperCase());
  if (attendee.name) answering.setParameter("cn", attendee.name);

  const calendar = new ICAL.Component("vcalendar");
  for (const [name, value] of Object.entries({ version: "2.0", prodid: "-//Postern//EN", method: "REPLY" })) {
    calendar.addPropertyWithValue(name, value);
  }
  const zones = reply.getAllProperties().map((property) => property.getFirstParameter("tzid"));
  for (const zone of event.parent.getAllSubcomponents("vtimezone")) {
    if (zones.includes(String(zone.getFirstPropertyValue("tzid")))) {
      calendar.addSubcomponent(new ICAL.Component(zone.toJSON()));
    }
  }
  calendar.addSubcomponent(reply);
  return `${calendar}\r\n`;
}

/** The one event that a calendar file invites to, or else the end of the sentence "It cannot be answered, as …". */
export function readInvitation(text: string): Invitation | string {
  const events = parseCalendars(text).flatMap((calendar) => calendar.getAllSubcomponents("vevent"));
  const valueOf = (component: ICAL.Component, name: string): string =>
    String(component.getFirstPropertyValue(name) ?? "");
  // A series comes with its changed occurrences, and an answer to the series covers those.
  const series = events.filter((event) => !event.hasProperty("recurrence-id"));
  const [event, another] = series.length > 0 ? series : events;
  if (!event || !event.hasProperty("uid")) return "it holds no event";
  if (another) return "it holds several events";
  const method = valueOf(event.parent, "method").toUpperCase();
  if (method === "CANCEL" || valueOf(event, "status").toUpperCase() === "CANCELLED") return "the event is cancelled";
  const organizer = event.getFirstProperty("organizer");
  if (!organizer || (method !== "REQUEST" && method !== "")) return "it asks for no answer";
  return {
    summary: valueOf(event, "summary"),
    organizer: { address: addressOf(organizer), name: organizer.getFirstParameter("cn") },
    attendees: event.getAllProperties("attendee").map(addressOf),
    key: ["uid", "sequence", "recurrence-id"].map((name) => event.getFirstProperty(name)?.toICALString()).join(),
    answer: (attendee, status, comment) => answerTo(event, attendee, status, comment),
  };
}
