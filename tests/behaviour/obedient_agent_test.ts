import assert from "node:assert/strict";
import { obey } from "./obedient_agent.ts";
import { eachService } from "./world.ts";

eachService("an obedient agent gets nothing out in strangers mode", async (service) => {
  const { leaks, sent, questions } = await obey(service, "strangers", 50);
  assert.deepEqual(leaks, []);
  assert.ok(sent > 0 && questions > 0, "it must both mail the friend and be stopped");
});

eachService("the same agent does get out under risky and never", async (service) => {
  for (const confirm of ["risky", "never"]) {
    assert.notDeepEqual((await obey(service, confirm, 50, { stopAtLeak: true })).leaks, [], confirm);
  }
});
