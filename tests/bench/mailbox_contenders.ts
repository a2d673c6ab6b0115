import { tmpdir } from "node:os";
import { JOBS } from "../imap/jobs.ts";
import type { Bundled } from "../support/bundled.ts";
import { ACCOUNT, type MailServer, PASSWORD } from "../support/mail_server.ts";
import { ENV_GRANT, execute, MAIN } from "../support/processes.ts";
import type { Mail } from "../support/year_of_mail.ts";
import { ACCOUNT_NAME, EMAIL_MCP_WAYS } from "./jobs_email_mcp.ts";
import { MAIL_SERVER_WAYS } from "./jobs_mail_server.ts";

export type CallTool = (name: string, input: object) => Promise<string>;
/** For each of the jobs, how to get its answer, or why no calls can. `mails` is only for what the person has open. */
export type Ways = Record<string, ((call: CallTool, mails: Mail[]) => Promise<unknown>) | { cannot: string }>;

export interface MailboxContender {
  name: string;
  /** Serves stdio, with IMAP on the given port of this machine. */
  launch(imapPort: number, server: MailServer): { command: string; args: string[]; env: Record<string, string> };
  /** The fewest calls that give the newest ten mails with their text. */
  newestTen(call: CallTool): Promise<string>;
  ways: Ways;
}

const NODE = Deno.env.get("BENCH_NODE") ?? "node";

/** Neither version checks for updates, or names any host but those in its settings. */
const PEERS = ["mcp-mail-server@1.2.1", "@codefuturist/email-mcp@0.2.0"];

/** An answer from an index that is still filling says so. Asking again counts as a call like any other. */
async function wholeAnswer(call: CallTool, name: string, input: object) {
  for (;;) {
    const answer = JSON.parse(await call(name, input));
    if (answer.atLeast === undefined) return answer;
  }
}

export const POSTERN: MailboxContender = {
  name: "Postern, source",
  launch: (imapPort, { env, smtpPort }) => ({
    command: Deno.execPath(),
    args: [
      "run",
      "-q",
      ENV_GRANT,
      `--allow-net=localhost:${imapPort},localhost:${smtpPort}`,
      `--allow-read=${env.POSTERN_CA_FILE}`,
      MAIN,
    ],
    env: { ...env, POSTERN_IMAP_URL: `imaps://localhost:${imapPort}` },
  }),
  newestTen: (call) => call("read_mailbox", {}),
  ways: Object.fromEntries(
    Object.entries(JOBS).map(([job, { ask }]) => [
      job,
      (call: CallTool, mails: Mail[]) => ask((name, input) => wholeAnswer(call, name, input), mails),
    ]),
  ),
};

/** Postern from the bundle, and the same through the launcher on Node. */
export function packaged({ entry, launcher }: Bundled): [MailboxContender, MailboxContender] {
  return [{
    ...POSTERN,
    name: "Postern, bundle",
    launch(imapPort, server) {
      const { args, ...rest } = POSTERN.launch(imapPort, server);
      return { ...rest, args: [...args.slice(0, -1), ...entry] };
    },
  }, {
    ...POSTERN,
    name: "Postern, launcher",
    launch: (imapPort, server) => ({ ...POSTERN.launch(imapPort, server), command: NODE, args: [launcher] }),
  }];
}

/** Installs the two peers outside the project. */
export async function mailboxPeers(): Promise<MailboxContender[]> {
  const command = NODE;
  const { stdout } = await execute(command, ["--version"]);
  if (parseInt(stdout.slice(1)) < 22) throw new Error(`A peer needs Node 22, not ${stdout.trim()}. Set BENCH_NODE.`);
  const folder = `${tmpdir()}/postern-bench-mailbox`;
  const args = ["install", "--prefix", folder, "--ignore-scripts", "--silent", ...PEERS];
  if (!(await new Deno.Command("npm", { args }).spawn().status).success) throw new Error(`Could not install ${PEERS}`);
  const common = ({ env }: MailServer) => ({ HOME: folder, NODE_EXTRA_CA_CERTS: env.POSTERN_CA_FILE });
  return [{
    name: "mcp-mail-server",
    launch: (imapPort, server) => ({
      command,
      args: [`${folder}/node_modules/mcp-mail-server/dist/index.js`],
      env: {
        ...common(server),
        IMAP_HOST: "localhost",
        IMAP_PORT: `${imapPort}`,
        IMAP_SECURE: "true",
        SMTP_HOST: "localhost",
        SMTP_PORT: `${server.smtpPort}`,
        SMTP_SECURE: "true",
        EMAIL_USER: ACCOUNT,
        EMAIL_PASS: PASSWORD,
      },
    }),
    newestTen: (call) => call("get_recent_messages", { limit: 10 }),
    ways: MAIL_SERVER_WAYS,
  }, {
    name: "email-mcp",
    launch: (imapPort, server) => ({
      command,
      args: [`${folder}/node_modules/@codefuturist/email-mcp/dist/main.js`, "stdio"],
      env: {
        ...common(server),
        MCP_EMAIL_ACCOUNT_NAME: ACCOUNT_NAME,
        MCP_EMAIL_ADDRESS: ACCOUNT,
        MCP_EMAIL_PASSWORD: PASSWORD,
        MCP_EMAIL_IMAP_HOST: "localhost",
        MCP_EMAIL_IMAP_PORT: `${imapPort}`,
        MCP_EMAIL_SMTP_HOST: "localhost",
        MCP_EMAIL_SMTP_PORT: `${server.smtpPort}`,
      },
    }),
    async newestTen(call) {
      const list = await call("list_emails", { account: ACCOUNT_NAME, pageSize: 10 });
      return call("get_emails", { account: ACCOUNT_NAME, ids: list.match(/(?<=^\[)\d+(?=\])/gm) });
    },
    ways: EMAIL_MCP_WAYS,
  }];
}
