import * as fc from "fast-check";
import assert from "node:assert/strict";
import { tools } from "../../mod.ts";
import { jsonSchemaOf } from "../../src/server/mcp/json_schema.ts";
import { MAIL } from "../support/calls.ts";
import { start } from "../support/harness.ts";

Deno.test("input is taken as it was plainly meant", async () => {
  const t = await start();
  await t.call("contacts_list", { limit: "2", page: null, status: " Blocked", search: "", includeCatalog: "false" });
  assert.deepEqual(t.seen.map(({ query }) => query), [{ page: "1", limit: "2", status: "blocked" }]);

  const loose = { to: '["a@example.com","b@example.com"]', cc: "c@example.com", bcc: "", html: null, subject: 2026 };
  await t.call("email_send", { ...MAIL, ...loose, headers: '{"X-Run":7}', tags: { name: "k", value: "v" } });
  assert.deepEqual(t.requests(/send/)[0]!.body, {
    ...MAIL,
    to: ["a@example.com", "b@example.com"],
    cc: ["c@example.com"],
    subject: "2026",
    headers: { "X-Run": "7" },
    tags: [{ name: "k", value: "v" }],
  });
});

Deno.test("an unknown field is answered with the fields that its own object takes", async () => {
  const t = await start();
  const fixFor = async (input: object) => (await t.fail("email_send", { ...MAIL, ...input }, "validation_error")).fix;
  assert.match(await fixFor({ attachments: [{ path: "a.pdf" }] }), /fields of attachments.0 are: messageId, /);
  assert.match(await fixFor({ body: "Hello" }), /The fields are: from, to, /);
});

Deno.test("bad input is named, and nothing goes upstream", async () => {
  const t = await start();
  const manyKeys = Object.fromEntries(Array.from({ length: 101 }, (_, n) => [`k${n}`, "v"]));
  const cases: [string, object, RegExp][] = [
    ["email_send", { ...MAIL, reply_to: "x@sandbox.test" }, /Unknown field "reply_to"/],
    ["email_send", { ...MAIL, template: { id: "t", vars: {} } }, /"template.vars"/],
    ["email_send", { ...MAIL, to: undefined }, /has no recipient/],
    ["email_send", { ...MAIL, to: Array(51).fill("a@example.com") }, /to: .*50/],
    [
      "email_send",
      { ...MAIL, to: Array.from({ length: 51 }, (_, n) => `a${n}@example.com`).join() },
      /too many addresses/,
    ],
    ["email_send", { ...MAIL, text: undefined }, /no body/],
    ["contacts_list", { limit: 101 }, /limit/],
    ["contacts_list", { limit: "many" }, /limit/],
    ["contacts_get", {}, /exactly one/],
    ["contacts_get", { id: "con_1", email: "a@example.com" }, /exactly one/],
    ["contacts_create", { email: "ada" }, /not a mail address/],
    ["contacts_create", { email: "a@example.com", properties: { Plan: "x" } }, /properties.Plan: keys use only/],
    [
      "contacts_create",
      { email: "a@example.com", properties: { vip: true } },
      /properties.vip: must be a string or a number/,
    ],
    ["contacts_create", { email: "a@example.com", properties: manyKeys }, /100 keys/],
    ["contacts_update", { id: "con_1" }, /nothing to change/],
    ["contacts_delete", { id: ".." }, /not an id/],
    ["read_mailbox", { since: "2026-03-02", until: "2026-02-01" }, /until is before since/],
    ["read_mailbox", { mailbox: "a@example.com", waitSeconds: 51 }, /waitSeconds/],
    ["read_mailbox", { mailbox: "a@example.com", since: "01/02/2026" }, /since/],
    ["mark_messages", { ids: "inb_1" }, /nothing to set/],
  ];
  for (const [name, input, message] of cases) {
    assert.match((await t.fail(name, input, "validation_error")).message, message);
  }
  assert.deepEqual(t.seen, []);
});

Deno.test("no input makes a tool crash", async () => {
  const t = await start();
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.string({ unit: "binary" }),
    fc.constantFrom(MAIL.from, "\ud800", "sandbox.test"),
  );
  for (const { name, input } of tools) {
    const fields = Object.keys(jsonSchemaOf(input).properties!).filter((field) => field !== "waitSeconds");
    await fc.assert(
      fc.asyncProperty(fc.dictionary(fc.constantFrom(...fields), value, { maxKeys: 3 }), async (given) => {
        const { error } = await t.raw(name, name === "email_send" ? { ...MAIL, ...given } : given);
        assert.notEqual(error?.code, "internal_error");
      }),
      { seed: 7, numRuns: 40 },
    );
  }
});
