import assert from "node:assert/strict";
import { MAX_TEXT_LENGTH } from "../../src/files/limits.ts";
import { notShown } from "../../src/files/not_shown.ts";
import { Readings } from "../../src/files/readings.ts";
import { hasCode } from "../../src/support/errors.ts";
import { Room } from "../../src/support/room.ts";

const NEVER = new AbortController().signal;
const isRefusal = (error: unknown) => hasCode(error, "rate_limited");
const [a, b, c] = [{}, {}, {}];

Deno.test("a room takes what fits, and any amount from a holder that is alone", async () => {
  const room = new Room(10);
  const fits = (holder: object, bytes: number) =>
    room.waitToHold(holder, bytes, 1, NEVER).then(() => true, () => false);
  assert.deepEqual([await fits(a, 50), await fits(b, 1), await fits(a, 6), await fits(b, 5), await fits(b, 4)], [
    true,
    false,
    true,
    false,
    true,
  ]);
});

Deno.test("those who wait get in as room comes free, unless they were cancelled or waited too long", async () => {
  const room = new Room(10);
  const cancel = new AbortController();
  room.set(a, 8);
  await assert.rejects(room.waitToHold(b, 8, 1, NEVER), isRefusal);
  const cancelled = room.waitToHold(b, 8, 60_000, cancel.signal);
  const waiting = room.waitToHold(c, 8, 60_000, NEVER);
  cancel.abort(new Error("Cancelled"));
  await assert.rejects(cancelled, /Cancelled/);
  assert.equal(room.heldBy(c), 0);
  room.set(a, 0);
  await waiting;
  assert.deepEqual([room.heldBy(b), room.heldBy(c)], [0, 8]);
});

Deno.test("of two holders that would wait for each other, the second is refused at once", async () => {
  const room = new Room(10);
  for (const holder of [a, b]) room.set(holder, 5);
  const first = room.waitToHold(a, 8, 600_000, NEVER);
  await assert.rejects(room.waitToHold(b, 8, 600_000, NEVER), isRefusal);
  room.set(b, 0);
  await first;
});

Deno.test("readings are bounded for a caller and in all, and the longest unused goes first", async () => {
  const readings = new Readings();
  const shown = { ...notShown("file"), notes: [], body: "a".repeat(MAX_TEXT_LENGTH) };
  const made: string[] = [];
  for (const use of "a1 b1 b2 b1 b3 b1 a1 b2 c1 c2 a1".split(" ")) {
    await readings.of(use[0]!)(use[1]!, () => (made.push(use), Promise.resolve(shown)));
  }
  assert.equal(made.join(" "), "a1 b1 b2 b3 b2 c1 c2 a1");
});
