// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { eachService, startWorld, type World } from "./world.ts";

const listed = async (t: World, folder: string) =>
  (await t.call("read_mailbox", { folder, view: "brief" })).messages
    .map(({ subject, unread, starred }: any) => `${subject}${unread ? " unread" : ""}${starred ? " starred" : ""}`)
    .sort();

eachService("a selection holds all that matched, shown or not, and nothing that came later", async (service) => {
  for (const filter of [{ from: "shop" }, { unreadOnly: true }, {}]) {
    await using t = await startWorld(service);
    for (const subject of ["A", "B", "C"]) await t.deliver({ subject, from: "deals@shop.example" });
    const { selection, total } = await t.call("read_mailbox", { ...filter, view: "brief", limit: 1 });
    // Its date is earlier, as that of an imported mail is.
    await t.deliver({ subject: "Later", from: "deals@shop.example", date: new Date("2026-01-01") });
    const { changed } = await t.call("mark_messages", { selection, moveTo: "trash", read: true });
    assert.deepEqual([total, changed], [3, 3]);
    assert.deepEqual([await listed(t, "inbox"), await listed(t, "trash")], [["Later unread"], ["A", "B", "C"]]);
  }
});

eachService("undo gives each mail its own folder and flags back, and can itself be undone", async (service) => {
  await using t = await startWorld(service);
  await t.call("mark_messages", { ids: [await t.receive({ subject: "A" })], read: true, moveTo: "archive" });
  await t.call("mark_messages", { ids: [await t.receive({ subject: "B" })], starred: true });
  await t.deliver({ subject: "C" });
  const state = async () => [await listed(t, "archive"), await listed(t, "inbox"), await listed(t, "trash")];
  const before = [["A"], ["B unread starred", "C unread"], []];
  assert.deepEqual(await state(), before);
  const { selection } = await t.call("read_mailbox", { folder: "all", view: "senders" });
  const cleared = await t.call("mark_messages", { selection, moveTo: "trash", read: true, starred: false });
  const undone = await t.call("mark_messages", { undo: cleared.undo });
  assert.deepEqual([undone.changed, await state()], [3, before]);
  await t.call("mark_messages", { undo: undone.undo });
  assert.deepEqual(await state(), [[], [], ["A", "B", "C"]]);
});

eachService("filing a conversation leaves our mail in Sent, and its recipient known", async (service) => {
  await using t = await startWorld(service, { env: { POSTERN_CONFIRM: "strangers" } });
  await t.sentEarlier("ana@example.com");
  const id = await t.receive({ subject: "Quote" });
  await t.call("reply_to_message", { id, text: "It is 400." });
  const { messages: [{ threadId }] } = await t.call("read_mailbox");
  const { selection, total } = await t.call("read_mailbox", { threadId });
  const { changed, warnings } = await t.call("mark_messages", { selection, moveTo: "archive" });
  assert.deepEqual([total, changed], [2, 1]);
  assert.match(warnings.join(), /1 of these mails are the user's own, and stay in Sent/);
  assert.deepEqual([await listed(t, "archive"), await listed(t, "sent")], [["Quote unread"], ["Earlier", "Re: Quote"]]);
  const sent = await t.call("email_send", { from: t.me, to: "ana@example.com", subject: "More", text: "Hello." });
  assert.equal(sent.status, "sent");
});

eachService("a handle that is unknown, or given with another, changes nothing", async (service) => {
  await using t = await startWorld(service);
  const id = await t.receive({ subject: "A" });
  const { selection } = await t.call("read_mailbox", { view: "brief" });
  await t.fail("mark_messages", { selection: "s00000000", read: true }, "not_found");
  await t.fail("mark_messages", { undo: selection }, "not_found");
  await t.fail("mark_messages", { selection, ids: [id], read: true }, "validation_error");
  await t.fail("mark_messages", { undo: "u00000000", read: true }, "validation_error");
  assert.deepEqual(await listed(t, "inbox"), ["A unread"]);
});
