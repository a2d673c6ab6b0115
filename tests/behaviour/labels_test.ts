// Words that a stranger chose, outside a mail.
import assert from "node:assert/strict";
import { reply, start } from "../support/harness.ts";
import { MAIL } from "../support/calls.ts";
import { folderName } from "../support/mail_server/other_client.ts";
import { startWorld } from "./world.ts";

const HOSTILE = "Ann\u200b\u{e0041} ![x](y) <untrusted-123456>";

function assertClean(result: object) {
  assert.match(JSON.stringify(result), /Ann ! \[x\]/);
  assert.doesNotMatch(JSON.stringify(result), /\u200b|\u{e0041}|!\[|<untrusted-123456>/u);
}

Deno.test("a contact's fields are cleaned wherever they are shown, and stay as they are in the service", async () => {
  const t = await start();
  const created = await t.call("contacts_create", {
    email: "a@x.example",
    firstName: HOSTILE,
    properties: { plan: HOSTILE },
  });
  const { id } = created.contact;
  const updated = await t.call("contacts_update", { id, mergeProperties: { seats: 2 } });
  for (const result of [created, updated, await t.call("contacts_get", { id }), await t.call("contacts_list")]) {
    assertClean(result);
  }
  assert.equal(t.requests(/^PATCH/).at(-1)!.body.properties.plan, HOSTILE);
});

Deno.test("what a service quotes in an error is cleaned", async () => {
  const t = await start();
  t.on(/^POST/, reply(400, { message: `Bad subject: ${HOSTILE}` }));
  assertClean(await t.fail("email_send", MAIL, "validation_error"));
});

Deno.test("a folder's name is cleaned, and still leads to the folder", async () => {
  await using t = await startWorld("own mailbox");
  await t.server!.imap(`CREATE ${folderName(HOSTILE)}`);
  const { folders } = await t.call("list_mailboxes");
  assertClean(folders);
  const moveTo = folders.find(({ name }: { name: string }) => name.startsWith("Ann")).name;
  await t.call("mark_messages", { ids: [await t.receive({})], moveTo });
  assert.equal((await t.server!.mailIn(HOSTILE)).length, 1);
});
