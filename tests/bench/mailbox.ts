// An own mailbox beside two npm servers, on real Dovecot behind added latency. Arguments: mails, rounds, and
// `first-read` to stop after that.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListToolsResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { base64Part, mimeMail, multipart } from "../imap/mailbox.ts";
import { bundled } from "../support/bundled.ts";
import { type MailServer, startMailServer } from "../support/mail_server.ts";
import { cleanEnv } from "../support/processes.ts";
import { tokensOf } from "../support/tool_tokens.ts";
import { median, verdict } from "./load.ts";
import { type MailboxContender, mailboxPeers, packaged, POSTERN } from "./mailbox_contenders.ts";
import { compareJobs } from "./mailbox_jobs.ts";
import { measureScale } from "./mailbox_scale.ts";
import net from "node:net";

const [MAILS = 20_000, ROUNDS = 5] = Deno.args.map(Number);
const part = Deno.args[2];
const ROUND_TRIP_MS = 40;
const ATTACHMENT_BYTES = 10_000_000;
/** The older mail is this many mails, copied over and over by the server. */
const DISTINCT = 200;
const NEWEST = Array.from({ length: 10 }, (_, index) => `Order A${index}Z is ready`);

/** In turn plain text, text with HTML, and HTML alone. */
function content(opening: string, index: number) {
  const sentences = [
    `${opening}.`,
    ...Array(24).fill("The parcel leaves our warehouse on Monday and needs a signature."),
  ];
  const text = `Content-Type: text/plain; charset=utf-8\n\n${sentences.join("\n")}`;
  const rows = sentences.map((sentence) =>
    `<tr><td style="font:14px Arial;color:#222;padding:4px 24px">${sentence}</td></tr>`
  );
  const html = `Content-Type: text/html; charset=utf-8\n\n<table>\n${rows.join("\n")}\n</table>`;
  return [text, multipart("alternative", text, html), html][index % 3]!;
}

async function filledServer(mails: number) {
  const server = await startMailServer({ kind: "dovecot" });
  const older = mails - NEWEST.length;
  for (let index = 0; index < Math.min(DISTINCT, older); index++) {
    await server.deliver(mimeMail(`Notice ${index}`, content("An older notice", index)), { date: "2026-01-01" });
  }
  for (let count = DISTINCT; count < older; count *= 2) {
    await server.imap("SELECT INBOX", `COPY 1:${Math.min(count, older - count)} INBOX`);
  }
  for (const [index, opening] of NEWEST.entries()) {
    const body = content(opening, index);
    const file = () =>
      base64Part(
        "application/pdf",
        randomBytes(ATTACHMENT_BYTES),
        "Content-Disposition: attachment; filename=scan.pdf",
      );
    await server.deliver(mimeMail(`Delivery ${index}`, index % 5 === 2 ? multipart("mixed", body, file()) : body));
  }
  return server;
}

/** Holds every packet back for half a round trip each way, and counts the encrypted bytes that the client receives. */
async function slowLink(port: number) {
  const sockets = new Set<net.Socket>();
  let received = 0;
  const listener = net.createServer({ noDelay: true }, (client) => {
    const server = net.connect({ host: "127.0.0.1", port, noDelay: true });
    server.on("data", (chunk) => received += chunk.length);
    for (const [from, to] of [[client, server], [server, client]] as const) {
      sockets.add(from.on("error", () => {}));
      from.on("data", (chunk) => setTimeout(() => to.write(chunk), ROUND_TRIP_MS / 2));
      from.on("close", () => setTimeout(() => to.end(), ROUND_TRIP_MS / 2));
    }
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");
  return {
    port: (listener.address() as net.AddressInfo).port,
    received: () => received,
    [Symbol.dispose]() {
      for (const socket of sockets) socket.destroy();
      listener.close();
    },
  };
}

/** One new process: its start, and then its first read, connecting included. */
async function measure(contender: MailboxContender, server: MailServer) {
  using link = await slowLink(server.imapPort);
  const { command, args, env } = contender.launch(link.port, server);
  const client = new Client({ name: "bench", version: "1" });
  const spawnedAt = performance.now();
  await client.connect(new StdioClientTransport({ command, args, env: cleanEnv(env), stderr: "ignore" }));
  try {
    // The client's listTools would also compile the output schemas, which is not the server's time.
    const { tools } = await client.request({ method: "tools/list" }, ListToolsResultSchema);
    const askedAt = performance.now();
    const output = await contender.newestTen(async (name, input) => {
      const { content } = await client.callTool({ name, arguments: { ...input } });
      return (content as { text: string }[]).map(({ text }) => text).join("\n");
    });
    const readMs = performance.now() - askedAt;
    const shown = NEWEST.filter((opening) => output.includes(opening)).length;
    return { startMs: askedAt - spawnedAt, readMs, bytes: link.received(), shown, tokens: tokensOf(tools) };
  } finally {
    await client.close();
  }
}

type Figures = Awaited<ReturnType<typeof measure>>;

/** The medians for each contender, interleaved, after a round that fills the server's caches. */
async function compare(contenders: MailboxContender[], mails: number): Promise<Figures[]> {
  await using server = await filledServer(mails);
  const runs: Figures[][] = contenders.map(() => []);
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [index, contender] of contenders.entries()) runs[index]!.push(await measure(contender, server));
  }
  return runs.map(([first, ...rest]) => {
    const fields = Object.keys(first!) as (keyof Figures)[];
    return Object.fromEntries(
      fields.map((field) => [field, Math.round(median(rest.map((run) => run[field])))]),
    ) as Figures;
  });
}

await using built = await bundled();
const [bundle, launched] = packaged(built);
const others = await mailboxPeers();
const contenders = [bundle, launched, POSTERN, ...others];
const figures = await compare(contenders, MAILS);
const [postern, throughLauncher, fromSource, ...peers] = figures as [Figures, Figures, Figures, ...Figures[]];
console.log(
  `${MAILS} mails, ${ROUND_TRIP_MS} ms a round trip, medians of ${ROUNDS}. "shown" counts the ten mails' first sentences.`,
);
console.table(Object.fromEntries(contenders.map(({ name }, index) => [name, figures[index]])));

const ratio = (field: keyof Figures, of = postern) => of[field] / Math.min(...peers.map((peer) => peer[field]));
const ratios = (field: keyof Figures) =>
  `${ratio(field).toFixed(2)}x the faster peer; through the launcher ${ratio(field, throughLauncher).toFixed(2)}x, ` +
  `from source ${ratio(field, fromSource).toFixed(2)}x`;
verdict(postern.shown === NEWEST.length, `${postern.shown} of the newest ten shown with their text`);
verdict(ratio("readMs") <= 0.5, `newest ten (at most 0.5x): ${ratios("readMs")}`);
verdict(ratio("startMs") <= 0.6, `spawn to tools/list (at most 0.6x): ${ratios("startMs")}`);
verdict(postern.tokens <= 2200, `${postern.tokens} tokens of names, descriptions and input schemas (at most 2,200)`);

if (part !== "first-read") {
  const [small] = await compare([bundle], MAILS / 2) as [Figures];
  const [large] = await compare([bundle], MAILS * 5) as [Figures];
  verdict(large.bytes <= 69_000, `${large.bytes} bytes received on ${MAILS * 5} mails (at most 69,000)`);
  verdict(
    Math.abs(large.bytes / small.bytes - 1) <= 0.05,
    `${small.bytes} bytes on ${MAILS / 2} mails (the same within 5%)`,
  );
  await compareJobs([bundle, ...others]);
  await measureScale(MAILS * 5);
}
