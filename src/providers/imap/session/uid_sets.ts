/** Keeps a command line under the 8 kB that servers are asked to accept. */
const RUNS_PER_COMMAND = 350;

/** The runs of consecutive UIDs, lowest first. */
export function runsOf(uids: Iterable<number>): [first: number, last: number][] {
  const runs: [number, number][] = [];
  for (const uid of Uint32Array.from(uids).sort()) {
    const run = runs.at(-1);
    if (run && uid <= run[1] + 1) run[1] = uid;
    else runs.push([uid, uid]);
  }
  return runs;
}

/** UIDs as IMAP writes sets of them, in as many pieces as it takes commands. None has over `most` UIDs. */
export function uidSets(uids: number[], most: number): string[] {
  if (uids.length <= Math.min(RUNS_PER_COMMAND / 4, most)) return uids.length > 0 ? [uids.join()] : [];
  const sorted = Uint32Array.from(uids).sort();
  const sets: string[] = [];
  for (let start = 0; start < sorted.length; start += most) {
    const runs = runsOf(sorted.subarray(start, start + most)).map(([first, last]) =>
      first === last ? first : `${first}:${last}`
    );
    while (runs.length > 0) sets.push(runs.splice(0, RUNS_PER_COMMAND).join());
  }
  return sets;
}
