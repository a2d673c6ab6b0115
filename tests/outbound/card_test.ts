// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { DEFAULT_POLICY, KEY, MAIL } from "../support/calls.ts";
import { clockAt } from "../support/clock.ts";
import { start } from "../support/harness.ts";
import { connectHttp, connectStdio, listen, SDKS, serveHttp, stdioLaunch, tempFolder } from "../support/processes.ts";

const APP_TYPE = "text/html;profile=mcp-app";
const APPS = { extensions: { "io.modelcontextprotocol/ui": { mimeTypes: [APP_TYPE] } } };

async function cardFor(client: any, name: string, input: object) {
  const { _meta, ...forModel } = await client.callTool({ name, arguments: input });
  const card = _meta["postern/approval"];
  assert.equal(forModel.structuredContent.status, "awaiting_approval");
  assert.ok(!JSON.stringify(forModel).includes(card.token.slice(-20)));
  return card;
}

const startWithApps = (options = {}) => start({ env: DEFAULT_POLICY, capabilities: APPS, ...options });

for (const sdk of SDKS) {
  for (const transport of ["stdio", "HTTP"]) {
    Deno.test(`a ${sdk} client over ${transport} gets the card only if it declares Apps`, async () => {
      const sandbox = createSandbox();
      const { transmissions } = sandbox.organizationOf(KEY);
      const before = transmissions.length;
      await using upstream = listen(sandbox.fetch);
      await using server = transport === "HTTP" ? await serveHttp(upstream, { env: DEFAULT_POLICY }) : undefined;
      const connect = (capabilities: object) =>
        server
          ? connectHttp(sdk, server.url, { capabilities })
          : connectStdio(sdk, { ...stdioLaunch(upstream, DEFAULT_POLICY), capabilities });
      await using t = await connect(APPS);
      await using plain = await connect({});

      const { tools } = await t.client.listTools();
      const linked = tools.filter(({ _meta }: any) => _meta?.ui.resourceUri);
      assert.deepEqual(linked.map(({ name }: any) => name).sort(), [
        "contacts_delete",
        "contacts_update",
        "email_send",
        "mark_messages",
        "reply_to_message",
      ]);
      assert.deepEqual([tools.length, tools.at(-1)._meta], [17, { ui: { visibility: ["app"] } }]);
      const uri = linked[0]._meta["ui/resourceUri"];
      const { contents: [page] } = await t.client.readResource({ uri });
      assert.deepEqual([page.mimeType, page.text.includes("ui/initialize")], [APP_TYPE, true]);
      assert.ok(t.client.getServerCapabilities().resources);

      const { token, question } = await cardFor(t.client, "email_send", MAIL);
      assert.deepEqual([question.parts, transmissions.length], [[{ title: "Text", text: MAIL.text }], before]);

      assert.deepEqual(plain.client.getServerCapabilities(), { tools: {} });
      assert.doesNotMatch(JSON.stringify(await plain.client.listTools()), /ui:|answer_approval/);
      await assert.rejects(plain.client.readResource({ uri }));
      await assert.rejects(plain.raw("answer_approval", { token, approve: true }), /Unknown tool/);
      assert.doesNotMatch(JSON.stringify(await plain.fail("email_send", MAIL, "blocked_by_policy")), /card/);

      assert.equal((await t.call("answer_approval", { token, approve: true })).status, "sent");
      await t.fail("answer_approval", { token, approve: true }, "blocked_by_policy");
      assert.equal(transmissions.length, before + 1);
    });
  }
}

Deno.test("a client that shows forms is asked by form, and sees nothing of the card", async () => {
  const t = await startWithApps({ answer: () => ({ action: "accept", content: { send: true } }) });
  assert.doesNotMatch(JSON.stringify(await t.client.listTools()), /ui:|answer_approval/);
  assert.equal((await t.call("email_send", MAIL)).status, "sent");
});

Deno.test("a token is good for its caller, unaltered, for ten minutes, and not after a no", async () => {
  using clock = clockAt(new Date().toISOString());
  const t = await startWithApps();
  const refused = (token: unknown, approve: unknown = true, by: any = t) =>
    by.fail("answer_approval", { token, approve }, "blocked_by_policy");
  const { token } = await cardFor(t.client, "email_send", MAIL);
  const [version, body, signature] = token.split(".");
  const altered = Uint8Array.fromBase64(body, { alphabet: "base64url" });
  altered[new TextDecoder().decode(altered).indexOf("ada@")] = "e".charCodeAt(0);
  await refused([version, altered.toBase64({ alphabet: "base64url", omitPadding: true }), signature].join("."));
  await refused(token, true, await t.connect(KEY + "2"));
  await refused(undefined);
  assert.equal((await t.call("answer_approval", { token, approve: "true" })).status, "declined");
  await refused(token);
  const late = await cardFor(t.client, "email_send", MAIL);
  clock.advance(11);
  await refused(late.token);
  assert.deepEqual(t.delivered(), []);
});

Deno.test("any replica takes the answer, but asks again when the mail is no longer the one that was shown", async () => {
  const one = await startWithApps();
  const other = await startWithApps({ sandbox: one.sandbox });
  const original = one.receive({ textBody: "As shown" });
  const { token } = await cardFor(one.client, "email_send", { ...MAIL, forwardId: original.id });
  original.textBody = "Changed since";
  const again = await cardFor(other.client, "answer_approval", { token, approve: true });
  assert.deepEqual([again.question.parts.at(-1).text, one.delivered()], ["Changed since", []]);
  assert.equal((await one.call("answer_approval", { token: again.token, approve: true })).status, "sent");
});

Deno.test("a clean-up is approved by card too", async () => {
  const t = await startWithApps({ mail: [] });
  const ids = Array.from({ length: 26 }, () => t.receive({}).id);
  const { token, question } = await cardFor(t.client, "mark_messages", { ids, moveTo: "trash" });
  assert.equal(question.prompt, 'Move 26 mails to "trash"?');
  assert.equal((await t.call("answer_approval", { token, approve: true })).results.length, 26);
});

Deno.test("a spent token, a remembered yes and a seen code all outlive the process", async () => {
  const sandbox = createSandbox();
  await using upstream = listen(sandbox.fetch);
  await using state = await tempFolder();
  const launch = stdioLaunch(upstream, { ...DEFAULT_POLICY, POSTERN_STATE_DIR: state.path });
  const args = launch.args.toSpliced(2, 0, `--allow-read=${state.path}`, `--allow-write=${state.path}`);
  const connect = () => connectStdio("2.x", { ...launch, args, capabilities: APPS });
  const { receive } = await start({ sandbox });
  const forward = () => ({ ...MAIL, forwardId: receive({ textBody: crypto.randomUUID() }).id });
  await using first = await connect();
  const { token } = await cardFor(first.client, "email_send", forward());
  await first.call("answer_approval", { token, approve: true });

  await using second = await connect();
  await second.fail("answer_approval", { token, approve: true }, "blocked_by_policy");
  assert.equal((await second.call("email_send", forward())).status, "sent");
  await first.call("read_message", { id: receive({ textBody: "Your sign-in code is 482913." }).id });
  assert.match((await cardFor(second.client, "email_send", MAIL)).question.reasons[0], /sign-in code/);
});
