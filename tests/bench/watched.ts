import { listen, serveHttp, toolRequest } from "../support/processes.ts";
import { median, memoryOf } from "./load.ts";
import { cannedReply, CONTACT } from "./upstream.ts";

/** The whole process, not only its JavaScript heap, is held to this: it is killed once its peak RSS passes it. */
export const CAP_MIB = 400;

export const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Holds a process to the cap, and tells its peak in MiB. */
export function watchMemory(pid: number) {
  let peak = 0;
  const watch = setInterval(() => {
    if (peak > CAP_MIB) return;
    peak = memoryOf(pid, "VmHWM");
    if (peak > CAP_MIB) Deno.kill(pid, "SIGKILL");
  }, 20);
  return { peak: async () => (await pause(50), Math.ceil(peak)), [Symbol.dispose]: () => clearInterval(watch) };
}

/** Postern under the cap, on an upstream that gives what `special` gives, refuses bogus keys, or is canned. */
export async function watchedServer(special: (request: Request) => Response | undefined, denoFlags: string[] = []) {
  const stack = new AsyncDisposableStack();
  const upstream = stack.use(listen(async (request) => {
    for await (const _chunk of request.body ?? []);
    if (request.headers.get("x-api-key")?.includes("bogus")) return new Response("Invalid key", { status: 401 });
    return special(request) ?? cannedReply(request);
  }));
  const server = stack.use(await serveHttp(upstream, { denoFlags }));
  const { peak } = stack.use(watchMemory(server.child.pid));

  /** Status 0 stands for a connection that broke. */
  async function send(init: RequestInit) {
    const startedAt = performance.now();
    const said = await fetch(server.url, { ...init, signal: AbortSignal.timeout(120_000) })
      .then(async (response) => `${response.status} ${await response.text()}`).catch((error) => `0 ${error}`);
    return { said, ms: performance.now() - startedAt };
  }

  /** Makes ordinary calls, each under a key that Postern has never seen, until `work` ends. */
  async function servedDuring(work: Promise<unknown>) {
    let isOver = false;
    work.finally(() => isOver = true);
    const calls = [];
    do {
      calls.push(await send(toolRequest("contacts_get", { id: CONTACT.id }, { key: `rl_${crypto.randomUUID()}` })));
      await pause(5);
    } while (!isOver);
    const served = calls.filter(({ said }) => said.includes(CONTACT.email)).length;
    const times = calls.map(({ ms }) => Math.round(ms));
    const slowest = Math.max(...times);
    const report = `${served} of ${calls.length} other calls served (median ${
      median(times)
    } ms, slowest ${slowest} ms)`;
    return { isAllServed: served === calls.length, slowest, report };
  }

  await servedDuring(pause(300));
  return {
    url: server.url,
    send,
    servedDuring,
    peak,
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  };
}
