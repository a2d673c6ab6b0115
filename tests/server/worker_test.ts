import assert from "node:assert/strict";
import { PDFDocument } from "pdf-lib";
import { createLogger } from "../../mod.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { ThreadedReader } from "../../src/files/threaded_reader.ts";
import { localReader } from "../../src/files/mod.ts";
import { INBOX } from "../support/calls.ts";
import { connectHttp, ENV_GRANT, listen, MAIN, ROOT, spawn } from "../support/processes.ts";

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

Deno.test("jobs given at once each get their own result, and one that fails does not stop the rest", async () => {
  const reader = new ThreadedReader(createLogger({ level: "silent" }), () => true);
  const inputs = ["A", "B"].map((word) => ({ mail: { html: word + HEAVY }, attachments: [], inserts: [] }));
  const uncloneable = () => {};
  const failing = assert.rejects(reader.file(uncloneable as never, {}), { name: "DataCloneError" });
  const results = await Promise.all(inputs.map((input) => reader.body(input, {})));
  await failing;
  assert.deepEqual(results, await Promise.all(inputs.map((input) => localReader.body(input, {}))));
  await reader.close();
});

Deno.test("a Worker that dies, in a job or between two, is replaced", async () => {
  // It gives a job's text back. It fails on "now", and after its answer on "later".
  const source = `postMessage("ready");
    onmessage = ({ data: { body: { mail: { text } } } }) => {
      if (text.startsWith("now")) throw new Error("Now");
      postMessage({ result: text.trim() });
      if (text.startsWith("later")) setTimeout(() => Promise.reject(new Error("Later")));
    };`;
  const Real = Worker;
  const died = Promise.withResolvers();
  using _restore = { [Symbol.dispose]: () => void (globalThis.Worker = Real) };
  globalThis.Worker = class extends Real {
    constructor() {
      super(`data:text/javascript,${encodeURIComponent(source)}`, { type: "module" });
      this.addEventListener("error", died.resolve);
    }
  };
  const reader = new ThreadedReader(createLogger({ level: "silent" }), () => true);
  const read = (word: string) => reader.body({ mail: { text: word.padEnd(30_000) }, attachments: [], inserts: [] }, {});
  assert.equal(await read("later"), "later");
  await died.promise;
  assert.equal(await read("second"), "second");
  await assert.rejects(read("now"), /Worker stopped/);
  assert.equal(await read("third"), "third");
  await reader.close();
});
