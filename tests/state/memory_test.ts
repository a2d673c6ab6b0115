import assert from "node:assert/strict";
import { MemoryTable } from "../../src/store/memory_store.ts";

Deno.test("in memory, the expired records of callers who never come back are let go, and no others", () => {
  const table = new MemoryTable({ name: "t", lifetimeMs: 3600_000, inMemory: { perOwner: 10, inAll: 1000 } });
  const { now } = Date;
  const setAt = (minutes: number, owner: string) => {
    Date.now = () => now() + minutes * 60_000;
    table.set(owner, "key", true);
  };
  try {
    for (let n = 0; n < 100; n++) setAt(0, `gone ${n}`);
    setAt(30, "recent");
    assert.equal(table.size, 101);
    setAt(61, "new");
    assert.deepEqual([table.size, table.get("recent", "key")], [2, true]);
  } finally {
    Date.now = now;
  }
});
