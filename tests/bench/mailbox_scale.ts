// deno-lint-ignore-file no-explicit-any
// What the index costs on real Dovecot, at two sizes of mailbox. Argument: the larger size.
import { dirname } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { mail } from "../imap/mailbox.ts";
import { startTap } from "../imap/tap.ts";
import { startProcess } from "../smtp/processes.ts";
import { output, serverUser } from "../support/mail_server/daemon.ts";
import { ACCOUNT, type MailServer, startMailServer } from "../support/mail_server.ts";
import { tempFolder } from "../support/processes.ts";
import { rawOf, YEAR_FOLDERS, yearOfMail } from "../support/year_of_mail.ts";
import { cpuMsOf, median, memoryOf, verdict } from "./load.ts";

const COUNT = { folder: "all", view: "senders" };
const QUESTIONS: Record<string, object> = {
  "a sender": { from: "Jose Alvarez", view: "brief" },
  "counts by sender, of a month": { ...COUNT, since: "2025-09-21" },
  "counts by sender, of all": COUNT,
  "starred": { folder: "all", only: ["starred"], view: "brief" },
  "unanswered": { folder: "sent", only: ["unanswered"], since: "2025-10-01", view: "brief" },
};

/** Writes mails straight into the Maildir, in the order of their dates, and has Dovecot index them. */
async function storeAll(server: MailServer, mails: { folder: string; at: number; raw: string }[]) {
  const root = `${dirname(server.env.POSTERN_CA_FILE)}/mail`;
  const byFolder = Map.groupBy(mails, ({ folder }) => folder);
  for (const [folder, some] of byFolder) {
    await server.imap(`EXAMINE "${folder}"`);
    const place = folder === "INBOX" ? root : `${root}/.${folder.replaceAll("/", ".")}`;
    for (const [n, { at, raw }] of some.entries()) {
      const file = `${place}/cur/${Math.floor(at / 1000)}.M${n}.bench:2,${n % 500 === 0 ? "F" : ""}S`;
      Deno.writeTextFileSync(file, raw);
      Deno.utimeSync(file, new Date(at), new Date(at));
    }
  }
  const { isRoot, user, group } = await serverUser("nobody");
  if (isRoot) await output("chown", "-R", `${user}:${group}`, root);
  for (const folder of byFolder.keys()) await server.imap(`SELECT "${folder}"`, "SEARCH SINCE 1-Jan-2100");
}

/** What one call costs a process, and what it gives. */
async function costOf(postern: any, tool: string, input: object) {
  const [cpu, startedAt] = [cpuMsOf(postern.pid), performance.now()];
  const { data } = await postern.raw(tool, input);
  return { data, cpuMs: cpuMsOf(postern.pid) - cpu, ms: Math.round(performance.now() - startedAt) };
}

async function untilIdle(pid: number) {
  for (let before = 0; cpuMsOf(pid) > before + 20; await pause(300)) before = cpuMsOf(pid);
}

/** A first count, a digest while the filling goes on behind it, and the count again once the process is idle. */
async function fill(server: MailServer, env: Record<string, string>, size: number) {
  await using postern = await startProcess(server, env);
  await postern.call("read_mailbox", {});
  const [cpu, startedAt] = [cpuMsOf(postern.pid), performance.now()];
  let answer = await costOf(postern, "read_mailbox", COUNT);
  const firstAnswerMs = answer.ms;
  let digestMeanwhileMs;
  while (answer.data.total === undefined) {
    await pause(1000);
    digestMeanwhileMs = (await costOf(postern, "read_mailbox", {})).ms;
    await untilIdle(postern.pid);
    answer = await costOf(postern, "read_mailbox", COUNT);
  }
  if (answer.data.total !== size) throw new Error(`Counted ${answer.data.total} of ${size} mails`);
  return {
    firstAnswerMs,
    fillMs: Math.round(performance.now() - startedAt),
    cpuMsAMail: Number(((cpuMsOf(postern.pid) - cpu) / size).toFixed(3)),
    peakMiB: Math.round(memoryOf(postern.pid, "VmHWM")),
    digestMeanwhileMs,
  };
}

/** One question in a new process that has connected, as the median of five. */
async function afterRestart(server: MailServer, env: Record<string, string>, question: object) {
  await using tap = await startTap(server);
  const runs: Record<"commands" | "cpuMs" | "ms" | "connectingCpuMs", number>[] = [];
  for (let round = 0; round < 5; round++) {
    await using postern = await startProcess(server, { ...env, POSTERN_IMAP_URL: tap.url });
    const connecting = await costOf(postern, "list_mailboxes", {});
    tap.commands.length = 0;
    const { data, cpuMs, ms } = await costOf(postern, "read_mailbox", question);
    if (!data.total) throw new Error(`No whole answer: ${JSON.stringify(data)}`);
    runs.push({ commands: tap.commands.length, cpuMs, ms, connectingCpuMs: connecting.cpuMs });
  }
  const fields = ["commands", "cpuMs", "ms", "connectingCpuMs"] as const;
  return Object.fromEntries(fields.map((field) => [field, median(runs.map((run) => run[field]))])) as typeof runs[0];
}

async function atSize(size: number) {
  await using server = await startMailServer({ kind: "dovecot", folders: YEAR_FOLDERS });
  await storeAll(server, yearOfMail(size).map((one) => ({ ...one, raw: rawOf(one) })));
  // The first pass has Dovecot fill its own cache, as it has on a mailbox in use.
  const inMemory = await fill(server, {}, size).then(() => fill(server, {}, size));
  await using state = await tempFolder();
  const env = { POSTERN_STATE_DIR: state.path };
  const filling = await fill(server, env, size);
  const bytes = [...Deno.readDirSync(state.path)].map(({ name }) => Deno.statSync(`${state.path}/${name}`).size);
  const questions: Record<string, Awaited<ReturnType<typeof afterRestart>>> = {};
  for (const [name, question] of Object.entries(QUESTIONS)) questions[name] = await afterRestart(server, env, question);
  console.log(`\n${size} mails. The index takes ${Math.round(Math.max(...bytes) / 1e6)} MB.`);
  console.table({ "filling a file": filling, "filling memory": inMemory });
  console.table(questions);

  for (const [name, { commands, cpuMs }] of Object.entries(questions)) {
    verdict(commands <= 3 && cpuMs <= 300, `${name}: ${commands} commands, ${cpuMs} ms of CPU (at most 3 and 300)`);
  }
  verdict(filling.cpuMsAMail <= 0.25, `filling takes ${filling.cpuMsAMail} ms of CPU a mail (at most 0.25)`);
  verdict(filling.peakMiB <= 300, `filling peaks at ${filling.peakMiB} MiB (at most 300)`);
  return filling.fillMs;
}

/** A send to 20 strangers against a large Sent folder, and one page of a long thread. */
async function heavyUser(sent: number) {
  await using server = await startMailServer({ kind: "dovecot" });
  const at = (n: number) => Date.parse("2024-01-01") + n * 600_000;
  const ours = (n: number) => mail(`Note ${n}`, { From: ACCOUNT, To: `client${n % 3000}@example.com` });
  const turn = (n: number) =>
    mail(`Turn ${n}`, { References: n ? "<Turn0@example.com>" : undefined }, "A line of it.\n".repeat(2500));
  await storeAll(server, [
    ...Array.from({ length: sent }, (_, n) => ({ folder: "Sent", at: at(n), raw: ours(n) })),
    ...Array.from({ length: 500 }, (_, n) => ({ folder: "INBOX", at: at(n), raw: turn(n) })),
  ]);
  await using tap = await startTap(server);
  await using state = await tempFolder();
  const env = { POSTERN_STATE_DIR: state.path, POSTERN_IMAP_URL: tap.url, POSTERN_CONFIRM: "strangers" };
  await using postern = await startProcess(server, env);
  const check = async (name: string) => {
    const to = Array.from({ length: 20 }, (_, n) => `${name}${n}@example.org`);
    return (await costOf(postern, "email_send", { to, subject: "Hello", text: "Hello." })).ms;
  };
  const firstMs = await check("first");
  while ((await postern.call("read_mailbox", COUNT)).total === undefined);
  const laterMs = await check("later");
  if (server.outbox().length > 0) throw new Error("A stranger was taken for a correspondent");
  const { messages: [{ threadId }] } = await postern.call("read_mailbox", { limit: 1 });
  tap.bytes = 0;
  const { total } = await postern.call("read_mailbox", { threadId });
  console.log(`\n20 strangers against ${sent} sent mails: ${firstMs} ms at first, and ${laterMs} ms on the index.`);
  console.log(`A page of a thread of ${total} mails of 35 kB: ${tap.bytes} bytes.`);
}

export async function measureScale(size = 100_000) {
  const [small, large] = [await atSize(size / 10), await atSize(size)];
  verdict(large <= 12 * small, `ten times the mail fills in ${(large / small).toFixed(1)}x the time (at most 12x)`);
  await heavyUser(size / 2);
}

if (import.meta.main) await measureScale(...Deno.args.map(Number));
