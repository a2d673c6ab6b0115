import { createHash } from "node:crypto";
import { startMailServer } from "../support/mail_server.ts";
import { type Fault, FAULTS, startFaultProxy } from "./fault_proxy.ts";
import { MAIL, startPostern } from "./postern.ts";

const TRIES = 6;
const AT_ONCE = 6;

interface Trial {
  mails: number;
  seed: number;
  /** Whether the provider files its own Sent copy. */
  filesSent: boolean;
  /** Whether each retry goes to another Postern process, which shares only the state folder with the last. */
  restarts?: boolean;
  stateDir?: string;
}

/** Sends mails through a proxy that breaks half of all connections, as an agent that repeats every call. */
export async function sendThroughFaults({ mails, seed, filesSent, restarts, stateDir = "" }: Trial) {
  const kinds = Object.keys(FAULTS) as Fault[];
  const drawn: (Fault | undefined)[] = [];
  function drawFault() {
    const number = createHash("sha256").update(`${seed} ${drawn.length}`).digest().readUInt32BE();
    drawn.push(kinds[number % (2 * kinds.length)]);
    return drawn.at(-1);
  }

  await using server = await startMailServer({ filesSent });
  await using proxy = await startFaultProxy(server, drawFault);
  await using running = new AsyncDisposableStack();
  const env = {
    ...proxy.env,
    POSTERN_TIMEOUT_MS: "3000",
    POSTERN_MAX_SENDS_PER_HOUR: "1000000",
    POSTERN_STATE_DIR: stateDir,
  };
  const processes = await Promise.all(
    Array.from({ length: restarts ? TRIES : 1 }, async () => running.use(await startPostern(server, env))),
  );

  async function keepTrying(subject: string) {
    const results = [];
    for (let turn = 0; turn < TRIES && results.filter(({ error }) => !error).length < 2; turn++) {
      results.push(await processes[turn % processes.length]!.raw("email_send", { ...MAIL, subject }));
    }
    return {
      subject,
      toldSent: results.some(({ data }) => data.status === "sent"),
      toldUnsent: results.every(({ error }) => error?.fix.startsWith("Nothing was sent")),
    };
  }

  const outcomes: Awaited<ReturnType<typeof keepTrying>>[] = [];
  let started = 0;
  await Promise.all(Array.from({ length: AT_ONCE }, async () => {
    while (started < mails) outcomes.push(await keepTrying(`Mail ${started++}`));
  }));
  const tally = (list: { raw: string }[]) => Map.groupBy(list, ({ raw }) => /^Subject: (.*)\r/m.exec(raw)![1]);
  const [arrived, filed] = [tally(server.outbox()), tally(await server.mailIn("Sent"))];
  const unknown = outcomes.filter(({ toldSent, toldUnsent }) => !toldSent && !toldUnsent);
  return {
    mails,
    faults: drawn.filter(Boolean).length,
    arrived: arrived.size,
    duplicates: server.outbox().length - arrived.size,
    falseSent: outcomes.filter(({ subject, toldSent }) => toldSent && !arrived.has(subject)).length,
    falseUnsent: outcomes.filter(({ subject, toldUnsent }) => toldUnsent && arrived.has(subject)).length,
    unknown: unknown.length,
    unknownButArrived: unknown.filter(({ subject }) => arrived.has(subject)).length,
    notOnceInSent: outcomes.filter(({ subject, toldSent }) => toldSent && filed.get(subject)?.length !== 1).length,
  };
}
