import assert from "node:assert/strict";
import { senderCheckOf } from "../../src/providers/imap/sender_check.ts";
import { mail, openMailbox } from "./mailbox.ts";

const SERVER = "mx.example.test";

Deno.test("the verdict is DMARC's, from the trusted server, and never from words that a sender put in", () => {
  const cases = [
    [`${SERVER}; spf=pass; dmarc=pass (p=REJECT) header.from=example.com`, "pass"],
    ["MX.Example.Test 1;\r\n DMARC = Pass header.from=Example.COM", "pass"],
    [`(by (us)) ${SERVER}; dmarc=fail header.from=example.com`, "fail"],
    [`${SERVER}; dmarc=pass; dmarc=fail`, "fail"],
    [`${SERVER}; dmarc=pass; dmarc=none`, undefined],
    [`${SERVER}; dmarc=none; dkim=pass; spf=pass`, undefined],
    [`${SERVER}; dmarc=pass header.from=evil.example`, undefined],
    [`${SERVER}; arc=pass (i=1; dmarc=pass)`, undefined],
    [`${SERVER}; spf=pass smtp.mailfrom="a\\";dmarc=pass x"@evil.example`, undefined],
    [`${SERVER}.evil.example; dmarc=pass`, undefined],
    [`evil.example; ${SERVER}; dmarc=pass`, undefined],
  ];
  for (const [header, verdict] of cases) {
    assert.equal(senderCheckOf(header, SERVER, ["ana@example.com"]), verdict, header);
  }
  assert.equal(senderCheckOf(`${SERVER}; dmarc=pass`, undefined, ["ana@example.com"]), undefined);
  assert.equal(senderCheckOf(`${SERVER}; dmarc=pass`, SERVER, ["ana@example.com", "boss@example.test"]), undefined);
});

Deno.test("only the topmost Authentication-Results counts", async () => {
  await using box = await openMailbox({ env: { POSTERN_AUTHSERV_ID: SERVER } });
  const stacks = {
    pass: [`${SERVER}; dmarc=pass`],
    fail: [`${SERVER};\n dmarc=fail`, `${SERVER}; dmarc=pass`],
    none: ["relay.example; dmarc=none", `${SERVER}; dmarc=pass`],
  };
  for (const [verdict, headers] of Object.entries(stacks)) {
    await box.server.deliver(headers.map((header) => `Authentication-Results: ${header}\n`).join("") + mail(verdict));
    const { message } = await box.call("read_message", { id: (await box.row(verdict)).id });
    assert.equal(message.senderCheck ?? "none", verdict);
  }
});
