// Sends through a faulting SMTP proxy with an agent that retries everything.
//   deno run -A tests/bench/smtp_faults.ts [MAILS] [SEED] [PART OF A TRIAL'S NAME]
// With POSTERN_TEST_SERVER=dovecot it runs on the real server.
import { sendThroughFaults } from "../smtp/stubborn_agent.ts";
import { SERVER_KIND } from "../support/mail_server.ts";

const [mails = 1000, seed = 1] = Deno.args.map(Number);
const chosen = Deno.args[2] ?? "";

const TRIALS = {
  "one process, Postern files": { filesSent: false, restarts: false },
  "one process, provider files": { filesSent: true, restarts: false },
  "restart before each retry, Postern files": { filesSent: false, restarts: true },
  "restart before each retry, provider files": { filesSent: true, restarts: true },
};

const rows: Record<string, object> = {};
for (const [name, trial] of Object.entries(TRIALS)) {
  if (!name.includes(chosen)) continue;
  const row = rows[name] = await sendThroughFaults({ mails, seed, ...trial });
  // A mail whose acceptance was lost leaves no trace for a new process, unless the provider filed it.
  const mayDouble = trial.restarts && !trial.filesSent;
  if (row.falseSent + row.falseUnsent + (mayDouble ? 0 : row.duplicates) > 0) Deno.exitCode = 1;
}
console.log(`Server: ${SERVER_KIND}. Seed: ${seed}.`);
console.table(rows);
