import assert from "node:assert/strict";
import { startMailServer } from "../support/mail_server.ts";
import { type Fault, startFaultProxy } from "./fault_proxy.ts";
import { FILES_AT_ONCE, startPostern } from "./postern.ts";
import { sendThroughFaults } from "./stubborn_agent.ts";

async function behindProxy(filesSent = false) {
  const running = new AsyncDisposableStack();
  const faults: Fault[] = [];
  const server = running.use(await startMailServer({ filesSent }));
  const proxy = running.use(await startFaultProxy(server, () => faults.shift()));
  const postern = running.use(await startPostern(server, { ...proxy.env, ...FILES_AT_ONCE }));
  return { faults, server, postern, [Symbol.asyncDispose]: () => running.disposeAsync() };
}

Deno.test("a mail that surely did not leave is said not to have, and a retry sends it", async () => {
  await using setup = await behindProxy();
  const { faults, server, postern } = setup;
  const cases: [Fault, string, RegExp][] = [
    ["down for a restart", "network_error", /SMTP server localhost/],
    ["drop before DATA", "network_error", /SMTP server localhost/],
    ["drop at DATA", "network_error", /SMTP server localhost/],
    ["451 for the sender", "upstream_error", /451 4.3.0 Try later/],
    ["550 for the sender", "forbidden", /550 5.7.1 Not allowed/],
    ["451 for the body", "upstream_error", /451 4.3.0 Try later/],
    ["554 for the body", "upstream_error", /554 5.6.0 Refused/],
  ];
  for (const [fault, code, message] of cases) {
    faults.push(fault);
    const error = await postern.failToSend({}, code);
    assert.match(error.message, message, fault);
    assert.match(error.fix, /^Nothing was sent/, fault);
  }
  assert.deepEqual(await server.mailIn("Sent"), []);
  assert.equal((await postern.send()).duplicate, false);
  assert.equal(server.outbox().length, 1);
});

Deno.test("a mail whose fate is unknown is never sent again", async () => {
  await using setup = await behindProxy();
  const { faults, server, postern } = setup;
  for (const fault of ["drop before the last line", "drop after acceptance", "421 after acceptance"] as const) {
    faults.push(fault);
    const error = await postern.failToSend(
      { subject: fault },
      fault.startsWith("421") ? "upstream_error" : "network_error",
    );
    assert.match(error.fix, /may have gone out/);
    await postern.failToSend({ subject: fault }, "conflict");
  }
  assert.equal(server.outbox().length, 2);
});

Deno.test("the provider's own Sent copy settles a doubt", async () => {
  await using setup = await behindProxy(true);
  const { faults, server, postern } = setup;
  faults.push("drop after acceptance");
  await postern.failToSend({}, "network_error");
  const { status, duplicate } = await postern.send();
  assert.deepEqual([status, duplicate, server.outbox().length], ["sent", true, 1]);
});

Deno.test("with IMAP down a mail still goes out as sent, and an unknown one stays unsent", async () => {
  await using server = await startMailServer();
  const faults: Fault[] = [];
  await using proxy = await startFaultProxy(server, () => faults.shift());
  await using deadEnd = await startFaultProxy(server, () => "down for a restart");
  const POSTERN_IMAP_URL = deadEnd.env.POSTERN_SMTP_URL.replace("smtps", "imaps");
  await using postern = await startPostern(server, { ...proxy.env, POSTERN_IMAP_URL });
  const { status, warnings } = await postern.send();
  assert.equal(status, "sent");
  assert.match(warnings.join(" "), /Sent could not be read.*may be missing from Sent/);
  faults.push("drop after acceptance");
  await postern.failToSend({ subject: "In doubt" }, "network_error");
  await postern.failToSend({ subject: "In doubt" }, "conflict");
  assert.equal(server.outbox().length, 2);
});

Deno.test("an agent that retries everything makes no duplicate and is told nothing false", async () => {
  const result = await sendThroughFaults({ mails: 30, seed: 1, filesSent: false });
  const { duplicates, falseSent, falseUnsent, arrived, unknownButArrived } = result;
  assert.deepEqual({ duplicates, falseSent, falseUnsent }, { duplicates: 0, falseSent: 0, falseUnsent: 0 });
  assert.ok(arrived >= 15 && unknownButArrived > 0, JSON.stringify(result));
});
