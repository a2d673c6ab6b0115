import assert from "node:assert/strict";
import { until } from "../support/harness.ts";
import { PASSWORD, startMailServer } from "../support/mail_server.ts";
import { freePort } from "../support/processes.ts";
import { connectTo, mail, openMailbox, subjectsOf } from "./mailbox.ts";

Deno.test("calls at the same time share one connection and each gets its own folder", async () => {
  await using box = await openMailbox();
  const folders = ["INBOX", "Archive", "Trash", "Junk"];
  for (const folder of folders) await box.server.deliver(mail(folder), { folder });
  const digests = await Promise.all([...folders, ...folders].map((folder) => box.read({ folder })));
  assert.deepEqual(digests.flatMap(subjectsOf), [...folders, ...folders]);
  assert.equal(box.tap.connections, 1);
});

Deno.test("a connection that drops between calls or inside a read is made again", async () => {
  await using box = await openMailbox();
  await box.receive("one");
  const { id } = await box.row("one");
  for (const command of [/EXAMINE/, /SEARCH/, /BODYSTRUCTURE/, /PEEK\[1\]/]) {
    box.tap.on(command, "drop", 1);
    await box.row("one");
  }
  box.tap.dropAll();
  await box.row("one");
  box.tap.on(/NOOP/, "drop", 1);
  assert.equal((await box.call("mark_messages", { ids: [id], read: true })).results[0].outcome, "marked");
  assert.equal(box.tap.connections, 7);
  box.tap.on(/EXAMINE/, "drop");
  assert.equal((await box.fail("read_mailbox", {}, "network_error")).retryable, true);
});

Deno.test("a refused command gives the server's reply, and never an empty list", async () => {
  await using box = await openMailbox();
  await box.receive("one");
  const reply = { reply: "NO [UNAVAILABLE] Index is being rebuilt" };
  for (const command of [/LIST "" "\*"/, /EXAMINE/, /SEARCH/, /BODYSTRUCTURE/, /PEEK\[1\]/]) {
    box.tap.on(command, reply, 1);
    const input = command.source.startsWith("LIST") ? { folder: "archive" } : {};
    const { message, why = message } = await box.fail("read_mailbox", input, "upstream_error");
    assert.match(why, /IMAP NO: Index is being rebuilt$/);
  }
  for (const command of [/EXAMINE "?INBOX/, /SEARCH.* BODY /]) {
    box.tap.on(command, reply, 1);
    const { note, total, atLeast, warnings } = await box.read({ search: "About" });
    assert.deepEqual([total, atLeast], [undefined, 0]);
    assert.match(note + warnings, /^Nothing matched in what could be covered.*"INBOX".*Index is being rebuilt/);
  }
  await box.row("one");
  assert.equal(box.tap.connections, 1);
});

Deno.test("a silent server gives a timeout, and the next call a new connection", async () => {
  await using box = await openMailbox({ env: { POSTERN_TIMEOUT_MS: "1000" } });
  await box.read();
  box.tap.on(/EXAMINE/, "hang", 2);
  await box.fail("read_mailbox", {}, "timeout");
  await box.read();
  assert.equal(box.tap.connections, 3);
});

Deno.test("a refused login is not tried again at once, and an echo of the password goes nowhere", async () => {
  await using box = await openMailbox({ env: { POSTERN_PASSWORD: "wrong" } });
  for (const _ of [1, 2]) assert.match((await box.fail("read_mailbox", {}, "unauthorized")).fix, /app password/);
  assert.equal(box.tap.connections, 1);

  await using echoing = await openMailbox();
  echoing.tap.on(/ (?:AUTHENTICATE|LOGIN) /, { reply: `BAD Did not understand ${PASSWORD} or ${btoa(PASSWORD)}` });
  const { message } = await echoing.fail("read_mailbox", {}, "unauthorized");
  assert.equal(message, "IMAP BAD: Did not understand [redacted] or [redacted]");
  assert.ok(!echoing.logs.join().includes(PASSWORD));
});

for (const starttls of [false, true]) {
  Deno.test(`certificates are checked, by host name (${starttls ? "STARTTLS" : "TLS"})`, async () => {
    await using server = await startMailServer({ starttls });
    await using misnamed = await startMailServer({ starttls, certificateFor: "mail.example.test" });
    await using trusting = await connectTo(server.env);
    await trusting.read();
    for (
      const env of [misnamed.env, { ...server.env, POSTERN_CA_FILE: misnamed.env.POSTERN_CA_FILE }, {
        ...server.env,
        POSTERN_CA_FILE: "",
      }]
    ) {
      await using postern = await connectTo(env);
      const { message, retryable } = await postern.fail("read_mailbox", {}, "network_error");
      assert.match(message, /No trusted TLS/);
      assert.equal(retryable, false);
    }
  });
}

Deno.test("a server without STARTTLS never gets the password", async () => {
  await using server = await startMailServer({ kind: "mock", starttls: true });
  using plain = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const heard = plain.accept().then(async (connection) => {
    await connection.write(new TextEncoder().encode("* OK [CAPABILITY IMAP4rev1 AUTH=PLAIN] Hello\r\n"));
    return new Response(connection.readable).text();
  });
  await using postern = await connectTo({ ...server.env, POSTERN_IMAP_URL: `imap://127.0.0.1:${plain.addr.port}` });
  assert.match((await postern.fail("read_mailbox", {}, "network_error")).message, /does not support STARTTLS/);
  assert.equal(await heard, "");
});

Deno.test("a closed port and an unusable CA file are named as such", async () => {
  await using server = await startMailServer();
  const cases = [
    [{ POSTERN_IMAP_URL: `imaps://127.0.0.1:${freePort()}` }, /ECONNREFUSED/],
    [{ POSTERN_CA_FILE: `${server.env.POSTERN_CA_FILE}.missing` }, /POSTERN_CA_FILE .* cannot be read/],
    [{ POSTERN_CA_FILE: import.meta.filename! }, /holds no PEM certificate/],
  ] as const;
  for (const [env, message] of cases) {
    await using postern = await connectTo({ ...server.env, ...env });
    assert.match((await postern.fail("read_mailbox", {}, "network_error")).message, message);
  }
});

Deno.test("a wait uses IDLE, leaves the connection to other calls, and outlives a drop", async () => {
  await using box = await openMailbox();
  const waiting = box.read({ search: "awaited", waitSeconds: 30 });
  await until(() => box.tap.sent(/^IDLE/).length === 1);
  await box.read({ folder: "trash" });
  await until(() => box.tap.sent(/^IDLE/).length === 2);
  box.tap.dropAll();
  await until(() => box.tap.sent(/^IDLE/).length === 3);
  await box.receive("awaited");
  assert.deepEqual(subjectsOf(await waiting), ["awaited"]);
  assert.equal(box.tap.sent(/^IDLE/).length, 3);
});

Deno.test("two waits do not keep waking each other, and a server without IDLE is polled", async () => {
  await using box = await openMailbox();
  await Promise.all([box.read({ waitSeconds: 2 }), box.read({ folder: "trash", waitSeconds: 2 })]);
  assert.ok(box.tap.sent(/^IDLE/).length <= 8);

  await using polled = await openMailbox({ without: ["IDLE"] });
  const waiting = polled.read({ waitSeconds: 30 });
  await until(() => polled.tap.sent(/^EXAMINE/).length >= 2);
  await polled.receive("awaited");
  assert.deepEqual(subjectsOf(await waiting), ["awaited"]);
  assert.deepEqual(polled.tap.sent(/^IDLE/), []);
});

Deno.test("one mail that the server cannot give is named, and does not hide the others", async () => {
  await using box = await openMailbox();
  await box.receive("one", "damaged", "three");
  box.tap.on(/UID FETCH [\d,]*2/, { reply: "NO The message could not be converted" });
  const digest = await box.read();
  assert.deepEqual(subjectsOf(digest), ["three", "one"]);
  assert.match(digest.warnings.join(), /is left out.*could not be converted/);
  box.tap.on(/UID FETCH/, { reply: "NO Not now" });
  await box.fail("read_mailbox", {}, "upstream_error");
});

Deno.test("a drop or a busy server during the login is not taken for a wrong password", async () => {
  await using box = await openMailbox();
  box.tap.on(/ (?:AUTHENTICATE|LOGIN) /, "drop", 1);
  await box.fail("read_mailbox", {}, "network_error");
  box.tap.on(/ (?:AUTHENTICATE|LOGIN) /, { reply: "NO [UNAVAILABLE] Maximum number of connections exceeded" }, 1);
  await box.fail("read_mailbox", {}, "upstream_error");
  box.tap.on(/ (?:AUTHENTICATE|LOGIN) /, { reply: "NO [ALERT] Too many simultaneous connections. (Failure)" }, 1);
  await box.fail("read_mailbox", {}, "rate_limited");
  await box.read();
});

Deno.test("a large mail on a slow line is given time for as long as it keeps coming", async () => {
  await using box = await openMailbox({ env: { POSTERN_TIMEOUT_MS: "1500" } });
  await box.server.deliver(mail("large", {}, `${"x".repeat(900)}\n`.repeat(600)));
  box.tap.bytesPerMs = 200;
  await box.row("large");
});
