import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { ACCOUNT, PASSWORD, startMailServer } from "../support/mail_server.ts";
import { makeCertificates } from "../support/mail_server/certificates.ts";
import { ROOT } from "../support/processes.ts";
import { HAS_TERMINAL, startPerson } from "./person.ts";

const FIRST = "https://autoconfig.example.test/mail/config-v1.1.xml";
const SECOND = "https://example.test/.well-known/autoconfig/mail/config-v1.1.xml";

const shorts = (...numbers: number[]) => Buffer.from(numbers.flatMap((one) => [one >> 8, one & 255]));
const labels = (name: string) =>
  Buffer.from(`${name.split(".").filter(Boolean).map((part) => String.fromCharCode(part.length) + part).join("")}\0`);

/** Records by name, each as a zone file has it: numbers and then a host. Pages by URL: a text, or where to redirect. */
async function startDomain(records: Record<string, string[]>, pages: Record<string, string | URL> = {}) {
  const asked: string[] = [];
  const dns = createSocket("udp4", (query, { port }) => {
    const end = query.indexOf(0, 12) + 5;
    const name = Object.keys(records).find((name) =>
      labels(name).equals(Buffer.from(query.toString("latin1", 12, end - 4).toLowerCase(), "latin1"))
    );
    asked.push(name ?? "unknown");
    const answers = (name ? records[name]! : []).map((record) => {
      const words = record.split(" ");
      const data = Buffer.concat([shorts(...words.slice(0, -1).map(Number)), labels(words.at(-1)!)]);
      return Buffer.concat([shorts(0xc00c, query.readUInt16BE(end - 4), 1, 0, 60, data.length), data]);
    });
    const head = shorts(query.readUInt16BE(0), name ? 0x8580 : 0x8583, 1, answers.length, 0, 0);
    dns.send(Buffer.concat([head, query.subarray(12, end), ...answers]), port, "127.0.0.1");
  }).bind(0, "127.0.0.1");
  await once(dns, "listening");
  const { ca, cert, key } = makeCertificates();
  const web = Deno.serve({ hostname: "127.0.0.1", port: 0, cert, key, onListen() {} }, (request) => {
    const url = decodeURIComponent(new URL(request.url).pathname.slice(1));
    asked.push(url);
    const page = pages[url];
    return page instanceof URL ? Response.redirect(page) : new Response(page, { status: page ? 200 : 404 });
  });
  const person = await startPerson([`--preload=${ROOT}tests/sign_in/on_loopback.ts`]);
  const env = {
    POSTERN_ACCOUNT: ACCOUNT,
    POSTERN_TEST_DISCOVERY: JSON.stringify({ dnsPort: dns.address().port, webPort: web.addr.port, ca }),
  };
  return {
    asked,
    person,
    env,
    async found(more = {}) {
      const { env: printed } = await person.setUp({ ...env, ...more });
      return [printed.POSTERN_IMAP_URL, printed.POSTERN_SMTP_URL, printed.POSTERN_LOGIN].filter(Boolean).join(" ");
    },
    async [Symbol.asyncDispose]() {
      await Promise.all([once(dns.close(), "close"), web.shutdown(), person[Symbol.asyncDispose]()]);
    },
  };
}

function autoconfig(...servers: string[]) {
  const elements = servers.map((server) => {
    const [type, host, port, security, login = "%EMAILADDRESS%"] = server.split(" ");
    const tag = type === "smtp" ? "outgoingServer" : "incomingServer";
    return `<${tag} type="${type}"><hostname>${host}</hostname><port>${port}</port><socketType>${security}</socketType><username>${login}</username></${tag}>`;
  });
  return `<?xml version="1.0"?>\n<clientConfig version="1.1"><emailProvider id="x">${
    elements.join("\n")
  }</emailProvider></clientConfig>`;
}

const SRV = {
  "_imaps._tcp.example.test": ["20 0 993 backup.example.test", "10 0 993 srv.example.test"],
  "_submissions._tcp.example.test": ["0 0 0 ."],
  "_submission._tcp.example.test": ["0 0 587 srv.example.test"],
};

Deno.test("the first MX names a known provider, before anything else is asked", async () => {
  const cases = {
    "ASPMX.L.GOOGLE.COM": "imap.gmail.com",
    "example-test.mail.protection.outlook.com": "outlook.office365.com",
    "mx2.zoho.eu": "imappro.zoho.eu",
  };
  await Promise.all(
    Object.entries(cases).map(async ([exchange, host]) => {
      await using t = await startDomain({ "example.test": ["20 in1.messagingengine.com", `1 ${exchange}`] });
      assert.equal(await t.found(host.includes("office") ? { POSTERN_CLIENT_ID: "id" } : {}), `imaps://${host}:993`);
      assert.deepEqual(t.asked, ["example.test"]);
    }),
  );
});

Deno.test("autoconfig comes before SRV, and only its encrypted IMAP and SMTP servers with plain names count", async () => {
  const file = autoconfig(
    "pop3 pop.example.test 995 SSL",
    "imap clear.example.test 143 plain",
    "imap a.test,b.test 993 SSL",
    "imap mail.%EMAILDOMAIN% 143 STARTTLS %EMAILLOCALPART%",
    "smtp mail.hoster.test 465 SSL",
  );
  const moved = "https://hoster.test/config";
  await using t = await startDomain({ "example.test": ["1 mx.notgoogle.com"], ...SRV }, {
    [FIRST]: "<html><p>Welcome</html>",
    [SECOND]: new URL(moved),
    [moved]: file,
  });
  assert.equal(await t.found(), "imap://mail.example.test:143 smtps://mail.hoster.test:465 alice");
  assert.match(t.person.printed.join(), /recognise mail.hoster.test, outside example.test/);
});

Deno.test("a redirect into the clear is not followed, and SRV is the last resort", async () => {
  const clear = "http://example.test/config";
  await using t = await startDomain(SRV, { [FIRST]: new URL(clear), [clear]: autoconfig("imap clear.test 993 SSL") });
  assert.equal(await t.found(), "imaps://srv.example.test:993 smtp://srv.example.test:587");
  assert.ok(!t.asked.includes(clear));
});

Deno.test("only login and setup look, and they say what to set when they find nothing", async () => {
  await using t = await startDomain({});
  for (const command of [[], ["doctor"], ["grants"], ["logout"]]) await t.person.run(command, t.env);
  assert.deepEqual(t.asked, []);
  assert.match((await t.person.run(["login"], t.env)).all, /Looking for[^]*POSTERN_IMAP_URL .* must be set/);
});

Deno.test({
  name: "servers that were found are shown before the password is asked for, and get none from a pipe",
  ignore: !HAS_TERMINAL,
}, async () => {
  await using server = await startMailServer();
  await using t = await startDomain({}, {
    [FIRST]: autoconfig(`imap localhost ${server.imapPort} SSL`, `smtp localhost ${server.smtpPort} SSL`),
  });
  const env = { ...t.env, POSTERN_CA_FILE: server.env.POSTERN_CA_FILE };
  assert.match(
    (await t.person.run(["login"], env, PASSWORD)).all,
    /from a pipe goes only to servers that you have named/,
  );
  const login = t.person.startInTerminal(["login"], env);
  await login.shows(
    new RegExp(`=imaps://localhost:${server.imapPort}[^]*=smtps://localhost:${server.smtpPort}[^]*Password for`),
  );
  await login.type(`${PASSWORD}\r`);
  assert.equal((await login.ended()).code, 0);
  t.asked.length = 0;
  assert.equal(await t.found(), `${server.env.POSTERN_IMAP_URL} ${server.env.POSTERN_SMTP_URL}`);
  assert.deepEqual(t.asked, []);
});
