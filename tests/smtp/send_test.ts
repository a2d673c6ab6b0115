import assert from "node:assert/strict";
import { readConfig } from "../../mod.ts";
import { probeSmtp } from "../../src/providers/imap/sending/probe.ts";
import { ACCOUNT, PASSWORD, SERVER_KIND, startMailServer } from "../support/mail_server.ts";
import { connectStdio, MAIN } from "../support/processes.ts";
import { FILES_AT_ONCE, MAIL, parse, rawMail, startPostern } from "./postern.ts";

Deno.test("Bcc is in the envelope and the Sent copy, and not in what is delivered", async () => {
  await using server = await startMailServer();
  await using postern = await startPostern(server, { ...FILES_AT_ONCE, POSTERN_ACCOUNT: `Alice Å <${ACCOUNT}>` });
  const { id, status } = await postern.send({ cc: ["Bob <bob@example.com>", MAIL.to], bcc: "Eve <eve@example.com>" });
  const [delivered] = server.outbox();
  assert.equal(status, "sent");
  assert.deepEqual([delivered!.from, delivered!.to], [ACCOUNT, [MAIL.to, "bob@example.com", "eve@example.com"]]);
  assert.doesNotMatch(delivered!.raw, /eve@|^bcc|x-postern/im);
  assert.deepEqual((await parse(delivered!)).from, { address: ACCOUNT, name: "Alice Å" });

  const [copy, ...more] = await server.mailIn("Sent");
  assert.deepEqual([copy!.flags, more], [["\\Seen"], []]);
  assert.deepEqual((await parse(copy!)).bcc, [{ address: "eve@example.com", name: "Eve" }]);
  assert.match((await postern.call("read_message", { id })).message.body, /A short note/);
});

Deno.test("odd addresses and awkward text arrive exactly as written", async () => {
  await using server = await startMailServer();
  await using postern = await startPostern(server, FILES_AT_ONCE);
  const to = ["sean.o'brien@example.com", "r&d@example.com", "a=b@example.com", "ivan@example.xn--p1ai"];
  const [subject, text] = ["Grüße 🎉 =?utf-8?q?x?=", `.\n..dot\nFrom here \n${"long".repeat(400)}\nEnde é\n`];
  await postern.send({ to, subject, text, headers: { key: "Bcc", value: "eve@example.com" } });
  const [delivered] = server.outbox();
  const mail = await parse(delivered!);
  assert.deepEqual(delivered!.to, to);
  assert.deepEqual(mail.to.map(({ address }: { address: string }) => address), to);
  assert.deepEqual([mail.subject, mail.text.replaceAll("\r", ""), mail.bcc], [subject, text, undefined]);
});

Deno.test("an accented address is sent to where the server has SMTPUTF8, and refused whole where not", async () => {
  await using server = await startMailServer();
  await using postern = await startPostern(server, FILES_AT_ONCE);
  const to = ["josé.garcia@example.com", MAIL.to];
  if (SERVER_KIND === "dovecot") {
    assert.match((await postern.failToSend({ to }, "validation_error")).message, /SMTPUTF8.*josé\.garcia@/);
    assert.deepEqual(server.outbox(), []);
  } else {
    await postern.send({ to });
    assert.deepEqual(server.outbox()[0]!.to, to);
  }
});

Deno.test("from is the account or an alias, and a header that cannot be written as given is refused", async () => {
  await using server = await startMailServer();
  await using postern = await startPostern(server, { ...FILES_AT_ONCE, POSTERN_ALIASES: "desk@example.test" });
  assert.match((await postern.failToSend({ from: "ceo@example.test" }, "validation_error")).fix, /desk@example.test/);
  for (const name of ["Message-ID", "date", "X-Postern-Filed"]) {
    await postern.failToSend({ headers: { [name]: "x" } }, "validation_error");
  }
  for (const value of [" ", "x".repeat(991)]) {
    await postern.failToSend({ headers: { "X-A": value } }, "validation_error");
  }
  await postern.send({ from: "Desk@example.test" });
  assert.deepEqual(server.outbox().map(({ from }) => from), ["Desk@example.test"]);
});

Deno.test("refused recipients are named, after a restart too, and the rest get the mail", async () => {
  await using server = await startMailServer();
  server.refuse("gone@example.com");
  for (const duplicate of [false, true]) {
    await using postern = await startPostern(server, FILES_AT_ONCE);
    const result = await postern.send({ cc: "gone@example.com" });
    assert.deepEqual([result.status, result.refused, result.duplicate], ["sent", ["gone@example.com"], duplicate]);
    const error = await postern.failToSend({ to: "gone@example.com" }, "validation_error");
    assert.match(`${error.message} ${error.why}`, /550 .*No such user.*gone@example.com/);
  }
  assert.deepEqual(server.outbox().map(({ to }) => to), [[MAIL.to]]);
});

Deno.test("a reply is in its thread, and marks the original as answered but not as read", async () => {
  await using server = await startMailServer();
  await using postern = await startPostern(server, FILES_AT_ONCE);
  const earlier = Array.from({ length: 30 }, (_, n) => `<${n}@example.com>`);
  await server.deliver(rawMail({ "Message-ID": "<last@example.com> (note)", References: earlier.join("\n junk ") }));
  await postern.call("reply_to_message", { id: await postern.newestId(), text: "Yes." });
  const reply = await parse(server.outbox()[0]!);
  assert.equal(reply.inReplyTo, "<last@example.com>");
  assert.deepEqual(reply.references.split(/\s+/), [earlier[0], ...earlier.slice(-18), "<last@example.com>"]);
  assert.deepEqual((await server.mailIn())[0]!.flags, ["\\Answered"]);
});

Deno.test("a mail over the server's SIZE is refused before it is sent", async () => {
  await using server = await startMailServer({ maxSize: 50_000 });
  await using postern = await startPostern(server);
  const error = await postern.failToSend({ text: "A line.\n".repeat(10_000) }, "validation_error");
  assert.match(error.message, /the SMTP server takes \d{5}\. Nothing was sent/);
  assert.deepEqual(server.outbox(), []);
});

for (const starttls of [false, true]) {
  Deno.test(`a process with only the printed grants sends (${starttls ? "STARTTLS" : "TLS"})`, async () => {
    await using server = await startMailServer({ starttls });
    const env = { ...server.env, ...FILES_AT_ONCE, POSTERN_CONFIRM: "never" };
    await using postern = await connectStdio("2.x", {
      args: ["run", "-q", "--no-prompt", ...server.grants, MAIN],
      env,
    });
    assert.equal((await postern.call("email_send", MAIL)).warnings, undefined);
    assert.deepEqual([server.outbox().length, (await server.mailIn("Sent")).length], [1, 1]);
  });

  Deno.test(`the probe logs in only where the certificate holds (${starttls ? "STARTTLS" : "TLS"})`, async () => {
    await using server = await startMailServer({ starttls });
    const probe = async (env: object = {}) => {
      const { verdict, text } = await probeSmtp(readConfig({ ...server.env, ...env }).accounts![0]);
      assert.doesNotMatch(text, new RegExp(`${PASSWORD}|hunter2`));
      return `${verdict} ${text}`;
    };
    assert.match(await probe(), /^ok logged in/);
    assert.match(await probe({ POSTERN_CA_FILE: "" }), /^FAIL No trusted TLS/);
    const byAddress = server.env.POSTERN_SMTP_URL.replace("localhost", "127.0.0.1");
    assert.match(await probe({ POSTERN_SMTP_URL: byAddress }), /^FAIL No trusted TLS/);
    assert.match(await probe({ POSTERN_PASSWORD: "hunter2" }), /^FAIL SMTP 535.*app password/);
    assert.deepEqual(server.outbox(), []);
  });
}

Deno.test("a server without STARTTLS never sees the password", async () => {
  let heard = "";
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const served = listener.accept().then(async (connection) => {
    const say = (line: string) => connection.write(new TextEncoder().encode(`${line}\r\n`));
    await say("220 Ready");
    for await (const text of connection.readable.pipeThrough(new TextDecoderStream())) {
      heard += text;
      await say(text.startsWith("EHLO") ? "250-Hello\r\n250 AUTH PLAIN" : "502 No");
    }
  });
  const url = `localhost:${listener.addr.port}`;
  const env = { POSTERN_IMAP_URL: `imap://${url}`, POSTERN_SMTP_URL: `smtp://${url}`, POSTERN_PASSWORD: PASSWORD };
  const { text } = await probeSmtp(readConfig({ POSTERN_ACCOUNT: ACCOUNT, ...env }).accounts![0]);
  await served;
  assert.match(text, /No trusted TLS/);
  assert.equal(heard, "EHLO [127.0.0.1]\r\nSTARTTLS\r\n");
});

Deno.test("a reply to a Message-ID without brackets stays in its thread", async () => {
  await using server = await startMailServer();
  await using postern = await startPostern(server, FILES_AT_ONCE);
  await server.deliver(rawMail({ "Message-ID": "2@example.com", "In-Reply-To": "1@example.com" }));
  await postern.call("reply_to_message", { id: await postern.newestId(), text: "Yes." });
  const { inReplyTo, references } = await parse(server.outbox()[0]!);
  assert.deepEqual([inReplyTo, references], ["<2@example.com>", "<1@example.com> <2@example.com>"]);
});
