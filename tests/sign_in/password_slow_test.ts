import assert from "node:assert/strict";
import { copyFileSync, existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { readLogin } from "../../src/store/logins.ts";
import { isStateFile } from "../../src/store/sqlite.ts";
import { connectTo, mail, subjectsOf } from "../imap/mailbox.ts";
import { MAIL } from "../smtp/postern.ts";
import { ACCOUNT, type MailServer, PASSWORD, startMailServer } from "../support/mail_server.ts";
import { execute, ROOT, tempFolder } from "../support/processes.ts";
import { HAS_TERMINAL, startPerson, without } from "./person.ts";

const settingsOf = (server: MailServer) => without(server.env, "POSTERN_PASSWORD");

async function loggedIn() {
  const running = new AsyncDisposableStack();
  const server = running.use(await startMailServer());
  const person = running.use(await startPerson());
  const { code, all } = await person.run(["login"], settingsOf(server), `${PASSWORD}\r\n`);
  assert.equal(code, 0, all);
  return { server, person, [Symbol.asyncDispose]: () => running.disposeAsync() };
}

Deno.test("after login, what setup prints holds no secret, reads and sends, and follows logout and login", async () => {
  await using t = await loggedIn();
  const { server, person } = t;
  assert.deepEqual([person.folder, ...person.loginFiles()].map((path) => statSync(path).mode & 0o777), [0o700, 0o600]);
  assert.ok(readdirSync(person.folder).every(isStateFile));
  assert.deepEqual((await person.setUp()).env, { ...settingsOf(server), POSTERN_STATE_DIR: person.folder });
  assert.match((await person.run(["doctor"])).stdout, /^ok +IMAP[^]*^ok +SMTP/m);

  await server.deliver(mail("First"));
  await using postern = await person.serve();
  assert.deepEqual(subjectsOf(await postern.call("read_mailbox", { search: "first" })), ["First"]);
  await postern.call("email_send", MAIL);
  assert.equal(server.outbox().length, 1);

  assert.ok(readdirSync(person.folder).some((name) => name.startsWith("index-")));
  assert.match((await person.run(["logout", ACCOUNT.toUpperCase()])).stdout, /is logged out/);
  assert.match((await postern.fail("read_mailbox", {}, "unauthorized")).fix, /login for alice@example.test/);
  assert.deepEqual(readdirSync(person.folder), ["postern.db"]);
  assert.match((await person.run([], settingsOf(server))).all, /POSTERN_PASSWORD is not set.*login alice/);

  await person.run(["login"], settingsOf(server), PASSWORD);
  assert.deepEqual(subjectsOf(await postern.call("read_mailbox")), ["First"]);
  assert.ok(!person.printed.join().includes(PASSWORD));
});

Deno.test("a login serves the address in any case, and a second one keeps the SMTP server", async () => {
  await using t = await loggedIn();
  const { POSTERN_IMAP_URL } = t.server.env;
  assert.equal((await t.person.run(["login", ACCOUNT], { POSTERN_IMAP_URL }, PASSWORD)).code, 0);
  const { all } = await t.person.run(["setup", "cursor"], { POSTERN_ACCOUNT: ACCOUNT.toUpperCase() });
  assert.match(all, /POSTERN_SMTP_URL[^]*is logged in, so this holds no secret/);
});

Deno.test("a password that is wrong, missing or on the command line is not kept or repeated", async () => {
  await using t = await loggedIn();
  const before = t.person.stored();
  const cases = [
    [[ACCOUNT], "hunter2\n", /IMAP NO.*Check the password.*Nothing was kept/],
    // With no password nothing is contacted.
    [["ada@proton.me"], "", /wants the password that Proton Mail Bridge shows.*\nNo password was given/],
    [[ACCOUNT], "x".repeat(5000), /4096 characters at most/],
    [[ACCOUNT, "hunter2"], "", /takes one address/],
    [[], "", /takes one address.*Logged in: alice@example.test/],
  ] as const;
  await Promise.all(cases.map(async ([words, input, expected]) => {
    const { code, all } = await t.person.run(["login", ...words], {}, input);
    assert.match(`${code} ${all}`, new RegExp(`^1 [^]*${expected.source}`));
    assert.doesNotMatch(all, /hunter2/);
  }));
  assert.deepEqual(t.person.stored(), before);
});

Deno.test("a stored password goes to no other host and under no other name, and POSTERN_PASSWORD wins", async () => {
  await using t = await loggedIn();
  // It would accept the password, so a refusal shows that it never got it.
  await using other = await startMailServer();
  const bothCas = `${t.person.folder}/../both.pem`;
  writeFileSync(bothCas, t.server.tls.ca + other.tls.ca);
  const env = {
    ...settingsOf(t.server),
    POSTERN_STATE_DIR: t.person.folder,
    POSTERN_CONFIRM: "never",
    POSTERN_CA_FILE: bothCas,
  };
  for (const change of [{ POSTERN_IMAP_URL: other.env.POSTERN_IMAP_URL }, { POSTERN_LOGIN: "bea" }]) {
    await using postern = await connectTo({ ...env, ...change } as typeof env);
    assert.match(
      (await postern.fail("read_mailbox", {}, "unauthorized")).message,
      /was logged in with the .* not sent/,
    );
  }
  const elsewhere = { ...env, POSTERN_SMTP_URL: other.env.POSTERN_SMTP_URL };
  await using sender = await connectTo(elsewhere);
  assert.match((await sender.fail("email_send", MAIL, "unauthorized")).message, /logged in with the SMTP server/);
  assert.deepEqual(other.outbox(), []);
  assert.equal((await t.person.setUp(elsewhere)).env.POSTERN_PASSWORD, "YOUR_APP_PASSWORD");

  await using withPassword = await connectTo({ ...env, POSTERN_PASSWORD: "wrong" });
  assert.match((await withPassword.fail("read_mailbox", {}, "unauthorized")).fix, /check POSTERN_PASSWORD/);
});

Deno.test("setup numbers every account that is logged in, and asks only for the others' passwords", async () => {
  await using t = await loggedIn();
  const { server, person } = t;
  const second = { ...without(settingsOf(server), "POSTERN_ACCOUNT"), POSTERN_LOGIN: ACCOUNT };
  assert.equal((await person.run(["login", "Bea <bea@example.test>"], second, PASSWORD)).code, 0);
  for (const again of ["bea@example.test", ACCOUNT]) await person.run(["login", again], {}, PASSWORD);
  const { env } = await person.setUp();
  assert.deepEqual([env.POSTERN_ACCOUNT, env.POSTERN_2_ACCOUNT, env.POSTERN_2_LOGIN], [
    ACCOUNT,
    "Bea <bea@example.test>",
    ACCOUNT,
  ]);
  assert.doesNotMatch(Object.keys(env).join(), /PASSWORD/);

  const named = { POSTERN_ACCOUNT: "cy@gmail.com", POSTERN_2_ACCOUNT: "di@gmail.com" };
  const { inputs, servers } = JSON.parse((await person.run(["setup", "vscode"], named)).stdout);
  const passwords = Object.entries(servers.postern.env).filter(([name]) => name.endsWith("PASSWORD"));
  assert.deepEqual(passwords.map(([, value]) => value), inputs.map(({ id }: { id: string }) => `\${input:${id}}`));
  assert.deepEqual(passwords.map(([name]) => name), ["POSTERN_PASSWORD", "POSTERN_2_PASSWORD"]);
  assert.equal(servers.postern.env.POSTERN_4_ACCOUNT, "Bea <bea@example.test>");

  assert.equal((await person.setUp({ RELOOP_API_KEY: "rl_some_key_here" })).env.POSTERN_ACCOUNT, undefined);
  assert.match((await person.run([])).all, /RELOOP_API_KEY is not set/);
  const twin = {
    POSTERN_2_ACCOUNT: "di@example.test",
    POSTERN_2_IMAP_URL: server.env.POSTERN_IMAP_URL,
    POSTERN_2_SMTP_URL: server.env.POSTERN_SMTP_URL,
  };
  const untrusted = await person.run(["login", "di@example.test"], { ...settingsOf(server), ...twin }, PASSWORD);
  assert.match(untrusted.all, /POSTERN_2_IMAP_URL.*POSTERN_2_CA_FILE/);
});

Deno.test("the tasks log in, check and log out in the per-user folder", async () => {
  await using server = await startMailServer();
  await using home = await tempFolder();
  const task = (line: string, env = {}) =>
    execute(
      "sh",
      ["-c", `echo ${PASSWORD} | "$0" task -q --config "$1" ${line}`, Deno.execPath(), `${ROOT}deno.json`],
      {
        env: { XDG_STATE_HOME: home.path, ...env },
      },
    );
  assert.match((await task("login", settingsOf(server))).stdout, /is logged in/);
  assert.match((await task("doctor")).stdout, /^ok +grants[^]*^ok +SMTP/m);
  assert.match((await task(`logout ${ACCOUNT}`)).stdout, /is logged out/);
  assert.deepEqual(readdirSync(`${home.path}/postern`), []);
});

Deno.test("a login of version 1 opens, and a damaged one counts as none", async () => {
  await using home = await tempFolder();
  const fixture = `${ROOT}tests/state/login-69b1145a03334875.json`;
  const path = `${home.path}/${basename(fixture)}`;
  copyFileSync(fixture, path);
  assert.equal(readLogin(home.path, ACCOUNT)?.password, PASSWORD);
  for (const text of [`{"password":"${PASSWORD}`, "null", '{"version":1}']) {
    writeFileSync(path, text);
    assert.equal(readLogin(home.path, ACCOUNT), undefined);
  }
});

Deno.test(
  { name: "a terminal shows no password, and is left as it was after Ctrl+C", ignore: !HAS_TERMINAL },
  async () => {
    await using server = await startMailServer();
    await using person = await startPerson();
    async function typing(keys: string) {
      const login = person.startInTerminal(["login"], settingsOf(server));
      await login.shows(/Password for alice@example.test/);
      await login.type(keys);
      const { code, stdout } = await login.ended();
      assert.doesNotMatch(stdout, /horse/);
      assert.match(stdout, / icanon .* echo /);
      return code;
    }
    assert.equal(await typing(`${PASSWORD}\x03`), 130);
    assert.ok(!existsSync(person.folder));
    assert.equal(await typing(`oops\x15\x1b[200~${PASSWORD}é\x1b[201~\x7f\r`), 0);
    assert.equal(person.stored().password, PASSWORD);
  },
);
