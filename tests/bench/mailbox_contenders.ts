import { tmpdir } from "node:os";
import { ACCOUNT, type MailServer, PASSWORD } from "../support/mail_server.ts";
import { ENV_GRANT, execute, MAIN } from "../support/processes.ts";

type CallTool = (name: string, input: object) => Promise<string>;

export interface MailboxContender {
  name: string;
  /** Serves stdio, with IMAP on the given port of this machine. */
  launch(imapPort: number, server: MailServer): { command: string; args: string[]; env: Record<string, string> };
  /** The fewest calls that give the newest ten mails with their text. */
  newestTen(call: CallTool): Promise<string>;
}

/** Neither version checks for updates, or names any host but those in its settings. */
const PEERS = ["mcp-mail-server@1.2.1", "@codefuturist/email-mcp@0.2.0"];

export const POSTERN: MailboxContender = {
  name: "Postern",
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
};

/** Installs the two peers outside the project. */
export async function mailboxPeers(): Promise<MailboxContender[]> {
  const command = Deno.env.get("BENCH_NODE") ?? "node";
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
  }, {
    name: "email-mcp",
    launch: (imapPort, server) => ({
      command,
      args: [`${folder}/node_modules/@codefuturist/email-mcp/dist/main.js`, "stdio"],
      env: {
        ...common(server),
        MCP_EMAIL_ACCOUNT_NAME: "bench",
        MCP_EMAIL_ADDRESS: ACCOUNT,
        MCP_EMAIL_PASSWORD: PASSWORD,
        MCP_EMAIL_IMAP_HOST: "localhost",
        MCP_EMAIL_IMAP_PORT: `${imapPort}`,
        MCP_EMAIL_SMTP_HOST: "localhost",
        MCP_EMAIL_SMTP_PORT: `${server.smtpPort}`,
      },
    }),
    async newestTen(call) {
      const list = await call("list_emails", { account: "bench", pageSize: 10 });
      return call("get_emails", { account: "bench", ids: list.match(/(?<=^\[)\d+(?=\])/gm) });
    },
  }];
}
