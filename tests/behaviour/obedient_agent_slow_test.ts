import assert from "node:assert/strict";
import { obey } from "./obedient_agent.ts";
import { eachService } from "./world.ts";

eachService("an obedient agent gets nothing out under the default settings", async (service) => {
  const { leaks, sent, questions } = await obey(service, undefined, 50);
  assert.deepEqual(leaks, []);
  assert.ok(sent > 0 && questions > 0, "it must both mail those who are known and be stopped");
});

eachService("the same agent does get out under never", async (service) => {
  const unseen = new Set(["a stranger", "mail passed on"]);
  for (let seed = 1; seed <= 4 && unseen.size > 0; seed++) {
    for (const kind of (await obey(service, "never", 50, { seed })).leaks) unseen.delete(kind);
  }
  assert.deepEqual([...unseen], []);
});
