import assert from "node:assert/strict";
import { readConfig } from "../../mod.ts";
import { ACCOUNT, PASSWORD, startMailServer } from "../support/mail_server.ts";
import { authority, PUBLIC_URL, SECRET } from "./flow.ts";

const ON = { POSTERN_PUBLIC_URL: PUBLIC_URL, POSTERN_OAUTH_SECRET: SECRET };

Deno.test("bad settings are named, and never echoed", () => {
  const cases = {
    POSTERN_PUBLIC_URL: ["", SECRET, "http://a.example", "https://a.example/hush", "https://u:hush@a.example"],
    POSTERN_OAUTH_SECRET: ["", "hush", `${SECRET},hush`],
    POSTERN_OAUTH_REDIRECTS: ["hush", "http://a.example/hush", "https://*.example/", "javascript://a/hush"],
    POSTERN_OAUTH_ACCESS_SECONDS: ["5"],
  };
  for (const [name, values] of Object.entries(cases)) {
    for (const value of values) {
      const isFit = ({ message }: Error) =>
        message.includes(name) && !message.includes(SECRET) && !/hush/.test(message);
      assert.throws(() => readConfig({ ...ON, [name]: value }), isFit, `${name}=${value}`);
    }
  }
  const config = readConfig({ ...ON, POSTERN_PUBLIC_URL: " https://Postern.test:443/mcp/ " });
  assert.equal(config.oauth!.publicUrl, PUBLIC_URL);
  assert.equal((JSON.stringify(config) + Deno.inspect(config)).includes(SECRET), false);
});

Deno.test("the 401 leads to metadata that comes from the setting, whatever the Host", async () => {
  const t = authority();
  const { status, headers } = await t.call("", "list_domains", {}, { origin: PUBLIC_URL });
  const path = "/.well-known/oauth-protected-resource/mcp";
  assert.equal(status, 401);
  assert.equal(
    headers.get("www-authenticate"),
    `Bearer resource_metadata="${PUBLIC_URL}${path}", scope="read draft send"`,
  );
  const elsewhere = { headers: { host: "a.example" } };
  for (const at of [path, path.replace("/mcp", "")]) {
    assert.equal((await t.send(at, elsewhere)).json.resource, `${PUBLIC_URL}/mcp`);
  }
  const server = await t.send("/.well-known/oauth-authorization-server", elsewhere);
  assert.deepEqual([server.json.issuer, server.headers.get("access-control-allow-origin")], [PUBLIC_URL, "*"]);
  assert.equal((await t.send("/token")).status, 405);
  assert.equal((await t.send("/.well-known/openid-configuration")).status, 404);
});

Deno.test("on an own mailbox the page takes the HTTP token, never the password", async () => {
  await using mail = await startMailServer();
  const key = "t".repeat(32);
  const t = authority({ ...mail.env, POSTERN_HTTP_TOKEN: key });
  const client = await t.client();
  assert.equal((await client.consent({ key: PASSWORD })).status, 400);
  const { access_token } = await client.signIn({ key });
  assert.ok((await t.call(access_token, "list_mailboxes")).text.includes(ACCOUNT));
  await t.handler.close();
  assert.equal((await authority({ ...mail.env, POSTERN_HTTP_TOKEN: "u".repeat(32) }).call(access_token)).status, 401);
});
