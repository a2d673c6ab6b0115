import assert from "node:assert/strict";
import { mail, openMailbox } from "./mailbox.ts";

const BANDWIDTH = "Account exceeded command or bandwidth limits.";
const THROTTLED = "BAD Request is throttled. Suggested Backoff Time: 92000 milliseconds";

async function filledMailbox() {
  const box = await openMailbox();
  await box.receive(...Array.from({ length: 12 }, (_, n) => `mail ${n}`));
  await box.server.deliver(mail("filed"), { folder: "Archive" });
  await box.call("list_mailboxes");
  return box;
}

/** The commands from the first that matches. */
const sentFrom = (commands: string[], first: RegExp) => commands.slice(commands.findIndex((one) => first.test(one)));

Deno.test("a call that is told to wait sends nothing more, and says how long", async () => {
  await using box = await filledMailbox();
  const cases = [
    [{ reply: "NO [LIMIT] FETCH Rate limit hit." }, "rate_limited", 60],
    [{ reply: "NO [UNAVAILABLE] Try later" }, "upstream_error", 30],
    [{ reply: "NO [INUSE] Locked" }, "upstream_error", 30],
    [{ reply: "NO System Error (Failure) [THROTTLED]" }, "rate_limited", 60],
    [{ reply: `NO [OVERQUOTA] ${BANDWIDTH}` }, "rate_limited", 3600],
    [{ reply: THROTTLED }, "rate_limited", 92],
    [{ bye: `[OVERQUOTA] ${BANDWIDTH}` }, "rate_limited", 3600],
    [{ reply: "NO [LIMIT] Rate limit hit.", bye: "Closing" }, "rate_limited", 60],
    [{ bye: "[UNAVAILABLE] Maintenance" }, "upstream_error", 30],
  ] as const;
  for (const [fault, code, seconds] of cases) {
    for (const command of [/EXAMINE/, /SEARCH/, /BODYSTRUCTURE/, /PEEK\[1\]/]) {
      box.tap.commands.length = 0;
      box.tap.on(command, fault, 1);
      const { retryAfterSeconds, fix } = await box.fail("read_mailbox", {}, code);
      assert.deepEqual([retryAfterSeconds, sentFrom(box.tap.commands, command).length], [seconds, 1], `${command}`);
      assert.doesNotMatch(fix, /once more|is full/);
    }
  }
});

Deno.test("a limit ends a search, a count and a listing of folders too, and is never an empty answer", async () => {
  await using box = await filledMailbox();
  const cases = [
    [/STATUS/, "list_mailboxes", {}],
    [/EXAMINE/, "read_mailbox", { folder: "all", view: "senders" }],
    [/BODYSTRUCTURE/, "read_mailbox", { search: "About" }],
    [/SEARCH.* BODY/, "read_mailbox", { search: "About" }],
    [/SEARCH.* BODY/, "read_mailbox", { search: "Büro" }],
  ] as const;
  for (const [command, tool, input] of cases) {
    box.tap.commands.length = 0;
    box.tap.on(command, { reply: "NO [LIMIT] Slow down" }, 1);
    await box.fail(tool, input, "rate_limited");
    assert.equal(sentFrom(box.tap.commands, command).length, 1, `${command}`);
  }
});

Deno.test("Gmail's traffic limit at the login is neither a wrong password nor a full mailbox", async () => {
  await using box = await openMailbox();
  for (const code of ["OVERQUOTA", "ALERT"]) {
    box.tap.on(/ (?:AUTHENTICATE|LOGIN) /, { reply: `NO [${code}] ${BANDWIDTH} (Failure)` }, 1);
    assert.match((await box.fail("read_mailbox", {}, "rate_limited")).fix, /too much traffic/);
  }
  box.tap.on(/APPEND/, { reply: "NO [OVERQUOTA] Quota exceeded (mailbox for user is full)" });
  const draft = { to: "ada@example.com", subject: "Hello", text: "Hello.", draft: true };
  assert.match((await box.fail("email_send", draft, "quota_exceeded")).fix, /mailbox is full/);
});

Deno.test("a server that refuses every FETCH without a reason is not taken apart mail by mail", async () => {
  await using box = await filledMailbox();
  box.tap.on(/UID FETCH/, { reply: "NO Not now" }, 3);
  await box.fail("read_mailbox", {}, "upstream_error");
  assert.equal(box.tap.sent(/FETCH/).length, 3);
  assert.equal((await box.read()).warnings, undefined);
});
