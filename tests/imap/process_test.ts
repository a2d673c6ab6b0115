import assert from "node:assert/strict";
import { isAbsolute } from "node:path";
import { createHttpHandler, createLogger, readConfig } from "../../mod.ts";
import { createProvider } from "../../src/providers/mod.ts";
import { localCaller } from "../../src/server/mcp/callers.ts";
import { PASSWORD, startMailServer } from "../support/mail_server.ts";
import { freePort } from "../support/mail_server/daemon.ts";
import { connectStdio, ENV_GRANT, execute, MAIN, ROOT, runMain } from "../support/processes.ts";
import { mail, subjectsOf, TOKEN } from "./mailbox.ts";

Deno.test("a process with only the printed grants reads and files mail", async () => {
  await using server = await startMailServer();
  await server.deliver(mail("one"));
  const printed = (await runMain(["grants"], server.env)).stdout.trim().split("\n");
  assert.deepEqual(printed, [...server.grants, `--allow-read=${ROOT}src`]);
  await using postern = await connectStdio("1.x", { args: ["run", "-q", ...printed, MAIN], env: server.env });
  assert.equal((await postern.client.listTools()).tools.length, 6);
  const digest = await postern.call("read_mailbox");
  assert.deepEqual(subjectsOf(digest), ["one"]);
  await postern.call("mark_messages", { ids: [digest.messages[0].id], moveTo: "archive" });
  assert.equal((await server.mailIn("Archive")).length, 1);
});

Deno.test("imapflow loads without a grant for pino, and leaves the environment and os.hostname as they were", async () => {
  const script = `
    import os from "node:os";
    const before = [process.env, os.hostname];
    await import(${JSON.stringify(new URL("../../src/providers/imap/session/library.ts", import.meta.url))});
    console.log(before[0] === process.env, before[1] === os.hostname, process.env.POSTERN_LOGIN);`;
  const args = ["run", "-q", `--config=${ROOT}deno.json`, ENV_GRANT, `--allow-read=${ROOT}src`];
  const { stdout, stderr } = await execute(Deno.execPath(), [
    ...args,
    `data:text/javascript,${encodeURIComponent(script)}`,
  ], {
    env: { POSTERN_LOGIN: "kept", NO_COLOR: "1" },
  });
  assert.equal(stdout.trim(), "true true kept", stderr);
});

Deno.test("doctor logs in, opens the inbox and names the special folders, or says what is wrong", async () => {
  await using server = await startMailServer({ folders: { "Sent Items": null } });
  const healthy = await runMain(["doctor"], server.env, server.grants);
  assert.equal(healthy.code, 0, healthy.stdout + healthy.stderr);
  assert.match(healthy.stdout, /^ok +inbox +INBOX opens/m);
  assert.match(healthy.stdout, /^warn +folders +sent: Sent Items, none for drafts, archive, spam, trash/m);
  const refused = await runMain(["doctor"], { ...server.env, POSTERN_PASSWORD: `not-${PASSWORD}` }, server.grants);
  assert.equal(refused.code, 1);
  assert.match(refused.stdout, /^FAIL +IMAP .*app password/m);
  assert.ok(!(refused.stdout + refused.stderr).includes(PASSWORD));
});

Deno.test("doctor's advice speaks to the person, and names the setting that is likely wrong", async () => {
  await using server = await startMailServer();
  const closed = `127.0.0.1:${freePort()}`;
  const cases = [
    [{ POSTERN_IMAP_URL: `imaps://${closed}`, POSTERN_SMTP_URL: `smtps://${closed}` }, /Fix: Check the host and port/],
    [{ POSTERN_CA_FILE: "" }, /Fix: Check POSTERN_\w+_URL .*, and set POSTERN_CA_FILE/],
    [{ POSTERN_PASSWORD: `${PASSWORD} ` }, /Fix: POSTERN_PASSWORD has spaces or quotes around it/],
    [{ POSTERN_PASSWORD: "another" }, /Fix: Check POSTERN_PASSWORD/],
  ] as const;
  for (const [env, advice] of cases) {
    const config = readConfig({ ...server.env, ...env });
    const provider = createProvider({ config });
    const findings = await Array.fromAsync(provider.probe(localCaller(config)));
    await provider.close();
    assert.deepEqual(findings.map(({ subject }) => subject), ["IMAP", "SMTP"]);
    for (const { text } of findings) {
      assert.match(text, advice);
      assert.doesNotMatch(text, /the user|doctor/);
    }
  }
});

const ENV = {
  POSTERN_ACCOUNT: "me@example.test",
  POSTERN_PASSWORD: PASSWORD,
  POSTERN_IMAP_URL: "imaps://127.0.0.1:9",
  POSTERN_SMTP_URL: "smtps://127.0.0.1:10",
};

Deno.test("without a password it does not start, and without sending it is granted no SMTP host", async () => {
  const grants = [ENV_GRANT, "--allow-net=127.0.0.1:9,127.0.0.1:10"];
  const { code, stderr } = await runMain([], { ...ENV, POSTERN_PASSWORD: "" }, grants);
  assert.notEqual(code, 0);
  assert.match(stderr, /POSTERN_PASSWORD is not set/);
  assert.match((await runMain(["grants", "--drafts-only"], ENV)).stdout, /--allow-net=127\.0\.0\.1:9'?$/m);
});

Deno.test("over HTTP it needs a token, and takes nothing else for it", async () => {
  const logger = createLogger({ level: "silent" });
  assert.throws(() => createHttpHandler({ config: readConfig(ENV), logger }), /POSTERN_HTTP_TOKEN is not set/);
  const handler = createHttpHandler({ config: readConfig({ ...ENV, POSTERN_HTTP_TOKEN: TOKEN }), logger });
  const statusFor = async (key: string) => {
    const request = new Request("http://localhost/mcp", { method: "POST", headers: { "x-api-key": key }, body: "{}" });
    const response = await handler.fetch(request);
    await response.body?.cancel();
    return response.status;
  };
  for (const key of [PASSWORD, TOKEN.slice(0, -1), `${TOKEN}0`, "rl_prod_0123456789", ""]) {
    assert.equal(await statusFor(key), 401, key);
  }
  assert.notEqual(await statusFor(TOKEN), 401);
  await handler.close();
});

Deno.test("setup prints the CA file by its whole path, the same that it grants", async () => {
  const { stdout } = await runMain(["setup", "cursor"], { ...ENV, POSTERN_CA_FILE: "certs/ca.pem" });
  const { args, env } = JSON.parse(stdout).mcpServers.postern;
  assert.ok(isAbsolute(env.POSTERN_CA_FILE), env.POSTERN_CA_FILE);
  assert.ok(args.includes(`--allow-read=${env.POSTERN_CA_FILE}`));
});
