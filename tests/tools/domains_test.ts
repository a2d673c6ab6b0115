// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { addDomain } from "../../src/sandbox/routes/domains.ts";
import { zoneFile } from "../../src/tools/domains/zone_file.ts";
import { eachFlavour, reply, start, until } from "../support/harness.ts";

const domain = "mail.acme.test";
const kinds = (records: any[]) => records.map(({ kind }) => kind);

eachFlavour("a domain is taken as people type it, and added once", async (flavour) => {
  const t = await start({ flavour });
  assert.equal((await t.call("add_domain", { domain: "Post.Bücher.example." })).created, true);
  for (let n = 0; n < 110; n++) addDomain(t.org, { domain: `n${n}.post.xn--bcher-kva.example` });
  for (
    const typed of [
      "https://www.post.bücher.example:8443/a?b#c",
      " POST.xn--bcher-kva.example ",
      "me@post。bücher。example",
    ]
  ) {
    const again = await t.call("add_domain", { domain: typed });
    assert.deepEqual([again.created, again.domain.domain, again.records.length], [
      false,
      "post.xn--bcher-kva.example",
      4,
    ]);
  }
  assert.equal(t.requests(/create/).length, 1);
  assert.equal((await t.call("list_domains", { search: "Post.Bücher.example" })).pagination.total, 111);
  for (const typed of ["localhost", "a b.example", "a.example,b.example", "192.0.2.1", "*.example.com"]) {
    await t.fail("add_domain", { domain: typed }, "validation_error");
  }
});

Deno.test("a domain added by someone else meanwhile is returned, and other settings are a warning", async () => {
  const t = await start();
  t.on(/create/, (_seen, pass) => (addDomain(t.org, { domain }), pass()));
  const { created, warnings } = await t.call("add_domain", { domain, tracking: false });
  assert.deepEqual([created, warnings], [false, [
    "The domain exists with tracking on. Change that in the mail service's dashboard.",
  ]]);
});

Deno.test("tracking is off unless asked for, and the private key goes nowhere", async () => {
  const t = await start();
  const plain = await t.call("add_domain", { domain });
  assert.deepEqual(t.requests(/create/)[0]!.body, {
    domain,
    sending_email: true,
    receiving_email: true,
    click_tracking: false,
    open_tracking: false,
  });
  assert.deepEqual([kinds(plain.records), plain.warnings], [["DKIM", "SPF", "DMARC", "MX"], undefined]);
  assert.doesNotMatch(JSON.stringify([plain, t.logs]), /PRIVATE|privateKey/);
  const tracked = await t.call("add_domain", {
    domain: "t.acme.test",
    tracking: true,
    sending: false,
    receiving: false,
  });
  assert.deepEqual(kinds(tracked.records), ["DKIM", "CNAME"]);
});

Deno.test("names are absolute, and only an apex domain gets the takeover warning", async () => {
  const t = await start();
  for (
    const [name, isApex] of Object.entries({
      "example.com": true,
      "example.co.uk": true,
      "mail.example.co.uk": false,
      "co.example.de": false,
    })
  ) {
    const { records, warnings = [] } = await t.call("add_domain", { domain: name });
    assert.deepEqual(records.map((record: any) => record.name), [
      `reloop._domainkey.${name}`,
      name,
      `_dmarc.${name}`,
      name,
    ]);
    assert.equal(/take over any mail.*subdomain/.test(warnings.join()), isApex, name);
  }
});

Deno.test("records come from get, as the API gave them, less those that are not needed", async () => {
  const t = await start();
  const mx = {
    recordType: "MX",
    recordTypeName: "MX",
    domain: "example.com",
    ttl: "Auto",
    status: "pending",
    priority: 10,
  };
  t.on(/GET .*domain_a1/, () => ({
    id: "domain_a1",
    domain: "example.com",
    status: "failed",
    smtpProviderId: "relay_1",
    isReceivingEmailEnabled: false,
    dnsRecords: [
      { ...mx, purpose: "sending", name: "send", value: "bounce.reloop.sh" },
      { ...mx, purpose: "receiving", name: "@", value: "inbound.reloop.sh" },
      {
        ...mx,
        recordType: "TXT",
        recordTypeName: "SPF",
        purpose: "sending",
        name: "@",
        value: "v=spf1 -all",
        priority: null,
      },
    ],
  }));
  t.on(
    /list/,
    () => ({
      domains: [{ id: "domain_a1", domain: "example.com", dnsRecords: [{ ...mx, name: "old", value: "x" }] }],
      total: 1,
    }),
  );
  assert.deepEqual((await t.call("get_dns_records", { domain: "example.com" })).records, [
    {
      name: "send.example.com",
      type: "MX",
      value: "bounce.reloop.sh",
      priority: 10,
      purpose: "sending",
      kind: "MX",
      status: "pending",
    },
  ]);
  await t.fail("get_dns_records", { domain: "other.example" }, "not_found");
});

Deno.test("a contested domain warns before it is taken", async () => {
  const t = await start({ heldElsewhere: [domain] });
  for (const tool of ["add_domain", "get_dns_records", "verify_domain"]) {
    assert.match((await t.call(tool, { domain })).warnings.join(), /Another organization holds/);
  }
});

Deno.test("zone lines split long TXT values and keep text as text", async () => {
  const t = await start();
  await t.call("add_domain", { domain, tracking: true });
  const { zone, records } = await t.call("get_dns_records", { domain, format: "zone" });
  const [dkim, ...others] = zone.trimEnd().split("\n");
  const strings = [...dkim.matchAll(/"([^"]*)"/g)].map((match) => match[1]);
  assert.deepEqual([strings.map((string) => string.length), strings.join("")], [[255, 155], records[0].value]);
  assert.deepEqual(others.slice(2), [
    `${domain}. 3600 IN MX 10 inbound.reloop.sh.`,
    `link.${domain}. 3600 IN CNAME link.reloop.sh.`,
  ]);
  assert.equal(
    zoneFile([{ name: "a b;.test", type: "TXT", value: '"\\\n$INCLUDE é', status: "" }]),
    'a\\032b\\059.test. 3600 IN TXT "\\034\\092\\010$INCLUDE \\195\\169"\n',
  );
});

eachFlavour("autoSetup gives a link where there is one, and the records either way", async (flavour) => {
  const t = await start({ flavour });
  await t.call("add_domain", { domain });
  const { applyUrl, records, warnings } = await t.call("get_dns_records", { domain, autoSetup: true });
  assert.equal(records.length, 4);
  if (flavour === "newer") assert.match(applyUrl, /^https:/);
  else assert.match(`${applyUrl} ${warnings}`, /^undefined No automatic setup/);
});

eachFlavour("verify triggers once, polls with get and names what is missing", async (flavour) => {
  const t = await start({ flavour });
  await t.call("add_domain", { domain });
  const progress: number[] = [];
  const passed = await t.call("verify_domain", { domain, waitSeconds: 30 }, {
    onprogress: (p: any) => progress.push(p.progress),
  });
  assert.deepEqual([passed.verified, passed.missing, progress.length > 0], [true, [], true]);
  await t.call("verify_domain", { domain });
  assert.equal(t.requests(/verify/).length, 1, "an active domain is left alone");

  await t.call("add_domain", { domain: "b.acme.test" });
  const first = await t.call("verify_domain", { domain: "b.acme.test" });
  assert.deepEqual([first.verified, kinds(first.missing)], [false, ["DKIM"]]);
  assert.equal((await t.call("verify_domain", { domain: first.domain.id })).verified, true);
  assert.equal(new Set(t.requests(/verify/).map(({ headers }) => headers.get("idempotency-key"))).size, 3);
});

Deno.test("a wait outlives a passing fault, and ends when cancelled", async () => {
  const t = await start();
  const { domain: pending } = await t.call("add_domain", { domain });
  t.on(/GET .*domain_/, () => ({ ...pending, status: "verifying" }));
  const controller = new AbortController();
  const onprogress = () => t.seen.length < 6 ? t.on(/GET .*domain_/, reply(502, "Bad Gateway"), 1) : controller.abort();
  await assert.rejects(
    t.call("verify_domain", { domain: pending.id, waitSeconds: 50 }, { signal: controller.signal, onprogress }),
  );
  await until(() => t.logs.some((line) => line.includes('"cancelled"')));
  assert.ok(t.logs.some((line) => line.includes('"status":502')));
});

Deno.test("a sending block that the status hides is reported", async () => {
  const t = await start();
  Object.assign(t.org.domains[0]!, {
    sendingBlockedAt: "2026-09-01T10:00:00Z",
    sendingBlockedMessage: "Too many complaints",
  });
  assert.deepEqual((await t.call("verify_domain", { domain: "sandbox.test" })).warnings, [
    "Sending is blocked: Too many complaints",
  ]);
});
