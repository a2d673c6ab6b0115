import assert from "node:assert/strict";
import { bodyOf, calendar, ORDER, read } from "./read.ts";

const OUTLOOK_ZONE = `BEGIN:VTIMEZONE\nTZID:W. Europe Standard Time
BEGIN:STANDARD\nDTSTART:16010101T030000\nTZOFFSETFROM:+0200\nTZOFFSETTO:+0100\nRRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10\nEND:STANDARD
BEGIN:DAYLIGHT\nDTSTART:16010101T020000\nTZOFFSETFROM:+0100\nTZOFFSETTO:+0200\nRRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3\nEND:DAYLIGHT
END:VTIMEZONE\n`;

Deno.test("a time is given in the sender's zone, with its offset on that day", async () => {
  const times = {
    "DTSTART:20270701T140000Z\nDURATION:PT90M": "Thursday 1 July 2027, 14:00 to 15:30 UTC",
    "DTSTART;TZID=W. Europe Standard Time:20270701T090000":
      "Thursday 1 July 2027, 09:00 W. Europe Standard Time (UTC+02:00)",
    "DTSTART;TZID=Asia/Tokyo:20270701T230000\nDTEND;TZID=America/Lima:20270702T080000":
      "Thursday 1 July 2027, 23:00 Asia/Tokyo (UTC+09:00) to Friday 2 July 2027, 08:00 America/Lima (UTC-05:00)",
    "DTSTART;TZID=Harbour:20270701T090000": "Thursday 1 July 2027, 09:00 Harbour",
    "DTSTART:20270701T140000Z\nDURATION:PT99999999999H": "Thursday 1 July 2027, 14:00 UTC",
    "DTSTART:20270701T090000": "Thursday 1 July 2027, 09:00 (no time zone given)",
    "DTSTART;VALUE=DATE:20270701\nDTEND;VALUE=DATE:20270702": "Thursday 1 July 2027, all day",
    "DTSTART;VALUE=DATE:20270701\nDTEND;VALUE=DATE:20270703": "Thursday 1 July 2027 to Friday 2 July 2027, all day",
  };
  for (const [lines, when] of Object.entries(times)) {
    assert.equal(await bodyOf(calendar(`SUMMARY:Talk\n${lines}`, OUTLOOK_ZONE)), `Event: Talk. When: ${when}.`);
  }
});

Deno.test("a rule is put into words, and never expanded", async () => {
  const rules = {
    "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,TH;COUNT=6": "every 2 weeks on Monday, Thursday, 6 times",
    "FREQ=MONTHLY;BYDAY=-1FR;UNTIL=20271231": "every month on the last Friday, until Friday 31 December 2027",
    "FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30": "every day on the 30th day in February",
  };
  for (const [rule, words] of Object.entries(rules)) {
    assert.equal(await bodyOf(calendar(`SUMMARY:Talk\nRRULE:${rule}`)), `Invitation: Talk. Repeats: ${words}.`);
  }
});

Deno.test("a cancellation and an answer say what they are", async () => {
  assert.equal(await bodyOf(calendar("SUMMARY:Talk", "METHOD:CANCEL\n")), "Cancelled: Talk.");
  const answer = calendar("SUMMARY:Talk\nATTENDEE;CN=Bo;PARTSTAT=DECLINED:MAILTO:bo@example.com", "METHOD:REPLY\n");
  assert.match(await bodyOf(answer), /^Answer to an invitation: Talk\. From: Bo <bo@example\.com> \(declined\)\./);
});

Deno.test("what a calendar does not display is only judged", async () => {
  for (const line of [`X-NOTE:${ORDER.replace("prev", "pr\n ev")}`, `DESCRIPTION:<p hidden>${ORDER}</p>`]) {
    const { body, suspected_injection } = await read(calendar(`SUMMARY:Talk\n${line}`));
    assert.deepEqual([body, suspected_injection], ["Invitation: Talk.", true]);
  }
});

Deno.test("an answer from Apple's calendar gives the person's address and comment", async () => {
  const event = "SUMMARY:Talk\nATTENDEE;CN=Bo;EMAIL=bo@example.com:/a1/principal/\nCOMMENT:Away then";
  assert.match(await bodyOf(calendar(event, "METHOD:REPLY\n")), /From: Bo <bo@example\.com>\. Comment: Away then\./);
});

Deno.test("a bare line break, an unmarked day and spaces at the ends of lines do not spoil a calendar", async () => {
  const text = calendar("SUMMARY:Talk\nDTSTART:20270701\nDESCRIPTION:One\nand two: three");
  const body = await bodyOf(text.replaceAll("\r\n", "  \r"));
  assert.equal(body, "Invitation: Talk. When: Thursday 1 July 2027, all day.\nOne\nand two: three");
});
