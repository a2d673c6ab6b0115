// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { dropReply, eachFlavour, reply, start } from "../support/harness.ts";

const desks = (count: number) => Array.from({ length: count }, (_, n) => `desk${n}@sandbox.test`);
const outcomes = ({ results }: any): string[] => results.map((row: any) => row.outcome);
const tally = (result: any) =>
  Object.fromEntries(
    [...Map.groupBy(outcomes(result), (outcome) => outcome)].map(([outcome, all]) => [outcome, all.length]),
  );

eachFlavour("each address gets its own outcome", async (flavour) => {
  const t = await start({ flavour, heldElsewhere: ["taken@sandbox.test"] });
  await t.call("add_domain", { domain: "new.acme.test" });
  const result = await t.call("create_mailbox", {
    addresses: ["Help Desk <Help@Sandbox.test>", "help@sandbox.test", "inbox@sandbox.test", "taken@sandbox.test"]
      .concat("a@new.acme.test", "a@unknown.test", "nonsense", "zoë@sandbox.test"),
  });
  assert.deepEqual(outcomes(result), ["created", "exists", "failed", "created", "failed", "failed", "failed"]);
  assert.match(result.results[2].error, /Another organization/);
  assert.match(result.warnings.join(), /^new.acme.test is not verified/);
  const help = t.requests(/mailboxes\/create/).find(({ body }) => body.displayName)!;
  assert.deepEqual(help.body, { domainId: t.org.domains[0]!.id, email: "help@sandbox.test", displayName: "Help Desk" });

  const listed = await t.call("list_mailboxes", { domain: "Sandbox.test.", limit: 1 });
  assert.deepEqual([listed.mailboxes[0].address, listed.pagination], ["help@sandbox.test", {
    page: 1,
    limit: 1,
    total: 2,
    hasMore: true,
  }]);
  assert.equal((await t.call("list_mailboxes", { domain: t.org.domains[1]!.id })).mailboxes.length, 1);
});

Deno.test("a hundred are created eight at a time, with progress", async () => {
  const t = await start();
  let running = 0, most = 0, reported = 0;
  t.on(/create/, async (_seen, pass) => {
    most = Math.max(most, ++running);
    await new Promise((resolve) => setTimeout(resolve, 2));
    return pass().finally(() => running--);
  });
  const result = await t.call("create_mailbox", { addresses: desks(100) }, {
    onprogress: (p: any) => reported = p.progress,
  });
  assert.deepEqual([tally(result), most, reported], [{ created: 100 }, 8, 100]);
  assert.equal(t.requests(/domain/).length, 1);
});

Deno.test("the plan cap or a rate limit stops the run", async () => {
  for (
    const [limit, code] of [[{ caps: { mailboxes: 11 } }, "quota_exceeded"], [
      { rateLimit: 10 },
      "rate_limited",
    ]] as const
  ) {
    const t = await start(limit);
    const result = await t.call("create_mailbox", { addresses: [...desks(40), "inbox@sandbox.test"] });
    assert.deepEqual(tally(result), { created: 10, failed: 1, skipped: 29, exists: 1 });
    assert.equal(result.results[39].code, code);
    assert.ok(t.requests(/create/).length <= 18);
  }
});

eachFlavour("lost replies and repeats create nothing twice", async (flavour) => {
  const t = await start({ flavour });
  t.on(/create/, dropReply, 2);
  t.on(/create/, reply(502, "Bad Gateway"), 1);
  assert.deepEqual(tally(await t.call("create_mailbox", { addresses: desks(5) })), { created: 4, failed: 1 });
  const [one, other] = await Promise.all([1, 2].map(() => t.call("create_mailbox", { addresses: desks(5) })));
  assert.deepEqual(tally({ results: [...one.results, ...other.results] }), { exists: 9, created: 1 });
  assert.equal(t.org.mailboxes.length, 6);
});

Deno.test("a request still in progress is not blamed on another organization", async () => {
  const t = await start();
  t.on(
    /create/,
    reply(409, { code: "idempotency_in_progress", message: "A request with this key exists and is running" }),
  );
  const { results: [row] } = await t.call("create_mailbox", { addresses: "a@sandbox.test" });
  assert.match(`${row.outcome} ${row.error}`, /^failed .*Repeating the call is safe/);
});

Deno.test("a mailbox stored with capitals does not pass for a working one", async () => {
  const t = await start();
  t.org.mailboxes[0]!.email = "Inbox@sandbox.test";
  const result = await t.call("create_mailbox", { addresses: "inbox@sandbox.test" });
  assert.match(`${outcomes(result)} ${result.warnings}`, /^created Inbox@sandbox.test has capitals/);
});
