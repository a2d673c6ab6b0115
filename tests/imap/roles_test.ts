// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { ACCOUNT, SERVER_KIND, SHARED } from "../support/mail_server.ts";
import { mail, openMailbox, subjectsOf } from "./mailbox.ts";

type Box = Awaited<ReturnType<typeof openMailbox>>;

const unflagged = (...names: string[]) => Object.fromEntries(names.map((name) => [name, null]));

async function rolesIn(box: Box) {
  const { folders } = await box.call("list_mailboxes");
  return Object.fromEntries(folders.filter(({ role }: any) => role).map(({ role, name }: any) => [role, name]));
}

for (const without of [[], ["SPECIAL-USE"]]) {
  Deno.test({
    name: `another person's folders get no role, and are read only by their whole names (without ${without})`,
    ignore: SERVER_KIND === "cyrus",
    async fn() {
      await using box = await openMailbox({ shared: true, folders: {}, without });
      await box.server.deliver(mail("hers", { From: ACCOUNT }), { folder: SHARED.sent });
      await box.receive("mine");
      assert.deepEqual(await rolesIn(box), { inbox: "INBOX" });
      assert.deepEqual(subjectsOf(await box.read({ folder: "sent" })), []);
      assert.deepEqual(subjectsOf(await box.read({ folder: "all" })), ["mine"]);
      assert.equal((await box.row("hers", { folder: SHARED.sent })).status, undefined);
      await box.fail("read_mailbox", { folder: "bea/Sent" }, "not_found");

      const ids = [(await box.row("mine")).id];
      await box.fail("mark_messages", { ids, moveTo: "bea/Archive" }, "not_found");
      await box.call("mark_messages", { ids, moveTo: "archive" });
      assert.deepEqual([await box.stored("Archive"), await box.stored(SHARED.archive)], [["mine"], []]);

      await box.server.imap("EXAMINE Archive", `COPY 1 "${SHARED.inbox}"`);
      await box.row("mine", { folder: SHARED.inbox });
    },
  });
}

Deno.test("a name alone gives a nested folder no role, and a flag does", async () => {
  const nested = unflagged("Clients/Acme/Archive", "Clients/Junk", "INBOX/Drafts");
  await using box = await openMailbox({ folders: { ...nested, Sent: null, "System/Bin": "\\Trash" } });
  assert.deepEqual(await rolesIn(box), { inbox: "INBOX", sent: "Sent", trash: "System/Bin" });
  await box.receive("one");
  await box.call("mark_messages", { ids: [(await box.row("one")).id], moveTo: "archive" });
  assert.deepEqual([await box.stored("Archive"), await box.stored("Clients/Acme/Archive")], [["one"], []]);
});

Deno.test("where every folder is kept under the inbox, that is the top", async () => {
  for (const prefix of ["", "INBOX/"]) {
    await using box = await openMailbox({ folders: unflagged("INBOX/Sent", "INBOX/Trash", "INBOX/Acme/Archive") });
    box.tap.edit = (reply) => reply.replace('NAMESPACE (("" ', `NAMESPACE (("${prefix}" `);
    box.tap.on(/ (?:LIST|LSUB) /, { rewrite: (command) => command.replace(/"?INBOX\/"?/, '""') });
    assert.deepEqual(await rolesIn(box), { inbox: "INBOX", sent: "INBOX/Sent", trash: "INBOX/Trash" });
  }
});
