import { INBOX, MAIL } from "../support/calls.ts";
import { listen, serveHttp, toolRequest } from "../support/processes.ts";
import { load, median, memoryOf, onTheWire, verdict } from "./load.ts";
import { cannedReply, CONTACT } from "./upstream.ts";

const HEAP_CAP = "--v8-flags=--max-old-space-size=96";
const READINGS = 20;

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

/** Whether memory levels off over many calls. The send memory fills during the first 100,000, so those are a warm-up. */
export async function soak(calls: number) {
  await using upstream = listen(cannedReply);
  await using server = await serveHttp(upstream, { denoFlags: [HEAP_CAP] });
  const readings: number[] = [];
  let n = 0;
  while (readings.length < READINGS) {
    const end = calls * (readings.length + 1) / READINGS;
    await load(Number(new URL(server.url).port), () => n < end ? mixedCall(n++) : undefined);
    readings.push(Math.round(memoryOf(server.child.pid, "VmRSS")));
  }
  console.log(`MiB after each ${calls / READINGS} calls: ${readings.join(" ")}`);
  const growth = median(readings.slice(17)) / median(readings.slice(9, 12));
  verdict(
    growth <= 1.1,
    `no error in ${n} calls, each with a new key; memory ${growth.toFixed(2)}x over the second half (1.1x at most)`,
  );
}
