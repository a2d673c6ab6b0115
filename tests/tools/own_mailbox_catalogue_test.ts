import assert from "node:assert/strict";
import { z } from "zod";
import { defineTool, tools } from "../../mod.ts";
import { MAIL } from "../support/calls.ts";
import { start } from "../support/harness.ts";
import { tokensOf } from "../support/tool_tokens.ts";

const key = "t".repeat(32);
// Nothing here connects, so the servers need not exist.
const env = {
  POSTERN_ACCOUNT: "me@example.test",
  POSTERN_PASSWORD: "false",
  POSTERN_IMAP_URL: "imaps://127.0.0.1:9",
  POSTERN_SMTP_URL: "smtps://127.0.0.1:9",
  POSTERN_HTTP_TOKEN: key,
};

Deno.test("an own mailbox has six tools in 2,200 tokens, with none of Reloop's fields or words", async () => {
  const t = await start({ env, key });
  const listed = (await t.client.listTools()).tools;
  assert.deepEqual(
    listed.map(({ name }) => name),
    "email_send list_mailboxes read_mailbox read_message reply_to_message mark_messages".split(" "),
  );
  assert.ok(tokensOf(listed) <= 2200, `${tokensOf(listed)} tokens`);
  assert.deepEqual(listed[0]!.inputSchema.required, undefined);
  assert.doesNotMatch(
    JSON.stringify([listed, t.client.getInstructions()]),
    /Reloop|template|"tags"|channelId|scheduledAt|list_domains/,
  );
  assert.match(
    (await t.fail("email_send", { ...MAIL, channelId: "a" }, "validation_error")).message,
    /Unknown field "channelId"/,
  );
  assert.match((await t.fail("contacts_list", {}, "blocked_by_policy")).fix, /cannot work on/);
});

Deno.test("the list that was written out for an own mailbox is the one that its tools give", async () => {
  const [written, built] = await Promise.all([start({ env, key }), start({ env, key, tools: [...tools] })]);
  assert.deepEqual((await written.client.listTools()).tools, (await built.client.listTools()).tools);
});

Deno.test("a custom tool that uses a service which is not there is refused clearly", async () => {
  const count = defineTool({
    name: "count",
    title: "Count contacts",
    toolset: "ops",
    hints: { readOnly: true, destructive: false, idempotent: true, openWorld: false },
    description: "Counts.",
    input: z.strictObject({}),
    output: z.object({ total: z.number() }),
    run: async (_input, { contacts }) => (await contacts.list({ page: 1, limit: 1 })).pagination,
  });
  const t = await start({ env, key, tools: [...tools, count] });
  assert.match((await t.fail("count", {}, "blocked_by_policy")).message, /has no contacts/);
});
