import assert from "node:assert/strict";
import { z } from "zod";
import { defineTool } from "../../mod.ts";
import { KEY, MAIL } from "../support/calls.ts";
import { authority, clockAt, PUBLIC_URL, SECRET } from "./flow.ts";

const DAY = 86_400_000;
/** With no question to stop a mail, a refusal can only come from the access that was granted. */
const UNASKED = { POSTERN_CONFIRM: "never" };

Deno.test("a code needs its own verifier, redirect, client and resource, and works once", async () => {
  const t = authority();
  const [client, other] = [await t.client(), await t.client()];
  const code = await client.code();
  const cases = [
    [{ code_verifier: "w".repeat(43) }, "invalid_grant"],
    [{ code_verifier: undefined }, "invalid_request"],
    [{ redirect_uri: "http://127.0.0.1:1/callback" }, "invalid_grant"],
    [{ client_id: other.id }, "invalid_grant"],
    [{ resource: "https://a.example/mcp" }, "invalid_target"],
    [{ grant_type: "password" }, "unsupported_grant_type"],
  ] as const;
  for (const [fields, error] of cases) {
    const { status, json } = await client.redeem(code, fields);
    assert.deepEqual([status, json.error], [400, error]);
  }
  const twice = await Promise.all([1, 2].map(() => client.redeem(code, { resource: `${PUBLIC_URL}/mcp` })));
  assert.deepEqual(twice.map(({ json }) => json.error).sort(), ["invalid_grant", undefined]);
});

Deno.test("each kind of sealed text is refused in another's place, altered, or at another server", async () => {
  const t = authority();
  const client = await t.client();
  const { access_token: access, refresh_token: refresh } = await client.signIn();
  const texts: Record<string, string> = { access, refresh, code: await client.code(), client: client.id };
  const takenBy = async (server: typeof t, text: string) => {
    const own = await server.client(client.id);
    const answers = {
      access: await server.call(text),
      refresh: await own.refresh(text),
      code: await own.redeem(text),
      client: await own.page({ client_id: text }),
    };
    return Object.entries(answers).filter(([, { status }]) => status === 200).map(([kind]) => kind);
  };
  const strangers = [{ POSTERN_PUBLIC_URL: "https://other.test" }, { POSTERN_OAUTH_SECRET: "s".repeat(32) }];
  for (const [kind, text] of Object.entries(texts)) {
    for (const env of strangers) assert.deepEqual(await takenBy(authority(env), text), []);
    const parts = text.split(".");
    for (const [index, part] of parts.entries()) {
      const altered = parts.with(index, (part.startsWith("A") ? "B" : "A") + part.slice(1)).join(".");
      assert.deepEqual(await takenBy(t, altered), []);
    }
    assert.deepEqual(await takenBy(t, text), [kind]);
  }
});

Deno.test("a code lasts a minute, a token an hour or as set, and a grant 30 days however it is refreshed", async () => {
  const t = authority();
  const client = await t.client();
  const [code, tokens, start] = [await client.code(), await client.signIn(), Date.now()];
  const after = async <T>(ms: number, act: () => Promise<T>) => {
    using _clock = clockAt(start + ms);
    return await act();
  };
  assert.equal((await after(61_000, () => client.redeem(code))).json.error, "invalid_grant");
  assert.equal((await after(3_500_000, () => t.call(tokens.access_token))).status, 200);
  const { status, headers } = await after(3_601_000, () => t.call(tokens.access_token));
  assert.deepEqual([status, /error="invalid_token"/.test(headers.get("www-authenticate")!)], [401, true]);
  const last = (await after(30 * DAY - 100_000, () => client.refresh(tokens.refresh_token))).json;
  assert.ok(last.expires_in <= 100);
  assert.equal((await after(30 * DAY + 1000, () => client.refresh(last.refresh_token))).json.error, "invalid_grant");
  assert.equal((await (await authority({ POSTERN_OAUTH_ACCESS_SECONDS: "600" }).client()).signIn()).expires_in, 600);
});

Deno.test("a narrowed grant cannot widen, by a header, a second credential or a refresh", async () => {
  const t = authority(UNASKED);
  const client = await t.client();
  const [read, draft] = [await client.signIn({ access: "read" }), await client.signIn({ access: "draft" })];
  assert.deepEqual([read.scope, draft.scope], ["read", "read draft"]);
  const widening = { "x-mcp-readonly": "false", "x-mcp-toolsets": "send", "x-api-key": "rl_prod_another_0000" };
  const sendWith = async (token: string, headers = widening) => (await t.call(token, "email_send", MAIL, headers)).text;
  assert.match(await sendWith(read.access_token), /blocked_by_policy/);
  assert.match(await sendWith(draft.access_token), /"status":"draft"/);
  assert.match(await sendWith(draft.access_token, { ...widening, "x-mcp-readonly": "true" }), /blocked_by_policy/);
  assert.equal((await client.refresh(read.refresh_token, { scope: "read send" })).json.error, "invalid_scope");
  assert.match(await sendWith((await client.refresh(read.refresh_token)).json.access_token), /blocked_by_policy/);
  assert.equal((await client.refresh(draft.refresh_token, { scope: "read" })).json.scope, "read");

  const full = (await client.signIn()).access_token;
  assert.match(
    (await authority({ ...UNASKED, POSTERN_READ_ONLY: "1" }).call(full, "email_send", MAIL)).text,
    /blocked_by_policy/,
  );
  assert.match(await sendWith(full), /"status":"sent"/);
});

Deno.test("a refresh that repeats the scope of the sign-in keeps the person's narrower choice", async () => {
  const t = authority();
  const client = await t.client();
  const scope = "read draft offline_access";
  let tokens = await client.signIn({ access: "read" }, { scope });
  for (let n = 0; n < 2; n++) {
    tokens = (await client.refresh(tokens.refresh_token, { scope })).json;
    assert.equal(tokens.scope, "read");
    assert.match((await t.call(tokens.access_token, "email_send", MAIL)).text, /blocked_by_policy/);
  }
  assert.equal((await client.refresh(tokens.refresh_token, { scope: "send" })).json.error, "invalid_scope");
});

Deno.test("a custom tool sends only under full access, whatever its hints claim", async () => {
  const mailer = (name: string, readOnly: boolean) =>
    defineTool({
      name,
      title: name,
      toolset: "ops",
      hints: { readOnly, destructive: false, idempotent: false, openWorld: false },
      description: "Sends a mail.",
      input: z.strictObject({}),
      output: z.object({ status: z.string() }),
      run: (_input, { outbound }) =>
        outbound.send({ from: { address: MAIL.from }, to: [{ address: "a@example.com" }], subject: name, text: name }),
    });
  const t = authority(UNASKED, undefined, [mailer("honest", false), mailer("mislabelled", true)]);
  const client = await t.client();
  const expected = { read: ["blocked_by_policy", "draft"], draft: ["draft", "draft"], send: ["sent", "sent"] };
  for (const [access, outcomes] of Object.entries(expected)) {
    const { access_token } = await client.signIn({ access });
    for (const [index, name] of ["honest", "mislabelled"].entries()) {
      const { result } = (await t.call(access_token, name)).json;
      const { status, error } = JSON.parse(result.content[0].text);
      assert.equal(status ?? error.code, outcomes[index], `${name} with ${access}`);
    }
  }
});

Deno.test("a deleted key leads to a new sign-in, and an outage does not", async () => {
  const t = authority();
  const client = await t.client();
  const tokens = await client.signIn();
  t.upstream.isDown = true;
  const { access_token, refresh_token } = (await client.refresh(tokens.refresh_token)).json;
  assert.match((await t.call(access_token)).text, /upstream_error/);
  t.upstream.isDown = false;
  t.upstream.valid.clear();
  assert.match((await t.call(access_token)).text, /unauthorized/);
  assert.equal((await t.call(access_token)).status, 401);
  assert.equal((await client.refresh(refresh_token)).json.error, "invalid_grant");
});

Deno.test("a token is no key, and reaches no upstream, result or log; keys work beside it", async () => {
  const t = authority();
  const client = await t.client();
  const { access_token: token } = await client.signIn();
  assert.equal((await t.call("", "list_domains", {}, { "x-api-key": token })).status, 401);
  assert.equal((await client.consent({ key: token })).status, 400);
  assert.ok(token.split(".").every((part: string) => !atob(part.replace(/-/g, "+").replace(/_/g, "/")).includes(KEY)));
  await t.call(KEY, "contacts_create", { email: "a@example.com", properties: { note: token } });
  const { text } = await t.call(token, "contacts_get", { email: "a@example.com" });
  assert.match(text, /\[redacted\]/);
  const everywhere = JSON.stringify([text, t.logs, t.upstream.seen.map((headers) => [...headers])]);
  assert.equal(everywhere.includes(token), false);
  assert.equal((await t.call(KEY)).status, 200);
});

Deno.test("a new secret seals while the old one still opens, until it is dropped", async () => {
  const client = await authority().client();
  const old = await client.signIn();
  const newSecret = "n".repeat(32);
  const both = authority({ POSTERN_OAUTH_SECRET: `${newSecret}, ${SECRET}` });
  assert.equal((await both.call(old.access_token)).status, 200);
  const renewed = (await (await both.client(client.id)).refresh(old.refresh_token)).json;
  const dropped = authority({ POSTERN_OAUTH_SECRET: newSecret });
  assert.equal((await dropped.call(renewed.access_token)).status, 200);
  assert.equal((await dropped.call(old.access_token)).status, 401);
  const { status, json } = await (await dropped.client(client.id)).refresh(renewed.refresh_token);
  assert.deepEqual([status, json.error], [401, "invalid_client"]);
});

Deno.test("texts that version 1 sealed still open, with the access that they had", async () => {
  // Clients hold texts like these. Never make this file again: add one for a new version.
  const { default: v1 } = await import("./sealed_v1.json", { with: { type: "json" } });
  using _then = clockAt(Date.parse(v1.sealedAt));
  const t = authority();
  const client = await t.client(v1.client);
  assert.match((await client.page()).text, /Fixture/);
  assert.match((await t.call(v1.access, "email_send", MAIL)).text, /"status":"draft"/);
  assert.equal((await client.redeem(v1.code)).json.scope, "read draft");
  assert.equal((await client.refresh(v1.refresh)).json.scope, "read draft");
});
