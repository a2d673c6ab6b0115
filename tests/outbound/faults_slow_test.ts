import assert from "node:assert/strict";
import { CLEAN_FAULTS, MURKY_FAULTS } from "../support/fault_proxy.ts";
import { RARE_KINDS, SETUPS, storm, tally } from "../support/storm.ts";

for (const [name, setup] of Object.entries(SETUPS)) {
  Deno.test(`200 sends under faults, on ${name}`, async () => {
    const fates = await storm(setup, 200);
    const { twice, falselySent, withheld } = tally(fates, setup);
    assert.deepEqual({ twice, falselySent, withheld }, { twice: 0, falselySent: 0, withheld: 0 });
    // An older install cannot settle the rare kinds. A few others stay unknown, by the order in which calls happen to run.
    const settleable = fates.filter(({ kind }) => setup.flavour === "newer" || !RARE_KINDS.includes(kind));
    const { arrived, arrivedButUnknown } = tally(settleable, setup);
    assert.ok(arrived > 160 && arrivedButUnknown <= 0.04 * arrived, `${arrivedButUnknown} of ${arrived} unknown`);
    const met = new Set(fates.flatMap(({ faults }) => faults));
    assert.deepEqual(met, new Set(["none", ...Object.keys({ ...CLEAN_FAULTS, ...MURKY_FAULTS })]));
  });
}
