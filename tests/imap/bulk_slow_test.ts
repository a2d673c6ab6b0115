// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { startProcess } from "../smtp/processes.ts";
import { tempFolder } from "../support/processes.ts";
import { mail, openMailbox } from "./mailbox.ts";

const MAILS = 640;
/** So many removals would otherwise need a person's yes. */
const UNASKED = { POSTERN_CONFIRM: "never" };

async function fullInbox(options: Parameters<typeof openMailbox>[0] = {}) {
  const box = await openMailbox({ ...options, env: { ...UNASKED, ...options.env } });
  for (let n = 0; n < MAILS; n++) await box.server.deliver(mail(`Issue ${n}`));
  const counts = async () => [(await box.stored("INBOX")).length, new Set(await box.stored("Trash")).size];
  return { ...box, counts, selection: (await box.read({ limit: 1 })).selection };
}

Deno.test("a bulk change reports progress and goes on through dropped connections, as does its undo", async () => {
  await using box = await fullInbox();
  const progress: number[] = [];
  box.tap.on(/UID STORE/, "drop", 1);
  box.tap.on(/UID MOVE 301/, "drop after", 1);
  const change = { selection: box.selection, read: true, moveTo: "trash" };
  const { changed, undo } = await box.call("mark_messages", change, {
    onprogress: (step: any) => progress.push(step.progress),
  });
  assert.deepEqual([changed, await box.counts(), box.tap.connections], [MAILS, [0, MAILS], 3]);
  assert.ok(progress.some((done) => done > 0 && done < MAILS), `${progress}`);
  box.tap.on(/UID MOVE/, "drop after", 1);
  assert.equal((await box.call("mark_messages", { undo })).changed, MAILS);
  assert.deepEqual([await box.counts(), (await box.read({ unreadOnly: true })).total], [[MAILS, 0], MAILS]);
});

Deno.test("a bulk change that is stopped says how far it got, and gives a selection of the rest", async () => {
  await using box = await fullInbox();
  box.tap.on(/UID MOVE 301/, { reply: "NO [LIMIT] Slow down" }, 1);
  const first = await box.call("mark_messages", { selection: box.selection, moveTo: "trash" });
  assert.deepEqual([first.changed, await box.counts()], [300, [340, 300]]);
  assert.match(first.warnings.join(), /Of 640 mails, 300 were changed, 300 failed and 40 were not tried/);
  const rest = await box.call("mark_messages", { selection: first.selection, moveTo: "trash" });
  assert.deepEqual([rest.changed, rest.selection, await box.counts()], [340, undefined, [0, MAILS]]);
  await box.call("mark_messages", { undo: first.undo });
  assert.deepEqual(await box.counts(), [300, 340]);
});

Deno.test("a selection and an undo work in another process, and pass over mail that has gone", async () => {
  await using state = await tempFolder();
  await using box = await openMailbox({ env: { POSTERN_STATE_DIR: state.path } });
  await box.receive("one", "two", "three");
  const { selection } = await box.read({ from: "ana" });
  await box.server.imap("SELECT INBOX", "UID MOVE 2 Junk");
  const { changed, results, undo } = await (await box.restart()).call("mark_messages", {
    selection,
    moveTo: "archive",
  });
  assert.deepEqual([changed, results.map(({ code }: any) => code)], [2, ["not_found"]]);
  await (await box.restart()).call("mark_messages", { undo });
  assert.deepEqual([await box.stored("INBOX"), await box.stored("Junk")], [["one", "three"], ["two"]]);
});

for (const without of [[], ["MOVE"]]) {
  for (const then of ["undo", "go on"]) {
    Deno.test(`a move that the server is lost in is in doubt, and loses no mail (without: ${without}, ${then})`, async () => {
      await using box = await fullInbox({ without });
      // The tap has to go on refusing compression.
      const everything = /^(?!\S+ COMPRESS )/;
      box.tap.on(/UID (?:MOVE|COPY) 301/, { rewrite: (command) => (box.tap.on(everything, "drop"), command) }, 1);
      const first = await box.call("mark_messages", { selection: box.selection, moveTo: "trash" });
      box.tap.on(everything, { rewrite: String });
      assert.match(first.warnings.join(), /300 were changed, 300 may have been, 0 failed and 40 were not tried/);
      if (then === "undo") {
        assert.equal((await box.call("mark_messages", { undo: first.undo })).changed, 600);
        assert.deepEqual(await box.counts(), [MAILS, 0]);
      } else {
        assert.equal((await box.call("mark_messages", { selection: first.selection, moveTo: "trash" })).changed, 340);
        assert.deepEqual([await box.counts(), (await box.stored("Trash")).length], [[0, MAILS], MAILS]);
      }
    });
  }
}

Deno.test("a change whose process is killed is finished by its repeat, whose undo takes all of it back", async () => {
  await using state = await tempFolder();
  await using box = await fullInbox({ env: { POSTERN_STATE_DIR: state.path } });
  await using doomed = await startProcess(box.server, {
    ...UNASKED,
    POSTERN_STATE_DIR: state.path,
    POSTERN_IMAP_URL: box.tap.url,
  });
  box.tap.on(/UID MOVE 301/, { rewrite: (command) => (Deno.kill(doomed.pid, "SIGKILL"), command) }, 1);
  const change = { selection: box.selection, moveTo: "trash", read: true };
  await assert.rejects(doomed.call("mark_messages", change));
  const { changed, undo, warnings } = await box.call("mark_messages", change);
  assert.deepEqual([changed, warnings, await box.counts()], [MAILS, undefined, [0, MAILS]]);
  await box.call("mark_messages", { undo });
  assert.deepEqual([await box.counts(), (await box.read({ unreadOnly: true })).total], [[MAILS, 0], MAILS]);
});

Deno.test("changes are undone in turn, an undo can be repeated, and a selection follows no other change", async () => {
  await using box = await openMailbox();
  await box.receive("one", "two");
  const { selection } = await box.read();
  const read = await box.call("mark_messages", { selection, read: true });
  const archived = await box.call("mark_messages", { selection, moveTo: "archive" });
  const inArchive = await box.read({ folder: "archive" });
  const trashed = await box.call("mark_messages", { selection: inArchive.selection, moveTo: "trash" });
  assert.equal((await box.call("mark_messages", { selection, moveTo: "spam" })).changed, 0);
  for (const { undo } of [trashed, archived, archived, read]) {
    assert.partialDeepStrictEqual(await box.call("mark_messages", { undo }), { changed: 2 });
  }
  assert.deepEqual((await box.server.mailIn()).map(({ flags }) => flags.includes("\\Seen")), [false, false]);
});
