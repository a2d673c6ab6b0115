import assert from "node:assert/strict";
import { identify } from "../../src/outbound/identity.ts";
import { messageIdsOf } from "../../src/providers/imap/sending/message_id.ts";

Deno.test("the Message-ID gives nothing away about Bcc, and changes with an idempotencyKey", async () => {
  const mail = {
    from: { address: "alice@example.test" },
    to: [{ address: "ada@example.com" }],
    subject: "Hello",
    text: "Hi.",
  };
  const idOf = async (fields: object, key?: string) =>
    messageIdsOf("sent", mail, await identify("caller", { ...mail, ...fields }, key), 0)[0];
  assert.equal(await idOf({ bcc: [{ address: "eve@example.com" }] }), await idOf({}));
  assert.notEqual(await idOf({}, "again"), await idOf({}));
});
