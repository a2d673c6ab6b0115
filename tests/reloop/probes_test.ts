import assert from "node:assert/strict";
import { createLogger, readConfig } from "../../mod.ts";
import { createReloop } from "../../src/providers/reloop/mod.ts";
import { KEY } from "../support/calls.ts";

Deno.test("a server that is not Reloop is one finding, which points at the base URL", async () => {
  const config = readConfig({ RELOOP_BASE_URL: "http://127.0.0.1:9" });
  for (const body of ["<h1>Not Found</h1>", "404 page not found", '{"error":"No such endpoint"}']) {
    const standIn = () => Promise.resolve(new Response(body, { status: 404 }));
    const provider = createReloop(config, createLogger({ level: "silent" }), standIn);
    const findings = await Array.fromAsync(provider.probe({ id: KEY, signingKey: KEY, secrets: [KEY] }));
    assert.deepEqual(findings.map(({ verdict, subject }) => [verdict, subject]), [["FAIL", "reachability"]]);
    assert.match(findings[0]!.text, /not as Reloop does.*Fix: Check that RELOOP_BASE_URL/);
  }
});
