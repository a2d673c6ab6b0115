// One account on an IMAP and an SMTP server, over TLS on loopback: a mock, or the real server in POSTERN_TEST_SERVER.
import { Buffer } from "node:buffer";
import { setTimeout as sleep } from "node:timers/promises";
import { makeCertificates } from "./mail_server/certificates.ts";
import { startCyrus } from "./mail_server/cyrus.ts";
import { startDovecot } from "./mail_server/dovecot.ts";
import { startMock } from "./mail_server/mock.ts";
import { connectOtherClient, fetchedMail, folderName, imapDate } from "./mail_server/other_client.ts";
import { PERSONALITIES, type Personality } from "./mail_server/personalities/mod.ts";
import { startProxy } from "./mail_server/proxy.ts";
import {
  ACCOUNT,
  FOLDERS,
  type MailServerOptions,
  PASSWORD,
  type Running,
  type Setup,
  SHARED,
} from "./mail_server/setup.ts";
import { type Accepted, startSmtp } from "./mail_server/smtp.ts";

export { ACCOUNT, type MailServerOptions, PASSWORD, SHARED };
export type MailServer = Awaited<ReturnType<typeof startMailServer>>;

export const SERVER_KIND = Deno.env.get("POSTERN_TEST_SERVER") || "mock";

const STARTERS: Record<string, (setup: Setup) => Promise<Running>> = {
  mock: startMock,
  dovecot: startDovecot,
  cyrus: startCyrus,
};

const SUBMISSION_TRACE = `Return-Path: <${ACCOUNT}>\r\n` +
  "Received: from [127.0.0.1] by mail.example.test with ESMTPSA id 1; Thu, 1 Jan 2026 00:00:00 +0000\r\n";

interface Placing {
  folder?: string;
  flags?: string[];
  /** When the server says that it arrived. */
  date?: Date | string;
}

export async function startMailServer(given: MailServerOptions = {}) {
  const { personality: name = Deno.env.get("POSTERN_TEST_PERSONALITY") } = given;
  if (name && !PERSONALITIES[name]) throw new Error(`The personalities are ${Object.keys(PERSONALITIES).join(", ")}.`);
  if (name && given.starttls) throw new Error("A personality takes TLS from the start.");
  const personality: Personality | undefined = name ? PERSONALITIES[name]!(() => other) : undefined;
  const options = { ...personality?.options, ...given };
  const nameOf = (folder: string) => folderName((!given.folders && personality?.names?.[folder]) || folder);
  const { kind = SERVER_KIND, starttls, certificateFor = "localhost", without = [], folders = FOLDERS } = options;
  const startImap = STARTERS[kind];
  if (!startImap) throw new Error(`POSTERN_TEST_SERVER must be one of ${Object.keys(STARTERS).join(", ")}.`);
  await using cleanUp = new AsyncDisposableStack();

  const directory = await Deno.makeTempDir({ prefix: "postern-mail-" });
  cleanUp.defer(() => Deno.remove(directory, { recursive: true }));
  const tls = makeCertificates(certificateFor);
  for (const [name, pem] of Object.entries(tls)) await Deno.writeTextFile(`${directory}/${name}.pem`, pem);

  const accepted: Accepted[] = [];
  const filings: Promise<unknown>[] = [];
  const hooks = { refusals: new Map<string, string>(), accept };
  const relay = await startSmtp(hooks, { disabledCommands: ["AUTH", "STARTTLS"] });
  cleanUp.defer(relay.stop);
  const imap = await startImap({ ...options, without, folders, tls, directory, relayPort: relay.port });
  cleanUp.defer(imap.stop);
  const { smtpPort = await startSubmission() } = imap;
  const other = await connectOtherClient(imap.imapPort, certificateFor, tls.ca, starttls);
  cleanUp.defer(other.close);
  cleanUp.defer(async () => void await Promise.all(filings));
  const proxy = personality && await startProxy(imap.imapPort, tls, personality);
  if (proxy) cleanUp.defer(proxy.stop);
  const imapPort = proxy?.port ?? imap.imapPort;

  async function startSubmission() {
    const smtp = await startSmtp(hooks, { key: tls.key, cert: tls.cert, secure: !starttls, size: options.maxSize });
    cleanUp.defer(smtp.stop);
    return smtp.port;
  }

  async function accept(submitted: Accepted) {
    const mail = { ...submitted, raw: personality?.submits?.(submitted.raw) ?? submitted.raw };
    accepted.push(mail);
    if (!options.filesSent) return;
    const folder = Object.keys(folders).find((name) => folders[name] === "\\Sent");
    const raw = mail.raw.startsWith("Received:") ? mail.raw : SUBMISSION_TRACE + mail.raw;
    const file = () => deliver(raw, { folder, flags: ["\\Seen"] });
    if (options.filingDelayMs) filings.push(sleep(options.filingDelayMs).then(file));
    else await file();
  }

  /** Puts a mail in a folder. Text goes as UTF-8, and any line ending will do. */
  async function deliver(mail: string | Uint8Array, { folder = "INBOX", flags = [], date = new Date() }: Placing = {}) {
    const literal = Buffer.from(mail).toString("latin1").replace(/\r?\n/g, "\r\n");
    const line = `APPEND ${nameOf(folder)} (${flags.join(" ")}) ${imapDate(new Date(date))}`;
    await other.inTurn((command) => command(line, literal));
  }

  const scheme = starttls ? "" : "s";
  const caFile = `${directory}/ca.pem`;
  const running = cleanUp.move();
  return {
    kind,
    imapPort,
    smtpPort,
    /** PEM texts, for a proxy that must look inside TLS. */
    tls,
    env: {
      POSTERN_ACCOUNT: ACCOUNT,
      POSTERN_PASSWORD: PASSWORD,
      POSTERN_IMAP_URL: `imap${scheme}://localhost:${imapPort}`,
      POSTERN_SMTP_URL: `smtp${scheme}://localhost:${smtpPort}`,
      POSTERN_CA_FILE: caFile,
    },
    /** Every permission flag that serving needs. */
    grants: [
      "--allow-env=RELOOP_*,POSTERN_*,MCP_*,HOST,PORT,LOG_LEVEL",
      `--allow-net=localhost:${imapPort},localhost:${smtpPort}`,
      `--allow-read=${caFile}`,
    ],
    deliver,
    /** The uid, flags and text of each mail in a folder, oldest first. */
    mailIn: (folder = "INBOX") =>
      other.inTurn(async (command) => {
        if (/^\* 0 EXISTS/m.test(await command(`EXAMINE ${nameOf(folder)}`))) return [];
        return fetchedMail(await command("FETCH 1:* (UID FLAGS BODY.PEEK[])"));
      }),
    /** Runs IMAP commands as another mail app would, and gives the last reply. */
    imap: (...lines: string[]) =>
      other.inTurn(async (command) => {
        let reply = "";
        for (const line of lines) reply = await command(line);
        return reply;
      }),
    /** Everything that SMTP has accepted, for any recipient. */
    outbox: () => [...accepted],
    /** Has SMTP refuse a recipient from now on. */
    refuse: (address: string, reply = "550 5.1.1 No such user") => void hooks.refusals.set(address, reply),
    [Symbol.asyncDispose]: () => running.disposeAsync(),
  };
}
