// Real Postern processes over stdio that share a state folder, and trials that kill them or run them side by side.
import { startTap } from "../imap/tap.ts";
import { type MailServer, startMailServer } from "../support/mail_server.ts";
import { connectStdio, ENV_GRANT, MAIN, tempFolder } from "../support/processes.ts";
import { type Fault, startFaultProxy } from "./fault_proxy.ts";
import { MAIL } from "./postern.ts";

export function launchOf(server: MailServer, env: Record<string, string>) {
  const state = env.POSTERN_STATE_DIR;
  const grants = [
    `--allow-read=${[server.env.POSTERN_CA_FILE, state].filter(Boolean)}`,
    ...state ? [`--allow-write=${state}`] : [],
  ];
  return {
    args: ["run", "-q", ENV_GRANT, "--allow-net=localhost", ...grants, MAIN],
    env: { ...server.env, POSTERN_CONFIRM: "never", POSTERN_MAX_SENDS_PER_HOUR: "1000000", ...env },
  };
}

export const startProcess = (server: MailServer, env: Record<string, string>) =>
  connectStdio("2.x", launchOf(server, env));

/** Each step of a send, as the SMTP fault or the IMAP command that marks it. `passes` lets the server act on it first. */
export const STEPS: Record<string, { smtp?: Fault; imap?: RegExp; passes?: boolean }> = {
  "looking in Sent": { imap: /^\S+ UID SEARCH/ },
  "connecting": { smtp: "down for a restart" },
  "naming the sender": { smtp: "drop before DATA" },
  "starting the data": { smtp: "drop at DATA" },
  "inside the body": { smtp: "drop inside the body" },
  "at the last line": { smtp: "drop before the last line" },
  "as the server accepts": { smtp: "drop after acceptance" },
  "before the copy is filed": { imap: /^\S+ SELECT "?Sent/ },
  "as the copy is filed": { imap: /^\S+ APPEND/, passes: true },
};

/** Kills a process at one step of a send, and repeats the call twice in a new one. */
export async function killAt(step: string, filesSent = false) {
  const { smtp, imap, passes } = STEPS[step]!;
  await using server = await startMailServer({ filesSent });
  await using folder = await tempFolder();
  const env = { POSTERN_STATE_DIR: folder.path, POSTERN_SAVE_SENT: filesSent ? "auto" : "true" };
  let wasKilled = false;
  const kill = () => {
    if (!wasKilled) Deno.kill(first.pid, "SIGKILL");
    wasKilled = true;
  };
  await using proxy = await startFaultProxy(server, () => smtp, kill);
  await using tap = await startTap(server);
  if (imap) tap.on(imap, { rewrite: (command) => (kill(), passes ? command : "") });
  await using first = await startProcess(server, { ...env, ...proxy.env, POSTERN_IMAP_URL: tap.url });
  await first.raw("email_send", MAIL).catch(() => {});

  await using second = await startProcess(server, env);
  const retries = [await second.raw("email_send", MAIL), await second.raw("email_send", MAIL)];
  const [told, toldAgain] = retries.map(({ data, error }) => error?.code ?? (data.duplicate ? "repeat" : "sent"));
  return {
    wasKilled,
    told,
    toldAgain,
    delivered: server.outbox().length,
    inSent: (await server.mailIn("Sent")).length,
  };
}

/** Has each of some processes send, or draft, the same mails at the same moment. */
export async function sendSideBySide(processes: number, mails: number, fields: object = {}, env = {}) {
  await using server = await startMailServer();
  await using folder = await tempFolder();
  await using running = new AsyncDisposableStack();
  const all = await Promise.all(
    Array.from(
      { length: processes },
      async () => running.use(await startProcess(server, { POSTERN_STATE_DIR: `${folder.path}/new`, ...env })),
    ),
  );
  const results = [];
  for (let start = 0; start < mails; start += 5) {
    const subjects = Array.from({ length: Math.min(5, mails - start) }, (_, n) => `Mail ${start + n}`);
    const calls = all.flatMap((one) =>
      subjects.map((subject) => one.raw("email_send", { ...MAIL, ...fields, subject }))
    );
    results.push(...await Promise.all(calls));
  }
  return {
    firsts: results.filter(({ data }) => data.duplicate === false).length,
    repeats: results.filter(({ data }) => data.duplicate === true).length,
    errors: [...new Set(results.flatMap(({ error }) => error?.code ?? []))],
    delivered: server.outbox().length,
    inSent: (await server.mailIn("Sent")).length,
    inDrafts: (await server.mailIn("Drafts")).length,
  };
}
