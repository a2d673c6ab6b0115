import assert from "node:assert/strict";
import { startWorld } from "../behaviour/world.ts";
import { SERVER_KIND, SHARED } from "../support/mail_server.ts";

Deno.test("createFolder makes the folder once, under a parent however that is spelt", async () => {
  await using t = await startWorld("own mailbox");
  await t.fail("mark_messages", { ids: [await t.receive({})], moveTo: "Büro" }, "not_found");
  for (const moveTo of ["Büro", "büro", "BÜRO/2026", "2026"]) {
    await t.call("mark_messages", { ids: [await t.receive({})], moveTo, createFolder: true });
  }
  const counts = [];
  for (const folder of ["Büro", "Büro/2026", "2026"]) counts.push((await t.server!.mailIn(folder)).length);
  assert.deepEqual(counts, [2, 1, 1]);
  assert.match(await t.server!.imap('LSUB "" "*"'), /B&APw-ro.2026/);
});

Deno.test("no folder is made that is someone else's, could pass for Sent, or has an odd name", async () => {
  const shared = SERVER_KIND !== "cyrus";
  await using t = await startWorld("own mailbox", { shared });
  const ids = [await t.receive({})];
  const before = await t.server!.imap('LIST "" "*"');
  for (const moveTo of ["Gesendet", "a//b", "../x", "a*", "a\u200bb", ...shared ? [`${SHARED.inbox}/New`] : []]) {
    await t.fail("mark_messages", { ids, moveTo, createFolder: true }, "validation_error");
  }
  const namesIn = (listing: string) => listing.split("\n").filter((line) => line.startsWith("* LIST")).length;
  assert.equal(namesIn(await t.server!.imap('LIST "" "*"')), namesIn(before));
});
