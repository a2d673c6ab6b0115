// Start-up, memory and throughput beside resend-mcp and a bare SDK server, interleaved in one run. Linux only.
import { bundled } from "../support/bundled.ts";
import { until } from "../support/harness.ts";
import { cleanEnv, freePort, listen, spawn, toolRequest } from "../support/processes.ts";
import { type Contender, contenders } from "./contenders.ts";
import { load, median, memoryOf, onTheWire, verdict } from "./load.ts";
import { cannedReply, CONTACT } from "./upstream.ts";

const STARTS = 15;
/** Many short rounds, since a shared machine's speed drifts within seconds. */
const ROUNDS = 40;
const ROUND_MS = 500;
const WARM_UP_MS = 4000;

function peakWithChildren(pid: number) {
  const children = Deno.readTextFileSync(`/proc/${pid}/task/${pid}/children`).match(/\d+/g) ?? [];
  return [pid, ...children].reduce((sum: number, one) => sum + memoryOf(Number(one), "VmHWM"), 0);
}

async function startOnce(contender: Contender) {
  const startedAt = performance.now();
  await using server = spawn(...contender.launch());
  const input = server.child.stdin.getWriter();
  const output = server.child.stdout.pipeThrough(new TextDecoderStream()).getReader();
  const send = (message: object) =>
    input.write(new TextEncoder().encode(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n"));
  const answer = async () => {
    let line = "";
    while (!line.endsWith("\n")) line += (await output.read()).value ?? (await server.logged(/^(?!)/));
    return line;
  };
  await send({
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "b", version: "1" } },
  });
  await answer();
  await send({ method: "notifications/initialized" });
  await send({ id: 2, method: "tools/list" });
  const list = await answer();
  const ms = performance.now() - startedAt;
  if (!list.includes(contender.tool)) throw new Error(list);
  return { ms, mib: peakWithChildren(server.child.pid), bytes: new TextEncoder().encode(list).length };
}

async function serving({ launch, tool }: Contender) {
  const port = freePort();
  const [command, args, env] = launch(port);
  const child = new Deno.Command(command, { args, env: cleanEnv(env), clearEnv: true, stdout: "null", stderr: "null" })
    .spawn();
  await until(() =>
    Deno.connect({ hostname: "127.0.0.1", port }).then((connection) => (connection.close(), true), () => false)
  );
  const request = onTheWire(toolRequest(tool, { id: CONTACT.id }));
  return {
    async callsASecond() {
      const startedAt = performance.now();
      const answered = await load(
        port,
        () => performance.now() - startedAt < ROUND_MS ? request : undefined,
        CONTACT.email,
      );
      return answered * 1000 / (performance.now() - startedAt);
    },
    [Symbol.dispose]: () => child.kill("SIGKILL"),
  };
}

/**
 * Measures each in turn, round after round, and drops the rounds that warm up. The first two swap places each round,
 * so that neither always follows the peer while that is still collecting its garbage.
 */
async function interleaved<T, R>(subjects: T[], warmUps: number, rounds: number, measure: (subject: T) => Promise<R>) {
  const results: R[][] = subjects.map(() => []);
  for (let round = 0; round < warmUps + rounds; round++) {
    const order = subjects.map((_, index) => round % 2 && index < 2 ? 1 - index : index);
    for (const index of order) results[index]!.push(await measure(subjects[index]!));
  }
  return results.map((all) => all.slice(warmUps));
}

await using upstream = listen(cannedReply);
await using built = await bundled();
const all = await contenders(upstream, built);
const starts = await interleaved(all, 2, STARTS, startOnce);
using servers = new DisposableStack();
const running = await Promise.all(all.slice(0, 3).map(async (contender) => servers.use(await serving(contender))));
const rates = await interleaved(running, WARM_UP_MS / ROUND_MS, ROUNDS, (server) => server.callsASecond());

const rows = all.map(({ name }, index) => ({
  name,
  ms: Math.round(median(starts[index]!.map(({ ms }) => ms))),
  MiB: Math.round(median(starts[index]!.map(({ mib }) => mib))),
  "list bytes": starts[index]![0]!.bytes,
  "calls/s": Math.round((rates[index]?.reduce((sum, rate) => sum + rate) ?? NaN) / ROUNDS),
}));
console.table(rows);
const ratio = (field: "ms" | "MiB" | "calls/s", other: number) => rows[0]![field] / rows[other]![field];
verdict(ratio("ms", 2) <= 0.3, `spawn to tools/list: ${ratio("ms", 2).toFixed(2)}x resend-mcp (0.30x at most)`);
verdict(ratio("MiB", 2) <= 0.6, `peak memory: ${ratio("MiB", 2).toFixed(2)}x resend-mcp (0.6x at most)`);
verdict(ratio("calls/s", 1) >= 0.85, `get a contact: ${ratio("calls/s", 1).toFixed(2)}x the bare SDK (0.85x at least)`);
console.log(`        which is ${ratio("calls/s", 2).toFixed(0)}x resend-mcp`);
