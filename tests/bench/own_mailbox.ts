// Large files on an own mailbox, over both transports. It needs Dovecot, since the mock cannot hold this much mail.
import { Buffer } from "node:buffer";
import { randomBytes } from "node:crypto";
import MailComposer from "nodemailer/lib/mail-composer";
import { ACCOUNT, type MailServer, startMailServer } from "../support/mail_server.ts";
import { connectHttp, connectStdio, MAIN, ROOT, spawn } from "../support/processes.ts";
import { many } from "./flooder.ts";
import { largeWorkbook, longPdf, LOOPING_INVITATION, scannedPdf, SWELLING_DOCX, swellingPdf } from "./large_files.ts";
import { cpuMsOf, verdict } from "./load.ts";
import { CAP_MIB, pause, watchMemory } from "./watched.ts";

const TOKEN = "a-token-of-at-least-32-characters";
type Postern = Awaited<ReturnType<typeof connectStdio>>;
type Fields = ConstructorParameters<typeof MailComposer>[0];

interface Load {
  mails(): Promise<Fields[]> | Fields[];
  /** Gives how each call ended. */
  run(postern: Postern, ids: string[]): Promise<string[]>;
  /** How every call must end. */
  expected: RegExp;
}

const withFile = (filename: string, bytes: Uint8Array) => ({
  attachments: [{ filename, content: Buffer.from(bytes) }],
});

/** Tries again when told to, as an agent would. */
async function outcomeOf(postern: Postern, tool: string, input: object): Promise<string> {
  const { data, error } = await postern.raw(tool, input);
  if (error?.code !== "rate_limited") return error?.message ?? data.status ?? "read";
  await pause(1000 * error.retryAfterSeconds);
  return `${(await outcomeOf(postern, tool, input)).replace(" when asked again", "")} when asked again`;
}

const read = (postern: Postern, id: string) => outcomeOf(postern, "read_message", { id, attachmentId: "2" });
const forward = (postern: Postern, forwardId: string) => outcomeOf(postern, "email_send", { to: ACCOUNT, forwardId });
const readAll: Load["run"] = (postern, ids) => Promise.all(ids.map((id) => read(postern, id)));
const copies = (count: number, mail: Fields) =>
  Array.from({ length: count }, (_, n) => ({ ...mail, subject: `Copy ${n}` }));
const swellingFiles = async () => [
  ...Object.values(SWELLING_DOCX).map((make) => withFile("a.docx", make())),
  withFile("a.pdf", await swellingPdf()),
];

const LOADS: Record<string, Load> = {
  "twelve callers read one PDF of 20 MB": {
    mails: async () => [withFile("a.pdf", await scannedPdf(20))],
    run: (postern, [id]) => many(12, () => read(postern, id!)),
    expected: /^read$/,
  },
  "twelve callers read a PDF of 20 MB each": {
    mails: async () => copies(12, withFile("a.pdf", await scannedPdf(20))),
    run: readAll,
    expected: /^read/,
  },
  "the largest PDF is read": {
    mails: async () => [withFile("a.pdf", await scannedPdf(48))],
    run: readAll,
    expected: /^read$/,
  },
  "a text, a web page and an attached mail of 40 MB are read": {
    async mails() {
      const attached = await new MailComposer({ subject: "Inner", ...withFile("a.bin", randomBytes(29_000_000)) })
        .compile().build();
      return [
        withFile("a.csv", Buffer.alloc(40_000_000, "Berth,12,€240\n")),
        withFile("a.html", Buffer.alloc(40_000_000, "<p>Berth €240</p>\n")),
        { attachments: [{ filename: "a.eml", content: attached, contentType: "application/octet-stream" }] },
      ];
    },
    run: readAll,
    expected: /^read|larger than 12 MB/,
  },
  "small files that swell are read": { mails: swellingFiles, run: readAll, expected: /^read|cannot be read/ },
  "three workbooks of 300,000 rows are read": {
    mails: () => copies(3, withFile("a.xlsx", largeWorkbook(300_000))),
    run: readAll,
    expected: /^read/,
  },
  "four callers forward 25 MB each": {
    mails: () => copies(4, withFile("a.bin", randomBytes(24_990_000))),
    run: (postern, ids) => Promise.all(ids.map((id) => forward(postern, id))),
    expected: /^sent/,
  },
  "large PDFs are read and forwarded among files that swell": {
    mails: async () => [...copies(4, withFile("a.pdf", await scannedPdf(24))), ...await swellingFiles()],
    run: (postern, ids) => Promise.all(ids.map((id, n) => (n < 2 ? forward : read)(postern, id))),
    expected: /^sent|^read|cannot be read/,
  },
  "twenty callers read a mail of 2 MB": {
    mails: () => [{ text: "Some words on a line.\n".repeat(90_000) }],
    run: (postern, [id]) => many(20, () => outcomeOf(postern, "read_message", { id })),
    expected: /^read/,
  },
  "a mail of 30 MB of text is read": {
    mails: () => [{ text: `${"word ".repeat(14)}end\n`.repeat(400_000) }],
    run: (postern, [id]) => many(1, () => outcomeOf(postern, "read_message", { id })),
    expected: /^read/,
  },
  "every page of a PDF of 60 pages is read": {
    mails: async () => [withFile("a.pdf", await longPdf(60))],
    async run(postern, [id]) {
      const outcomes = [];
      for (let offset = 0; offset !== undefined; outcomes.push("read")) {
        offset = (await postern.call("read_message", { id, attachmentId: "2", offset })).nextOffset;
      }
      return outcomes;
    },
    expected: /^read$/,
  },
  "a digest shows ten invitations whose zone rule loops": {
    mails: () => copies(10, { icalEvent: { method: "REQUEST", content: LOOPING_INVITATION } }),
    run: async (postern) => (await postern.call("read_mailbox", { limit: 10 })).messages.map(() => "shown"),
    expected: /^shown$/,
  },
};

async function startPostern(server: MailServer, transport: string, stack: AsyncDisposableStack) {
  const env = { ...server.env, POSTERN_CONFIRM: "never", POSTERN_SAVE_SENT: "true" };
  const args = ["run", "-q", ...server.grants, "--allow-net=127.0.0.1:0", `--allow-read=${ROOT}src`, MAIN];
  if (transport === "stdio") return stack.use(await connectStdio("1.x", { args, env }));
  const hosted = { ...env, MCP_TRANSPORT: "http", PORT: "0", POSTERN_HTTP_TOKEN: TOKEN };
  const process = stack.use(spawn(Deno.execPath(), args, hosted));
  const url = (await process.logged(/"url":"([^"]+)"/))[1]!;
  return { ...stack.use(await connectHttp("1.x", url, { key: TOKEN })), pid: process.child.pid };
}

async function slowestPingDuring(work: Promise<unknown>, { client }: Postern) {
  let [isOver, slowest] = [false, 0];
  work.finally(() => isOver = true);
  while (!isOver) {
    const startedAt = performance.now();
    await client.ping().catch(() => {});
    slowest = Math.max(slowest, performance.now() - startedAt);
    await pause(20);
  }
  return Math.round(slowest);
}

/** Each load meets a fresh process on each transport. */
export async function ownMailbox(only = "") {
  for (const [name, load] of Object.entries(LOADS).filter(([name]) => name.includes(only))) {
    await using server = await startMailServer({ kind: "dovecot", maxSize: 50_000_000 });
    for (const fields of await load.mails()) {
      const mail = { from: "ana@example.com", to: ACCOUNT, subject: "File", text: "Here it is.", ...fields };
      await server.deliver(await new MailComposer(mail).compile().build());
    }
    for (const transport of ["stdio", "HTTP"]) {
      await using stack = new AsyncDisposableStack();
      await server.imap("SELECT Sent", "UID STORE 1:* +FLAGS (\\Deleted)", "CLOSE");
      const postern = await startPostern(server, transport, stack);
      const memory = stack.use(watchMemory(postern.pid));
      const { messages } = await postern.call("read_mailbox", { view: "brief", limit: 25 });
      const ids = messages.map(({ id }: { id: string }) => id).reverse();
      const [startedAt, cpuBefore] = [performance.now(), cpuMsOf(postern.pid)];
      const running = load.run(postern, ids).catch((error) => [String(error)]);
      const slowestPing = await slowestPingDuring(running, postern);
      const [outcomes, ms] = [await running, Math.round(performance.now() - startedAt)];
      const peak = await memory.peak();
      const cpu = peak > CAP_MIB ? "" : ` and ${cpuMsOf(postern.pid) - cpuBefore} ms of CPU`;
      const counts = [...Map.groupBy(outcomes, String)].map(([outcome, { length }]) => `${length} ${outcome}`);
      verdict(
        peak < CAP_MIB && outcomes.length > 0 && outcomes.every((outcome) => load.expected.test(outcome)),
        `${name}, over ${transport}: peak ${peak} MiB (under ${CAP_MIB}); ${ms} ms${cpu}; ` +
          `slowest ping ${slowestPing} ms; ${counts.join(", ")}`,
      );
    }
  }
}
