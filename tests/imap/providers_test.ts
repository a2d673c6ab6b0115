// deno-lint-ignore-file no-explicit-any
// What providers are reported to do, through their personalities. Their searches of text have a file of their own.
import assert from "node:assert/strict";
import { threadIdOf } from "../../src/providers/imap/reading/thread_ids.ts";
import { unfenced } from "../support/calls.ts";
import { until } from "../support/harness.ts";
import { ACCOUNT, SERVER_KIND } from "../support/mail_server.ts";
import { startProxy } from "../support/mail_server/proxy.ts";
import { connectTo, mail, openMailbox, subjectsOf } from "./mailbox.ts";

const UNASKED = { POSTERN_CONFIRM: "never", POSTERN_SAVE_SENT: "true" };
const HELLO = { from: ACCOUNT, to: "bob@example.com", subject: "Hello", text: "Hello." };

/** Has the server copy the inbox's mail until there is this much. */
async function fillInbox({ server }: any, from: number, count: number) {
  for (let held = from; held < count; held *= 2) {
    await server.imap("SELECT INBOX", `COPY 1:${Math.min(held, count - held)} INBOX`);
  }
}

for (const personality of ["yahoo", "exchange"]) {
  Deno.test(`${personality}: after two mails are archived, a reply to Bob reaches Bob`, async () => {
    await using box = await openMailbox({ personality, env: UNASKED });
    for (const name of ["bob", "carol"]) await box.server.deliver(mail(name, { From: `${name}@example.com` }));
    const ids = [(await box.row("bob")).id, (await box.row("carol")).id];
    const { results } = await box.call("mark_messages", { ids, moveTo: "archive" });
    if (personality === "yahoo") assert.deepEqual(await box.stored("Archive"), ["carol", "bob"]);
    await box.call("reply_to_message", { id: results[0].newId, text: "For Bob." });
    assert.deepEqual(box.server.outbox().map(({ to }) => to), [["bob@example.com"]]);
  });
}

Deno.test("yahoo: mails that differ only in their sender keep apart when they are filed", async () => {
  await using box = await openMailbox({ personality: "yahoo" });
  for (const name of ["tom", "tim"]) {
    await box.server.deliver(`From: ${name}@example.com\nSubject: Hi\n\nHello`, { date: "2026-03-01" });
  }
  const { messages } = await box.read({});
  const { results } = await box.call("mark_messages", { ids: messages.map(({ id }: any) => id), moveTo: "archive" });
  for (const [n, { newId: id }] of results.entries()) {
    assert.equal((await box.call("read_message", { id })).message.from, messages[n].from);
  }
});

Deno.test("yahoo: a dated search goes past the 1,000 mails that one answer has", async () => {
  await using box = await openMailbox({ personality: "yahoo" });
  await box.server.deliver(mail("one"), { date: "2026-06-02" });
  await fillInbox(box, 1, 1100);
  let found: any;
  await until(async () => (found = await box.read({ since: "2026-06-01", view: "senders" })).total !== undefined);
  assert.equal(found.total, 1100);
});

Deno.test("yahoo: a list's header and an encoded name are read as they were sent", async () => {
  await using box = await openMailbox({ personality: "yahoo" });
  const headers = {
    From: "=?utf-8?q?boss=40example.test=2C_News?= <news@shop.example>",
    "List-Unsubscribe": "<https://shop.example/out>",
  };
  await box.server.deliver(mail("Issue 1", headers));
  const { senders } = await box.read({ only: ["lists"], from: "news@shop.example", view: "senders" });
  assert.deepEqual(senders.map(({ unsubscribe }: any) => unfenced(unsubscribe)), ["https://shop.example/out"]);
});

Deno.test({
  name: "yahoo: a folder that shows only 10,000 mails says so, and is followed as older mail comes into view",
  // Run once, with the tests on Dovecot, since it is slow.
  ignore: SERVER_KIND !== "dovecot",
  async fn() {
    await using box = await openMailbox({ personality: "yahoo" });
    await box.receive("one");
    await fillInbox(box, 1, 10_002);
    await box.server.imap("SELECT INBOX", "STORE 2,10002 +FLAGS (\\Flagged)");
    const starred = () => box.read({ only: ["starred"], view: "brief" });
    const first = await starred();
    assert.equal(first.atLeast, 1);
    assert.match(first.warnings.join(), /only the newest 10000 mails in "INBOX"/);
    await box.call("mark_messages", { selection: first.selection, moveTo: "archive" });
    assert.deepEqual((await starred()).messages.map(({ id }: any) => id.split("-")[1]), ["2"]);
  },
});

for (const without of [[], ["MOVE"]]) {
  Deno.test(`dovecot: a move that meets a mail which has just gone loses none of the rest (without ${without})`, async () => {
    await using box = await openMailbox({ without });
    await box.receive("one", "two", "three", "four", "five");
    let isDue = true;
    const proxy = await startProxy(box.server.imapPort, box.server.tls, {
      answerer: () => async (command, ask) => {
        if (!isDue || !/^UID (?:MOVE|COPY) /.test(command)) return ask(command);
        isDue = false;
        await box.server.imap("SELECT INBOX", "UID STORE 3 +FLAGS (\\Deleted)", "UID EXPUNGE 3");
        // Dovecot says this by itself.
        return SERVER_KIND === "dovecot"
          ? ask(command)
          : ["NO [EXPUNGEISSUED] Some of the requested messages no longer exist."];
      },
    });
    await using _stop = { [Symbol.asyncDispose]: proxy.stop };
    await using postern = await connectTo({ ...box.server.env, POSTERN_IMAP_URL: `imaps://localhost:${proxy.port}` });
    const ids = (await postern.read()).messages.map(({ id }: any) => id).reverse();
    const { results } = await postern.call("mark_messages", { ids, moveTo: "archive" });
    assert.deepEqual([await box.stored("INBOX"), await box.stored("Archive")], [[], ["one", "two", "four", "five"]]);
    assert.deepEqual(results.map(({ newId, code }: any) => newId ? "moved" : code), [
      "moved",
      "moved",
      "not_found",
      "moved",
      "moved",
    ]);
  });
}

Deno.test("dovecot: a move that is refused each time is not reported as made", async () => {
  for (const without of [[], ["MOVE"]]) {
    await using box = await openMailbox({ without });
    await box.receive("one");
    box.tap.on(/UID (?:MOVE|COPY)/, { reply: "NO [EXPUNGEISSUED] Some of the requested messages no longer exist." });
    const { results } = await box.call("mark_messages", { ids: [(await box.row("one")).id], moveTo: "archive" });
    assert.deepEqual([results[0].outcome, await box.stored("INBOX")], ["failed", ["one"]]);
  }
});

Deno.test("without MOVE, mail that the server copies and then does not remove is not copied twice", async () => {
  await using box = await openMailbox({ without: ["MOVE"] });
  await box.receive("one", "two");
  box.tap.on(/UID EXPUNGE/, { reply: "OK Nothing was done" });
  await box.call("mark_messages", { selection: (await box.read()).selection, moveTo: "archive" });
  assert.deepEqual((await box.stored("Archive")).sort(), ["one", "two"]);
});

Deno.test("a multipart that is described without its parts, as Gmail and QQ do a broken one, hides no mail", async () => {
  await using box = await openMailbox();
  await box.receive("one");
  box.tap.edit = (reply) =>
    reply.replace(/BODYSTRUCTURE \((?:[^()]|\([^()]*\))*\)/, 'BODYSTRUCTURE ("MIXED" ("BOUNDARY" "x") NIL NIL)');
  for (const filter of [{}, { search: "one" }]) assert.deepEqual(subjectsOf(await box.read(filter)), ["one"]);
  assert.deepEqual(box.tap.sent(/PEEK\[1\]/), []);
});

for (const personality of ["qq", "163"]) {
  Deno.test(`${personality}: a process that remembers nothing finds a send and a draft, and repeats neither`, async () => {
    await using box = await openMailbox({ personality, env: UNASKED });
    for (let n = 0; n < 60; n++) await box.server.deliver(mail(`old${n}`, { From: ACCOUNT }), { folder: "Sent" });
    for (const postern of [box, await box.restart()]) {
      await postern.call("email_send", HELLO);
      await postern.call("email_send", { ...HELLO, draft: true });
    }
    const counts = [box.server.outbox(), await box.stored("Sent"), await box.stored("Drafts")].map(({ length }) =>
      length
    );
    assert.deepEqual(counts, [1, 61, 1]);
    assert.deepEqual(box.tap.sent(/FETCH 1[,:].*X-OQ-MSGID/i).filter((command) => command.includes(",60")), []);
  });
}

Deno.test("an honest server's search for a repeat is checked once, and then believed", async () => {
  await using box = await openMailbox();
  const commandsFor = async (subject: string) => {
    box.tap.commands.length = 0;
    await box.call("email_send", { ...HELLO, subject, draft: true });
    return box.tap.sent(/SEARCH|FETCH/).length;
  };
  assert.deepEqual([await commandsFor("one"), await commandsFor("two"), await commandsFor("three")], [1, 4, 1]);
});

Deno.test("bridge: a thread is whole, and a reply does not pass Bridge's own ids on", async () => {
  await using box = await openMailbox({ personality: "bridge", env: UNASKED });
  await box.receive("question");
  await box.server.deliver(mail("more", { References: "<question@example.com>" }));
  const [question, more] = [await box.row("question"), await box.row("more")];
  assert.equal(question.threadId, more.threadId);
  await box.call("reply_to_message", { id: question.id, text: "Yes." });
  assert.match(box.server.outbox()[0]!.raw, /^References: <question@example.com>\r\n\S/m);
  assert.deepEqual(subjectsOf(await box.read({ threadId: more.threadId })).sort(), [
    "Re: question",
    "more",
    "question",
  ]);
});

Deno.test("bridge: a thread id that was made from Bridge's own id opens the thread", async () => {
  await using box = await openMailbox();
  await box.server.deliver(mail("question", { References: "<a1==@protonmail.internalid>" }));
  await box.server.deliver(mail("more", { References: "<question@example.com> <b2==@protonmail.internalid>" }));
  const thread = await box.read({ threadId: threadIdOf("a1==@protonmail.internalid") });
  assert.deepEqual(subjectsOf(thread), ["question", "more"]);
});

Deno.test("icloud: whoever is in the flagged Sent Messages is known, and new mail is filed there", async () => {
  await using box = await openMailbox({ personality: "icloud", env: { POSTERN_SAVE_SENT: "true" } });
  await box.server.deliver(mail("Earlier", { From: ACCOUNT, To: HELLO.to }), { folder: "Sent Messages" });
  assert.equal((await box.call("email_send", HELLO)).status, "sent");
  assert.deepEqual([await box.stored("Sent Messages"), await box.stored("Sent Items")], [["Earlier", "Hello"], []]);
});

Deno.test("zoho: the inbox is opened and counted as INBOX, and XLIST's flag for spam is known", async () => {
  await using box = await openMailbox({ personality: "zoho", folders: { Unerbeten: "\\Junk" } });
  await box.receive("one");
  assert.deepEqual(subjectsOf(await box.read()), ["one"]);
  const { folders } = await box.call("list_mailboxes");
  assert.partialDeepStrictEqual(folders, [{ name: "INBOX", role: "inbox", unread: 1 }, {
    name: "Unerbeten",
    role: "spam",
  }]);
});

Deno.test("gmail: mail that was met under a label leaves the inbox when it is filed, and an undo brings it back", async () => {
  const filings = { archive: ["Work"], Work: ["Work"], Other: ["Other"], trash: ["Trash"], inbox: ["INBOX"] };
  await using box = await openMailbox({ personality: "gmail" });
  await box.server.imap("CREATE Work", "CREATE Other");
  await box.receive("one");
  await box.server.imap("SELECT INBOX", "COPY 1 Work");
  async function labels() {
    const held = [];
    for (const folder of ["INBOX", "Work", "Other", "Trash"]) {
      if ((await box.stored(folder)).length > 0) held.push(folder);
    }
    return held;
  }
  for (const [moveTo, after] of Object.entries(filings)) {
    const { id } = await box.row("one", { folder: "Work" });
    const { selection } = await box.read({ folder: "Work" });
    const { undo } = await box.call("mark_messages", { selection, moveTo });
    assert.deepEqual(await labels(), after, moveTo);
    if (moveTo === "archive") {
      assert.deepEqual(subjectsOf(await box.read({ folder: "archive" })), ["one"]);
      assert.equal((await box.call("read_message", { id })).message.subject, "one");
    }
    await box.call("mark_messages", { undo });
    assert.deepEqual(await labels(), ["INBOX", "Work"], `undo of ${moveTo}`);
  }
  for (const moveTo of ["trash", "Work", "archive"]) {
    const { undo } = await box.call("mark_messages", { ids: [(await box.row("one")).id], moveTo });
    await box.call("mark_messages", { undo });
    assert.deepEqual(await labels(), ["INBOX", "Work"], `undo of ${moveTo} from the inbox`);
  }
});
