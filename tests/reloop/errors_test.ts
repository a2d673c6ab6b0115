// Every reply here is typed from Reloop's API reference, so that client and sandbox cannot share a mistake.
import assert from "node:assert/strict";
import { KEY, MAIL } from "../support/calls.ts";
import { reply, start } from "../support/harness.ts";

const link = "https://reloop.sh/docs/api/errors";
const echo = { type: "validation", on: "body", found: MAIL };

async function failureOf(tool: string, input: object, answer: () => Response) {
  const t = await start();
  t.on(/./, answer);
  const { error, text } = await t.raw(tool, input);
  assert.doesNotMatch(text + t.logs.join(), new RegExp(`${MAIL.text}|${KEY}`));
  return error;
}
const sendFailure = (answer: () => Response) => failureOf("email_send", MAIL, answer);
const readFailure = (answer: () => Response) => failureOf("contacts_get", { id: "con_1" }, answer);

Deno.test("each status has its code, and only reads are retryable after a fault", async () => {
  const codes = {
    400: "validation_error",
    401: "unauthorized",
    402: "quota_exceeded",
    403: "forbidden",
    404: "not_found",
    409: "conflict",
    413: "validation_error",
    422: "validation_error",
    429: "rate_limited",
    500: "upstream_error",
    503: "upstream_error",
  };
  for (const [status, code] of Object.entries(codes).map(([status, code]) => [Number(status), code] as const)) {
    const answer = reply(status, { message: "Words", why: "Because", link });
    const [write, read] = [await sendFailure(answer), await failureOf("list_domains", {}, answer)];
    assert.deepEqual([write.code, write.status, write.message, write.why], [
      code,
      status,
      `API ${status}: Words`,
      "Because",
    ]);
    assert.deepEqual([write.retryable, read.retryable], [status === 429, status === 429 || status >= 500]);
    assert.equal(/may have happened.*dashboard/.test(write.fix), status >= 500);
  }
});

Deno.test("every shape of body gives the API's own words, and no echo", async () => {
  const errors = [{ path: "/to", message: "Expected string", value: MAIL.text }];
  const verbose = { ...echo, property: "/to", message: "Expected string", summary: `but found: ${MAIL.text}` };
  const shapes: [unknown, string][] = [
    [{ code: "validation_error", message: "Invalid request", link, errors }, "Invalid request (/to: Expected string)"],
    [{ message: "Invalid request", errors: [{ field: "email", message: "Bad" }] }, "Invalid request (email: Bad)"],
    [{ message: JSON.stringify(echo), why: JSON.stringify(echo) }, "Invalid request"],
    [{ message: JSON.stringify(verbose, null, 2) }, "Invalid request (/to: Expected string)"],
    [{ message: JSON.stringify(echo).slice(0, -3) }, "no detail given"],
    [echo, "Invalid request"],
    [{ ...verbose, errors }, "Invalid request (/to: Expected string)"],
    [{ type: "about:blank", title: "Unprocessable", detail: "The sender is unknown" }, "The sender is unknown"],
    ["Invalid property name\n", "Invalid property name"],
    [`Cannot accept ${JSON.stringify(MAIL)}`, "Cannot accept"],
    [{ message: `Key ${KEY} cannot send ${MAIL.text}` }, "Key [redacted] cannot send …"],
    ["<html><h1>Nope</h1></html>", "no detail given"],
    [{ message: 7, why: {}, errors: "many" }, "no detail given"],
    [null, "no detail given"],
    [{ message: "long ".repeat(5000) }, "long ".repeat(60).slice(0, -1) + "…"],
  ];
  for (const [body, detail] of shapes) {
    assert.equal((await sendFailure(reply(422, body))).message, `API 422: ${detail}`);
  }
});

Deno.test("a contact's 404 and 409 are told from other ones", async () => {
  assert.equal((await readFailure(reply(404, "Contact not found"))).code, "contact_not_found");
  assert.equal(
    (await readFailure(reply(404, { code: "not_found", message: "Contact not found", link }))).code,
    "contact_not_found",
  );
  for (const body of ["NOT_FOUND", { message: "Not found" }, "<html>404</html>"]) {
    const { code, fix } = await readFailure(reply(404, body));
    assert.match(`${code} ${fix}`, /^not_found .*RELOOP_BASE_URL/);
  }
  const t = await start();
  t.on(/create/, reply(409, "Contact already exists"));
  await t.fail("contacts_create", { email: "a@example.com" }, "contact_already_exists");
  t.on(/create/, reply(409, { code: "idempotency_in_progress", message: "Still running" }, { "retry-after": "1" }));
  assert.equal((await t.fail("contacts_create", { email: "a@example.com" }, "conflict")).retryable, false);
});

Deno.test("the wait of a 429 is read wherever it is, and a blocked duplicate is not one", async () => {
  const message = "Too many requests";
  const waits: [() => Response, number | undefined][] = [
    [reply(429, { message }, { "retry-after": "42, 42" }), 42],
    [reply(429, { message, retryAfter: 7 }), 7],
    [reply(429, { message }, { "ratelimit-remaining": "0", "ratelimit-reset": "9" }), 9],
    [reply(429, { message }, { "retry-after": "Wed, 21 Oct 2015 07:28:00 GMT" }), 0],
    [
      reply(429, { message: "Recipient velocity limit reached" }, {
        "ratelimit-remaining": "5",
        "ratelimit-reset": "9",
      }),
      undefined,
    ],
  ];
  for (const [answer, seconds] of waits) assert.equal((await sendFailure(answer)).retryAfterSeconds, seconds);
  assert.match((await sendFailure(reply(429, { message: "New domain daily limit reached" }))).fix, /tomorrow/);
  const duplicate = await sendFailure(
    reply(429, { code: "rate_limited", message: "Duplicate send blocked", fix: "Wait" }),
  );
  assert.deepEqual([duplicate.code, duplicate.retryable], ["conflict", false]);
  assert.match(duplicate.fix, /^Do not send it again/);
});

Deno.test("the 503 that says nothing was sent is believed", async () => {
  const { code, fix, retryable } = await sendFailure(
    reply(503, { message: "Email was not sent. DNS for a.test could not be checked" }),
  );
  assert.deepEqual([code, fix, retryable], ["upstream_error", "Nothing was sent. Try again in a moment.", true]);
});

Deno.test("a success that is not the expected JSON is malformed_response", async () => {
  for (const body of ["<!doctype html>", "", {}, [], null, { success: false, id: "x" }]) {
    const [read, write] = [await readFailure(reply(200, body)), await sendFailure(reply(200, body))];
    assert.deepEqual([read.code, read.retryable, write.code], ["malformed_response", false, "malformed_response"]);
    assert.match(`${read.message} ${read.fix} ${write.fix}`, /^API 200: .*RELOOP_BASE_URL.*may have happened/);
  }
});

Deno.test("only named fields of a contact are copied out, and a key never is", async () => {
  const t = await start();
  const kept = {
    id: "con_k3x9w1m2",
    email: "ada@example.com",
    status: "subscribed",
    properties: { plan: "pro", seats: "5" },
    groups: [{ id: "grp_a1", name: "Beta" }],
    channels: [{ id: "chn_b2", name: "News", subscription: "opt_in" }],
    createdAt: "2026-03-01T09:00:00.000Z",
  };
  t.on(
    /./,
    () => ({
      ...kept,
      object: "contact",
      firstName: KEY,
      lastName: null,
      updatedAt: 5,
      suppressionNote: "x",
      extra: 1,
    }),
  );
  assert.deepEqual(await t.call("contacts_get", { id: kept.id }), { contact: { ...kept, firstName: "[redacted]" } });
});
