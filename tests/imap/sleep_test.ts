// A sleeping laptop's connection dies without a word. Only the wall clock is advanced, as the other may stand still.
import assert from "node:assert/strict";
import { clockAt } from "../support/clock.ts";
import { until } from "../support/harness.ts";
import { openMailbox, subjectsOf } from "./mailbox.ts";

const MAIL = { to: "ada@example.com", subject: "Hello", text: "A short note." };
const SENDING = { POSTERN_CONFIRM: "never", POSTERN_SAVE_SENT: "true" };
/** A call that waited this out would outlast its client. */
const PATIENT = { POSTERN_TIMEOUT_MS: "600000" };

Deno.test("an idle connection is tested, kept if it answers, and made again if it does not", async () => {
  await using box = await openMailbox({ env: PATIENT });
  await box.receive("one");
  using clock = clockAt(new Date().toISOString());
  await box.read();
  clock.advance(10);
  await box.read();
  assert.deepEqual([box.tap.sent(/^NOOP/).length, box.tap.connections], [1, 1]);
  box.tap.silenceAll();
  clock.advance(10);
  assert.deepEqual(subjectsOf(await box.read()), ["one"]);
  assert.deepEqual([box.tap.sent(/^NOOP/).length, box.tap.connections], [2, 2]);
});

for (const when of ["before the send", "with no clock to show it", "inside the look at Sent"]) {
  Deno.test(`a send still finds its copy in Sent when the connection died ${when}`, async () => {
    const timeout = when === "with no clock to show it" ? { POSTERN_TIMEOUT_MS: "1000" } : PATIENT;
    await using box = await openMailbox({ env: { ...SENDING, ...timeout } });
    using clock = clockAt(new Date().toISOString());
    await (await box.restart()).call("email_send", MAIL);
    await box.read();
    box.tap.commands.length = 0;
    if (when === "inside the look at Sent") box.tap.on(/UID SEARCH/, "hang", 1);
    else box.tap.silenceAll();
    if (when === "before the send") clock.advance(10);
    const sending = box.call("email_send", MAIL);
    if (when === "inside the look at Sent") {
      await until(() => box.tap.sent(/SEARCH/).length > 0);
      clock.advance(10);
    }
    const { duplicate, warnings = [] } = await sending;
    assert.deepEqual([duplicate, box.server.outbox().length], [true, 1]);
    assert.doesNotMatch(warnings.join(), /could not be read/);
  });
}

Deno.test("a wait ends although the server has gone silent, with what it saw before", async () => {
  await using box = await openMailbox({ env: PATIENT });
  const waiting = box.read({ unreadOnly: true, waitSeconds: 1 });
  await until(() => box.tap.sent(/^IDLE/).length > 0);
  box.tap.silenceAll();
  assert.match((await waiting).warnings.join(), /last look failed \(timeout\)/);
});
