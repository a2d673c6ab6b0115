// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { ACCOUNT } from "../support/mail_server.ts";
import { FOLDERS } from "../support/mail_server/setup.ts";
import { mail, openMailbox, subjectsOf } from "./mailbox.ts";

const THREAD = ["question", "answer", "thanks", "more"];

/** A thread over three folders, whose last mail names only its parent, beside mails that only look related. */
async function openThread() {
  const box = await openMailbox({ folders: { ...FOLDERS, Clients: null } });
  const date = "2026-03-01T10:00:00Z";
  const references = "<question@example.com>\n <answer@example.com>";
  await box.server.deliver(mail("more", { "In-Reply-To": "<thanks@example.com>" }), { date });
  await box.server.deliver(mail("thanks", { References: references }), { date });
  await box.server.deliver(mail("question"), { folder: "Archive", date });
  await box.server.deliver(mail("answer", { From: ACCOUNT, References: "<question@example.com>" }), {
    folder: "Sent",
    date,
  });
  await box.server.deliver(mail("junk", { References: references }), { folder: "Junk" });
  await box.server.deliver(mail("question", { "Message-ID": "<other.question@example.com.au>" }));
  return box;
}

Deno.test("a thread spans the inbox, Sent and the archive, in reading order, by whole Message-IDs", async () => {
  await using box = await openThread();
  const { threadId } = await box.row("thanks");
  assert.equal((await box.row("answer", { folder: "sent" })).threadId, threadId);
  assert.deepEqual(subjectsOf(await box.read({ threadId })), THREAD);
  assert.deepEqual(subjectsOf(await box.read({ threadId: (await box.row("more")).threadId })), THREAD);
  assert.deepEqual(subjectsOf(await box.read({ threadId, includeSpam: true })), [...THREAD, "junk"]);
  for (const threadId of ["t000000000tion", "g1f", "nonsense"]) {
    await box.fail("read_mailbox", { threadId }, "not_found");
  }
});

Deno.test("a thread id survives a restart, and a move to any folder", async () => {
  await using box = await openThread();
  await box.receive("alone");
  const [{ threadId }, alone] = [await box.row("thanks"), await box.row("alone")];
  await box.call("mark_messages", { ids: [alone.id], moveTo: "Clients" });
  for (const postern of [await box.restart(), box]) {
    assert.deepEqual(subjectsOf(await postern.read({ threadId })), THREAD);
    assert.deepEqual(subjectsOf(await postern.read({ threadId: alone.threadId })), ["alone"]);
  }
});

Deno.test("a thread is whole where the server refuses to search headers", async () => {
  await using box = await openThread();
  const { threadId } = await box.row("thanks");
  box.tap.on(/SEARCH.*REFERENCES/, { reply: "NO [SERVERBUG] Search failed" });
  const thread = await (await box.restart()).read({ threadId });
  assert.deepEqual(subjectsOf(thread), THREAD);
  assert.deepEqual([thread.total, thread.warnings], [4, undefined]);
});

Deno.test("mails that name each other as parents do not hang the order", async () => {
  await using box = await openMailbox();
  await box.server.deliver(mail("a", { "In-Reply-To": "<b@example.com>" }));
  await box.server.deliver(mail("b", { "In-Reply-To": "<a@example.com>" }));
  assert.deepEqual(subjectsOf(await box.read({ threadId: (await box.row("a")).threadId })).sort(), ["a", "b"]);
});

Deno.test("a long thread fetches only its page, and its cursor survives the filing of that page", async () => {
  await using box = await openMailbox();
  const names = Array.from({ length: 60 }, (_, n) => `turn${n}`);
  for (const [n, name] of names.entries()) {
    const parent = n > 0 ? `<turn${n - 1}@example.com>` : undefined;
    const body = `${"A line of the discussion.\n".repeat(400)}`;
    // Ten arrive in each second.
    await box.server.deliver(mail(name, { "In-Reply-To": parent }, body), { date: new Date(1.7e12 + n * 100) });
  }
  const { threadId } = await box.row("turn59");
  const seen = [];
  let cursor;
  do {
    box.tap.bytes = 0;
    const page: any = await box.read({ threadId, cursor, limit: 7 });
    assert.ok(box.tap.bytes < 7 * 11_000 + (cursor ? 20_000 : 50_000), `${box.tap.bytes} bytes`);
    seen.push(...subjectsOf(page));
    await box.call("mark_messages", { ids: page.messages.map(({ id }: any) => id), moveTo: "archive" });
    cursor = page.nextCursor;
  } while (cursor);
  assert.deepEqual(seen, names);
});
