// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { FOLDERS } from "../support/mail_server/setup.ts";
import { mail, openMailbox, subjectsOf } from "./mailbox.ts";

const numbered = (count: number) => Array.from({ length: count }, (_, index) => `m${index + 1}`);

Deno.test("reading opens folders read-only and sets no flag", async () => {
  await using box = await openMailbox();
  await box.receive("one", "two");
  const { id, threadId } = await box.row("one");
  await box.call("read_message", { id });
  await box.read({ threadId });
  await box.read({ search: "two" });
  assert.deepEqual((await box.server.mailIn()).filter(({ flags }) => flags.includes("\\Seen")), []);
  assert.deepEqual(box.tap.sent(/^SELECT|STORE|BODY\[|RFC822(?!\.SIZE)/), []);
  assert.equal(box.tap.connections, 1);
});

Deno.test("a cursor neither skips nor repeats when mail arrives and leaves between pages", async () => {
  await using box = await openMailbox();
  await box.receive(...numbered(7));
  const first = await box.read({ limit: 3 });
  await box.receive("late");
  await box.call("mark_messages", {
    ids: first.messages.slice(1).map(({ id }: { id: string }) => id),
    moveTo: "trash",
  });
  const second = await (await box.restart()).read({ limit: 3, cursor: first.nextCursor });
  const third = await box.read({ limit: 3, cursor: second.nextCursor });
  assert.deepEqual([first, second, third].flatMap(subjectsOf), numbered(7).reverse());
  assert.equal(third.nextCursor, undefined);
  await box.fail("read_mailbox", { folder: "trash", cursor: first.nextCursor }, "validation_error");
  await box.fail("read_mailbox", { cursor: "nonsense" }, "validation_error");
});

Deno.test("an offset counts read mail too, so that marking a page does not shift the next", async () => {
  await using box = await openMailbox();
  await box.receive(...numbered(5));
  const first = await box.read({ limit: 2, unreadOnly: true });
  await box.call("mark_messages", { ids: first.messages.map(({ id }: { id: string }) => id), read: true });
  assert.deepEqual(subjectsOf(await box.read({ limit: 2, unreadOnly: true, offset: first.nextOffset })), ["m3", "m2"]);
});

Deno.test("a search covers the whole folder, and fetches only the bodies that it shows", async () => {
  await using box = await openMailbox();
  await box.receive("needle", ...numbered(270));
  assert.deepEqual(subjectsOf(await box.read({ search: "needle" })), ["needle"]);
  assert.deepEqual(new Set(box.tap.sent(/PEEK\[1\]/).map((command) => command.split(" ")[2])), new Set(["1"]));
  assert.deepEqual(subjectsOf(await box.read({ offset: 249, limit: 2 })), ["m21", "m20"]);
});

Deno.test("inbox and spam are merged by time, and paged by one cursor", async () => {
  await using box = await openMailbox();
  for (const [index, subject] of numbered(6).entries()) {
    await box.server.deliver(mail(subject), { folder: index % 3 ? "INBOX" : "Junk", date: `2026-03-0${index + 1}` });
  }
  const first = await box.read({ includeSpam: true, limit: 2 });
  const second = await box.read({ includeSpam: true, cursor: first.nextCursor });
  assert.deepEqual([first, second].flatMap(subjectsOf), numbered(6).reverse());
  assert.deepEqual(subjectsOf(await box.read()), ["m6", "m5", "m3", "m2"]);
});

Deno.test("since and until are exact to the second, on a server that compares only days", async () => {
  await using box = await openMailbox({ without: ["WITHIN"] });
  const dates = ["2026-03-01T23:59:59Z", "2026-03-02T00:30:00Z", "2026-03-02T23:30:00Z", "2026-03-03T00:00:00Z"];
  for (const date of dates) await box.server.deliver(mail(date), { date });
  assert.deepEqual(subjectsOf(await box.read({ since: "2026-03-02", until: "2026-03-02" })), [dates[2], dates[1]]);
  assert.deepEqual(subjectsOf(await box.read({ since: "2026-03-03T08:29:59+09:00" })), [dates[3], dates[2]]);
  assert.deepEqual(subjectsOf(await box.read({ since: "0001-01-01", until: "9999-01-01" })).length, 4);
});

Deno.test("words match in any order across sender, subject and text", async () => {
  await using box = await openMailbox();
  await box.server.deliver(mail("Your invoice H-1104", { From: "Hetzwerk <pay@h.example>" }, "Due Friday"), {
    folder: "Archive",
  });
  await box.receive("Another invoice");
  for (const search of ["Hetzwerk invoice", 'friday "INVOICE"', "h-1104"]) {
    assert.deepEqual(subjectsOf(await box.read({ search })), ["Your invoice H-1104"], search);
  }
  assert.equal((await box.read({ from: "Hetzwerk <pay@h.example>" })).messages.length, 1);
  const none = await box.read({ search: "invoice\r\nA1 LOGOUT (*) {5}" });
  assert.deepEqual(none.messages, []);
  assert.match(none.note, /every folder but spam, trash and drafts/);
  assert.equal(box.tap.connections, 1);
});

Deno.test("where a search outside ASCII is refused, its ASCII pieces are searched and the rest compared here", async () => {
  await using box = await openMailbox();
  box.tap.on(/CHARSET/, { reply: "NO [BADCHARSET (US-ASCII)] The specified charset is not supported." });
  await box.server.deliver(mail("=?utf-8?q?Gr=C3=BC=C3=9Fe?="));
  await box.receive("Green");
  assert.deepEqual(subjectsOf(await box.read({ search: "grüße" })), ["Grüße"]);
  assert.deepEqual(subjectsOf(await box.read({ search: "日本" })), []);
});

Deno.test("mail that another app has marked as deleted is not listed", async () => {
  await using box = await openMailbox();
  await box.receive("kept");
  await box.server.deliver(mail("deleted"), { flags: ["\\Deleted"] });
  assert.deepEqual(subjectsOf(await box.read()), ["kept"]);
});

Deno.test("a server that gives no UIDNEXT is listed all the same", async () => {
  await using box = await openMailbox();
  box.tap.edit = (reply) => reply.replace(/\* OK \[UIDNEXT.*\r\n/, "");
  assert.deepEqual(subjectsOf(await box.read()), []);
  await box.receive("one", "two");
  assert.deepEqual(subjectsOf(await box.read()), ["two", "one"]);
});

Deno.test("folders are found by flag, by a name in another language, and by what a person would type", async () => {
  const folders = {
    Gesendet: null,
    Entwürfe: null,
    Kram: "\\Trash",
    "Kunden/Müller": null,
    "Kunden/Alt": null,
    "Privat/Alt": null,
  };
  await using box = await openMailbox({ folders });
  await box.server.deliver(mail("ours"), { folder: "Gesendet" });
  await box.server.deliver(mail("unfinished"), { folder: "Entwürfe" });
  await box.server.deliver(mail("filed"), { folder: "Kunden/Müller" });
  const listed = (await box.call("list_mailboxes")).folders;
  const roles = Object.fromEntries(listed.filter(({ role }: { role?: string }) => role).map(Object.values));
  assert.deepEqual(roles, { INBOX: "inbox", Gesendet: "sent", Entwürfe: "drafts", Kram: "trash" });
  assert.equal(listed.find(({ name }: { name: string }) => name === "Kunden/Müller").unread, 1);
  assert.equal((await box.row("ours", { folder: "sent" })).status, "sent");
  assert.equal((await box.row("unfinished", { folder: "drafts" })).status, "draft");
  for (const folder of ["Kunden/Müller", "kunden/müller".normalize("NFD"), "MÜLLER"]) {
    await box.row("filed", { folder });
  }
  assert.deepEqual((await box.read({ folder: "archive" })).messages, []);
  await box.fail("read_mailbox", { folder: "Alt" }, "validation_error");
  await box.fail("read_mailbox", { folder: "*" }, "not_found");
});

Deno.test("a cursor over all folders shows each mail once while its pages are filed", async () => {
  await using box = await openMailbox();
  const names = Array.from({ length: 12 }, (_, n) => `mail${n}`);
  for (const [n, name] of names.entries()) await box.server.deliver(mail(name), { date: new Date(1.7e12 + n * 200) });
  const seen = [];
  let cursor;
  do {
    const page: any = await box.read({ folder: "all", view: "brief", cursor, limit: 3 });
    seen.push(...subjectsOf(page));
    await box.call("mark_messages", { ids: page.messages.map(({ id }: any) => id), moveTo: "archive" });
    cursor = page.nextCursor;
  } while (cursor);
  assert.deepEqual(seen.sort(), names.sort());
});

Deno.test("an import with one arrival time pages once while it is filed, with Message-IDs or without", async () => {
  for (const [count, headers] of [[130, {}], [30, { "Message-ID": undefined }]] as const) {
    await using box = await openMailbox({ env: { POSTERN_CONFIRM: "never" } });
    const names = Array.from({ length: count }, (_, n) => `mail${n}`);
    for (const name of names) await box.server.deliver(mail(name, headers), { date: "2026-01-01" });
    const seen = [];
    let cursor;
    do {
      const page: any = await box.read({ folder: "all", view: "brief", cursor, limit: 20 });
      // The trash takes mail out of the list, and so thins the crowd.
      const moveTo = seen.length % 40 === 0 ? "archive" : "trash";
      seen.push(...subjectsOf(page));
      await box.call("mark_messages", { ids: page.messages.map(({ id }: any) => id), moveTo });
      cursor = page.nextCursor;
    } while (cursor);
    assert.deepEqual(seen.sort(), names.sort());
  }
});

Deno.test("a role covers its second folders and those inside, and a named folder says what it leaves out", async () => {
  const others = ["Archive/2025", "Sent Messages", "Spam", "Deleted Messages", "Clients", "Clients/Drafts"];
  await using box = await openMailbox({
    folders: { ...FOLDERS, ...Object.fromEntries(others.map((name) => [name, null])) },
  });
  for (const folder of others) await box.server.deliver(mail(folder), { folder });
  const inside = async (folder: string) => subjectsOf(await box.read({ folder })).sort();
  assert.deepEqual(await Promise.all(["archive", "sent", "spam", "trash", "drafts"].map(inside)), [
    ...others.slice(0, 4).map((name) => [name]),
    [],
  ]);
  assert.deepEqual(await inside("all"), ["Archive/2025", "Clients", "Clients/Drafts", "Sent Messages"]);
  assert.equal((await box.row("Sent Messages", { folder: "all" })).status, "sent");
  assert.match((await box.read({ folder: "Clients" })).warnings.join(), /leaves out .* "Clients\/Drafts"/);
});
