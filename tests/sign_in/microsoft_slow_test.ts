import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readConfig } from "../../mod.ts";
import { needsOf } from "../../src/cli/grants.ts";
import { requireFaithful } from "../../src/providers/imap/sending/graph.ts";
import { failureOf, safely } from "../../src/providers/imap/session/failures.ts";
import { holding } from "../../src/providers/imap/sign_in/credential.ts";
import { connectTo } from "../imap/mailbox.ts";
import { MAIL } from "../smtp/postern.ts";
import { ACCOUNT, startMailServer } from "../support/mail_server.ts";
import { IMAP_TOKEN, startMicrosoft } from "./microsoft.ts";
import { startPerson, without } from "./person.ts";

async function signedIn(flags: string[] = [], clientSecret?: string) {
  const running = new AsyncDisposableStack();
  const server = running.use(await startMailServer({ kind: "mock", accessToken: IMAP_TOKEN }));
  const microsoft = running.use(await startMicrosoft(server));
  const person = running.use(await startPerson());
  const env = { ...without(server.env, "POSTERN_PASSWORD", "POSTERN_SMTP_URL"), ...microsoft.env };
  microsoft.state.clientSecret = clientSecret;
  const login = person.start(["login", ...flags], { ...env, POSTERN_CLIENT_SECRET: clientSecret ?? "" });
  for (const _ of flags.length > 0 ? ["IMAP"] : ["IMAP", "Graph"]) {
    await microsoft.consent((await login.shows(/^https\S+(?=\n)/m))[0]);
  }
  const { code, all } = await login.ended();
  assert.equal(code, 0, all);
  assert.doesNotMatch(all, /not send/);
  const connect = async (more = {}) =>
    running.use(await connectTo({ ...env, POSTERN_STATE_DIR: person.folder, POSTERN_CONFIRM: "never", ...more }));
  return { ...microsoft, server, person, connect, [Symbol.asyncDispose]: () => running.disposeAsync() };
}

/** Text that is not ASCII travels in base64, as any file does. */
const files = (size: number) => ["a.txt", "b.txt"].map((filename) => ({ filename, text: "é".repeat(size / 4) }));

Deno.test("Graph gets the mail once, with its Bcc written in, and files the only copy", async () => {
  await using t = await signedIn();
  await using postern = await t.person.serve({ POSTERN_SAVE_SENT: "auto" });
  const mail = { ...MAIL, cc: '"Ng, Zoë" <zoe@bücher.example>', bcc: "hidden@example.com" };
  assert.ok((await postern.call("email_send", mail)).id);
  assert.equal((await postern.call("email_send", mail)).duplicate, true);
  await postern.call("email_send", { ...MAIL, to: undefined, bcc: "alone@example.com" });
  assert.deepEqual(t.state.sent.map(({ to }) => to), [[MAIL.to, "zoe@xn--bcher-kva.example", "hidden@example.com"], [
    "alone@example.com",
  ]]);
  assert.doesNotMatch(t.state.sent[0]!.raw, /^x-postern/im);
  assert.equal((await t.server.mailIn("Sent")).length, 2);
  assert.match((await t.person.run(["doctor"])).stdout, /^ok +Graph .*2\.1 MB of files/m);
});

Deno.test("a mail that is too large for Graph is refused before anyone is asked, and can still be a draft", async () => {
  await using t = await signedIn();
  const [asking, postern] = [await t.connect({ POSTERN_CONFIRM: "always" }), await t.connect()];
  for (const size of [2_250_000, 3_100_000]) {
    const { message } = await asking.fail("email_send", { ...MAIL, attachments: files(size) }, "validation_error");
    assert.match(message, /about 2\.1 MB of files/);
  }
  assert.equal(t.state.requests, 0);
  await postern.call("email_send", { ...MAIL, attachments: files(2_100_000) });
  await postern.call("email_send", { ...MAIL, attachments: files(2_250_000), draft: true });
  assert.equal(t.state.sent.length, 1);
});

Deno.test("after a lost answer or a gateway's error nothing is sent again, and after a refusal it is", async () => {
  await using t = await signedIn();
  const postern = await t.connect();
  await postern.call("email_send", MAIL);
  const cases = [["drop", "network_error", false], [504, "upstream_error", false], [429, "rate_limited", true], [
    403,
    "forbidden",
    true,
  ]] as const;
  for (const [fault, code, isUnsent] of cases) {
    const [mail, before] = [{ ...MAIL, subject: `Fault ${fault}` }, t.state.requests];
    t.state.faults.push(fault);
    const error = await postern.fail("email_send", mail, code);
    assert.match(error.fix, isUnsent ? /^Nothing was sent/ : /may have gone out/);
    assert.doesNotMatch(JSON.stringify(error), /graph-token/);
    assert.equal((await postern.raw("email_send", mail)).error === undefined, isUnsent);
    assert.equal(t.state.requests - before, isUnsent ? 2 : 1);
  }
  t.state.graphToken = "graph-token-2";
  await postern.call("email_send", { ...MAIL, subject: "With a renewed token" });
  assert.equal(t.state.sent.length, 5);
  await t.stop();
  assert.match(
    (await postern.fail("email_send", { ...MAIL, subject: "Down" }, "network_error")).fix,
    /^Nothing was sent/,
  );
  assert.doesNotMatch(postern.logs.join(), /-token-|refresh!/);
});

Deno.test("when only Graph's consent is gone reading goes on, and an issuer's echo of a token goes nowhere", async () => {
  await using t = await signedIn();
  Object.assign(t.state, { graphToken: "another", tokenError: "TOKEN is not welcome" });
  const { message } = await (await t.connect()).fail("email_send", MAIL, "unauthorized");
  assert.match(message, /invalid_grant: \[redacted\] is not welcome/);
  await (await t.connect()).read();
});

Deno.test("a client's secret is kept with the login, and so is a refresh token that the issuer does not repeat", async () => {
  await using t = await signedIn([], "the-client-secret");
  await using postern = await t.person.serve();
  for (const subject of ["second", "third"]) {
    t.state.graphToken = subject;
    await postern.call("email_send", { ...MAIL, subject });
  }
  assert.doesNotMatch(t.person.printed.join(), /the-client-secret/);
});

Deno.test("under drafts-only, login asks for no right to send", async () => {
  await using t = await signedIn(["--drafts-only"]);
  assert.deepEqual(
    new Set(t.state.asked),
    new Set(["offline_access https://outlook.office.com/IMAP.AccessAsUser.All"]),
  );
  assert.match((await (await t.connect()).fail("email_send", MAIL, "unauthorized")).message, /with no Graph server/);
  assert.equal(t.state.requests, 0);
});

Deno.test("without a CA file, the system's certificates decide whether an issuer gets the code", async () => {
  await using server = await startMailServer({ kind: "mock", accessToken: IMAP_TOKEN });
  await using microsoft = await startMicrosoft(server);
  await using person = await startPerson();
  async function logIn(trust: Record<string, string>) {
    const env = without(server.env, "POSTERN_PASSWORD", "POSTERN_CA_FILE", "POSTERN_SMTP_URL");
    const login = person.start(["login", "--drafts-only"], { ...env, ...microsoft.env, ...trust });
    await microsoft.consent((await login.shows(/^https\S+(?=\n)/m))[0]);
    return (await login.ended()).all;
  }
  assert.match(await logIn({}), /connection to localhost:\d+ failed: .*certificate.*POSTERN_CA_FILE/);
  assert.equal(microsoft.state.asked.length, 1);
  assert.match(await logIn({ DENO_CERT: server.env.POSTERN_CA_FILE }), /is logged in/);
});

Deno.test("headers that name anyone but the checked recipients are refused", async () => {
  const mail = {
    from: { address: ACCOUNT },
    to: [{ address: "a@example.com" }],
    bcc: [{ address: "b@example.com" }],
    subject: "",
  };
  const check = (head: string, asked = mail) => requireFaithful(Buffer.from(`${head}\r\n\r\n`), asked);
  await check("To: A@example.com\r\nBcc: B <b@example.com>");
  const heads = [
    "To: a@example.com",
    "To: a@example.com, b@example.com",
    "To: a@example.com\r\nBcc: b@example.com\r\nCc: c@example.com",
  ];
  for (const head of heads) await assert.rejects(check(head), /Nothing was sent/);
  const address = "=?utf-8?q?c?=@example.com";
  await assert.rejects(check(`To: <${address}>`, { ...mail, to: [{ address }], bcc: [] }), /Nothing was sent/);
});

// The rest only read settings. Nothing connects to the hosts that they name.
const configOf = (address: string, env = {}) =>
  readConfig({ POSTERN_ACCOUNT: address, POSTERN_CLIENT_ID: "id", ...env });

Deno.test("an address and a client id are enough at Microsoft and Google, and the grant has just their hosts", () => {
  const hosts = (address: string, env = {}) => needsOf(configOf(address, env), {}, {}).net.join(" ");
  const reading = "outlook.office365.com:993 login.microsoftonline.com:443";
  assert.equal(hosts("a@hotmail.de"), `${reading} graph.microsoft.com:443`);
  assert.equal(hosts("a@hotmail.de", { POSTERN_DRAFTS_ONLY: "true" }), reading);
  assert.equal(hosts("a@gmail.com"), "imap.gmail.com:993 smtp.gmail.com:465 oauth2.googleapis.com:443");
  assert.equal(hosts("a@gmail.com", { POSTERN_PASSWORD: "wins" }), "imap.gmail.com:993 smtp.gmail.com:465");

  const signIn = (address: string, env = {}) => configOf(address, env).accounts![0].signIn!;
  assert.match(signIn("a@outlook.com").tokenUrl, /\/consumers\//);
  const work = signIn("a@example.test", {
    POSTERN_IMAP_URL: "outlook.office365.com",
    POSTERN_SMTP_URL: "smtp.office365.com:587",
  });
  assert.match(`${work.tokenUrl} ${work.scopes}`, /\/organizations\/.*SMTP\.Send$/);
  assert.throws(
    () => signIn("a@gmail.com", { POSTERN_TOKEN_URL: "http://example.test/token" }),
    /must be an https URL/,
  );
  assert.throws(() => signIn("a@icloud.com"), /POSTERN_SCOPES must all be set/);
});

Deno.test("Microsoft's codes get a plain sentence with the account's own names, and a server's echo loses the token", async () => {
  const { explainRefusal } = await import("../../src/providers/imap/sign_in/refusals.ts");
  const account = { ...configOf("a@outlook.com").accounts![0], number: 2 };
  const explained = (number: number) =>
    explainRefusal(account, "invalid_request", `AADSTS${number}: Text. Trace ID: 1`, []);
  assert.match(explained(700016), /^POSTERN_2_CLIENT_ID is wrong.*\(AADSTS700016\)\.$/);
  assert.match(explained(90094), /administrator/);
  assert.match(explained(1), /refused \(invalid_request: AADSTS1: Text/);
  const bad = Object.assign(new Error(), {
    responseStatus: "BAD",
    responseText: "User is authenticated but not connected.",
  });
  assert.match(failureOf(bad, account).details.fix, /IMAP is switched off/);

  const accessToken = "Ew".repeat(400);
  const sasl = btoa(`user=a@outlook.com\x01auth=Bearer ${accessToken}\x01\x01`);
  const said = safely(`Bad ${sasl}, ${sasl.slice(0, 200)}, ${accessToken}`, holding(account, { accessToken }));
  assert.equal(said, "Bad [redacted], [redacted], [redacted]");
});
