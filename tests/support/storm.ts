import { createHash } from "node:crypto";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { sendDueMail } from "../../src/sandbox/routes/sending.ts";
import { MAIL } from "./calls.ts";
import { clockAt } from "./clock.ts";
import { CLEAN_FAULTS, faultProxy, MURKY_FAULTS, troubleFor } from "./fault_proxy.ts";
import { start } from "./harness.ts";
import { listen } from "./processes.ts";

export interface Setup {
  flavour: "older" | "newer";
  replicas: number;
}

export const SETUPS: Record<string, Setup> = {
  "a newer install through one process": { flavour: "newer", replicas: 1 },
  "a newer install through two replicas": { flavour: "newer", replicas: 2 },
  "an older install through one process": { flavour: "older", replicas: 1 },
};

/** What became of one mail. */
export interface Fate {
  kind: string;
  faults: string[];
  /** How often it was handed to the mail server. */
  copies: number;
  isReported: boolean;
  /** Whether Reloop itself logs every copy as failed. */
  isLoggedAsFailed: boolean;
}

const AGENTS = 12;
const BATCH = 100;
const ROUNDS = 3;
const TRIES_A_ROUND = 3;
/** Most batches cross a clock hour, and each ends within an hour of its start. */
const MINUTES_BETWEEN_ROUNDS = 23;
/** The ten kinds in turn. An alert shares its subject and recipient with every other alert. */
const KINDS = ["plain", "reply", "alert", "plain", "keyed", "reply", "alert", "plain", "plain", "rare"];
export const RARE_KINDS = ["template", "file", "scheduled"];

/** Depends only on its arguments, so that the order in which calls run does not change the faults. */
const draw = (...parts: unknown[]) => createHash("sha256").update(`${parts}`).digest().readUInt32BE() / 2 ** 32;
const pick = <T>(choices: readonly T[], at: number) => choices[Math.floor(at * choices.length)]!;

function faultFor(text: string, attempt: number) {
  const [chance, which] = [draw(text, attempt), draw(text, attempt, "which")];
  if (chance < 0.25) return pick(Object.keys(MURKY_FAULTS), which);
  return chance < 0.5 ? pick(Object.keys(CLEAN_FAULTS), which) : "none";
}

function jobFor(text: string, kind: string, t: Awaited<ReturnType<typeof start>>): [string, object] {
  if (kind === "reply") return ["reply_to_message", { id: t.receive({ subject: `About ${text}` }).id, text }];
  const extras: Record<string, object> = {
    alert: { subject: "Alert" },
    keyed: { idempotencyKey: `key of ${text}` },
    template: { template: { id: "tpl_welcome", variables: { name: text } } },
    file: { attachments: [{ filename: "note.txt", text }] },
    scheduled: { scheduledAt: new Date(Date.now() + 3_600_000).toISOString() },
  };
  return ["email_send", { ...MAIL, subject: `About ${text}`, text, ...extras[kind] }];
}

/**
 * Sends mails through a proxy that faults half of all attempts, by an agent that retries every error and a fifth of
 * its successes, at once and again later. A lone process also fails to read the log one time in twenty.
 */
export async function storm({ flavour, replicas: replicaCount }: Setup, size: number, seed = "postern") {
  await using stack = new AsyncDisposableStack();
  const clock = stack.use(clockAt("2026-09-01T10:30:00Z"));
  const sandbox = createSandbox({ flavour, mail: [], troubleFor });
  const met = new Map<string, string[]>();
  let looks = 0;
  const proxy = stack.use(
    await faultProxy(stack.use(listen(sandbox.fetch)).url, (route, body) => {
      if (/^GET .*(logs|sent)/.test(route)) return replicaCount === 1 && ++looks % 20 === 0 ? "502 before" : "none";
      const text = /^POST .*(send|reply)$/.test(route) && JSON.parse(body).text;
      const faults = met.get(text);
      faults?.push(faultFor(text, faults.length));
      return faults?.at(-1);
    }),
  );
  const env = { RELOOP_BASE_URL: `http://${proxy.host}`, LOG_LEVEL: "silent" };
  const replicas = await Promise.all(
    Array.from({ length: replicaCount }, () => start({ sandbox, env, network: true })),
  );
  const { org } = replicas[0]!;

  const kinds = new Map(Array.from({ length: size }, (_, n) => {
    const kind = KINDS[n % KINDS.length]!;
    return [`Mail ${seed} ${n}.`, kind === "rare" ? pick(RARE_KINDS, draw(seed, n)) : kind];
  }));
  const reported = new Set<string>();
  for (let first = 0; first < size; first += BATCH) {
    const batch = [...kinds].slice(first, first + BATCH);
    const open = new Map(batch.map(([text, kind]) => [text, jobFor(text, kind, replicas[0]!)]));
    for (const [text] of batch) met.set(text, []);
    for (let round = 0; round < ROUNDS; round++) {
      const queue = [...open].values();
      await Promise.all(Array.from({ length: AGENTS }, async () => {
        for (const [text, [tool, input]] of queue) {
          for (let attempt = 0; attempt < TRIES_A_ROUND; attempt++) {
            const chance = (what: string) => draw(text, round, attempt, what);
            const { error } = await pick(replicas, chance("replica")).raw(tool, input);
            if (!error) reported.add(text);
            if (!error && chance("missed") > 0.2) open.delete(text);
            if (!open.has(text) || chance("later") < 0.5) break;
          }
        }
      }));
      await proxy.drained();
      clock.advance(MINUTES_BETWEEN_ROUNDS);
    }
  }

  // A mail scheduled twice must show as two copies, and not be hidden by the sandbox's own block on duplicates.
  for (const waiting of org.scheduled.splice(0)) {
    org.lastSent.clear();
    org.scheduled.push({ ...waiting, sendAt: 0 });
    sendDueMail(org);
  }
  const logs = Map.groupBy(org.transmissions.map(({ logId }) => org.logs.get(logId)!), (log) => log.textBody);
  return [...kinds].map(([text, kind]): Fate => ({
    kind,
    faults: met.get(text)!,
    copies: logs.get(text)?.length ?? 0,
    isReported: reported.has(text),
    isLoggedAsFailed: logs.get(text)?.every(({ status }) => status === "failed") ?? false,
  }));
}

/** The cases that docs/retries.md leaves open: a second process, a key that Reloop lost, and a log that cannot tell. */
function isKnownGap({ kind, faults }: Fate, { replicas }: Setup) {
  const lostItsKey = faults.some((fault) => fault.startsWith("lost"));
  return replicas > 1 && lostItsKey && (faults.includes("late") || kind === "scheduled");
}

/** The figures of a storm. */
export function tally(fates: Fate[], setup: Setup) {
  const count = (holds: (fate: Fate) => unknown) => fates.filter(holds).length;
  const isClean = ({ faults }: Fate) => faults.every((fault) => !(fault in MURKY_FAULTS));
  return {
    sends: fates.length,
    arrived: count(({ copies }) => copies > 0),
    twice: count((fate) => fate.copies > 1 && !isKnownGap(fate, setup)),
    twiceInKnownGap: count((fate) => fate.copies > 1 && isKnownGap(fate, setup)),
    falselySent: count(({ copies, isReported }) => isReported && copies === 0),
    withheld: count((fate) => isClean(fate) && fate.faults.includes("none") && !fate.isReported),
    arrivedButUnknown: count((fate) => fate.copies > 0 && !fate.isReported && !fate.isLoggedAsFailed),
    loggedAsFailed: count(({ isLoggedAsFailed }) => isLoggedAsFailed),
    neverArrived: count(({ copies }) => copies === 0),
  };
}
