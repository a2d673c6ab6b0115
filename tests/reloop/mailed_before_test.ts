import assert from "node:assert/strict";
import { type LogRow, newRow } from "../../src/sandbox/rows.ts";
import { INBOX, MAIL } from "../support/calls.ts";
import { eachFlavour, reply, start } from "../support/harness.ts";

async function withLog(flavour: "older" | "newer", history: Partial<LogRow>[]) {
  const t = await start({ flavour, env: { POSTERN_CONFIRM: "strangers" }, mail: [] });
  for (const mail of history) {
    const blank = { fromName: null, ccEmails: null, bccEmails: null, textBody: "Old", htmlBody: null, subject: "Old" };
    const row = {
      ...newRow("eml"),
      ...blank,
      fromEmail: INBOX,
      toEmails: ["x@example.com"],
      status: "delivered",
      ...mail,
    };
    t.org.logs.set(row.id, row);
  }
  // This client cannot ask, so mail to a stranger is blocked.
  const isKnown = async (to: string) => !(await t.raw("email_send", { ...MAIL, to })).error;
  return { ...t, isKnown };
}

eachFlavour("whoever this sender has mailed is known, also long ago", async (flavour) => {
  const filler = (length: number) => Array.from({ length }, () => ({}));
  const t = await withLog(flavour, [
    { toEmails: ["ancient@example.com"] },
    ...filler(500),
    { toEmails: ['"Lovelace, Ada" <Ada@example.com>'], status: "opened" },
    ...filler(100),
    { ccEmails: ["copied@example.com"], bccEmails: ["Blind <blind@example.com>"] },
  ]);
  for (const name of ["ancient", "ADA", "copied", "blind"]) assert.ok(await t.isKnown(`${name}@example.com`), name);

  t.seen.length = 0;
  assert.ok(!await t.isKnown(Array.from({ length: 30 }, (_, n) => `new${n}@example.com`).join()));
  assert.ok(t.seen.length <= 6, `${t.seen.length} requests`);
});

Deno.test("nothing else makes an address known", async () => {
  const eve = "eve@evil.example";
  const t = await withLog("newer", [
    { toEmails: [`"${eve}" <a@example.com>`, `st${eve}`, `${eve}.com`], subject: eve, textBody: eve },
    { toEmails: [eve], fromEmail: `other-${INBOX}` },
    { toEmails: [eve], fromEmail: "other@sandbox.test", subject: INBOX },
    { toEmails: [eve], status: "failed" },
    { toEmails: [eve], status: "pending" },
    { toEmails: [eve], source: "automation" },
  ]);
  t.receive({ fromEmail: INBOX, toEmails: [eve, INBOX] });
  t.receive({ fromEmail: eve });
  await t.call("email_send", { ...MAIL, to: eve, draft: true });
  await (await start({ sandbox: t.sandbox })).call("email_send", {
    ...MAIL,
    to: eve,
    scheduledAt: "2099-01-01T00:00Z",
  });
  assert.deepEqual([await t.isKnown(eve), await t.isKnown(`st${eve}`)], [false, true]);
});

Deno.test("the sent list stands in for a missing log, but not for one that fails", async () => {
  const t = await withLog("older", [{}]);
  t.on(/logs/, reply(500, "down"));
  assert.equal(await t.isKnown("x@example.com"), false);
  t.on(/logs/, reply(404, "NOT_FOUND"));
  assert.equal(await t.isKnown("x@example.com"), true);
});
