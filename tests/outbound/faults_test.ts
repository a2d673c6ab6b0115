import assert from "node:assert/strict";
import { CLEAN_FAULTS, MURKY_FAULTS } from "../support/fault_proxy.ts";
import { SETUPS, storm, tally } from "../support/storm.ts";

for (const [name, setup] of Object.entries(SETUPS)) {
  Deno.test(`200 sends under faults, on ${name}`, async () => {
    const fates = await storm(setup, 200);
    const { twice, falselySent, withheld, arrived, arrivedButUnknown } = tally(fates, setup);
    assert.deepEqual({ twice, falselySent, withheld }, { twice: 0, falselySent: 0, withheld: 0 });
    assert.ok(arrived > 180 && arrivedButUnknown <= 0.03 * arrived, `${arrivedButUnknown} of ${arrived} unknown`);
    const met = new Set(fates.flatMap(({ faults }) => faults));
    assert.deepEqual(met, new Set(["none", ...Object.keys({ ...CLEAN_FAULTS, ...MURKY_FAULTS })]));
  });
}
