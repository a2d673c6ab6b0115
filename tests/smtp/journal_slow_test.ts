import assert from "node:assert/strict";
import { openMailbox } from "../imap/mailbox.ts";
import { startTap } from "../imap/tap.ts";
import { until } from "../support/harness.ts";
import { startMailServer } from "../support/mail_server.ts";
import { connectStdio, spawn, tempFolder, toolRequest } from "../support/processes.ts";
import { FILES_AT_ONCE, MAIL, parse, startPostern } from "./postern.ts";
import { killAt, launchOf, sendSideBySide } from "./processes.ts";
import { sendThroughFaults } from "./stubborn_agent.ts";

Deno.test("two windows that send or draft the same five mails at once make five", async () => {
  const [sends, drafts] = await Promise.all([sendSideBySide(2, 5), sendSideBySide(2, 5, { draft: true })]);
  assert.deepEqual(sends, { firsts: 5, repeats: 5, errors: [], delivered: 5, inSent: 5, inDrafts: 0 });
  assert.deepEqual(drafts, { firsts: 5, repeats: 5, errors: [], delivered: 0, inSent: 0, inDrafts: 5 });
});

Deno.test("the hourly limit holds across processes", async () => {
  const row = await sendSideBySide(2, 5, {}, { POSTERN_MAX_SENDS_PER_HOUR: "3", ...FILES_AT_ONCE });
  assert.partialDeepStrictEqual(row, { firsts: 3, delivered: 3, errors: ["rate_limited"] });
});

Deno.test("after kill -9, a retry sends what had not left, holds what may have, and files what had", async () => {
  const rows = await Promise.all(
    ["starting the data", "as the server accepts", "before the copy is filed"].map((step) => killAt(step)),
  );
  assert.deepEqual(rows, [
    { wasKilled: true, told: "sent", toldAgain: "repeat", delivered: 1, inSent: 1 },
    { wasKilled: true, told: "conflict", toldAgain: "conflict", delivered: 1, inSent: 0 },
    { wasKilled: true, told: "repeat", toldAgain: "repeat", delivered: 1, inSent: 1 },
  ]);
});

Deno.test("a process that was only paused does not send what another has sent meanwhile", async () => {
  await using server = await startMailServer();
  await using folder = await tempFolder();
  const launch = launchOf(server, { POSTERN_STATE_DIR: folder.path, POSTERN_CONFIRM: "always", ...FILES_AT_ONCE });
  const yes = { action: "accept", content: { send: true } };
  await using awake = await connectStdio("1.x", launch, () => yes);
  await using paused = await connectStdio("1.x", launch, async () => {
    Deno.kill(paused.pid, "SIGSTOP");
    await awake.call("email_send", MAIL).finally(() => Deno.kill(paused.pid, "SIGCONT"));
    return yes;
  });
  assert.match((await paused.fail("email_send", MAIL, "conflict")).message, /lost its claim/);
  assert.deepEqual([(await paused.call("email_send", MAIL)).duplicate, server.outbox().length], [true, 1]);
});

Deno.test("a copy that a full quota kept out of Sent is filed by the retry, which sends nothing", async () => {
  await using folder = await tempFolder();
  await using box = await openMailbox({
    env: { POSTERN_STATE_DIR: folder.path, POSTERN_CONFIRM: "never", ...FILES_AT_ONCE },
  });
  box.tap.on(/^\S+ APPEND/, { reply: "NO [OVERQUOTA] Full" }, 1);
  assert.match((await box.call("email_send", MAIL)).warnings[0], /may be missing from Sent/);
  const repeat = await (await box.restart()).call("email_send", MAIL);
  assert.deepEqual([repeat.duplicate, box.server.outbox().length], [true, 1]);
  const [copy, sent] = await Promise.all([...await box.server.mailIn("Sent"), ...box.server.outbox()].map(parse));
  assert.deepEqual([copy.messageId, copy.date], [sent.messageId, sent.date]);
  assert.equal(repeat.id, (await box.row("Hello", { folder: "sent" })).id);
});

Deno.test("a new process for each retry sends nothing twice under faults", async () => {
  await using folder = await tempFolder();
  const row = await sendThroughFaults({ mails: 24, seed: 3, filesSent: false, restarts: true, stateDir: folder.path });
  assert.ok(row.unknownButArrived > 0);
  assert.partialDeepStrictEqual(row, { duplicates: 0, falseSent: 0, falseUnsent: 0, notOnceInSent: 0 });
});

Deno.test("with no state folder, a client that quits as the mail leaves finds it in Sent, whatever else runs", async () => {
  await using server = await startMailServer();
  await using tap = await startTap(server);
  const { args, env } = launchOf(server, { POSTERN_IMAP_URL: tap.url });
  await using postern = spawn(Deno.execPath(), args, env);
  const input = postern.child.stdin.getWriter();
  const call = (id: number, name: string, fields: object) =>
    input.write(new TextEncoder().encode(JSON.stringify({ ...JSON.parse(toolRequest(name, fields).body), id }) + "\n"));
  await call(1, "email_send", MAIL);
  await until(() => server.outbox().length === 1);
  tap.on(/^\S+ EXAMINE "?INBOX/, "hang");
  await call(2, "read_mailbox", {});
  await until(() => tap.sent(/^EXAMINE "?INBOX/).length > 0);
  await Promise.all([input.close(), postern.child.stdout.cancel()]);
  for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"] as const) postern.child.kill(signal);
  assert.equal((await postern.finished).code, 0, postern.stderr());

  await using next = await startPostern(server);
  assert.deepEqual([(await next.send()).duplicate, server.outbox().length], [true, 1]);
});

Deno.test("the copy is filed although Sent cannot be searched or read in time", async () => {
  await using box = await openMailbox({ env: { POSTERN_CONFIRM: "never", POSTERN_TIMEOUT_MS: "1500" } });
  await box.server.deliver("Subject: Earlier\n\nHi", { folder: "Sent" });
  box.tap.on(/^\S+ (?:UID )?(?:SEARCH|FETCH)/, "hang");
  assert.equal((await box.call("email_send", MAIL)).status, "sent");
  assert.deepEqual(await box.stored("Sent"), ["Earlier", "Hello"]);
});
