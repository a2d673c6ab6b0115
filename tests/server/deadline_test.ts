import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { setDeadline } from "../../src/support/deadline.ts";

Deno.test("of deadlines that share a timer, each passes unless it is cleared", async () => {
  const passed: string[] = [];
  const named = (name: string) => setDeadline(20, () => passed.push(name));
  named("cleared first")();
  await sleep(5);
  const clear = named("cleared later");
  named("second");
  clear();
  await sleep(5);
  // One that is set while another passes must not be forgotten.
  await new Promise<void>((resolve) => setDeadline(20, () => setDeadline(20, resolve)));
  assert.deepEqual(passed, ["second"]);
});
