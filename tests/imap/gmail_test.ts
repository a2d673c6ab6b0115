// deno-lint-ignore-file no-explicit-any
// Gmail as its documentation describes it. The mock keeps labels, but they move no mail, so commands are checked.
import assert from "node:assert/strict";
import { ACCOUNT } from "../support/mail_server.ts";
import { mail, openMailbox, subjectsOf } from "./mailbox.ts";

const ALL = "[Gmail]/All Mail";
const folders = { [ALL]: "\\All", "[Gmail]/Sent Mail": "\\Sent", "[Gmail]/Trash": "\\Trash", Work: null };

function threadsAndRawSearch(server: any) {
  const threadOf = ({ raw }: any) => /^X-Thread: (\d+)/m.exec(raw)?.[1] ?? "1";
  server.registerCapability("X-GM-EXT-1");
  server.fetchHandlers["X-GM-THRID"] = (_: any, message: any) => ({ type: "ATOM", value: threadOf(message) });
  server.searchHandlers["X-GM-THRID"] = (_: any, message: any, __: any, id: string) => threadOf(message) === id;
  server.searchHandlers["X-GM-RAW"] = (_: any, message: any, __: any, query: string) =>
    query.split(" ").every((term) =>
      term.startsWith("-in:")
        ? !message["X-GM-LABELS"].join().toLowerCase().includes(term.slice(4))
        : message.raw.includes(term.replace(/["\\]/g, ""))
    );
}

async function openGmail() {
  const box = await openMailbox({ kind: "mock", folders, plugins: ["X-GM-EXT-1", threadsAndRawSearch] });
  const thread = { "X-Thread": "18446744073709551615" };
  await box.server.deliver(mail("question", thread));
  await box.server.deliver(mail("question", thread), { folder: ALL, date: "2026-03-01" });
  await box.server.deliver(mail("answer", { ...thread, From: ACCOUNT }), { folder: ALL });
  await box.server.deliver(mail("filed"), { folder: ALL });
  const forged = { From: ACCOUNT, "Authentication-Results": "mx.google.com; dmarc=fail" };
  await box.server.deliver(mail("forged", forged), { folder: ALL });
  await box.server.imap(`SELECT "${ALL}"`, "STORE 1 +X-GM-LABELS (\\Inbox)", "STORE 2,4 +X-GM-LABELS (\\Sent)");
  return box;
}

Deno.test("on Gmail, search and threads go through All Mail, and a forged From is not sent mail", async () => {
  await using box = await openGmail();
  assert.deepEqual(subjectsOf(await box.read({ search: "filed About" })), ["filed"]);
  assert.deepEqual(subjectsOf(await box.read({ search: "in:inbox" })), []);
  assert.deepEqual(subjectsOf(await box.read({ folder: "archive" })), ["filed"]);
  const { messages } = await (await box.restart()).read({ threadId: (await box.row("question")).threadId });
  assert.deepEqual(messages.map(({ subject, status }: any) => [subject, status]), [["question", undefined], [
    "answer",
    "sent",
  ]]);
  assert.equal((await box.row("forged", { search: "forged" })).status, undefined);
  assert.equal((await box.call("list_mailboxes")).folders.find(({ role }: any) => role === "archive").name, ALL);
});

Deno.test("on Gmail, archiving takes the inbox label off, from the inbox or from a search", async () => {
  await using box = await openGmail();
  const [inInbox, inAll] = [await box.row("question"), await box.row("question", { search: "question" })];
  const commandsOf = async ({ id }: any, moveTo: string) => {
    box.tap.commands.length = 0;
    assert.equal((await box.call("mark_messages", { ids: [id], moveTo })).results[0].outcome, "marked");
    return box.tap.sent(/MOVE|COPY|STORE|CREATE|EXPUNGE/);
  };
  assert.deepEqual(await commandsOf(inInbox, "archive"), [`UID MOVE 1 "${ALL}"`]);
  assert.deepEqual(await commandsOf(inAll, "archive"), ["UID STORE 1 -X-GM-LABELS (\\Inbox)"]);
  assert.deepEqual(await commandsOf(inAll, "inbox"), ["UID COPY 1 INBOX"]);
  assert.deepEqual(await commandsOf(inAll, "Work"), ["UID COPY 1 Work", "UID STORE 1 -X-GM-LABELS (\\Inbox)"]);
  assert.deepEqual(await commandsOf(inAll, "trash"), ['UID MOVE 1 "[Gmail]/Trash"']);
});

Deno.test("on Gmail, undo gives an archived mail its labels back", async () => {
  await using box = await openGmail();
  const { selection } = await box.read({ search: "question" });
  const { undo } = await box.call("mark_messages", { selection, moveTo: "archive" });
  assert.deepEqual(subjectsOf(await box.read({ folder: "archive" })), ["filed", "question"]);
  await box.call("mark_messages", { undo });
  assert.deepEqual(subjectsOf(await box.read({ folder: "archive" })), ["filed"]);
  assert.equal((await box.row("question", { search: "question" })).folder, "INBOX");
});
