import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { storageProblemOf } from "../../src/store/sqlite.ts";
import { connectTo, mail } from "../imap/mailbox.ts";
import { MAIL as OWN_MAIL } from "../smtp/postern.ts";
import { KEY, MAIL } from "../support/calls.ts";
import { clockAt } from "../support/clock.ts";
import { start } from "../support/harness.ts";
import { startMailServer } from "../support/mail_server.ts";
import { connectStdio, listen, stdioLaunch, tempFolder } from "../support/processes.ts";

async function ownMailbox(kind?: string) {
  const running = new AsyncDisposableStack();
  const server = running.use(await startMailServer({ kind }));
  const folder = `${running.use(await tempFolder()).path}/state/postern`;
  const env = { ...server.env, POSTERN_STATE_DIR: folder, POSTERN_CONFIRM: "never", POSTERN_SAVE_SENT: "false" };
  const restart = async () => running.use(await connectTo(env));
  return {
    server,
    folder,
    file: `${folder}/postern.db`,
    restart,
    ...await restart(),
    [Symbol.asyncDispose]: () => running.disposeAsync(),
  };
}

function sql(file: string, statement: string) {
  using database = new DatabaseSync(file);
  return database.prepare(statement).all();
}

Deno.test("the folder is private, holds nothing of the mail, and loses its old records", async () => {
  await using t = await ownMailbox();
  using clock = clockAt(new Date().toISOString());
  await t.call("email_send", { ...OWN_MAIL, subject: "Quokka", text: "Axolotl" });
  assert.deepEqual([t.folder, t.file].map((path) => Deno.statSync(path).mode! & 0o777), [0o700, 0o600]);
  assert.doesNotMatch(await Deno.readTextFile(t.file), /Quokka|Axolotl|example|horse/);
  const kinds = () => sql(t.file, "SELECT kind FROM records ORDER BY kind").map(({ kind }) => kind);
  assert.deepEqual(kinds(), ["counted", "send"]);
  clock.advance(61);
  await t.call("email_send", { ...OWN_MAIL, draft: true });
  assert.deepEqual(kinds(), ["draft"]);
});

const SPOILERS: Record<string, [spoil: (file: string) => void, said: RegExp]> = {
  "is no database": [(file) => Deno.writeTextFileSync(file, "My notes. ".repeat(500)), /is damaged/],
  "is cut short": [(file) => Deno.truncateSync(file, 6000), /is damaged/],
  "has a page zeroed": [
    (file) => Deno.writeFileSync(file, Deno.readFileSync(file).fill(0, 8192, 12_288)),
    /is damaged/,
  ],
  "is another program's": [(file) => (Deno.removeSync(file), sql(file, "CREATE TABLE notes (text)")), /not Postern's/],
  "is a newer release's": [(file) => sql(file, "PRAGMA user_version = 99"), /newer Postern/],
};

for (const [name, [spoil, said]] of Object.entries(SPOILERS)) {
  Deno.test(`a database that ${name} stops sends and drafts, not reading, and is left as it is`, async () => {
    await using t = await ownMailbox();
    await t.call("email_send", OWN_MAIL);
    spoil(t.file);
    const before = await Deno.readFile(t.file);
    const next = await t.restart();
    for (const draft of [false, true]) {
      assert.match(
        (await next.fail("email_send", { ...OWN_MAIL, subject: "Two", draft }, "internal_error")).message,
        said,
      );
    }
    assert.deepEqual((await next.read()).messages, []);
    assert.deepEqual([t.server.outbox().length, await Deno.readFile(t.file)], [1, before]);
    await Deno.remove(t.file);
    assert.equal((await next.call("email_send", { ...OWN_MAIL, subject: "Two" })).duplicate, false);
  });
}

Deno.test("a locked database stops a send until it is free", async () => {
  await using t = await ownMailbox();
  await t.call("email_send", OWN_MAIL);
  using other = new DatabaseSync(t.file);
  other.exec("BEGIN IMMEDIATE");
  const { message, retryable } = await t.fail("email_send", { ...OWN_MAIL, subject: "Two" }, "internal_error");
  assert.deepEqual([/is locked/.test(message), retryable, t.server.outbox().length], [true, true, 1]);
  other.exec("ROLLBACK");
  assert.equal((await t.call("email_send", { ...OWN_MAIL, subject: "Two" })).duplicate, false);
});

Deno.test("SQLite's own error for a full disk is told as that", () => {
  using database = new DatabaseSync(":memory:");
  database.exec("PRAGMA max_page_count = 1");
  assert.throws(() => database.exec("CREATE TABLE t (x)"), (error) => storageProblemOf(error) === "full");
});

// The fixture was written at this time by version 1, on the tests' account. Never write it again: add one for each version.
Deno.test("a database of version 1 opens whole", async () => {
  await using t = await ownMailbox();
  await Deno.mkdir(t.folder, { recursive: true });
  await Deno.copyFile(new URL("postern_v1.db", import.meta.url), t.file);
  using _clock = clockAt("2026-12-31T10:30:00Z");
  assert.partialDeepStrictEqual(await t.call("email_send", { ...OWN_MAIL, subject: "Sent" }), {
    status: "sent",
    duplicate: true,
  });
  assert.match(
    (await t.fail("email_send", { ...OWN_MAIL, subject: "In doubt" }, "conflict")).why,
    /ended in network_error/,
  );
  await using limited = await connectTo({
    ...t.server.env,
    POSTERN_STATE_DIR: t.folder,
    POSTERN_MAX_SENDS_PER_HOUR: "2",
  });
  await limited.fail("email_send", OWN_MAIL, "rate_limited");
  assert.equal(t.server.outbox().length, 0);
});

Deno.test("a selection, an undo and a move that version 1 stored still work", async () => {
  // The ids in them are the mock's.
  await using t = await ownMailbox("mock");
  await Deno.mkdir(t.folder, { recursive: true });
  await Deno.copyFile(new URL("postern_v1.db", import.meta.url), t.file);
  await t.server.deliver(mail("one"));
  using _clock = clockAt("2026-12-31T10:30:00Z");
  await t.call("mark_messages", { selection: "s0i7csk0b", starred: true });
  assert.deepEqual((await t.server.mailIn())[0]!.flags, ["\\Flagged"]);
  await t.call("mark_messages", { undo: "uuf9zjr1v" });
  assert.deepEqual((await t.server.mailIn())[0]!.flags, []);
  // This one names the mail by the id that it had before the move.
  await t.call("mark_messages", { undo: "u1k4m0ved" });
  assert.deepEqual((await t.server.mailIn())[0]!.flags, ["\\Seen"]);
});

Deno.test("on an older Reloop two processes send once, and ask Reloop nothing that the journal knows", async () => {
  const sandbox = createSandbox({ flavour: "older" });
  const seen: string[] = [];
  await using upstream = listen((request) => (seen.push(request.method), sandbox.fetch(request)));
  await using folder = await tempFolder();
  const { args, env } = stdioLaunch(upstream, { POSTERN_STATE_DIR: folder.path });
  const launch = { env, args: args.toSpliced(2, 0, `--allow-read=${folder.path}`, `--allow-write=${folder.path}`) };
  await using one = await connectStdio("2.x", launch);
  await using other = await connectStdio("2.x", launch);
  const before = sandbox.organizationOf(KEY).transmissions.length;
  const both = await Promise.all([one, other].map((t) => t.call("email_send", { ...MAIL, idempotencyKey: "a" })));
  assert.deepEqual(both.map(({ duplicate }) => duplicate).sort(), [false, true]);
  assert.deepEqual([seen.splice(0), sandbox.organizationOf(KEY).transmissions.length - before], [["GET", "POST"], 1]);
  assert.doesNotMatch(await Deno.readTextFile(`${folder.path}/postern.db`), /rl_/);

  const scheduled = { ...MAIL, subject: "Later", scheduledAt: "2099-01-01T00:00:00Z" };
  const { id } = await one.call("email_send", scheduled);
  await other.call("mark_messages", { ids: [id], moveTo: "trash" });
  assert.equal((await one.call("email_send", scheduled)).duplicate, false);
});

Deno.test("Reloop over HTTP keeps nothing on disk", async () => {
  await using folder = await tempFolder();
  await (await start({ env: { POSTERN_STATE_DIR: folder.path } })).call("email_send", MAIL);
  assert.deepEqual([...Deno.readDirSync(folder.path)], []);
});
