// Service and memory under floods, heavy mail and a long run. Linux only. Name parts to run only those:
//   deno task bench:endurance [stalls] [floods] [waiting] [digest] [mailbox] [soak]
//     [--flood WORD] [--load WORD] [--rounds 3] [--calls 200000]
import { parseArgs } from "node:util";
import { floods, stalls, waiting } from "./floods.ts";
import { heavyDigest } from "./heavy_digest.ts";
import { ownMailbox } from "./own_mailbox.ts";
import { soak } from "./soak.ts";

const { positionals, values } = parseArgs({
  args: Deno.args,
  allowPositionals: true,
  options: {
    flood: { type: "string" },
    load: { type: "string" },
    rounds: { type: "string", default: "3" },
    calls: { type: "string", default: "200000" },
  },
});

const PARTS: Record<string, () => Promise<void>> = {
  stalls,
  floods: () => floods(Number(values.rounds), values.flood),
  waiting,
  digest: heavyDigest,
  mailbox: () => ownMailbox(values.load),
  soak: () => soak(Number(values.calls)),
};

for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
  if (!PARTS[name]) throw new Error(`There is no part ${name}. Choose from ${Object.keys(PARTS).join(", ")}.`);
  await PARTS[name]();
}
