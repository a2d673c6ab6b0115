// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { type callsThrough, INBOX, KEY, MAIL, unfenced } from "../support/calls.ts";
import { until } from "../support/harness.ts";
import {
  connectHttp,
  connectStdio,
  ENV_GRANT,
  listen,
  MAIN,
  SDKS,
  serveHttp,
  spawn,
  stdioLaunch,
  toolRequest,
} from "../support/processes.ts";

async function wholeStory({ call, fail }: ReturnType<typeof callsThrough>) {
  const { contact: { id } } = await call("contacts_create", { email: "a@example.com", properties: { seats: 2 } });
  const { contact } = await call("contacts_get", { email: "A@example.com" });
  await call("contacts_update", { id, properties: { ...contact.properties, plan: "pro" } });
  assert.equal((await call("contacts_list", { search: "a@example" })).contacts[0].id, id);
  await call("contacts_delete", { id });
  await fail("contacts_get", { id }, "contact_not_found");
  await fail("contacts_get", { ID: id }, "validation_error");

  const domain = "mail.acme.test";
  assert.equal((await call("add_domain", { domain })).created, true);
  assert.equal((await call("get_dns_records", { domain })).records.length, 4);
  let notices = 0;
  const verified = await call("verify_domain", { domain, waitSeconds: 30 }, { onprogress: () => notices++ });
  assert.deepEqual([verified.verified, notices > 0], [true, true]);
  const addresses = Array.from({ length: 20 }, (_, n) => `desk${n}@${domain}`);
  assert.ok((await call("create_mailbox", { addresses })).results.every((row: any) => row.outcome === "created"));
  assert.equal((await call("list_mailboxes", { domain })).pagination.total, 20);
  assert.equal((await call("list_domains")).domains[0].status, "active");

  const mailbox = addresses[7];
  const waiting = call("read_mailbox", { mailbox, waitSeconds: 30 });
  await call("email_send", { ...MAIL, to: mailbox });
  const { message } = await call("read_message", { id: (await waiting).messages[0].id });
  assert.equal(unfenced(message.body), MAIL.text);
  assert.deepEqual((await call("reply_to_message", { id: message.id, text: "Got it." })).to, [INBOX]);
  await call("mark_messages", { ids: [message.id], read: true });
  assert.deepEqual((await call("read_mailbox", { mailbox, unreadOnly: true })).messages, []);
  assert.equal(unfenced((await call("read_mailbox", { mailbox: INBOX, limit: 1 })).messages[0].body), "Got it.");
}

for (const sdk of SDKS) {
  Deno.test(`from a bare domain to a reply: ${sdk} client, stdio, older install`, async () => {
    await using upstream = listen(createSandbox({ flavour: "older" }).fetch);
    await using t = await connectStdio(sdk, stdioLaunch(upstream));
    await wholeStory(t);
    assert.doesNotMatch(t.client.getInstructions(), /sandbox/);
  });

  Deno.test(`from a bare domain to a reply: ${sdk} client, HTTP, newer install`, async () => {
    await using upstream = listen(createSandbox().fetch);
    await using server = await serveHttp(upstream, { env: { LOG_LEVEL: "debug" } });
    await using t = await connectHttp(sdk, server.url);
    await wholeStory(t);
    const levels = server.stderr().trim().split("\n").map((line) => JSON.parse(line).level);
    assert.deepEqual(new Set(levels), new Set(["debug", "info"]));
    assert.doesNotMatch(server.stderr(), new RegExp(`${KEY}|${MAIL.text}|${MAIL.subject}|@|%40`));
  });
}

Deno.test("200 concurrent calls with different keys never cross, and RELOOP_API_KEY is not used", async () => {
  const arrived: (() => void)[] = [];
  await using upstream = listen(async (request) => {
    const email = `${request.headers.get("x-api-key")!.slice(-3)}@example.com`;
    // All are held until the last has come, and then answered in reverse.
    await new Promise<void>((resolve) => arrived.unshift(resolve) === 200 && arrived.forEach((release) => release()));
    return Response.json({ id: request.url.split("/").at(-1), email });
  });
  await using server = await serveHttp(upstream, { env: { RELOOP_API_KEY: "rl_operator_key_000" } });
  await Promise.all(Array.from({ length: 200 }, async (_, index) => {
    const id = String(100 + index);
    const response = await fetch(server.url, toolRequest("contacts_get", { id }, { key: `rl_prod_caller_${id}` }));
    assert.deepEqual((await response.json()).result.structuredContent.contact, { id, email: `${id}@example.com` });
  }));
  assert.equal(
    (await fetch(server.url, { method: "POST" }).then((response) => (response.body?.cancel(), response))).status,
    401,
  );
});

Deno.test("HTTP finishes a running call on SIGTERM", async () => {
  const release = Promise.withResolvers<Response>();
  let hasArrived = false;
  await using upstream = listen(({ method }) => {
    if (method === "GET") return Response.json({ data: [], total: 0 });
    hasArrived = true;
    return release.promise;
  });
  await using server = await serveHttp(upstream);
  await using t = await connectHttp("2.x", server.url);
  const running = t.call("email_send", MAIL);
  await until(() => hasArrived);
  server.child.kill("SIGTERM");
  await server.logged(/stopping/);
  // A launcher passes on the signal that its whole process group got.
  server.child.kill("SIGTERM");
  release.resolve(Response.json({ success: true, id: "eml_1", status: "sent" }));
  assert.deepEqual([(await running).id, (await server.finished).code], ["eml_1", 0]);
});

Deno.test("a client that hangs up over HTTP ends its wait", async () => {
  await using server = await serveHttp();
  await using t = await connectHttp("2.x", server.url);
  const controller = new AbortController();
  const options = { signal: controller.signal, onprogress: () => controller.abort() };
  await assert.rejects(t.call("read_mailbox", { mailbox: INBOX, search: "never", waitSeconds: 50 }, options));
  assert.equal((await server.logged(/"outcome":"(\w+)"/))[1], "cancelled");
});

Deno.test("stdio answers what it has read, prints only the protocol, and exits when stdin closes", async () => {
  await using server = spawn(Deno.execPath(), ["run", "-q", ENV_GRANT, MAIN, "--sandbox"], {
    LOG_LEVEL: "debug",
    POSTERN_CONFIRM: "risky",
  });
  const lines = `not json ${MAIL.text}\n${toolRequest("email_send", MAIL).body}\n`;
  await new Response(lines).body!.pipeTo(server.child.stdin);
  const { structuredContent } = JSON.parse(await new Response(server.child.stdout).text()).result;
  assert.match(structuredContent.warnings[0], /nothing real is sent/);
  assert.equal((await server.finished).code, 0);
  assert.ok(!server.stderr().includes(MAIL.text));
});

Deno.test("stdio exits on SIGTERM", async () => {
  await using server = spawn(Deno.execPath(), ["run", "-q", ENV_GRANT, MAIN, "--sandbox"]);
  await server.logged(/serving/);
  server.child.kill("SIGTERM");
  assert.equal((await server.finished).code, 0);
});
