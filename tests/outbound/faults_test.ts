import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { receive } from "../../src/sandbox/receive.ts";
import { KEY, MAIL } from "../support/calls.ts";
import { CLEAN_FAULTS, type Fault, faultProxy, MURKY_FAULTS } from "../support/fault_proxy.ts";
import { connectHttp, listen, serveHttp } from "../support/processes.ts";

const MAILS = 1000;
const TRIES = 8;
const AGENTS = 12;
const SEED = "postern";
const HOUR_MS = 3_600_000;

/** Depends only on its arguments, so that the order in which calls run does not change the faults. */
const draw = (...parts: unknown[]) => createHash("sha256").update(`${SEED} ${parts}`).digest().readUInt32BE() / 2 ** 32;
const pick = <T>(choices: readonly T[], at: number) => choices[Math.floor(at * choices.length)]!;

function faultFor(mail: string, attempt: number): Fault {
  const [chance, which] = [draw(mail, attempt), draw(mail, attempt, "which")];
  if (chance < 0.25) return pick(MURKY_FAULTS, which);
  return chance < 0.45 ? pick(CLEAN_FAULTS, which) : chance < 0.55 ? "slow" : "none";
}

async function storm(flavour: "older" | "newer", replicaCount: number) {
  // Replicas that share no memory derive different keys on either side of the hour, which is a documented limit.
  const untilTheHour = HOUR_MS - Date.now() % HOUR_MS;
  if (replicaCount > 1 && untilTheHour < 90_000) await new Promise((resolve) => setTimeout(resolve, untilTheHour));

  await using stack = new AsyncDisposableStack();
  const sandbox = createSandbox({ flavour, mail: [] });
  const org = sandbox.organizationOf(KEY);
  const met = new Map<string, Fault[]>();
  const proxy = stack.use(
    await faultProxy(stack.use(listen(sandbox.fetch)).url, (body) => {
      const { text } = JSON.parse(body);
      const faults = met.get(text) ?? [];
      met.set(text, [...faults, faultFor(text, faults.length)]);
      return met.get(text)!.at(-1)!;
    }),
  );
  const replicas = await Promise.all(Array.from({ length: replicaCount }, async () => {
    const server = stack.use(await serveHttp(proxy, { env: { RELOOP_TIMEOUT_MS: "3000" } }));
    return stack.use(await connectHttp("2.x", server.url));
  }));

  const { id } = receive(org, org.mailboxes[0]!, { fromEmail: "ana@example.com" });
  const texts = Array.from({ length: MAILS }, (_, n) => `Mail ${n}`);
  const reported = new Set<string>();
  const queue = texts.entries();
  await Promise.all(Array.from({ length: AGENTS }, async () => {
    for (const [n, text] of queue) {
      const [tool, input] = n % 5 === 0 ? ["reply_to_message", { id, text }] : ["email_send", { ...MAIL, text }];
      // This agent retries every error, and sometimes a success that it thinks it missed.
      for (let attempt = 0; attempt < TRIES; attempt++) {
        const { error } = await pick(replicas, draw(text, attempt, "replica")).raw(tool, input);
        if (!error) reported.add(text);
        if (!error && draw(text, attempt, "missed") > 0.2) break;
      }
    }
  }));
  await proxy.drained();

  const copies = Map.groupBy(
    [...org.logs.values()].filter(({ status }) => status === "delivered"),
    (log) => log.textBody,
  );
  const wasClean = (text: string) => met.get(text)!.every((fault) => !MURKY_FAULTS.includes(fault as never));
  assert.deepEqual(texts.filter((text) => (copies.get(text)?.length ?? 0) > 1), [], "sent twice");
  assert.deepEqual([...reported].filter((text) => !copies.has(text)), [], "reported as sent, but not sent");
  assert.deepEqual(texts.filter((text) => wasClean(text) && !copies.has(text)), [], "met no fault, but not sent");
  assert.equal(new Set([...met.values()].flat()).size, 2 + CLEAN_FAULTS.length + MURKY_FAULTS.length);
  const unknown = texts.filter((text) => !reported.has(text));
  const arrived = unknown.filter((text) => copies.has(text)).length;
  console.log(
    `${flavour}: ${reported.size} reported as sent; ${unknown.length} ended as unknown, of which ${arrived} had arrived`,
  );
}

Deno.test("1,000 sends under faults, on a newer install through two replicas", () => storm("newer", 2));
Deno.test("1,000 sends under faults, on an older install through one process", () => storm("older", 1));
