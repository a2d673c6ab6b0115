import assert from "node:assert/strict";
import { createLogger, readConfig } from "../../mod.ts";
import { createHandler } from "../../src/server/http/handler.ts";
import { LIMITS, type Limits } from "../../src/server/http/admission/limits.ts";
import { CONTACT } from "../bench/upstream.ts";
import { until } from "../support/harness.ts";
import { listen, toolRequest } from "../support/processes.ts";
import { stallUpload } from "../support/uploads.ts";

const KB = 1024;
const keyOf = (name: string) => `rl_prod_caller_${name}`;
const amounts = (calls: number, kB: number) => ({ calls, requestBytes: kB * KB, replyBytes: kB * KB });
const SMALL: Limits = { ...LIMITS, all: amounts(6, 400), newKeys: amounts(4, 300), caller: amounts(3, 200) };

/** The contact `held` is answered only after `release`, and one whose id holds `large` takes 150 kB. */
function limited(changes: Partial<Limits> = {}) {
  let gate = Promise.withResolvers<void>();
  const state = { held: 0 };
  const handler = createHandler({
    config: readConfig({ RELOOP_BASE_URL: "http://127.0.0.1:9", POSTERN_CONFIRM: "never" }),
    logger: createLogger({ level: "silent" }),
    async fetch(url) {
      const wait = () => (state.held++, gate.promise);
      if (url.endsWith("/held") || url.endsWith("/send")) await wait();
      const text = JSON.stringify({ ...CONTACT, notes: url.includes("large") ? "a".repeat(150 * KB) : "" });
      return new Response(ReadableStream.from(async function* () {
        yield new TextEncoder().encode(text);
        if (url.endsWith("/large-held")) await wait();
      }()));
    },
  }, { limits: { ...SMALL, ...changes } });
  const send = async (init: RequestInit) => {
    const response = await handler.fetch(new Request("http://localhost/mcp", init));
    const wait = response.headers.get("retry-after");
    return `${response.status} ${wait ? `wait ${wait} ` : ""}${await response.text()}`;
  };
  const request = (caller: string, id: string) => toolRequest("contacts_get", { id }, { key: keyOf(caller) });
  return {
    handler,
    state,
    send,
    get: (caller: string, id = "quick", kB = 0) =>
      send({ ...request(caller, id), body: request(caller, id).body.padEnd(kB * KB) }),
    /** A body that stops arriving after `kB`. */
    stall(caller: string, kB: number) {
      const start = new Uint8Array(kB * KB).fill(32);
      return send({ ...request(caller, "a"), body: new ReadableStream({ start: (stream) => stream.enqueue(start) }) });
    },
    release() {
      gate.resolve();
      gate = Promise.withResolvers();
      state.held = 0;
    },
  };
}

const settle = () => new Promise((resolve) => setTimeout(resolve, 20));

Deno.test("calls are limited for a caller, for the strangers together and in all, and their room comes back", async () => {
  const t = limited();
  for (const round of ["a", "b"]) {
    await t.get("known");
    await t.get("also_known");
    const held = [1, 1, 1, 2].map((n) => t.get(`${round}${n}`, "held"));
    await until(() => t.state.held === 4);
    assert.match(await t.get(`${round}1`), /^429 wait 2 /);
    assert.match(await t.get(`${round}3`), /^503 wait 2 /);
    held.push(t.get("known", "held"), t.get("known", "held"));
    await until(() => t.state.held === 6);
    assert.match(await t.get("also_known"), /^503 wait 2 /);
    t.release();
    for (const said of await Promise.all(held)) assert.match(said, /^200 .*ada@example/);
  }
});

Deno.test("a 2025 batch counts each call, for as long as its answer streams", async () => {
  const t = limited();
  const headers = { "x-api-key": keyOf("a"), "content-type": "application/json" };
  const params = { name: "contacts_get", arguments: { id: "held" } };
  const batch = (length: number) =>
    t.send({
      method: "POST",
      headers: { ...headers, accept: "application/json, text/event-stream" },
      body: JSON.stringify(Array.from({ length }, (_, id) => ({ jsonrpc: "2.0", id, method: "tools/call", params }))),
    });
  assert.match(await batch(4), /^429/);
  const running = batch(3);
  await until(() => t.state.held === 3);
  assert.match(await t.get("a"), /^429/);
  t.release();
  assert.match(await running, /^200/);
  assert.match(await t.get("a"), /^200/);
});

Deno.test("a send whose caller hung up keeps its room until it ends", async () => {
  const t = limited({ caller: amounts(1, 200) });
  const hangUp = new AbortController();
  const mail = { from: "a@example.com", to: "b@example.com", subject: "A", text: "B" };
  const sending = t.send({ ...toolRequest("email_send", mail, { key: keyOf("a") }), signal: hangUp.signal });
  await until(() => t.state.held === 1);
  hangUp.abort();
  await sending;
  assert.match(await t.get("a"), /^429/);
  t.release();
  await t.handler.close();
});

Deno.test("large requests in flight refuse another large one, and never a small one", async () => {
  const t = limited();
  const held = [t.get("a", "held", 180), t.get("b", "held", 180)];
  await until(() => t.state.held === 2);
  assert.match(await t.get("a", "quick", 180), /^429 wait/);
  assert.match(await t.get("c", "quick", 180), /^503 wait/);
  assert.match(await t.get("c", "quick", 20), /^200/);
  t.release();
  await Promise.all(held);
  assert.match(await t.get("d", "quick", 180), /^200/);
});

Deno.test("stalled uploads under many keys give way to a call, and once slow to a large body", async () => {
  const t = limited({ slowBodyMs: 0, bodyMs: 500 });
  const stalled = ["a", "b", "c", "d", "e"].map((caller) => t.stall(caller, 100));
  await settle();
  assert.match(await t.get("f"), /^200/);
  assert.match(await t.get("g", "quick", 190), /^200/);
  const statuses = (await Promise.all(stalled)).map((said) => said.slice(0, 3));
  assert.deepEqual(statuses, ["503", "503", "503", "408", "408"]);

  const fresh = limited({ slowBodyMs: 60_000, bodyMs: 500 });
  const arriving = ["a", "b"].map((caller) => fresh.stall(caller, 180));
  await settle();
  assert.match(await fresh.get("c", "quick", 180), /^503 wait/);
  for (const said of await Promise.all(arriving)) assert.match(said, /^408/);
});

Deno.test("over a socket, a body that misses its deadline is a 408, whatever length it declared", async () => {
  await using server = listen(limited({ ...LIMITS, bodyMs: 100 }).handler.fetch);
  for (const declared of [100, 8_000_000]) {
    using upload = await stallUpload(server.url, keyOf("a"), declared, new Uint8Array(1));
    assert.match(await upload.answer, /^HTTP\/1.1 408/);
  }
});

Deno.test("upstream replies count too: a large one is refused as retryable while others fill the room", async () => {
  const t = limited();
  const held = t.get("a", "large-held");
  await until(() => t.state.held === 1);
  assert.match(await t.get("a", "large"), /rate_limited.*retryable\\":true.*retryAfterSeconds/);
  assert.match(await t.get("a"), /ada@example/);
  assert.match(await t.get("b", "large"), /ada@example/);
  t.release();
  assert.match(await held, /ada@example/);
  assert.match(await t.get("a", "large"), /ada@example/);
});
