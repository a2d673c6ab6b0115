// Memory over 100,000 mixed calls, and service under a flood of oversized bodies. Linux only.
import { INBOX, MAIL } from "../support/calls.ts";
import { listen, serveHttp, toolRequest } from "../support/processes.ts";
import { load, median, memoryOf, onTheWire, verdict } from "./load.ts";
import { cannedReply, CONTACT } from "./upstream.ts";

const HEAP_CAP = "--v8-flags=--max-old-space-size=96";
const CHUNK = new Uint8Array(65_536).fill(32);
const endless = () => new ReadableStream({ pull: (controller) => controller.enqueue(CHUNK) });

function mixedCall(n: number) {
  const calls: [string, object][] = [
    ["contacts_get", { id: CONTACT.id }],
    ["contacts_list", { search: `a${n}` }],
    ["email_send", { ...MAIL, text: `Mail ${n}` }],
    ["contacts_update", { id: CONTACT.id, firstName: `A${n}` }],
    ["list_domains", {}],
    ["email_send", { ...MAIL, subject: `Mail ${n}` }],
    ["list_mailboxes", {}],
    ["read_mailbox", { mailbox: INBOX }],
  ];
  return onTheWire(toolRequest(...calls[n % calls.length]!, { key: `rl_prod_caller_${n}` }));
}

await using upstream = listen((request) =>
  request.url.endsWith("/endless") ? new Response(endless()) : cannedReply(request)
);

async function soak() {
  await using server = await serveHttp(upstream, { denoFlags: [HEAP_CAP] });
  const readings: number[] = [];
  let n = 0;
  // The send memory fills during the first 100,000 calls, so those are the warm-up.
  for (let end = 10_000; end <= 200_000; end += 10_000) {
    await load(Number(new URL(server.url).port), () => n < end ? mixedCall(n++) : undefined);
    readings.push(Math.round(memoryOf(server.child.pid, "VmRSS")));
  }
  console.log(`MiB after each 10,000 calls: ${readings.join(" ")}`);
  const growth = median(readings.slice(17)) / median(readings.slice(9, 12));
  verdict(
    growth <= 1.1,
    `no error in ${n} calls, each with a new key; memory ${growth.toFixed(2)}x over the last 100,000 (1.1x at most)`,
  );
}

async function flood() {
  await using server = await serveHttp(upstream, { denoFlags: [HEAP_CAP] });
  const timed = async (init: RequestInit) => {
    const startedAt = performance.now();
    const response = await fetch(server.url, init);
    return { said: `${response.status} ${await response.text()}`, ms: performance.now() - startedAt };
  };
  const ordinary = toolRequest("contacts_get", { id: CONTACT.id });
  const manyValues = toolRequest("email_send", { tags: Array(2_000_000).fill({}) });
  const attacks: [() => RequestInit, RegExp][] = [
    [() => ({ ...ordinary, body: endless() }), /^413/],
    [() => ({ ...ordinary, body: new Uint8Array(9 * 2 ** 20) }), /^413/],
    [() => manyValues, /^413/],
    [() => toolRequest("contacts_get", { id: "endless" }), /over 16 MB/],
  ];
  let isFlooding = true;
  const flooding = Promise.all(Array.from({ length: 24 }, async (_, index) => {
    const [attack, refusal] = attacks[index % attacks.length]!;
    const results = [];
    for (let round = 0; round < 10; round++) {
      const { said, ms } = await timed(attack());
      results.push({ isRefused: refusal.test(said), ms });
    }
    return results;
  })).finally(() => isFlooding = false);
  const served = [];
  while (isFlooding) served.push(await timed(ordinary));
  const refused = (await flooding).flat();
  const times = (all: { ms: number }[]) => {
    const values = all.map(({ ms }) => Math.round(ms));
    return `median ${median(values)} ms, slowest ${Math.max(...values)} ms`;
  };
  const peak = Math.round(memoryOf(server.child.pid, "VmHWM"));
  served.push(await timed(ordinary));
  verdict(
    refused.every(({ isRefused }) => isRefused) && served.every(({ said }) => said.includes(CONTACT.email)),
    `${refused.length} oversized bodies refused (${times(refused)}); ${served.length} other calls served (${
      times(served)
    }); peak ${peak} MiB`,
  );
}

await soak();
await flood();
