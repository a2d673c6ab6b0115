// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { until } from "../support/harness.ts";
import { SERVER_KIND } from "../support/mail_server.ts";
import { tempFolder } from "../support/processes.ts";
import { mail, openMailbox, subjectsOf } from "./mailbox.ts";

const HEADER_FETCH = /UID FETCH.*HEADER\.FIELDS/;
const COUNT = { folder: "all", view: "senders" };

async function withStateFolder(options = {}) {
  const running = new AsyncDisposableStack();
  const { path } = running.use(await tempFolder());
  const box = running.use(await openMailbox({ ...options, env: { POSTERN_STATE_DIR: path } }));
  return {
    ...box,
    indexFiles: () =>
      [...Deno.readDirSync(path)].filter(({ name }) => name.startsWith("index")).map(({ name }) => `${path}/${name}`),
    [Symbol.asyncDispose]: () => running.disposeAsync(),
  };
}

/** Has the server double the inbox's mail a number of times. */
async function multiply({ server }: any, times: number) {
  for (let n = 0; n < times; n++) await server.imap("SELECT INBOX", "COPY 1:* INBOX");
}

Deno.test("a digest builds no index, and a search stores no body and is private", async () => {
  await using box = await withStateFolder();
  await box.server.deliver(mail("Quokka", {}, "Axolotl"));
  for (const input of [{}, { unreadOnly: true }, { folder: "sent" }]) await box.read(input);
  assert.deepEqual(box.indexFiles(), []);
  assert.deepEqual(subjectsOf(await box.read({ search: "axolotl" })), ["Quokka"]);
  const [file] = box.indexFiles() as [string];
  const stored = await Deno.readTextFile(file);
  assert.deepEqual([/Quokka/.test(stored), /axolotl|horse/i.test(stored)], [true, false]);
  assert.equal(Deno.statSync(file).mode! & 0o777, 0o600);
});

Deno.test("another process answers from the stored index, and fetches only what is new", async () => {
  await using box = await withStateFolder({ plugins: ["CONDSTORE"] });
  await box.receive("one", "two");
  await box.server.deliver(mail("three"), { folder: "Archive" });
  await box.read(COUNT);
  const next = await box.restart();
  box.tap.commands.length = 0;
  assert.equal((await next.read({ from: "ana", view: "brief" })).total, 3);
  assert.deepEqual(box.tap.sent(/FETCH|SEARCH|EXAMINE/), []);
  const asked = box.tap.commands.slice(box.tap.commands.findIndex((command) => /^LIST "" "\*"/.test(command)));
  // The mock has no LIST-STATUS, and so takes a STATUS for each folder.
  if (SERVER_KIND !== "mock") assert.ok(asked.length <= 3, asked.join("\n"));
  await box.receive("four");
  assert.equal((await next.read(COUNT)).total, 4);
  assert.deepEqual(box.tap.sent(HEADER_FETCH).map((command) => command.split(" ")[2]), ["3"]);
});

const SPOILERS: Record<string, (file: string) => void> = {
  "is no database": (file) => Deno.writeTextFileSync(file, "My notes. ".repeat(500)),
  "is cut short": (file) => Deno.truncateSync(file, 6000),
  "has pages zeroed": (file) => Deno.writeFileSync(file, Deno.readFileSync(file).fill(0, 8192, 24_576)),
  "is removed": (file) => Deno.removeSync(file),
  "is replaced by a folder": (file) => (Deno.removeSync(file), Deno.mkdirSync(file)),
  "is of another version": (file) => {
    using database = new DatabaseSync(file);
    database.exec("ALTER TABLE mails RENAME at TO other; PRAGMA user_version = 99");
  },
};

Deno.test("an index is only a cache", async (test) => {
  for (const [name, spoil] of Object.entries(SPOILERS)) {
    await test.step(`one that ${name} costs no answer`, async () => {
      await using box = await withStateFolder();
      await box.receive("one", "two");
      await box.read(COUNT);
      spoil(box.indexFiles()[0]!);
      for (const postern of [box, await box.restart()]) {
        const found = await postern.read({ from: "ana" });
        assert.deepEqual([found.total, subjectsOf(found)], [2, ["two", "one"]]);
      }
    });
  }
});

Deno.test("a renumbered folder is read again", async () => {
  await using box = await openMailbox();
  await box.receive("one");
  await box.read(COUNT);
  box.tap.edit = (reply) => reply.replace(/UIDVALIDITY \d+/g, "UIDVALIDITY 4711");
  const { id } = await box.row("one", { from: "ana" });
  assert.equal((await box.call("read_message", { id })).message.subject, "one");
  assert.equal(box.tap.sent(HEADER_FETCH).length, 4);
});

Deno.test("without CONDSTORE, each flag of a large folder is seen to change", async () => {
  await using box = await openMailbox({ without: ["CONDSTORE"] });
  await box.server.deliver(mail("one"), { flags: ["\\Seen"] });
  await multiply(box, 10);
  await until(async () => (await box.read(COUNT)).total === 1024);
  const stores = ["1:3 -FLAGS (\\Seen)", "5 +FLAGS (\\Flagged)", "7:8 +FLAGS (\\Deleted)"];
  await box.server.imap("SELECT INBOX", ...stores.map((store) => `STORE ${store}`));
  const totalOf = async (filter: object) => (await box.read({ ...COUNT, ...filter })).total;
  assert.deepEqual([await totalOf({ unreadOnly: true }), await totalOf({ only: ["starred"] }), await totalOf({})], [
    3,
    1,
    1022,
  ]);
});

Deno.test("on a slow line a first answer is partial and says so, and the filling goes on behind other calls", async () => {
  await using box = await openMailbox();
  await box.server.deliver(mail("old"), { date: "2026-01-01" });
  await multiply(box, 11);
  await box.receive("newest");
  box.tap.bytesPerMs = 40;
  const progress: string[] = [];
  const onprogress = ({ message }: any) => progress.push(message);
  const first = await box.call("read_mailbox", { folder: "all", view: "brief", limit: 1 }, { onprogress });
  assert.deepEqual([first.total, subjectsOf(first)], [undefined, ["newest"]]);
  assert.match(
    first.warnings.join(),
    new RegExp(`Not covered yet: ${2049 - first.atLeast} of the older mails in "INBOX"`),
  );
  assert.match(progress.join(), /Reading headers: \d+ of 2049/);
  const { warnings } = await box.call("mark_messages", { selection: first.selection, read: false });
  assert.match(warnings.join(), /only the mail that had been found/);

  // Nothing asks for the oldest mail now.
  assert.deepEqual(subjectsOf(await box.read({ limit: 1 })), ["newest"]);
  const reachesOldest = () => box.tap.sent(/UID FETCH 1[:,].*HEADER\.FIELDS/).length > 0;
  assert.equal(reachesOldest(), false);
  box.tap.bytesPerMs = 1e6;
  await until(reachesOldest);
  assert.equal((await box.read(COUNT)).total, 2049);
});

Deno.test("a question about a period reads only that period's headers", async () => {
  await using box = await openMailbox();
  await box.server.deliver(mail("old"), { date: "2026-01-01" });
  await multiply(box, 8);
  await box.server.deliver(mail("recent"), { date: "2026-06-02" });
  assert.equal((await box.read({ ...COUNT, since: "2026-06-01" })).total, 1);
  assert.deepEqual(box.tap.sent(HEADER_FETCH).map((command) => command.split(" ")[2]), ["257"]);
  await box.server.imap("SELECT INBOX", "COPY 1,257 INBOX");
  assert.equal((await box.read({ ...COUNT, since: "2026-06-01" })).total, 2);
  assert.equal((await box.read(COUNT)).total, 259);
});
