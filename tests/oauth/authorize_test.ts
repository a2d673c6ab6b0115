import assert from "node:assert/strict";
import { KEY } from "../support/calls.ts";
import { authority, CALLBACK, PUBLIC_URL } from "./flow.ts";

const offered = (page: string) => [...page.matchAll(/name="access" value="(\w+)"/g)].map(([, access]) => access);

Deno.test("only known callbacks, loopback and the operator's own can be registered", async () => {
  const t = authority({ POSTERN_OAUTH_REDIRECTS: "https://app.example/cb" });
  const allowed = [
    "https://claude.ai/api/mcp/auth_callback",
    "https://chatgpt.com/connector/oauth/a1B2",
    "cursor://anysphere.cursor-mcp/oauth/callback",
    "http://localhost:8787/callback",
    "http://[::1]/",
    "https://app.example/cb",
  ];
  const refused = [
    "https://a.example/cb",
    "https://claude.ai/api/mcp/auth_callback/../../../elsewhere",
    "https://claude.ai/api/mcp/auth_callback?next=a",
    "https://claude.ai.a.example/api/mcp/auth_callback",
    "http://claude.ai/api/mcp/auth_callback",
    "https://app.example/cb/more",
    "http://localhost@a.example/",
    "http://localhost.a.example/",
    "http://localhost/#a",
    "javascript://localhost/%0Aalert(1)",
    "/callback",
  ];
  for (const uri of refused) {
    assert.equal((await t.register({ redirect_uris: [uri] })).json.error, "invalid_redirect_uri", uri);
  }
  const { status, json } = await t.register({
    redirect_uris: [...refused, ...allowed],
    token_endpoint_auth_method: "client_secret_post",
  });
  assert.deepEqual([status, json.redirect_uris, json.token_endpoint_auth_method], [201, allowed, "none"]);
  assert.equal((await t.register({ redirect_uris: "a" })).json.error, "invalid_client_metadata");
  assert.equal((await t.register({ client_name: "a".repeat(20_000) })).status, 413);

  // Taking a callback off the list also ends the clients that registered it.
  const later = await authority().client(json.client_id);
  assert.equal((await later.page({ redirect_uri: "https://app.example/cb" })).status, 400);
});

Deno.test("a wrong client or redirect is shown and never followed; only a loopback port may differ", async () => {
  const client = await authority().client();
  const wrong = [
    { client_id: "a" },
    { client_id: undefined },
    { redirect_uri: "https://claude.ai/api/mcp/auth_callback" },
    { redirect_uri: `${CALLBACK}/more` },
    { redirect_uri: "https://a.example/callback" },
  ];
  for (const query of wrong) {
    for (const { status, back, text } of [await client.page(query), await client.consent({}, query)]) {
      assert.deepEqual([status, back], [400, undefined]);
      assert.match(text, /No access was given/);
    }
  }
  const { headers } = await client.consent({}, { redirect_uri: "http://127.0.0.1:1234/callback" });
  assert.match(headers.get("location")!, /^http:\/\/127.0.0.1:1234\/callback\?code=/);
});

Deno.test("other faults and a cancellation go back to the client, with its state and the issuer", async () => {
  const client = await authority().client();
  const cases = [
    [client.page({ code_challenge: undefined }), "invalid_request"],
    [client.page({ code_challenge_method: "plain" }), "invalid_request"],
    [client.page({ code_challenge_method: undefined }), "invalid_request"],
    [client.page({ response_type: "token" }), "unsupported_response_type"],
    [client.page({ resource: "https://a.example/mcp" }), "invalid_target"],
    [client.consent({ deny: "yes" }), "access_denied"],
  ] as const;
  for (const [answer, error] of cases) {
    const { status, back } = await answer;
    const said = ["error", "state", "iss", "code"].map((name) => back!.get(name));
    assert.deepEqual([status, ...said], [303, error, "a&b c", PUBLIC_URL, null]);
  }
});

Deno.test("the page shows the client's name as text, and cannot be framed, cached or posted from elsewhere", async () => {
  const t = authority();
  const client = await t.client((await t.register({ client_name: '<script>"\u202eA\n B' })).json.client_id);
  const { text, headers } = await client.page();
  assert.match(text, /<bdi>&lt;script&gt;&quot;A B<\/bdi>.*this computer, at <strong>127.0.0.1:8976/s);
  assert.match(headers.get("content-security-policy")!, /default-src 'none'.*frame-ancestors 'none'/);
  assert.equal(headers.get("cache-control"), "no-store");
  for (const origin of ["https://a.example", "null"]) {
    assert.equal((await client.consent({}, {}, { origin })).status, 403);
  }
  assert.equal((await client.consent({}, {}, { origin: PUBLIC_URL })).status, 303);
});

Deno.test("the choice of access stops at what the client asked for and the operator allows", async () => {
  const cases = [
    [{}, undefined, ["read", "draft", "send"]],
    [{}, "offline_access", ["read", "draft", "send"]],
    [{}, "read offline_access", ["read"]],
    [{ POSTERN_DRAFTS_ONLY: "true" }, "send", ["read", "draft"]],
    [{ POSTERN_READ_ONLY: "true" }, undefined, ["read"]],
  ] as const;
  for (const [env, scope, choices] of cases) {
    const client = await authority(env).client();
    assert.deepEqual(offered((await client.page({ scope })).text), choices);
    assert.equal((await client.consent({ access: "send" }, { scope })).status, choices.length === 3 ? 303 : 400);
  }
});

Deno.test("a wrong key is explained and never echoed, and a pasted one may have spaces around it", async () => {
  const t = authority();
  const client = await t.client();
  for (const key of ["my password", "rl_prod_deleted_0000"]) {
    const { status, text } = await client.consent({ key, access: "read" });
    assert.deepEqual([status, text.includes(key), t.logs.join().includes(key)], [400, false, false]);
    assert.match(text, /value="read" checked.*role="alert"[^>]*>That key was not accepted.*aria-invalid="true"/s);
  }
  assert.equal(t.upstream.seen.length, 1);
  assert.equal((await client.consent({ key: ` ${KEY}\n` })).status, 303);
});

Deno.test("an outage is not blamed on the key, and the log says what failed", async () => {
  const t = authority();
  const client = await t.client();
  t.upstream.isDown = true;
  const { status, text } = await client.consent();
  assert.deepEqual([status, /could not be checked/.test(text), /aria-invalid="/.test(text)], [503, true, false]);
  assert.match(t.logs.join("\n"), /"warn".*key could not be checked.*upstream_error/);
  t.upstream.isDown = false;
  assert.equal((await client.consent()).status, 303);
});
