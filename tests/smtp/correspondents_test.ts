import assert from "node:assert/strict";
import { ACCOUNT, startMailServer } from "../support/mail_server.ts";
import { FILES_AT_ONCE, MAIL, rawMail, startPostern } from "./postern.ts";

const STRANGERS = { ...FILES_AT_ONCE, POSTERN_CONFIRM: "strangers", POSTERN_ALIASES: "desk@example.test" };
const WHEN = "; Thu, 1 Jan 2026 00:00:00 +0000";

/** The headers of a mail in Sent, by an address that it must make known. */
const KNOWN: Record<string, Record<string, string>> = {
  "to@example.com": { To: 'Bob <bob@example.com>,\n "Smith, T" <TO@Example.com>' },
  "cc@example.com": { To: "undisclosed-recipients:;", Cc: "cc@example.com" },
  "bcc@example.com": { Bcc: "=?utf-8?q?J=C3=B6rg?= <bcc@example.com>" },
  "alias@example.com": { From: "Desk <desk@example.test>", To: "alias@example.com" },
  "ivan@xn--e1afmkfd.test": { To: "ivan@xn--e1afmkfd.test" },
  "app@example.com": {
    Received:
      `from laptop (a.test [192.0.2.1])\n by smtp.example.test with ESMTPSA id 1 (using TLS with cipher X)${WHEN}`,
    To: "app@example.com",
  },
  "web@example.com": { Received: `by 10.0.0.1 with HTTP${WHEN}`, To: "web@example.com" },
};

/** The same, by an address that it must leave a stranger. */
const NOT_KNOWN: Record<string, Record<string, string>> = {
  "ann@example.com": { To: "joann@example.com, ann@example.com.test" },
  "name@evil.test": { To: '"name@evil.test" <bob@example.com>' },
  "word@evil.test": { To: "=?utf-8?q?x=2C_<word@evil.test>?= <bob@example.com>" },
  "comment@evil.test": { To: "bob@example.com (comment@evil.test)" },
  "reply@evil.test": { "Reply-To": "reply@evil.test" },
  "moved@evil.test": { From: "eve@evil.test", To: "moved@evil.test" },
  "shown@evil.test": { From: `"${ACCOUNT}" <eve@evil.test>`, To: "shown@evil.test" },
  "forged@evil.test": { Received: `from evil.test by mx.example.test with ESMTPS id 1${WHEN}`, Cc: "forged@evil.test" },
  "below@evil.test": {
    Received: `by mx.example.test with SMTP${WHEN}\nReceived: by smtp.example.test with ESMTPSA${WHEN}`,
    To: "below@evil.test",
  },
  "helo@evil.test": { Received: `from x with ESMTPSA by mx.example.test with ESMTP${WHEN}`, To: "helo@evil.test" },
  "delivered@evil.test": { "Delivered-To": ACCOUNT, To: "delivered@evil.test" },
  "checked@evil.test": { "Authentication-Results": "mx.example.test; dmarc=fail", To: "checked@evil.test" },
  "invited@evil.test": { "Content-Type": "text/calendar; method=REPLY", To: "invited@evil.test" },
  "listed@evil.test": { "X-Apple-Unsubscribe": "true", To: "listed@evil.test" },
  "vacation@evil.test": { "Auto-Submitted": "auto-replied", To: "vacation@evil.test" },
};

Deno.test("only whole addresses in mail that the account really sent are known", async () => {
  await using server = await startMailServer();
  const put = (headers: object, folder = "Sent", flags: string[] = []) =>
    server.deliver(rawMail({ From: ACCOUNT, ...headers }), { folder, flags });
  for (const headers of Object.values({ ...KNOWN, ...NOT_KNOWN })) await put(headers);
  await put({ To: "flagged@evil.test" }, "Sent", ["\\Draft"]);
  await put({ To: "inbox@evil.test" }, "INBOX");
  await using postern = await startPostern(server, STRANGERS);
  await postern.send({ to: "draft@evil.test", draft: true });

  const strangers = [...Object.keys(NOT_KNOWN), "flagged@evil.test", "inbox@evil.test", "draft@evil.test"];
  const { text } = await postern.raw("email_send", { ...MAIL, to: [...Object.keys(KNOWN), ...strangers] });
  assert.ok(text.includes(`never mailed before: ${strangers.join(", ")}.`), text);
  assert.deepEqual(server.outbox(), []);
  assert.equal((await postern.send({ to: Object.keys(KNOWN) })).status, "sent");
});

Deno.test("an address is found behind many mails that only resemble it", async () => {
  await using server = await startMailServer();
  for (const To of ["ann@example.com", ...Array(45).fill("joann@example.com")]) {
    await server.deliver(rawMail({ From: ACCOUNT, To }), { folder: "Sent" });
  }
  await using postern = await startPostern(server, STRANGERS);
  assert.equal((await postern.send({ to: "ann@example.com" })).status, "sent");
});

for (const filesSent of [false, true]) {
  Deno.test(`one send makes its recipient known, filed by ${filesSent ? "the provider" : "Postern"}`, async () => {
    await using server = await startMailServer({ filesSent });
    await using careful = await startPostern(server, STRANGERS);
    await using free = await startPostern(server, FILES_AT_ONCE);
    await careful.failToSend({}, "blocked_by_policy");
    await free.send();
    assert.equal((await careful.send({ subject: "Again" })).duplicate, false);
  });
}
