import assert from "node:assert/strict";
import { VERSION } from "../../src/support/version.ts";
import { KEY, MAIL } from "../support/calls.ts";
import { start } from "../support/harness.ts";
import { ROOT, serveHttp, toolRequest } from "../support/processes.ts";

const CALL = toolRequest("list_domains", {});

async function poster(env: Record<string, string> = {}) {
  const t = await start({ env, headers: { host: env.MCP_ALLOWED_HOSTS?.split(",")[0] ?? "localhost" } });
  const send = async (headers: Record<string, string> = {}, init: RequestInit = {}, path = "/mcp") => {
    const response = await t.handler.fetch(
      new Request(`http://localhost${path}`, { ...CALL, headers: { ...CALL.headers, ...headers }, ...init }),
    );
    return { response, said: `${response.status} ${await response.text()}` };
  };
  return { ...t, send, said: async (...args: Parameters<typeof send>) => (await send(...args)).said };
}

Deno.test("every request needs a plausible key, in either header", async () => {
  const t = await poster();
  for (const authorization of ["", "Bearer", "Bearer rl_short", "Bearer sk_live_abcdefghijkl", `Basic ${KEY}`, KEY]) {
    const { response } = await t.send({ authorization });
    assert.deepEqual([response.status, response.headers.has("www-authenticate")], [401, true]);
  }
  assert.deepEqual(t.seen, []);
  assert.match(await t.said({ authorization: `bearer  ${KEY}` }), /^200/);
  assert.match(await t.said({ authorization: "Bearer a-gateway-token", "x-api-key": KEY }), /^200/);
});

Deno.test("Host and Origin are held to loopback by default", async () => {
  const t = await poster();
  for (const host of ["LOCALHOST:3000", "127.0.0.1", "[::1]:80"]) {
    assert.match(await t.said({ host, origin: `http://${host}` }), /^200/);
  }
  for (const host of ["a.example", "localhost.a.example", "a.example@localhost", "127.0.0.1.a.example"]) {
    assert.match(await t.said({ host }), /^403 .*MCP_ALLOWED_HOSTS/);
  }
  for (const origin of ["https://a.example", "null", "http://localhost.a.example"]) {
    assert.match(await t.said({ origin }), /^403 .*MCP_ALLOWED_ORIGINS/);
  }
});

Deno.test("listed hosts and origins take loopback's place, and a browser at one can call", async () => {
  const t = await poster({
    MCP_ALLOWED_HOSTS: "MCP.example:443,b.example",
    MCP_ALLOWED_ORIGINS: "https://App.example/",
  });
  const allowed = { host: "mcp.example", origin: "https://app.example" };
  assert.equal((await t.send(allowed)).response.headers.get("access-control-allow-origin"), allowed.origin);
  assert.match(await t.said({ ...allowed, authorization: "" }, { method: "OPTIONS", body: null }), /^204/);
  for (
    const change of [{ host: "localhost" }, { origin: "http://app.example" }, { origin: "https://app.example:8443" }]
  ) {
    assert.match(await t.said({ ...allowed, ...change }), /^403/);
  }
});

Deno.test("a public bind with no list checks no Host, and says so", async () => {
  const t = await poster({ HOST: "0.0.0.0" });
  assert.match(await t.said({ host: "a.example" }), /^200/);
  assert.match(t.logs[0]!, /"warn".*MCP_ALLOWED_HOSTS/);
});

Deno.test("health needs no key or known Host; other methods, paths and bodies are refused", async () => {
  const t = await poster();
  const get = { method: "GET", body: null };
  for (const path of ["/healthz", "/mcp/healthz"]) {
    assert.equal(
      await t.said({ host: "a.example", authorization: "" }, get, path),
      `200 {"status":"ok","name":"postern","version":"${VERSION}"}`,
    );
  }
  for (const method of ["GET", "DELETE"]) assert.match(await t.said({}, { ...get, method }), /^405/);
  assert.match(await t.said({}, get, "/sse"), /^404/);
  assert.match(await t.said({}, { body: "{" }), /^400 .*-32700/);
  assert.match(await t.said({ "content-type": "text/plain" }), /^415/);
  assert.match(await t.said({ "x-mcp-toolsets": "inbox,mail" }), /^400 .*X-MCP-Toolsets must be one of/);
  assert.match(await t.said({ "x-mcp-readonly": "ture" }), /^400 .*X-MCP-Readonly/);
});

Deno.test("a body over 8 MB is a 413, declared or streamed, and one under it is served", async () => {
  await using server = await serveHttp();
  const statusOf = async (body: BodyInit) => {
    const response = await fetch(server.url, { ...CALL, body });
    return (await response.text(), response.status);
  };
  const padded = (bytes: number) => CALL.body.padEnd(bytes);
  assert.equal(await statusOf(padded(8 * 2 ** 20)), 200);
  assert.equal(await statusOf(padded(8 * 2 ** 20 + 1)), 413);
  assert.equal(await statusOf(toolRequest("email_send", { tags: Array(100_000).fill({}) }).body), 413);
  assert.equal(await statusOf(toolRequest("list_domains", { search: '\\",{['.repeat(100_000) }).body), 200);
  assert.equal(await statusOf(new Response(padded(9 * 2 ** 20)).body!.pipeThrough(new TransformStream())), 413);
});

Deno.test("with OAuth off, the 401 and the paths that a client tries next say that a key header is needed", async () => {
  const t = await poster();
  assert.match(await t.said({ authorization: "" }), /^401 .*key header.*Authorization: Bearer/);
  const paths = ["oauth-protected-resource/mcp", "oauth-authorization-server", "openid-configuration"];
  for (const path of [...paths.map((name) => `/.well-known/${name}`), "/register"]) {
    assert.match(await t.said({}, {}, path), /^404 .*"error_description":.*key header/);
  }
});

Deno.test("over HTTP no file of the server's can be attached", async () => {
  const t = await poster({ POSTERN_ATTACH_DIR: ROOT });
  await t.fail("email_send", { ...MAIL, attachments: [{ file: "LICENSE" }] }, "blocked_by_policy");
});
