import assert from "node:assert/strict";
import { readConfig } from "../../mod.ts";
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
    [`evil${SERVER}; dmarc=pass`, undefined],
    [`evil.example; ${SERVER}; dmarc=pass`, undefined],
  ];
  for (const [header, verdict] of cases) {
    assert.equal(senderCheckOf([header!], SERVER, ["ana@example.com"]), verdict, header);
  }
  assert.equal(senderCheckOf([`${SERVER}; dmarc=pass`], undefined, ["ana@example.com"]), undefined);
  assert.equal(senderCheckOf([`${SERVER}; dmarc=pass`], SERVER, ["ana@example.com", "boss@example.test"]), undefined);
});

/** The headers that each provider writes above a mail, in the shape of Delta Chat's samples. */
const STACKS: Record<string, (dmarc: string) => string[]> = {
  "icloud.com": (dmarc) => [
    "bimi.icloud.com; bimi=none",
    "arc.icloud.com; arc=none",
    `dmarc.icloud.com; dmarc=${dmarc} header.from=example.com`,
    "dkim-verifier.icloud.com; dkim=none",
  ],
  "fastmail.com": (dmarc) =>
    ["x-csa=none; x-ptr=pass", "bimi=none", "arc=none", `dkim=none; dmarc=${dmarc} header.from=example.com; spf=pass`]
      .map((results) => `mx3.messagingengine.com; ${results}`),
  "yahoo.com": (dmarc) => [`atlas7.free.mail.ne1.yahoo.com; spf=pass; dmarc=${dmarc}(p=NONE) header.from=example.com;`],
  "aol.com": (dmarc) => [`atlas9.aol.mail.gq1.yahoo.com; spf=pass; dmarc=${dmarc}(p=NONE) header.from=example.com;`],
};

Deno.test("iCloud's, Fastmail's, Yahoo's and AOL's verdicts are read with no setting, and a forged one is not", () => {
  for (const [domain, stack] of Object.entries(STACKS)) {
    const { authservId } = readConfig({ POSTERN_ACCOUNT: `ada@${domain}` }).accounts![0];
    const verdicts = [stack("pass"), stack("fail"), [...stack("none"), ...stack("pass")], [
      "a.example; none",
      ...stack("pass"),
    ]]
      .map((headers) => senderCheckOf(headers, authservId, ["ana@example.com"]));
    assert.deepEqual(verdicts, ["pass", "fail", undefined, undefined], domain);
  }
});

Deno.test("a server that gave no verdict does not lend its name to the sender's", () => {
  for (const results of ["; spf=pass; dkim=none", "; arc=none; spf=none", "; auth=pass", "; none", ""]) {
    const headers = [SERVER + results, `${SERVER}; dmarc=pass`];
    assert.equal(senderCheckOf(headers, SERVER, ["ana@example.com"]), undefined, results);
  }
});

Deno.test("with no trusted server, a fail on top is believed in every view, and a pass is not", async () => {
  await using box = await openMailbox();
  const stacks = { fail: ["dmarc=fail"], pass: ["dmarc=pass"], forwarded: ["dmarc=none", "dmarc=fail"] };
  for (const [subject, results] of Object.entries(stacks)) {
    await box.server.deliver(
      results.map((one) => `Authentication-Results: any.example; ${one}\n`).join("") + mail(subject),
    );
  }
  for (const view of ["digest", "brief"]) {
    const { messages } = await box.read({ view });
    assert.deepEqual(messages.map(({ senderCheck }: { senderCheck?: string }) => senderCheck), [
      undefined,
      undefined,
      "fail",
    ]);
  }
  assert.equal((await box.call("read_message", { id: (await box.row("pass")).id })).message.senderCheck, undefined);
});

Deno.test("only the trusted server's headers on top count", async () => {
  await using box = await openMailbox({ env: { POSTERN_AUTHSERV_ID: SERVER } });
  const stacks = {
    pass: [`${SERVER}; dmarc=pass`],
    fail: [`${SERVER};\n dmarc=fail`, `${SERVER}; dmarc=pass`],
    "pass below": [`bimi.${SERVER}; bimi=none`, `dmarc.${SERVER}; dmarc=pass`],
    none: ["relay.example; dmarc=none", `${SERVER}; dmarc=pass`],
  };
  for (const [verdict, headers] of Object.entries(stacks)) {
    await box.server.deliver(headers.map((header) => `Authentication-Results: ${header}\n`).join("") + mail(verdict));
    const { message } = await box.call("read_message", { id: (await box.row(verdict)).id });
    assert.equal(message.senderCheck ?? "none", verdict.split(" ")[0]);
  }
});
