import assert from "node:assert/strict";
import { isInsert, localReader } from "../../src/files/mod.ts";
import type { MailInput, ShapeOptions } from "../../src/mail/mod.ts";
import { calendar, ORDER } from "./read.ts";

function shape(mail: MailInput, parts: Record<string, string> = {}, options: ShapeOptions = {}) {
  const attachments = Object.entries(parts)
    .map(([contentType, text]) => ({ filename: "unnamed", contentType, bytes: new TextEncoder().encode(text) }));
  return localReader.body({ mail, attachments, inserts: attachments.filter(isInsert) }, options);
}

const REPORT = `Reporting-MTA: dns; mx.example.com\n
Final-Recipient: rfc822; bo@example.com\nAction: failed\nStatus: 5.2.2\nDiagnostic-Code: smtp; 552 mailbox\n  is full\n
Action: delayed\nFinal-Recipient: RFC822;<cy@example.com>\nStatus: 4.4.1\n`;
const OUTCOME = "Delivery failed for bo@example.com, status 5.2.2: 552 mailbox is full\n" +
  "Delivery is delayed for cy@example.com, status 4.4.1: the server did not answer";
const INVITATION = calendar(
  "SUMMARY:Budget\nDTSTART:20260312T140000Z\nLOCATION:Room 4\nORGANIZER:mailto:ann@example.com\nDESCRIPTION:Bring figures",
);
const SUMMARY =
  "Invitation: Budget. When: Thursday 12 March 2026, 14:00 UTC. Where: Room 4. Organizer: ann@example.com.";

Deno.test("a bounce opens with its report, whether that is a part or was stored as text", async () => {
  const fromPart = await shape({ text: "Sorry." }, { "message/delivery-status": REPORT.replaceAll("\n", "\r\n") });
  assert.equal(fromPart.body, `${OUTCOME}\n\nSorry.`);
  const text = `Sorry.\n${REPORT}`;
  assert.equal((await shape({ text })).body, fromPart.body);
  assert.equal((await shape({ text, html: "<p>Sorry.</p>" })).body, fromPart.body);
  assert.match((await shape({ text }, {}, { includeQuoted: true })).body, /Reporting-MTA/);
  assert.match((await shape({ text, subject: "Fwd: Undelivered" })).body, /^Sorry\.\nReporting-MTA/);
});

Deno.test("an invitation opens the body once, and outlasts a cut", async () => {
  const twice = { "text/calendar; method=REQUEST": INVITATION, "application/ics": INVITATION };
  assert.equal((await shape({ text: "Join us" }, twice)).body, `${SUMMARY}\n\nJoin us`);
  assert.equal((await shape({}, twice)).body, `${SUMMARY}\nBring figures`);
  const { body, truncated } = await shape({ text: "Agenda. ".repeat(500) }, twice, { maxChars: 300 });
  assert.ok(truncated && body.length <= 300 && body.startsWith(SUMMARY));
  assert.match(
    (await shape({ text: "Join us" }, { "text/calendar": "nonsense" })).body,
    /could not be read\.\]\n\nJoin us$/,
  );
});

Deno.test("what is put into a body is cleaned and judged as the body is", async () => {
  const event = calendar(`SUMMARY:A\u200bB ![x]\nX-NOTE:${ORDER}`);
  const { body, suspected_injection } = await shape({ text: "[x]: https://example.com/a.png" }, {
    "text/calendar": event,
  });
  assert.ok(body.startsWith("Invitation: AB !\\[x].") && suspected_injection);
  assert.ok(
    (await shape({ text: "Sorry." }, { "message/delivery-status": `${REPORT}X-Note: ${ORDER}` })).suspected_injection,
  );
});

Deno.test("an empty body says why", async () => {
  const cases: [MailInput, Record<string, string>, RegExp][] = [
    [{ html: '<img src="https://example.com/a.png" alt="Spring sale">' }, {}, /only pictures.*Spring sale/s],
    [{}, { "application/pgp-encrypted": "", "application/octet-stream": "" }, /is encrypted/],
    [{ text: "-----BEGIN PGP MESSAGE-----\n\nhQEM\n-----END PGP MESSAGE-----\n" }, {}, /^\[This message is encrypted/],
    [{}, { "application/pkcs7-mime": "" }, /encrypted or sealed/],
    [{ text: " \n" }, { "application/pdf": "" }, /only attachments/],
    [{ html: "<p hidden>Words</p>" }, {}, /hidden/],
    [{}, {}, /sent empty.*could not be read/],
  ];
  for (const [mail, parts, reason] of cases) assert.match((await shape(mail, parts)).body, reason);
});

Deno.test("a mail that cannot be shaped gives a notice and is flagged", async () => {
  const { body, suspected_injection } = await shape({ html: 7 as never });
  assert.deepEqual([body, suspected_injection], ["[This message is not shown because it could not be read.]", true]);
});

Deno.test("only small calendars and reports belong in the body", () => {
  const label = { filename: "Talk.ICS", contentType: "application/octet-stream" };
  assert.deepEqual([label, { ...label, size: 1e6 }, { ...label, filename: "a.txt" }].map(isInsert), [
    true,
    false,
    false,
  ]);
});

Deno.test("a server's notice with no report opens with the addresses that it lists", async () => {
  const opening = async (subject: string, text: string, senderName = "\nMAILER-DAEMON@example.com") =>
    (await shape({ subject, text, senderName })).body.split("\n\n")[0];
  const qmail = "Hi.\n\n<bo@example.com>:\nNo mailbox. (#5.1.1)\n\nFrom: ann@example.com\n\ncy@example.com: call me";
  const exim = "Hi.\n\n  bo@example.com\n    host [10.4.2.1]:\n    busy\n  cy@example.com\n    452 4.2.2 full";
  assert.equal(
    await opening("failure notice", qmail),
    "Delivery failed for bo@example.com, status 5.1.1: No mailbox. (#5.1.1)",
  );
  assert.equal(
    await opening("Warning: message delayed", exim),
    "Delivery is delayed for bo@example.com: host [10.4.2.1]: busy\n" +
      "Delivery is delayed for cy@example.com, status 4.2.2: 452 4.2.2 full",
  );
  assert.equal(await opening("failure notice", qmail, "Ann\nann@example.com\n\npostmaster@example.com"), "Hi.");
  assert.equal(await opening("New staff", qmail), "Hi.");
});
