// Two replicas behind nginx serve one client while one of them is restarted. Uses the block in docs/hosting.md.
import assert from "node:assert/strict";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { KEY, MAIL } from "../support/calls.ts";
import { until } from "../support/harness.ts";
import { connectHttp, freePort, listen, ROOT, serveHttp, spawn, tempFolder } from "../support/processes.ts";

const MAILS = 1500;
const [front, ...ports] = [freePort(), freePort(), freePort()];

await using stack = new AsyncDisposableStack();
const sandbox = createSandbox({ mail: [] });
const upstream = stack.use(listen(sandbox.fetch));
const startReplica = async (port: number) => stack.use(await serveHttp(upstream, { port }));
const replicas = await Promise.all(ports.map(startReplica));

const { path } = stack.use(await tempFolder());
const documented = /```nginx\n(.*?)```/s.exec(await Deno.readTextFile(`${ROOT}docs/hosting.md`))![1]!;
const block = documented.replace(":8080", `:${front}`).replace(":3001", `:${ports[0]}`).replace(
  ":3002",
  `:${ports[1]}`,
);
const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`).join(
  " ",
);
await Deno.writeTextFile(
  `${path}/nginx.conf`,
  `daemon off; master_process off; pid nginx.pid; events {} http { access_log off; ${temporary} ${block} }`,
);
stack.use(spawn("nginx", ["-p", path, "-c", "nginx.conf", "-e", "stderr"]));
await until(() => fetch(`http://127.0.0.1:${front}/healthz`).then((response) => response.text(), () => false));

const t = stack.use(await connectHttp("2.x", `http://127.0.0.1:${front}/mcp`));
let started = 0;
let isBackInService = false;
const sending = Promise.all(Array.from({ length: 8 }, async () => {
  while (started < MAILS || !isBackInService) {
    const mail = { ...MAIL, text: `Mail ${started++}` };
    // The repeat usually reaches the other replica.
    assert.equal((await t.call("email_send", mail)).id, (await t.call("email_send", mail)).id);
  }
}));

await until(() => started > MAILS / 3);
replicas[0]!.child.kill("SIGTERM");
assert.equal((await replicas[0]!.finished).code, 0);
replicas.push(await startReplica(ports[0]!));
await until(() => isBackInService = replicas[2]!.stderr().includes("tool call"));
await sending;

assert.ok(replicas.every((replica) => replica.stderr().includes("tool call")));
assert.equal(sandbox.organizationOf(KEY).logs.size, started);
console.log(
  `${
    2 * started
  } calls through nginx with one replica restarted: none failed, and ${started} mails were each sent once`,
);
