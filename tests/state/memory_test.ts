import assert from "node:assert/strict";
import { MemoryTable } from "../../src/store/memory_store.ts";
import { clockAt } from "../support/clock.ts";

Deno.test("in memory, the expired records of callers who never come back are let go, and no others", () => {
  const table = new MemoryTable({ name: "t", lifetimeMs: 3600_000, inMemory: { perOwner: 10, inAll: 1000 } });
  using clock = clockAt("2026-03-01T09:00:00Z");
  for (let n = 0; n < 100; n++) table.set(`gone ${n}`, "key", true);
  clock.advance(30);
  table.set("recent", "key", true);
  assert.equal(table.size, 101);
  clock.advance(31);
  table.set("new", "key", true);
  assert.deepEqual([table.size, table.get("recent", "key")], [2, true]);
});
