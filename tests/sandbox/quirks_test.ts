// The client's tests prove little unless the sandbox really sets Reloop's traps.
import assert from "node:assert/strict";
import { createSandbox, type SandboxOptions } from "../../src/sandbox/mod.ts";
import { INBOX, KEY, MAIL } from "../support/calls.ts";

function wire(options?: SandboxOptions) {
  const sandbox = createSandbox(options);
  async function request(route: string, body?: object, extra: Record<string, string> = {}) {
    const [method, path] = route.split(" ");
    const headers = { "x-api-key": KEY, "user-agent": "test", ...extra };
    const response = await sandbox.fetch(
      new Request(`http://127.0.0.1/api${path}`, { method, headers, body: body && JSON.stringify(body) }),
    );
    const text = await response.text();
    return { status: response.status, headers: response.headers, text, json: /^[[{]/.test(text) && JSON.parse(text) };
  }
  return { request, org: sandbox.organizationOf(KEY) };
}

Deno.test("contacts: numbers read as strings, case twins pass, and errors come in odd shapes", async () => {
  const { request, org } = wire();
  const { id, email } = org.contacts[2]!;
  const { json: { properties } } = await request(`GET /contacts/retrieve/${id}`);
  assert.equal((await request(`PATCH /contacts/${id}`, { properties })).text, "Property type mismatch");
  assert.deepEqual((await request(`PATCH /contacts/${id}`, { properties: {} })).json.groups, []);
  assert.deepEqual((await request("GET /contacts/list")).json.contacts[0].properties, properties);
  assert.equal((await request("POST /contacts/create", { email: email.toUpperCase() })).status, 200);
  assert.equal((await request(`PATCH /contacts/${id}`, { email: email.toUpperCase() })).status, 500);
  assert.deepEqual((await request("POST /contacts/create", { email: "x" })).json.found, { email: "x" });
  assert.equal((await request("GET /contacts/list", undefined, { "user-agent": "" })).status, 400);
});

Deno.test("sending: scheduled_at does not wait, and a key swallows other content only on the newer flavour", async () => {
  for (const flavour of ["older", "newer"] as const) {
    const { request, org } = wire({ flavour, mail: [] });
    const key = { "idempotency-key": "k" };
    const scheduled = await request(
      "POST /mail/v1/send",
      { ...MAIL, to: INBOX, scheduled_at: "2099-01-01T00:00:00Z" },
      key,
    );
    assert.deepEqual([scheduled.json.status, org.messages.length], ["scheduled", 1]);
    const { headers } = await request("POST /mail/v1/send", { ...MAIL, to: INBOX, text: "Other" }, key);
    assert.deepEqual(
      [headers.has("idempotent-replayed"), org.messages.length],
      flavour === "newer" ? [true, 1] : [false, 2],
    );
  }
});

Deno.test("domains and inbox: a leaked key, relative names, a false threadId, and flags that drift", async () => {
  const { request, org } = wire({ flavour: "older" });
  const { json: { dnsRecords, isClickTrackingEnabled } } = await request("POST /domain/v1/create", {
    domain: "example.co.uk",
  });
  assert.deepEqual([Boolean(dnsRecords[0].privateKey), dnsRecords[3].name, isClickTrackingEnabled], [
    true,
    "example",
    true,
  ]);
  const { id, threadId } = org.messages.at(-1)!;
  assert.equal((await request(`GET /inbox/v1/messages/${id}`)).json.threadId, "");
  await request(`PATCH /inbox/v1/messages/${id}`, { isRead: true });
  assert.equal((await request(`GET /inbox/v1/threads/${threadId}`)).json.isRead, false);
});

Deno.test("each key has an organization of its own", async () => {
  const { request } = wire();
  const { json: { id } } = await request("POST /contacts/create", { email: "a@example.com" });
  assert.equal((await request(`GET /contacts/retrieve/${id}`, undefined, { "x-api-key": KEY + "2" })).status, 404);
});

Deno.test("sending: an address is cut in silence, base64 stays base64, and an older reply-all copies everyone", async () => {
  const { request, org } = wire({
    flavour: "older",
    mail: [{ fromEmail: "a@example.com", ccEmails: ["b@example.com"] }],
  });
  const to = ["sean.o'brien@example.com", "josé.garcia@example.com", "x@example.xn--p1ai"];
  const { json: { id } } = await request("POST /mail/v1/send", { ...MAIL, to, attachments: [{ content: "QUJD" }] });
  await request(`POST /inbox/v1/messages/${org.messages[0]!.id}/reply-all`, { text: "Hi", cc: [] });
  assert.deepEqual(org.transmissions.map(({ envelope }) => envelope), [
    ["brien@example.com", ".garcia@example.com", "x@example.xn"],
    ["a@example.com", "b@example.com"],
  ]);
  assert.deepEqual((await request(`GET /logs/v1/emails/${id}`)).json.toEmails, to);
  assert.equal(org.transmissions[0]!.files[0]!.bytes.length, 4);
});

Deno.test("sending: a new key does not lift the inbox's block on duplicates, and a mail is cancelled once", async () => {
  const { request, org } = wire();
  const mail = { ...MAIL, mailboxId: org.mailboxes[0]!.id };
  const send = (key: string, extra = {}) =>
    request("POST /inbox/v1/messages/send", { ...mail, ...extra }, { "idempotency-key": key });
  assert.deepEqual([(await send("1")).status, (await send("2")).status], [200, 429]);
  const { json: { id } } = await send("3", { scheduledAt: "2099-01-01T00:00:00Z" });
  const cancel = async (id: string) => (await request(`POST /inbox/v1/messages/pending/${id}/cancel`)).status;
  assert.deepEqual([await cancel(id), await cancel(id), await cancel("none"), org.scheduled], [200, 400, 404, []]);
});
