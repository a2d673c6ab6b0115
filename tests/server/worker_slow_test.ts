import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { PDFDocument } from "pdf-lib";
import { createLogger } from "../../mod.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { ReaderThread } from "../../src/files/reader_thread.ts";
import { ThreadedReader, type Threading } from "../../src/files/threaded_reader.ts";
import { localReader, type Reader } from "../../src/files/mod.ts";
import { calendar } from "../files/read.ts";
import { INBOX } from "../support/calls.ts";
import { until } from "../support/harness.ts";
import {
  connectHttp,
  ENV_GRANT,
  listen,
  MAIN,
  ROOT,
  runMain,
  spawn,
  stdioLaunch,
  toolRequest,
} from "../support/processes.ts";

const HEAVY = `<p>Seen</p><p hidden>Unseen</p><!-- ${"padding ".repeat(5000)} -->`;

const document = await PDFDocument.create();
document.addPage().drawText("Invoice 4417");
const files = [{ filename: "a.pdf", contentType: "application/pdf", bytes: await document.save() }];

/** Reads a long mail and a PDF, and tells whether a Worker was used. Every line on stderr must be Postern's own. */
async function usesWorker(flags: string[], entry: string) {
  await using upstream = listen(
    createSandbox({ mail: [{ fromEmail: "a@example.com", htmlBody: HEAVY, files }] }).fetch,
  );
  const args = ["run", "-q", ENV_GRANT, `--allow-net=${upstream.host},127.0.0.1:0`, ...flags, entry];
  const env = { RELOOP_BASE_URL: upstream.url, LOG_LEVEL: "debug", MCP_TRANSPORT: "http", PORT: "0" };
  await using server = spawn(Deno.execPath(), args, env);
  await using t = await connectHttp("2.x", (await server.logged(/"url":"([^"]+)"/))[1]!);
  assert.doesNotMatch(server.stderr(), /worker/);
  const [{ id, body, attachments }] = (await t.call("read_mailbox", { mailbox: INBOX })).messages;
  assert.match(body, /\nSeen\n<\/untrusted/);
  assert.match((await t.call("read_message", { id, attachmentId: attachments[0].id })).message.body, /Invoice 4417/);
  server.child.kill("SIGTERM");
  assert.equal((await server.finished).code, 0);
  const messages = server.stderr().trim().split("\n").map((line) => JSON.parse(line).message);
  assert.equal(messages.includes("worker could not start"), false);
  return messages.includes("worker started");
}

Deno.test("from a checkout, a Worker reads heavy mail only where all of the source may be read", async () => {
  assert.equal(await usesWorker([`--allow-read=${ROOT}src`], MAIN), true);
  assert.equal(await usesWorker([`--allow-read=${ROOT}src/server`], MAIN), false);
  assert.equal(await usesWorker([], MAIN), false);
});

Deno.test("from a URL, a Worker needs no grant of its own", async () => {
  await using source = listen(async ({ url }) => {
    const { pathname } = new URL(url);
    const type = pathname.endsWith(".json") ? "application/json" : "application/typescript";
    return new Response(await Deno.readFile(ROOT + pathname.slice(1)), { headers: { "content-type": type } });
  });
  // The config stands in for JSR, which writes the import map into the modules.
  const flags = [`--config=${ROOT}deno.json`, "--no-lock", `--reload=${source.url}`];
  assert.equal(await usesWorker(flags, `${source.url}/main.ts`), true);
});

Deno.test("over stdio, the printed grants start a Worker for a file, and older ones still read it", async () => {
  await using upstream = listen(
    createSandbox({ mail: [{ fromEmail: "a@example.com", htmlBody: HEAVY, files }] }).fetch,
  );
  const { env, args } = stdioLaunch(upstream, { LOG_LEVEL: "debug" });
  const printed = (await runMain(["grants"], env)).stdout.trim().split("\n");
  const starts = [
    [["run", "-q", "--no-prompt", ...printed, MAIN], /worker started/],
    [args, /Run Deno with --allow-read=\S+src to read them apart/],
  ] as const;
  for (const [args, logged] of starts) {
    await using server = spawn(Deno.execPath(), [...args], env);
    const input = server.child.stdin.getWriter();
    const answers = createInterface({ input: Readable.fromWeb(server.child.stdout as never) })[Symbol.asyncIterator]();
    const call = async (name: string, given: object) => {
      await input.write(new TextEncoder().encode(`${toolRequest(name, given).body}\n`));
      return JSON.parse((await answers.next()).value!).result.structuredContent;
    };
    const [{ id, attachments }] = (await call("read_mailbox", { mailbox: INBOX })).messages;
    await server.logged(/"tool call"/);
    assert.doesNotMatch(server.stderr(), logged);
    assert.match((await call("read_message", { id, attachmentId: attachments[0].id })).message.body, /Invoice 4417/);
    await input.close();
    assert.deepEqual([(await answers.next()).done, (await server.finished).code], [true, 0]);
    assert.match(server.stderr(), logged);
  }
});

function readerWith(threading: Partial<Threading> = {}) {
  const reader = new ThreadedReader(createLogger({ level: "silent" }), {
    mayRead: () => true,
    lightLength: 0,
    ...threading,
  });
  return Object.assign(reader, { [Symbol.asyncDispose]: () => reader.close() });
}

Deno.test("jobs given at once each get their own result, and one that fails or is cancelled stops no other", async () => {
  await using reader = readerWith();
  const inserts = [{ filename: "a.ics", contentType: "text/calendar", bytes: Buffer.from(calendar("SUMMARY:Tea")) }];
  const inputs = ["A", "B"].map((word) => ({ mail: { html: word + HEAVY }, attachments: [], inserts }));
  const uncloneable = () => {};
  const failing = assert.rejects(reader.file(files[0]!, { maxChars: uncloneable as never }), {
    name: "DataCloneError",
  });
  const cancelled = assert.rejects(reader.file(files[0]!, {}, AbortSignal.abort()), { name: "AbortError" });
  const bodiesBy = (one: Reader) => Promise.all(inputs.map(async (input) => (await one.body(input, {})).body));
  assert.deepEqual(await bodiesBy(reader), await bodiesBy(localReader));
  await Promise.all([failing, cancelled]);
  for (const _twice of [1, 2]) assert.equal((await reader.file(files[0]!, {})).body, "Invoice 4417");
});

Deno.test("a Worker that fails, hangs or fills its heap is replaced, and its job is flagged as not shown", async () => {
  // It gives a job's text back, unless that names a way to go wrong.
  const source = `import { parentPort } from "node:worker_threads";
    export function serveJobs() {
      parentPort.on("message", ({ job: { body: { mail: { text } } } }) => {
        if (text === "fail") process.exit(1);
        if (text === "swell") for (const kept = []; kept.length < 400;) kept.push(new Array(100_000).fill(0.5));
        if (text !== "hang") parentPort.postMessage({ body: text });
        if (text === "fail later") setTimeout(() => process.exit(1));
      });
      parentPort.postMessage("ready");
    }`;
  const threading: Partial<Threading> = { moduleUrl: `data:text/javascript,${encodeURIComponent(source)}` };
  const read = (reader: Reader, text: string) => reader.body({ mail: { text }, attachments: [], inserts: [] }, {});
  await Promise.all(["fail", "swell", "hang"].map(async (fault) => {
    await using reader = readerWith({ ...threading, jobMs: 3000 });
    const { body, suspected_injection } = await read(reader, fault);
    assert.match(body, /not shown because it takes too much/, fault);
    assert.ok(suspected_injection);
    assert.equal((await read(reader, "next")).body, "next");
  }));
  const idle = new ReaderThread(threading.moduleUrl);
  await idle.nextReport(60_000);
  idle.post({ body: { mail: { text: "fail later" }, attachments: [], inserts: [] }, options: {} });
  await until(() => idle.isOver);
  await idle.stop();
});
