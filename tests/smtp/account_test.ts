import assert from "node:assert/strict";
import { readConfig } from "../../mod.ts";
import { smtpLogin } from "../../src/config/account.ts";
import { hostAndPort, urlOf } from "../../src/config/endpoint.ts";
import { loginAdvice } from "../../src/config/mail_hosts.ts";

// These only read settings. Nothing here connects to the hosts that it names.
const OTHER = {
  POSTERN_ACCOUNT: "ada@example.test",
  POSTERN_IMAP_URL: "imaps://imap.example.test",
  POSTERN_SMTP_URL: "smtps://smtp.example.test",
};

const account = (env: Record<string, string>) => readConfig(env).accounts![0];

Deno.test("an address is enough for a big provider, and its IMAP host for a customer's domain", () => {
  const envs: Record<string, string>[] = [
    { POSTERN_ACCOUNT: "Ada@GMail.com" },
    { POSTERN_ACCOUNT: "ada@example.test", POSTERN_IMAP_URL: "imap.gmail.com" },
  ];
  for (const gmail of envs.map(account)) {
    assert.deepEqual([gmail.imap, gmail.smtp!].map(hostAndPort), ["imap.gmail.com:993", "smtp.gmail.com:465"]);
    assert.equal(gmail.authservId, "mx.google.com");
    assert.match(loginAdvice(gmail), /Gmail wants an app password/);
  }
});

Deno.test("the table never supplies a host for a mailbox that is kept elsewhere", () => {
  const env = { POSTERN_ACCOUNT: "ada@gmail.com", POSTERN_IMAP_URL: "imaps://localhost:9993" };
  assert.throws(() => account(env), /^SettingError: POSTERN_SMTP_URL .* must be set/);
  assert.throws(() => account({ POSTERN_ACCOUNT: "ada@gmail.com.example.test" }), /IMAP_URL .* and POSTERN_SMTP_URL/);
});

Deno.test("there is no SMTP host when nothing can be sent", () => {
  assert.equal(account({ POSTERN_ACCOUNT: "ada@gmail.com", POSTERN_DRAFTS_ONLY: "true" }).smtp, undefined);
  assert.equal(account({ ...OTHER, POSTERN_SMTP_URL: "", POSTERN_READ_ONLY: "true" }).smtp, undefined);
});

Deno.test("Microsoft without a registration is refused at once, with the reason", () => {
  for (const domain of ["outlook.com", "hotmail.co.uk", "live.de", "acme.onmicrosoft.com"]) {
    assert.throws(() => account({ POSTERN_ACCOUNT: `ada@${domain}` }), /Microsoft.*OAuth/);
  }
  assert.throws(() => account({ ...OTHER, POSTERN_IMAP_URL: "outlook.office365.com" }), /Microsoft.*OAuth/);
});

Deno.test("iCloud's IMAP login is the name alone, and its SMTP login the address", () => {
  const icloud = account({ POSTERN_ACCOUNT: "ada@icloud.com" });
  assert.deepEqual([icloud.login, smtpLogin(icloud)], ["ada", "ada@icloud.com"]);
  assert.equal(smtpLogin(account({ ...OTHER, POSTERN_LOGIN: "ada" })), "ada");
});

Deno.test("the account may carry a name", () => {
  for (const typed of ["Lovelace, Ada <ada@example.test>", ' "Lovelace, Ada" < ada@Example.test >\r']) {
    const { name, address } = account({ ...OTHER, POSTERN_ACCOUNT: typed });
    assert.deepEqual([name, address], ["Lovelace, Ada", "ada@example.test"]);
  }
  for (const typed of ["ada", "a@example.test, b@example.test", "A\nBcc: x <ada@example.test>"]) {
    assert.throws(() => account({ ...OTHER, POSTERN_ACCOUNT: typed }), /POSTERN_ACCOUNT must be a mail address/);
  }
});

Deno.test("a server is understood as people type it", () => {
  const cases = {
    "SMTPS://Mail.Example.test/": "smtps://mail.example.test:465",
    "mail.example.test.": "smtps://mail.example.test:465",
    "mail.example.test:587": "smtp://mail.example.test:587",
    "smtp://bücher.test": "smtp://xn--bcher-kva.test:587",
    "smtp://[::1]:1025": "smtp://[::1]:1025",
    "smtps://localhost:80": "smtps://localhost:80",
  };
  for (const [typed, url] of Object.entries(cases)) {
    assert.equal(urlOf("smtp", account({ ...OTHER, POSTERN_SMTP_URL: typed }).smtp!), url);
  }
});

Deno.test("a server that is unclear, would widen a grant or holds a password is refused without an echo", () => {
  const cases = {
    "imaps://ada:hunter2@example.test": /without a login or password/,
    "imaps://example.test/hunter2": /imaps:\/\/host/,
    "imaps://a.test,b.test": /imaps:\/\/host/,
    "imaps://*.test": /imaps:\/\/host/,
    "https://example.test": /imaps:\/\/host/,
    "example.test:1143": /for STARTTLS/,
    "imaps://example.test:0": /port from 1/,
    "imap://example.test:993": /imaps:\/\/host:993 for port 993/,
  };
  for (const [typed, reason] of Object.entries(cases)) {
    assert.throws(
      () => account({ ...OTHER, POSTERN_IMAP_URL: typed }),
      ({ message }: Error) => reason.test(message) && !message.includes("hunter2"),
      typed,
    );
  }
});

Deno.test("a password stays as typed, but for the spaces in a provider's app password", () => {
  const password = (env: object, typed: string) => account({ ...env, POSTERN_PASSWORD: typed }).password!();
  for (const typed of [' "a b" ', "abcd efgh ijkl mnop"]) assert.equal(password(OTHER, `${typed}\r\n`), typed);
  const gmail = { POSTERN_ACCOUNT: "ada@gmail.com" };
  assert.equal(password(gmail, '"abcd efgh\u00a0ijkl mnop "'), "abcdefghijklmnop");
  assert.equal(password(gmail, "not an app password"), "not an app password");
});

Deno.test("a short HTTP token is refused without an echo", () => {
  assert.throws(
    () => account({ ...OTHER, POSTERN_HTTP_TOKEN: "hunter2" }),
    /^SettingError: POSTERN_HTTP_TOKEN must be 32 or more ASCII characters, with no spaces\.$/,
  );
});
