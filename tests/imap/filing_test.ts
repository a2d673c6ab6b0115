// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { FOLDERS } from "../support/mail_server/setup.ts";
import { mail, openMailbox } from "./mailbox.ts";

type Box = Awaited<ReturnType<typeof openMailbox>>;

const mark = async (box: Box, ids: string[], change: object) =>
  (await box.call("mark_messages", { ids, ...change })).results;
const subjectOf = async (box: Pick<Box, "call">, id: string) =>
  (await box.call("read_message", { id })).message.subject;

for (const without of ["nothing", "MOVE", "UIDPLUS", "SPECIAL-USE", "NAMESPACE", "LITERAL+"]) {
  Deno.test(`mail moves, gets a new id and takes no other mail with it (without ${without})`, async () => {
    await using box = await openMailbox({ without: [without] });
    await box.server.deliver(mail("doomed"), { flags: ["\\Deleted"] });
    await box.server.deliver(mail("old"), { folder: "Junk" });
    await box.receive("one", "two");
    const ids = [(await box.row("two")).id, (await box.row("one")).id];
    const moved = await mark(box, ids, { spam: true, starred: true });
    assert.deepEqual([await subjectOf(box, moved[0].newId), await subjectOf(box, moved[1].newId)], ["two", "one"]);
    assert.deepEqual(await box.stored("INBOX"), ["doomed"]);
    await box.fail("read_message", { id: ids[0] }, "not_found");
    const [back] = await mark(box, [moved[0].newId], { spam: false });
    assert.equal(back.newId, (await box.row("two")).id);
    assert.ok((await box.server.mailIn()).at(-1)!.flags.includes("\\Flagged"));
    assert.deepEqual(await mark(box, [back.newId], { spam: false, moveTo: "inbox" }), [{
      id: back.newId,
      outcome: "marked",
    }]);
  });
}

Deno.test("with neither MOVE nor UIDPLUS a move is refused whole, and flags still work", async () => {
  await using box = await openMailbox({ without: ["MOVE", "UIDPLUS"] });
  await box.receive("one");
  await box.server.deliver(mail("junk"), { folder: "Junk" });
  const { id } = await box.row("one");
  await box.fail("mark_messages", { ids: [id], moveTo: "archive", read: true }, "forbidden");
  assert.equal(
    (await mark(box, [(await box.row("junk", { folder: "spam" })).id], { spam: false }))[0].code,
    "forbidden",
  );
  assert.deepEqual(box.tap.sent(/COPY|EXPUNGE|STORE/), []);
  await mark(box, [id], { read: true });
  assert.ok(!(await box.row("one")).unread);
});

Deno.test("nothing is moved into Sent or Drafts, or a folder that could be taken for either", async () => {
  const lookalikes = ["Sent Items", "Gesendete Elemente", "Old/Sent", "Entwürfe", "Ours"];
  const folders = {
    ...FOLDERS,
    ...Object.fromEntries(lookalikes.map((name) => [name, null])),
    Sent: null,
    Ours: "\\Sent",
  };
  await using box = await openMailbox({ folders });
  await box.receive("one");
  const { id } = await box.row("one");
  for (const moveTo of [...lookalikes, "Sent", "SENT", " sent ", "Drafts", "ours", "sent items", "old/sent"]) {
    await box.fail("mark_messages", { ids: [id], moveTo }, "validation_error");
  }
  for (const moveTo of ["Sent/", "/Sent", "INBOX/../Sent", "&AFM-ent", "Sent Messages"]) {
    await box.fail("mark_messages", { ids: [id], moveTo }, "not_found");
  }
  await box.fail("mark_messages", { ids: [id], moveTo: "archive", spam: true }, "validation_error");
  assert.deepEqual(box.tap.sent(/MOVE|COPY|CREATE|STORE/), []);
});

Deno.test("a missing archive, trash or spam folder is made, and trash keeps the mail", async () => {
  await using box = await openMailbox({ folders: {} });
  await box.receive("one");
  let { id } = await box.row("one");
  for (const [moveTo, folder] of [["archive", "Archive"], ["spam", "Junk"], ["trash", "Trash"], ["trash", "Trash"]]) {
    id = (await mark(box, [id], { moveTo }))[0].newId ?? id;
    assert.deepEqual(await box.stored(folder!), ["one"]);
    assert.equal((await box.row("one", { folder: moveTo })).id, id);
  }
});

Deno.test("each id has its own outcome, and a refused move or flag is never reported as done", async () => {
  await using box = await openMailbox();
  await box.receive("one");
  const { id } = await box.row("one");
  const mixed = await mark(box, [`${id}z`, "nonsense", id], { starred: true });
  assert.deepEqual(mixed.map(({ outcome, code }: any) => code ?? outcome), ["not_found", "not_found", "marked"]);
  box.tap.on(/UID MOVE/, { reply: "NO [OVERQUOTA] Mailbox is full" });
  const [move] = await mark(box, [id], { moveTo: "archive" });
  assert.deepEqual([move.outcome, move.code, move.error], ["failed", "quota_exceeded", "IMAP NO: Mailbox is full"]);
  box.tap.on(/UID STORE/, { reply: "NO Not now" });
  assert.equal((await mark(box, [id], { read: true }))[0].outcome, "failed");
  box.tap.on(/ SELECT /, { rewrite: (command) => command.replace("SELECT", "EXAMINE") });
  assert.equal((await mark(box, [id], { read: true }))[0].code, "forbidden");
});

for (const without of [[], ["MOVE"], ["UIDPLUS"]]) {
  Deno.test(`a move whose connection drops is finished, and moves nothing twice (without ${without})`, async () => {
    for (const fault of ["drop", "drop after"] as const) {
      await using box = await openMailbox({ without });
      await box.receive("one", "two");
      const ids = [(await box.row("one")).id, (await box.row("two")).id];
      box.tap.on(/UID (?:MOVE|COPY)/, fault, 1);
      const { results } = await box.call("mark_messages", { ids, moveTo: "archive" });
      const moved = await Promise.all(results.map(({ newId }: any) => box.call("read_message", { id: newId })));
      assert.deepEqual(moved.map(({ message }) => message.subject), ["one", "two"]);
      assert.deepEqual([await box.stored("INBOX"), (await box.stored("Archive")).sort()], [[], ["one", "two"]]);
    }
  });
}

Deno.test("when the server stays away, a change says what may have been made and skips the rest", async () => {
  await using box = await openMailbox();
  await box.receive("one");
  await box.server.deliver(mail("two"), { folder: "Junk" });
  const ids = [(await box.row("one")).id, (await box.row("two", { folder: "spam" })).id];
  box.tap.on(/UID MOVE/, "drop");
  const { results, warnings } = await box.call("mark_messages", { ids, moveTo: "archive" });
  assert.deepEqual(results.map(({ outcome }: any) => outcome), ["failed", "skipped"]);
  assert.match(warnings.join(), /may have been made/);
});

Deno.test("an id survives a restart, and leads nowhere once its folder is renumbered or gone", async () => {
  await using box = await openMailbox();
  await box.server.imap("CREATE Work");
  await box.server.deliver(mail("one"), { folder: "Work" });
  const { id } = await box.row("one", { folder: "Work" });
  assert.equal(await subjectOf(await box.restart(), id), "one");
  box.tap.edit = (reply) => reply.replace(/UIDVALIDITY \d+/, "UIDVALIDITY 77");
  await box.fail("read_message", { id }, "not_found");
  assert.equal((await mark(box, [id], { read: true }))[0].code, "not_found");
  assert.notEqual((await box.row("one", { folder: "Work" })).id, id);

  box.tap.edit = String;
  box.tap.dropAll();
  await box.read();
  await box.server.imap("EXAMINE INBOX", "DELETE Work");
  await box.fail("read_message", { id }, "not_found");
  // The mock gives a new folder of the same name the old UIDVALIDITY, which no real server may do.
  if (box.server.kind === "mock") return;
  await box.server.imap("CREATE Work");
  await box.server.deliver(mail("another"), { folder: "Work" });
  await box.fail("read_message", { id }, "not_found");
});

Deno.test("a mail's old id fails after a move, with the reason in plain sentences", async () => {
  await using box = await openMailbox();
  await box.receive("one");
  const change = { ids: [(await box.row("one")).id], moveTo: "archive" };
  await box.call("mark_messages", change);
  const { results: [{ error }] } = await box.call("mark_messages", change);
  assert.match(error, /"\. A mail gets a new id when it is moved\.$/);
});
