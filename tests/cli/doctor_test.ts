import assert from "node:assert/strict";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { KEY } from "../support/calls.ts";
import { ENV_GRANT, freePort, listen, runMain } from "../support/processes.ts";

async function doctor(host: string, env = {}, grants = [ENV_GRANT, `--allow-net=${host}`]) {
  const { code, stdout } = await runMain(
    ["doctor"],
    { RELOOP_BASE_URL: `http://${host}`, RELOOP_API_KEY: KEY, ...env },
    grants,
  );
  assert.ok(!stdout.includes(KEY));
  return `${code} ${stdout.split("\n").filter((line) => line && !/^ok|^warn +state/.test(line)).join("\n")}`;
}

Deno.test("a healthy install passes on reads alone, and a wide grant is a warning", async () => {
  const sandbox = createSandbox();
  const requests = new Set<string>();
  await using upstream = listen((
    request,
  ) => (requests.add(`${request.method} ${request.url.split("/")[4]}`), sandbox.fetch(request)));
  assert.equal(await doctor(upstream.host), "0 ");
  assert.deepEqual(requests, new Set(["GET contacts", "GET domain", "GET inbox"]));
  assert.match(
    await doctor(upstream.host, {}, [ENV_GRANT, "--allow-net=127.0.0.1"]),
    /^0 warn +grants .*--allow-net=127.0.0.1:\d+/,
  );
});

Deno.test("each failure has its fix and a non-zero exit", async () => {
  let answer = (_request: Request): Response | Promise<Response> =>
    Response.json({ message: `Bad key ${KEY}` }, { status: 401 });
  await using upstream = listen((request) => answer(request));
  const { host } = upstream;
  assert.match(await doctor(host, { PORT: "x" }), /^1 FAIL +settings +PORT must be/);
  assert.match(await doctor(host, {}, [ENV_GRANT]), /^1 FAIL +grants .*--allow-net=/);
  assert.match(await doctor(host, { RELOOP_API_KEY: "" }), /^1 FAIL +key .*dashboard/);
  assert.match(await doctor(`127.0.0.1:${freePort()}`), /^1 FAIL +reachability .*RELOOP_BASE_URL/);
  assert.match(await doctor(host), /^1 FAIL +key +API 401.*Fix: /);
  answer = () => new Response("<html>");
  assert.match(await doctor(host), /^1 FAIL +reachability .*RELOOP_BASE_URL/);
  const sandbox = createSandbox();
  answer = (request) =>
    request.url.includes("/inbox/") ? new Response("Bad Gateway", { status: 502 }) : sandbox.fetch(request);
  assert.match(await doctor(host), /^1 FAIL +inbox +API 502.*Fix: [^\n]*$/);
  assert.equal(await doctor(host, { POSTERN_TOOLSETS: "contacts,send" }), "0 ");
});
