import { INBOX, KEY, MAIL } from "../support/calls.ts";
import { execute, ROOT, toolRequest } from "../support/processes.ts";
import { stallUpload } from "../support/uploads.ts";
import { endless, FLOODS, many, MB } from "./flooder.ts";
import { verdict } from "./load.ts";
import { CONTACT } from "./upstream.ts";
import { CAP_MIB, pause, watchedServer } from "./watched.ts";

const CALLERS = 100;

/** What unfinished uploads cost, each under a made-up key of its own. */
export async function stalls() {
  for (const [count, sent, mostMiB] of [[100, 1, 60], [100, 7 * MB, CAP_MIB], [2000, 30_000, CAP_MIB]] as const) {
    await using server = await watchedServer(() => undefined);
    using uploads = new DisposableStack();
    const before = await server.peak();
    const start = new Uint8Array(sent).fill(32);
    for (let first = 0; first < count; first += CALLERS) {
      await many(
        CALLERS,
        async (n) => uploads.use(await stallUpload(server.url, `rl_bogus_00${first + n}`, 8 * MB, start)),
      );
    }
    const others = await server.servedDuring(pause(2500));
    const peak = await server.peak();
    const large = await server.send(toolRequest("email_send", { ...MAIL, text: "word ".repeat(19_000) }));
    const isLargeSent = large.said.includes('"status":"sent"');
    verdict(
      peak - before < mostMiB && peak < CAP_MIB && others.isAllServed && isLargeSent,
      `${count} uploads stalled after ${sent} bytes cost ${peak - before} MiB (under ${mostMiB}); ${others.report}; ` +
        `a 95 kB mail was ${isLargeSent ? "sent" : `not sent: ${large.said.slice(0, 200)}`}`,
    );
  }
}

/** Callers send, or ask for, more than there is room for. Each flood meets a fresh process. */
export async function floods(rounds: number, only = "") {
  const largeContact = new TextEncoder().encode(JSON.stringify({ ...CONTACT, notes: "word ".repeat(3 * MB) }));
  const special = ({ url }: Request) => {
    if (url.endsWith("/endless")) return new Response(endless());
    return url.endsWith("/large") ? new Response(largeContact) : undefined;
  };
  const runs = [
    ...Object.keys(FLOODS).map((name) => ({ name, callers: CALLERS, calls: rounds })),
    // A few callers are mostly served, which leaves the garbage collector far more to do than refusals.
    ...["whole 7 MB mails, valid keys", "15 MB upstream replies"].map((name) => ({
      name,
      callers: 3,
      calls: 12 * rounds,
    })),
  ];
  for (const { name, callers, calls } of runs.filter(({ name }) => name.includes(only))) {
    await using server = await watchedServer(special);
    const grant = `--allow-net=${new URL(server.url).host}`;
    const flooder = `${ROOT}tests/bench/flooder.ts`;
    const flood = execute(Deno.execPath(), [
      "run",
      "-q",
      "--allow-env",
      grant,
      flooder,
      server.url,
      name,
      `${callers}`,
      `${calls}`,
    ]);
    const others = await server.servedDuring(flood);
    const { code, stdout, stderr } = await flood;
    const peak = await server.peak();
    verdict(
      code === 0 && peak < CAP_MIB && others.isAllServed,
      `${name}, from ${callers} callers: peak ${peak} MiB (under ${CAP_MIB}); ${stdout.trim()}${stderr}; ${others.report}`,
    );
  }
}

/** Calls that wait for mail: the 500 of one busy caller, and then more than the process takes, from several. */
export async function waiting() {
  for (const [count, callers, leastServed] of [[500, 1, 500], [2400, 4, 700]] as const) {
    await using server = await watchedServer(({ url }) => url.includes("/messages?") ? Response.json([]) : undefined);
    const calls = [];
    for (let n = 0; n < count; n++) {
      const key = `${KEY}${n % callers}`;
      calls.push(server.send(toolRequest("read_mailbox", { mailbox: INBOX, waitSeconds: 15 }, { key })));
      // All at once, they would overflow the listener's backlog instead.
      if (n % 50 === 0) await pause(100);
    }
    const answers = await Promise.all(calls);
    const served = answers.filter(({ said }) => said.includes('"messages":[]')).length;
    const refused = answers.filter(({ said }) => /^(?:429|503)/.test(said)).length;
    const peak = await server.peak();
    verdict(
      peak < CAP_MIB && served >= leastServed && served + refused === count,
      `${count} waiting calls from ${callers}: ${served} served, ${refused} refused; peak ${peak} MiB (under ${CAP_MIB})`,
    );
  }
}
