// What a person asks about a year of mail, put to each contender on real Dovecot: right or wrong, calls, tokens, time.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { encode } from "gpt-tokenizer";
import { isDeepStrictEqual } from "node:util";
import { JOBS, ZONE } from "../imap/jobs.ts";
import { startMailServer } from "../support/mail_server.ts";
import { cleanEnv } from "../support/processes.ts";
import { deliverAll, type Mail, YEAR_FOLDERS, yearOfMail } from "../support/year_of_mail.ts";
import { verdict } from "./load.ts";
import { type MailboxContender, mailboxPeers, POSTERN, type Ways } from "./mailbox_contenders.ts";

/** No agent goes on for longer over one question. */
const MOST_CALLS = 100;

interface Outcome {
  result: "right" | "wrong" | "cannot" | "failed";
  reason?: string;
  calls: number;
  tokens: number;
  ms: number;
}
type Outcomes = Record<string, Outcome>;

async function attempt(client: Client, way: Ways[string], mails: Mail[], truth: unknown): Promise<Outcome> {
  if ("cannot" in way) return { result: "cannot", reason: way.cannot, calls: 0, tokens: 0, ms: 0 };
  const texts: string[] = [];
  let [calls, ms] = [0, 0];
  async function call(name: string, input: object) {
    if (calls === MOST_CALLS) throw new Error(`stopped at ${MOST_CALLS} calls`);
    calls++;
    const askedAt = performance.now();
    const { content, isError } = await client.callTool({ name, arguments: { ...input } })
      .finally(() => ms += performance.now() - askedAt);
    const text = (content as { text: string }[]).map(({ text }) => text).join("\n");
    texts.push(text);
    if (isError) throw new Error(`${name}: ${text}`);
    return text;
  }
  const ending = await way(call, mails).then(
    (answer) => ({ result: isDeepStrictEqual(answer, truth) ? "right" : "wrong" } as const),
    (error) => ({ result: "failed", reason: String(error.message).slice(0, 200) } as const),
  );
  return { ...ending, calls, tokens: texts.reduce((sum, text) => sum + encode(text).length, 0), ms: Math.round(ms) };
}

/** One new process does all the jobs in turn. It has its own server, since the last job moves mail. */
async function doJobs({ launch, ways }: MailboxContender, mails: Mail[]) {
  await using server = await startMailServer({ kind: "dovecot", folders: YEAR_FOLDERS });
  await deliverAll(server, mails);
  // Postern gets no state folder, so its first wide question pays for filling the index.
  const { command, args, env } = launch(server.imapPort, server);
  const client = new Client({ name: "bench", version: "1" }, { capabilities: { elicitation: {} } });
  // The person says yes to the one question, which is about the clean-up.
  client.setRequestHandler(ElicitRequestSchema, () => ({ action: "accept", content: { proceed: true } }));
  await client.connect(
    new StdioClientTransport({ command, args, env: cleanEnv({ ...env, POSTERN_TIMEZONE: ZONE }), stderr: "ignore" }),
  );
  try {
    const outcomes: Outcomes = {};
    for (const [name, job] of Object.entries(JOBS)) {
      const way = ways[name];
      if (!way) throw new Error(`A contender has no way to do "${name}".`);
      outcomes[name] = await attempt(client, way, mails, job.truth(mails));
    }
    return outcomes;
  } finally {
    await client.close();
  }
}

const cell = ({ result, calls, tokens, ms }: Outcome) =>
  result === "cannot" ? result : `${result}, ${calls}, ${tokens}, ${ms}`;
const rightJobs = (outcomes: Outcomes) => Object.keys(JOBS).filter((job) => outcomes[job]!.result === "right");

function printTable(names: string[], all: Outcomes[]) {
  const row = (job: string) => Object.fromEntries(names.map((name, index) => [name, cell(all[index]![job]!)]));
  console.table(Object.fromEntries(Object.keys(JOBS).map((job) => [job, row(job)])));
  for (const [index, outcomes] of all.entries()) {
    const explained = Object.values(outcomes).filter(({ reason }) => reason);
    for (const [why, { length }] of Map.groupBy(explained, ({ result, reason }) => `${result}: ${reason}`)) {
      console.log(`${names[index]} (${length} of the jobs) ${why}`);
    }
  }
}

function judgeAlone(postern: Outcomes) {
  const jobs = Object.keys(JOBS);
  verdict(rightJobs(postern).length === jobs.length, `${rightJobs(postern).length} of ${jobs.length} jobs right`);
  const over = Object.entries(JOBS).filter(([job, { calls, tokens = Infinity }]) =>
    postern[job]!.calls > calls || postern[job]!.tokens > tokens
  );
  verdict(over.length === 0, `jobs over their calls or tokens: ${over.map(([job]) => job).join("; ") || "none"}`);
}

/** Only on the jobs that the peer gets right, since giving up costs nothing. Calls have their own targets. */
function judgeBeside(postern: Outcomes, peer: Outcomes, name: string) {
  const jobs = rightJobs(peer);
  const totals = (field: "calls" | "tokens" | "ms") =>
    [postern, peer].map((outcomes) => jobs.reduce((sum, job) => sum + outcomes[job]![field], 0)) as [number, number];
  const [calls, tokens, ms] = [totals("calls"), totals("tokens"), totals("ms")];
  const against = (pair: number[]) => pair.join(" against ");
  verdict(
    tokens[0] <= tokens[1],
    `the ${jobs.length} jobs that ${name} gets right: ${against(tokens)} tokens (no more), ` +
      `in ${against(calls)} calls and ${against(ms)} ms`,
  );
}

/** The first contender is Postern, which the verdicts are about. */
export async function compareJobs(contenders: MailboxContender[]): Promise<void> {
  const mails = yearOfMail();
  const all: Outcomes[] = [];
  for (const contender of contenders) all.push(await doJobs(contender, mails));
  const names = contenders.map(({ name }) => name);
  console.log(
    `A year of ${mails.length} mails, no added latency, one run, at most ${MOST_CALLS} calls a job. ` +
      "Each cell: the result, calls, tokens of the results, and ms.",
  );
  printTable(names, all);
  const [postern, ...peers] = all as [Outcomes, ...Outcomes[]];
  judgeAlone(postern);
  for (const [index, peer] of peers.entries()) judgeBeside(postern, peer, names[index + 1]!);
}

if (import.meta.main) await compareJobs([POSTERN, ...await mailboxPeers()]);
