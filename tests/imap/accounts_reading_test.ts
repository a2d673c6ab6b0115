// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { PASSWORD } from "../support/mail_server.ts";
import { runMain, tempFolder } from "../support/processes.ts";
import { asSecond } from "../support/accounts.ts";
import { HOME, mail, twoAccounts, WORK } from "./two_accounts.ts";

const at = (seconds: number) => new Date(Date.UTC(2026, 2, 1, 0, 0, seconds));

Deno.test("a list covers both accounts by time, on every page, whatever shares a second", async () => {
  await using w = await twoAccounts();
  const all: any[] = [];
  for (let n = 0; n < 18; n++) {
    const [server, mailbox] = n % 3 === 0 || n > 14 ? [w.work, WORK] : [w.home, HOME];
    const [folder, second] = [n % 4 === 1 ? "Archive" : "INBOX", Math.floor(n / 5)];
    await server.deliver(mail(`m${n}`), { date: at(second), folder, flags: n % 2 ? [] : ["\\Seen"] });
    all.push({ subject: `m${n}`, mailbox, folder, second, unread: n % 2 === 1 });
  }
  const t = await w.serve();
  const questions: [any, (one: any) => boolean][] = [[{}, (one) => one.folder === "INBOX"], [{
    folder: "all",
    view: "brief",
  }, () => true], [
    { unreadOnly: true },
    (one) => one.folder === "INBOX" && one.unread,
  ]];
  for (const [question, isWanted] of questions) {
    const wanted = all.filter(isWanted);
    for (const [limit, by] of [[1, "cursor"], [4, "cursor"], ...question.unreadOnly ? [] : [[3, "offset"]]]) {
      const rows = [];
      for (let position = {}; position;) {
        const { messages, total, nextCursor, nextOffset } = await t.call("read_mailbox", {
          ...question,
          limit,
          ...position,
        });
        assert.equal(total, wanted.length);
        rows.push(...messages);
        position = nextCursor && (by === "cursor" ? { cursor: nextCursor } : { offset: nextOffset });
      }
      const label = ({ subject, mailbox }: any) => `${subject} ${mailbox}`;
      assert.deepEqual(rows.map(label).sort(), wanted.map(label).sort());
      assert.deepEqual(
        rows.map((row) => row.receivedAt),
        wanted.map(({ second }) => at(second).toISOString()).reverse(),
      );
    }
  }
  const { senders } = await t.call("read_mailbox", { folder: "all", view: "senders" });
  assert.deepEqual(senders.map(({ count, unread }: any) => [count, unread]), [[18, 9]]);
  assert.equal((await t.call("read_mailbox", { folder: "all", mailbox: WORK })).total, 8);
});

Deno.test("an id opens in its own account alone, in any order of the accounts", async () => {
  await using w = await twoAccounts();
  for (const server of [w.home, w.work]) await server.deliver(mail("Both"), { folder: "Archive" });
  const [old] = (await (await w.serve(["home"])).call("read_mailbox", { folder: "archive" })).messages;
  const both = await w.serve();
  assert.equal((await both.call("read_message", { id: old.id })).message.mailbox, HOME);
  assert.equal((await both.call("read_mailbox", { threadId: old.threadId })).messages[0].id, old.id);

  const { messages } = await both.call("read_mailbox", { folder: "archive" });
  const [swapped, alone] = [await w.serve(["work", "home"]), await w.serve(["work"])];
  for (const { id, threadId, mailbox } of messages) {
    assert.equal((await swapped.call("read_message", { id })).message.mailbox, mailbox);
    for (const t of mailbox === WORK ? [swapped, alone] : [swapped]) {
      assert.deepEqual((await t.call("read_mailbox", { threadId })).messages.map((row: any) => row.id), [id]);
    }
    if (mailbox === WORK) continue;
    await alone.fail("read_message", { id }, "not_found");
    await alone.fail("read_mailbox", { threadId }, "not_found");
  }
});

Deno.test("an account that is silent or refuses the login costs a warning, and not the answer", async () => {
  await using w = await twoAccounts();
  await w.home.deliver(mail("Here"));
  await w.work.deliver(mail("There"), { folder: "Archive" });
  const [{ id }] = (await (await w.serve()).call("read_mailbox", { folder: "archive" })).messages;
  using silent = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const faults: [object, RegExp, string][] = [
    [{ POSTERN_2_IMAP_URL: `imaps://localhost:${silent.addr.port}` }, /has not answered/, "timeout"],
    [{ POSTERN_2_PASSWORD: "wrong" }, /login/, "unauthorized"],
  ];
  for (const [env, cause, code] of faults) {
    const t = await w.serve(undefined, env);
    const { messages, atLeast, total, warnings } = await t.call("read_mailbox", { unreadOnly: true });
    assert.deepEqual([messages[0].subject, atLeast, total, warnings.length], ["Here", 1, undefined, 1]);
    assert.match(warnings[0], /^Left out me@work.test: /);
    assert.match(warnings[0], cause);
    assert.doesNotMatch(warnings[0], /POSTERN_PASSWORD/);
    await t.fail("read_message", { id }, code);
  }
});

Deno.test("a later page says that an earlier one did without an account", async () => {
  await using w = await twoAccounts();
  for (const server of [w.home, w.work]) for (const n of [1, 2]) await server.deliver(mail(`m${n}`), { date: at(n) });
  const [whole, half] = [await w.serve(), await w.serve(undefined, { POSTERN_2_PASSWORD: "wrong" })];
  const { nextCursor: cursor } = await half.call("read_mailbox", { limit: 1 });
  const next = await whole.call("read_mailbox", { cursor });
  assert.equal(next.total, undefined);
  assert.match(next.warnings[0], /^me@work.test was left out of an earlier page/);
});

Deno.test("one selection is filed in both accounts, with one question and one undo", async () => {
  await using w = await twoAccounts();
  for (const server of [w.home, w.work]) for (let n = 0; n < 14; n++) await server.deliver(mail(`m${n}`));
  await w.home.imap("CREATE Bills");
  const t = await w.serve();
  const counts = async (folder: string) => [(await w.home.mailIn(folder)).length, (await w.work.mailIn(folder)).length];
  const { selection } = await t.call("read_mailbox", {});
  assert.match((await t.fail("mark_messages", { selection, moveTo: "Bills" }, "not_found")).message, /^me@work.test/);
  assert.equal((await t.call("read_mailbox", { folder: "Bills" })).total, 0);
  await t.fail("mark_messages", { selection, moveTo: "trash" }, "blocked_by_policy");
  assert.deepEqual(await counts("INBOX"), [14, 14]);
  w.person.approves = true;
  const { changed, undo } = await t.call("mark_messages", { selection, moveTo: "trash" });
  assert.deepEqual([changed, await counts("Trash"), w.person.questions.length], [28, [14, 14], 2]);
  assert.match(w.person.questions[1]!, /Move 28 mails/);
  await t.call("mark_messages", { undo });
  assert.deepEqual(await counts("INBOX"), [14, 14]);
});

Deno.test("a wait ends when mail comes to either account", async () => {
  await using w = await twoAccounts();
  const t = await w.serve();
  await t.call("read_mailbox", {});
  const waiting = t.call("read_mailbox", { unreadOnly: true, waitSeconds: 20 });
  await new Promise((resolve) => setTimeout(resolve, 300));
  await w.work.deliver(mail("New"));
  assert.equal((await waiting).messages[0].mailbox, WORK);
});

Deno.test("the tools name the accounts, and doctor checks each", async () => {
  await using w = await twoAccounts();
  const t = await w.serve();
  const { tools } = await t.client.listTools();
  const naming = tools.filter(({ description }) => description!.includes(`${HOME}, ${WORK}`)).map(({ name }) => name);
  assert.deepEqual([tools.length, naming.sort()], [6, ["email_send", "read_mailbox"]]);
  const { folders } = await t.call("list_mailboxes", {});
  assert.deepEqual(folders.filter(({ role }: any) => role === "sent").map(({ mailbox }: any) => mailbox), [HOME, WORK]);

  await using state = await tempFolder();
  const env = { ...w.envs.home, ...asSecond(w.envs.work), POSTERN_STATE_DIR: state.path };
  const { code, stdout } = await runMain(["doctor"], { ...env, POSTERN_2_PASSWORD: ` ${PASSWORD}` }, ["-A"]);
  assert.equal(code, 1);
  assert.match(stdout, /^ok +account +me@home.test$.*^FAIL +account +me@work.test$.*POSTERN_2_PASSWORD/ms);
});
