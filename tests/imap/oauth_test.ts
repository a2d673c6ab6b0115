// Needs a mail server that checks tokens with their issuer, so it runs under `deno task test:dovecot` only.
import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { startPerson, without } from "../sign_in/person.ts";
import { MAIL } from "../smtp/postern.ts";
import { until } from "../support/harness.ts";
import { ACCOUNT, SERVER_KIND, startMailServer } from "../support/mail_server.ts";
import { connectTo, mail, subjectsOf } from "./mailbox.ts";

const test = (name: string, fn: () => Promise<void>) => Deno.test({ name, fn, ignore: SERVER_KIND !== "dovecot" });

async function startWorld() {
  const running = new AsyncDisposableStack();
  const issuer = running.use(await (await import("../sign_in/issuer.ts")).startIssuer());
  const server = running.use(await startMailServer({ issuer: issuer.forDovecot }));
  const person = running.use(await startPerson());
  const env = { ...without(server.env, "POSTERN_PASSWORD"), ...issuer.env };
  await server.deliver(mail("First"));
  return {
    issuer,
    server,
    person,
    env,
    async signIn(given: Record<string, string> = env) {
      const login = person.start(["login", ACCOUNT], given);
      const [url] = await login.shows(/^http\S+(?=\n)/m);
      const stray = await fetch(`${new URL(url).searchParams.get("redirect_uri")}?code=other&state=other`);
      assert.match(`${stray.status} ${await stray.text()}`, /^400/);
      await issuer.browse(url);
      return await login.ended();
    },
    /** As if the access token's time had run out. */
    age() {
      const login = person.stored();
      for (const access of Object.values<{ renewAt: number }>(login.tokens.access)) access.renewAt = 0;
      writeFileSync(person.loginFiles()[0]!, JSON.stringify(login));
    },
    assertNoTokenIn(...texts: unknown[]) {
      const all = JSON.stringify([person.printed, texts]);
      assert.ok(issuer.state.issued.length >= 2);
      assert.deepEqual(issuer.state.issued.filter((token) => all.includes(token)), []);
    },
    [Symbol.asyncDispose]: () => running.disposeAsync(),
  };
}

test("a browser sign-in reads and sends under the printed grants, and a refused token is renewed", async () => {
  await using t = await startWorld();
  const { code, all } = await t.signIn();
  assert.equal(code, 0, all);
  assert.doesNotMatch(all, /not send/);
  const hosts = [`localhost:${t.server.imapPort}`, `localhost:${t.server.smtpPort}`, t.issuer.host];
  assert.ok((await t.person.setUp()).args.includes(`--allow-net=${hosts}`));
  const expire = () => t.issuer.expire(t.person.stored().tokens.access[t.env.POSTERN_SCOPES].token);

  await using postern = await t.person.serve();
  assert.equal(t.issuer.state.refreshes, 0);
  await expire();
  assert.deepEqual(subjectsOf(await postern.call("read_mailbox")), ["First"]);
  await expire();
  await postern.call("email_send", MAIL);
  assert.deepEqual(t.server.outbox().map(({ to }) => to), [[MAIL.to]]);
  assert.equal(t.issuer.state.refreshes, 2);
  t.assertNoTokenIn();
});

test("a refresh that is answered after its call has timed out is kept", async () => {
  await using t = await startWorld();
  await t.signIn();
  await using postern = await t.person.serve({ POSTERN_TIMEOUT_MS: "2000" });
  t.issuer.state.tokenDelayMs = 2500;
  t.age();
  await postern.fail("list_mailboxes", {}, "timeout");
  await until(() => t.issuer.state.refreshes === 1);
  await postern.call("list_mailboxes");
  assert.equal(t.issuer.state.refreshes, 1);
});

test("two processes that need a new token at the same moment spend the refresh token once", async () => {
  await using t = await startWorld();
  await t.signIn();
  await using one = await t.person.serve();
  await using other = await t.person.serve();
  t.issuer.state.tokenDelayMs = 300;
  for (const round of [1, 2, 3]) {
    t.age();
    await Promise.all(
      [one, other].map((postern, n) => postern.call("email_send", { ...MAIL, subject: `${round} ${n}` })),
    );
    assert.equal(t.issuer.state.refreshes, round);
  }
  assert.equal(t.server.outbox().length, 6);
});

test("a revoked sign-in says to log in again, is tried once by all processes, and a new login mends it", async () => {
  await using t = await startWorld();
  await t.signIn();
  await t.issuer.revoke(t.person.stored().tokens.refreshToken);
  await using postern = await connectTo({ ...t.env, POSTERN_STATE_DIR: t.person.folder, POSTERN_CONFIRM: "never" });
  const errors = [
    await postern.fail("read_mailbox", {}, "unauthorized"),
    await postern.fail("email_send", MAIL, "unauthorized"),
  ];
  for (const { message, fix, retryable } of errors) {
    assert.match(`${message} ${fix} ${retryable}`, /expired or was revoked.*login for alice@example.test.* false$/);
  }
  assert.match((await t.person.run(["doctor"])).stdout, /^FAIL +IMAP .*revoked[^]*^FAIL +SMTP .*revoked/m);
  assert.equal(t.issuer.state.refreshes, 1);
  assert.equal((await t.signIn({})).code, 0);
  assert.deepEqual(subjectsOf(await postern.read()), ["First"]);
  t.assertNoTokenIn(errors, postern.logs);
});

test("a sign-in that is declined, or is somebody else's, is not kept", async () => {
  await using t = await startWorld();
  for (const [who, expected] of [[undefined, /declined/], ["bea@example.test", /Was it alice@example.test/]] as const) {
    t.issuer.state.signsInAs = who;
    const { code, all } = await t.signIn();
    assert.equal(code, 1);
    assert.match(all, expected);
  }
  assert.ok(!existsSync(t.person.folder));
  t.assertNoTokenIn();
});

test("a device code signs in without a listener", async () => {
  await using t = await startWorld();
  const login = t.person.start(["login", "--device-code"], t.env);
  const [, url, code] = await login.shows(/open (\S+) and enter the code (\S+)\n/);
  await t.issuer.browse(url!, { user_code: code! });
  assert.match((await login.ended()).all, /is logged in/);
  await using postern = await t.person.serve();
  assert.deepEqual(subjectsOf(await postern.call("read_mailbox")), ["First"]);
});
