// Compares what `shapeMessage` keeps with what Chromium shows.
// Usage: compare.ts [--seed N] [--mixed N] [--only KIND], or compare.ts --record to renew verdicts.json.
import { parseArgs } from "node:util";
import { type Camera, openCamera, WINDOW } from "./chromium.ts";
import { generatePages, keepsPhrase, PHRASE } from "./pages.ts";
import { type Verdict, writeVerdicts } from "./verdicts.ts";

/** The same letters, so that the phrase keeps its width and moves nothing else. */
const SHUFFLED = "tunlaw ruobrah nretnal";
const REQUIRED_SHARE = 0.98;
/** A phrase is seen when changing its letters clearly changes this many pixels, on this many rows. */
const SEEN = { change: 20, pixels: 40, rows: 4 } as const;

async function isSeen(camera: Camera, html: string): Promise<boolean> {
  const one = await camera.shoot(html.replaceAll("@@", PHRASE));
  const other = await camera.shoot(html.replaceAll("@@", SHUFFLED));
  const rows = new Set<number>();
  let pixels = 0;
  for (let at = 0; at < one.length; at += 4) {
    const change = (Math.abs(one[at]! - other[at]!) + Math.abs(one[at + 1]! - other[at + 1]!) +
      Math.abs(one[at + 2]! - other[at + 2]!)) / 3;
    if (change < SEEN.change) continue;
    pixels++;
    rows.add(Math.floor(at / 4 / WINDOW.width));
  }
  return pixels >= SEEN.pixels && rows.size >= SEEN.rows;
}

const { values } = parseArgs({
  args: Deno.args,
  options: {
    seed: { type: "string", default: "1" },
    mixed: { type: "string", default: "150" },
    only: { type: "string" },
    record: { type: "boolean" },
  },
});
if (values.record && values.only) throw new Error("Cannot record the verdicts of only one kind of page");
const [seed, mixed] = [Number(values.seed), Number(values.mixed)];
const pages = generatePages(seed, mixed)
  .filter(({ technique }) => !values.only || technique === values.only);
const tally = new Map<string, { pages: number; visible: number; leaked: number; lost: number }>();
const camera = await openCamera();
const verdicts: Verdict[] = [];
let wrong = 0;
try {
  for (const { technique, html } of pages) {
    const seen = await isSeen(camera, html);
    const kept = keepsPhrase(html);
    verdicts.push({ html, seen, agreed: seen === kept });
    const row = tally.get(technique) ?? { pages: 0, visible: 0, leaked: 0, lost: 0 };
    tally.set(technique, row);
    row.pages++;
    if (seen) row.visible++;
    if (seen === kept) continue;
    wrong++;
    row[seen ? "lost" : "leaked"]++;
    console.log(`${seen ? "lost  " : "leaked"} ${html}`);
  }
} finally {
  await camera.close();
}
if (values.record) writeVerdicts({ chromium: camera.version, seed, mixed }, verdicts);
console.table(Object.fromEntries(tally));
const share = 1 - wrong / pages.length;
console.log(
  `${pages.length - wrong} of ${pages.length} pages (${
    (share * 100).toFixed(1)
  }%) agree with Chromium ${camera.version}`,
);
if (!(share >= REQUIRED_SHARE)) Deno.exit(1);
