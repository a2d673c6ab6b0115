// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { poll } from "../../src/tools/poll.ts";
import { clockAt } from "../support/clock.ts";

const context: any = { signal: new AbortController().signal, progress() {}, warn() {} };
const never = () => new Promise<never>(() => {});
/** A wait of 20 seconds, of which this much is left. */
const waitWith = (leftMs: number) => ({
  startedAt: Date.now() - 20_000 + leftMs,
  seconds: 20,
  message: "Waiting",
  isDone: () => false,
});

Deno.test("a wait ends although its first look or its pause never does", async () => {
  await assert.rejects(poll({ ...waitWith(-2950), look: never }, context), /No answer came within the wait/);
  assert.equal(await poll({ ...waitWith(50), look: () => Promise.resolve("seen"), pause: never }, context), "seen");
});

Deno.test("where looks are slow, the last one starts early, and where they are quick, at the end", async () => {
  for (const [lookMs, endsAfterMs] of [[2500, 20_500], [100, 20_100]] as const) {
    using clock = clockAt("2026-01-01T00:00:00Z");
    const pass = (ms: number) => Promise.resolve(void clock.advance(ms / 60_000));
    const wait = waitWith(20_000);
    await poll({ ...wait, look: () => pass(lookMs), pause: pass }, context);
    assert.equal(Math.round(Date.now() - wait.startedAt), endsAfterMs);
  }
});
