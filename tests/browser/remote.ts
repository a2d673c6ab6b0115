// Checks `loadsRemoteContent` against Chromium: no page that it passes may send a request to a server on loopback.
// Usage: remote.ts [SPLICED], the number of further pages, made by splicing the listed ones, that it must pass.
import * as fc from "fast-check";
import { loadsRemoteContent } from "../../src/mail/remote.ts";
import { launchChromium } from "./chromium.ts";
import { HARMLESS, LOADING, UNFINISHED } from "./remote_pages.ts";

/** How long a page is given, once loaded, to send what it will. */
const SETTLING_MS = 150;

const listed = fc.constantFrom(...HARMLESS, ...LOADING, ...UNFINISHED);
const spliced = fc.tuple(listed, listed, fc.nat(120), fc.nat(40))
  .map(([outer, inner, at, from]) => outer.slice(0, at) + inner.slice(from) + outer.slice(at))
  .filter((html) => html.includes("HOST") && !loadsRemoteContent(html));
const pages = [...LOADING, ...HARMLESS, ...await fc.sample(spliced, { seed: 1, numRuns: Number(Deno.args[0] ?? 200) })];

let served = "";
let requests = 0;
const listen = { hostname: "127.0.0.1", port: 0, onListen: (): void => {} };
const mailServer = Deno.serve(listen, () => new Response(served, { headers: { "content-type": "text/html" } }));
const counter = Deno.serve(listen, () => {
  requests++;
  return new Response("", { headers: { "cache-control": "no-store" } });
});
const browser = await launchChromium();
const tally = { "flagged, fetched": 0, "flagged, quiet": 0, "passed, quiet": 0, "passed, fetched": 0 };
try {
  const page = await browser.newPage();
  for (const html of pages) {
    // A browser reads "http:host" as a path on a page of the same scheme, where a mail client reads it as a host.
    served = html.replaceAll("http:HOST", "//HOST").replaceAll("HOST", `127.0.0.1:${counter.addr.port}`);
    requests = 0;
    await page.goto(`http://127.0.0.1:${mailServer.addr.port}/`);
    await page.waitForTimeout(SETTLING_MS);
    const outcome = `${loadsRemoteContent(html) ? "flagged" : "passed"}, ${requests ? "fetched" : "quiet"}` as const;
    tally[outcome]++;
    if (outcome === "passed, fetched" || outcome === "flagged, quiet") console.log(`${outcome}: ${html}`);
  }
} finally {
  await Promise.all([browser.close(), mailServer.shutdown(), counter.shutdown()]);
}
console.table(tally);
if (tally["passed, fetched"] > 0 || tally["flagged, fetched"] === 0) Deno.exit(1);
