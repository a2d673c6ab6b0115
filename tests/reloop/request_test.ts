import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { KEY, MAIL } from "../support/calls.ts";
import { start, until } from "../support/harness.ts";
import { freePort, listen } from "../support/processes.ts";

const over = (url: string, env = {}) => start({ network: true, env: { RELOOP_BASE_URL: url, ...env } });

function trickle(onCancel: () => void, chunk?: Uint8Array) {
  return new Response(
    new ReadableStream({
      start: (controller) => controller.enqueue(new TextEncoder().encode("[")),
      pull: (controller) => chunk ? controller.enqueue(chunk) : new Promise(() => {}),
      cancel: onCancel,
    }),
  );
}

Deno.test("requests carry the key and a User-Agent, and each write its own Idempotency-Key", async () => {
  const sandbox = createSandbox();
  const seen: { method: string; headers: Headers }[] = [];
  await using upstream = listen((
    request,
  ) => (seen.push({ method: request.method, headers: new Headers(request.headers) }), sandbox.fetch(request)));
  const t = await over(upstream.url);
  const { contact: { id } } = await t.call("contacts_create", { email: "a@example.com" });
  for (const _ of [1, 2]) await t.call("contacts_update", { id, firstName: "A" });
  await t.call("contacts_delete", { id });
  for (const { method, headers } of seen) {
    assert.deepEqual([headers.get("x-api-key"), headers.get("authorization")], [KEY, null]);
    assert.match(headers.get("user-agent")!, /^postern\/\d/);
    assert.equal(headers.has("idempotency-key"), method === "POST" || method === "PATCH");
  }
  assert.equal(new Set(seen.flatMap(({ headers }) => headers.get("idempotency-key") ?? [])).size, 3);
});

Deno.test("an id stays one path segment, and a search one query value", async () => {
  const t = await start();
  await t.fail("contacts_delete", { id: "../group/g?x=1#%2e\\" }, "contact_not_found");
  await t.call("contacts_list", { search: "a+b&limit=1 #" });
  assert.equal(t.seen[0]!.route, "DELETE /api/contacts/..%2Fgroup%2Fg%3Fx%3D1%23%252e%5C");
  assert.deepEqual(t.seen[1]!.query, { page: "1", limit: "20", search: "a+b&limit=1 #" });
});

Deno.test("a redirect is not followed", async () => {
  let visits = 0;
  await using elsewhere = listen(() => Response.json({ visits: ++visits }));
  await using upstream = listen(() => Response.redirect(elsewhere.url, 307));
  await (await over(upstream.url)).fail("list_domains", {}, "malformed_response");
  assert.equal(visits, 0);
});

Deno.test("the timeout covers the body", async () => {
  await using upstream = listen(() => trickle(() => {}));
  const t = await over(upstream.url, { RELOOP_TIMEOUT_MS: "1000" });
  const [read, write] = await Promise.all([
    t.fail("list_domains", {}, "timeout"),
    t.fail("email_send", MAIL, "timeout"),
  ]);
  assert.deepEqual([read.retryable, write.retryable], [true, false]);
  assert.match(write.fix, /may have happened/);
});

Deno.test("an endless body is cut off at the cap", async () => {
  let isCancelled = false;
  await using upstream = listen(() => trickle(() => isCancelled = true, new Uint8Array(65_536).fill(32)));
  assert.match((await (await over(upstream.url)).fail("list_domains", {}, "malformed_response")).message, /over 16 MB/);
  await until(() => isCancelled);
});

Deno.test("a small compressed body cannot grow past the cap", async () => {
  const body = gzipSync(`${" ".repeat(17 * 2 ** 20)}{"domains":[]}`);
  await using upstream = listen(() => new Response(new Uint8Array(body), { headers: { "content-encoding": "gzip" } }));
  assert.match((await (await over(upstream.url)).fail("list_domains", {}, "malformed_response")).message, /over 16 MB/);
});

Deno.test("cancelling a call closes its upstream request", async () => {
  const controller = new AbortController();
  let isCancelled = false;
  await using upstream = listen(() => (setTimeout(() => controller.abort(), 20), trickle(() => isCancelled = true)));
  const t = await over(upstream.url, { RELOOP_TIMEOUT_MS: "600000" });
  await assert.rejects(t.call("list_domains", {}, { signal: controller.signal }));
  await until(() => isCancelled);
});

Deno.test("a closed port is a network error, and does not block a send's retry", async () => {
  const t = await over(`http://127.0.0.1:${freePort()}`);
  assert.equal((await t.fail("list_domains", {}, "network_error")).retryable, true);
  for (const _ of [1, 2]) {
    const { fix, retryable } = await t.fail("email_send", MAIL, "network_error");
    assert.match(`${retryable} ${fix}`, /^false Nothing was sent/);
  }
});

Deno.test("an upload crosses a real socket byte for byte, and a picture keeps its content id", async () => {
  const sandbox = createSandbox();
  await using upstream = listen(sandbox.fetch);
  const t = await start({ sandbox, network: true, env: { RELOOP_BASE_URL: upstream.url } });
  const bytes = Uint8Array.from({ length: 70_000 }, (_, index) => index * 7);
  const picture = { filename: 'a "b" ü.png', contentType: "image/png", bytes, contentId: "logo@example.com" };
  const { id } = t.receive({ htmlBody: '<img src="cid:logo@example.com">', files: [picture] });
  await t.call("email_send", { ...MAIL, forwardId: id });
  assert.deepEqual(t.org.transmissions[0]!.files, [picture]);
});
