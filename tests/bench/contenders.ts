import { tmpdir } from "node:os";
import type { Bundled } from "../support/bundled.ts";
import { KEY } from "../support/calls.ts";
import { ENV_GRANT, execute, MAIN, ROOT } from "../support/processes.ts";

export interface Contender {
  name: string;
  tool: string;
  /** Serves HTTP on a port, or stdio without one. */
  launch(port?: number): [command: string, args: string[], env: Record<string, string>];
}

const PEER = "resend-mcp@2.22.0";

/** The peer names no address when it listens, which would mean every interface. */
const PIN_TO_LOOPBACK = `import { Server } from "node:net";
const listen = Server.prototype.listen;
Server.prototype.listen = function (port, ...rest) { return listen.call(this, port, "127.0.0.1", ...rest); };`;

async function installPeer(node: string) {
  const { stdout } = await execute(node, ["--version"]);
  if (parseInt(stdout.slice(1)) < 22) {
    throw new Error(`${PEER} needs Node 22, not ${stdout.trim()}. Set BENCH_NODE to one.`);
  }
  const folder = `${tmpdir()}/postern-bench-peer`;
  const args = ["install", "--prefix", folder, "--ignore-scripts", "--silent", PEER];
  if (!(await new Deno.Command("npm", { args }).spawn().status).success) throw new Error(`Could not install ${PEER}`);
  return `${folder}/node_modules/resend-mcp/dist/index.js`;
}

export async function contenders(upstream: { host: string; url: string }, built: Bundled): Promise<Contender[]> {
  const node = Deno.env.get("BENCH_NODE") ?? "node";
  const peer = await installPeer(node);
  const onDeno = (port: number | undefined, entry: string[], httpArgs: string[]): ReturnType<Contender["launch"]> => [
    Deno.execPath(),
    [
      "run",
      "-q",
      ENV_GRANT,
      `--allow-net=${upstream.host}${port ? `,127.0.0.1:${port}` : ""}`,
      ...entry,
      ...port ? httpArgs : [],
    ],
    { RELOOP_BASE_URL: upstream.url, RELOOP_API_KEY: KEY },
  ];
  const preload = `--import=data:text/javascript,${encodeURIComponent(PIN_TO_LOOPBACK)}`;
  // Bundled as Postern is, so that neither gains by that.
  const bare = ["--no-config", `${built.path}/bare.js`];
  await execute(Deno.execPath(), ["bundle", "--minify", "--output", bare[1]!, "tests/bench/bare_server.ts"], {
    cwd: ROOT,
  });
  return [
    {
      name: "Postern, bundle",
      tool: "contacts_get",
      launch: (port) => onDeno(port, built.entry, ["--transport=http", `--port=${port}`]),
    },
    {
      name: "bare SDK",
      tool: "contacts_get",
      launch: (port) => onDeno(port, bare, [`${port}`]),
    },
    {
      name: "resend-mcp",
      tool: "get-contact",
      launch: (port) => [
        node,
        port ? [preload, peer, "--http", "--port", `${port}`] : [peer],
        { RESEND_API_KEY: "re_bench", RESEND_BASE_URL: upstream.url, RESEND_DASHBOARD_URL: upstream.url },
      ],
    },
    { name: "Postern, source", tool: "contacts_get", launch: () => onDeno(undefined, [MAIN], []) },
    {
      name: "Postern, launcher",
      tool: "contacts_get",
      launch: () => [node, [built.launcher], onDeno(undefined, [], [])[2]],
    },
  ];
}
