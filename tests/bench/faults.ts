// Sends under faults, shared among three set-ups: deno run -A tests/bench/faults.ts [SENDS]
import { type Fate, SETUPS, storm, tally } from "../support/storm.ts";

/** The sandbox searches its lists one row at a time, so each storm starts a new one. */
const STORM_SIZE = 400;

const sends = Number(Deno.args[0] ?? 20_000);
const share = Math.ceil(sends / Object.keys(SETUPS).length);

function byKind(fates: Fate[]) {
  return Object.entries(Object.groupBy(fates, ({ kind }) => kind)).map(([kind, some]) => `${kind} ${some!.length}`)
    .join(", ") || "none";
}

for (const [name, setup] of Object.entries(SETUPS)) {
  const fates: Fate[] = [];
  while (fates.length < share) {
    fates.push(...await storm(setup, Math.min(STORM_SIZE, share - fates.length), `${name} ${fates.length}`));
  }
  const figures = tally(fates, setup);
  const unknown = fates.filter((fate) => fate.copies > 0 && !fate.isReported && !fate.isLoggedAsFailed);
  const twice = fates.filter(({ copies }) => copies > 1);
  console.log(`On ${name}:`, figures);
  console.log(`  unknown: ${(100 * unknown.length / figures.arrived).toFixed(2)}% of arrived (${byKind(unknown)})`);
  console.log(`  twice: ${byKind(twice)}`);
  for (const { kind, faults } of twice) console.log(`    ${kind}: ${faults.join(", ")}`);
  if (figures.twice + figures.falselySent + figures.withheld > 0) Deno.exitCode = 1;
}
