/** An invitation to one occurrence of a series, in a zone of its own, for nodemailer's `icalEvent`. */
export function invitation(
  { organizer = "ana@example.com", attendee = "someone@example.com", method = "REQUEST" } = {},
) {
  const content = `BEGIN:VCALENDAR
VERSION:2.0
METHOD:${method}
BEGIN:VTIMEZONE
TZID:Office time
BEGIN:STANDARD
DTSTART:19700101T000000
TZOFFSETFROM:+0100
TZOFFSETTO:+0100
END:STANDARD
END:VTIMEZONE
BEGIN:VEVENT
UID:weekly-7@example.com
SEQUENCE:3
RECURRENCE-ID;TZID=Office time:20270112T100000
DTSTART;TZID=Office time:20270112T110000
DTEND;TZID=Office time:20270112T113000
SUMMARY:Planning\\, moved
DESCRIPTION:Dial in from anywhere
ORGANIZER;CN=Ana Lima:mailto:${organizer}
ATTENDEE;RSVP=TRUE:mailto:bo@example.com
ATTENDEE;RSVP=TRUE;PARTSTAT=NEEDS-ACTION:mailto:${attendee}
END:VEVENT
END:VCALENDAR
`.replaceAll("\n", "\r\n");
  return { method, content };
}
