// Sends with a state folder and an agent that retries everything: through a faulting SMTP proxy, with a kill -9 at
// each step, and from four processes at once.
//   deno run -A tests/bench/smtp_faults.ts [MAILS] [SEED] [PART OF A TRIAL'S NAME]
// With POSTERN_TEST_SERVER=dovecot it runs on the real server.
import { killAt, sendSideBySide, STEPS } from "../smtp/processes.ts";
import { sendThroughFaults } from "../smtp/stubborn_agent.ts";
import { SERVER_KIND } from "../support/mail_server.ts";
import { tempFolder } from "../support/processes.ts";

const [mails = 1000, seed = 1] = Deno.args.map(Number);
const isChosen = (name: string) => name.includes(Deno.args[2] ?? "");

const TRIALS = {
  "one process, Postern files": { filesSent: false, restarts: false },
  "one process, provider files": { filesSent: true, restarts: false },
  "restart before each retry, Postern files": { filesSent: false, restarts: true },
  "restart before each retry, provider files": { filesSent: true, restarts: true },
};

console.log(`Server: ${SERVER_KIND}. Seed: ${seed}.`);
const rows: Record<string, object> = {};
for (const [name, trial] of Object.entries(TRIALS).filter(([name]) => isChosen(name))) {
  await using folder = await tempFolder();
  const row = rows[name] = await sendThroughFaults({ mails, seed, ...trial, stateDir: folder.path });
  if (row.falseSent + row.falseUnsent + row.duplicates > 0) Deno.exitCode = 1;
}
console.table(rows);

if (isChosen("kill -9")) {
  const kills: Record<string, object> = {};
  for (const [step, { imap }] of Object.entries(STEPS)) {
    for (const filesSent of imap ? [false] : [false, true]) {
      const row = kills[`kill -9 ${step}, ${filesSent ? "provider" : "Postern"} files`] = await killAt(step, filesSent);
      if (!row.wasKilled || row.delivered > 1 || (row.told !== "conflict" && row.delivered !== 1)) Deno.exitCode = 1;
    }
  }
  console.table(kills);
}

if (isChosen("four processes")) {
  const row = await sendSideBySide(4, mails);
  if (row.delivered !== mails || row.firsts !== mails) Deno.exitCode = 1;
  console.table({ "four processes at once": row });
}
