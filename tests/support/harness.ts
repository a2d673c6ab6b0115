// deno-lint-ignore-file no-explicit-any
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createHttpHandler, createLogger, readConfig, type Tool } from "../../mod.ts";
import { createSandbox, type Sandbox, type SandboxOptions } from "../../src/sandbox/mod.ts";
import { receive } from "../../src/sandbox/receive.ts";
import type { Incoming } from "../../src/sandbox/rows.ts";
import { callsThrough, KEY, UNATTENDED } from "./calls.ts";
import { jsonSchemaValidator } from "./validator.ts";

const FLAVOURS = ["older", "newer"] as const;

export interface Seen {
  route: string;
  query: Record<string, string>;
  headers: Headers;
  body: any;
  signal: AbortSignal;
}

type Override = (seen: Seen, pass: () => Promise<Response>) => unknown;

interface Options extends SandboxOptions {
  env?: Record<string, string>;
  key?: string;
  headers?: Record<string, string>;
  tools?: Tool[];
  /** Shares an upstream with another harness, as a replica would. */
  sandbox?: Sandbox;
  /** Makes the client one that can ask the person. */
  answer?: (question: string) => any;
  /** What else the client declares. */
  capabilities?: object;
  /** Uses the real network, for a base URL on loopback. */
  network?: boolean;
}

/** A real client, joined to the HTTP handler, in front of a sandbox whose replies a test can replace. */
export async function start(options: Options = {}) {
  const { env, key = KEY, headers, tools, answer, network, sandbox = createSandbox(options) } = options;
  const seen: Seen[] = [];
  const logs: string[] = [];
  const overrides: { pattern: RegExp; override: Override; times: number }[] = [];

  async function upstream(url: string, init: RequestInit) {
    const { pathname, searchParams } = new URL(url);
    const request: Seen = {
      route: `${init.method} ${pathname}`,
      query: Object.fromEntries(searchParams),
      headers: new Headers(init.headers),
      body: init.body instanceof FormData ? init.body : init.body && await new Response(init.body).json(),
      signal: init.signal!,
    };
    seen.push(request);
    const pass = () => sandbox.fetch(new Request(url, init));
    const match = overrides.findLast(({ pattern, times }) => times > 0 && pattern.test(request.route));
    if (!match) return pass();
    match.times--;
    const reply = await match.override(request, pass);
    return reply instanceof Response ? reply : Response.json(reply);
  }

  const usual = env?.POSTERN_ACCOUNT ? {} : UNATTENDED;
  const config = readConfig({ RELOOP_BASE_URL: "http://127.0.0.1:9", ...usual, ...env });
  const logger = createLogger({ level: "debug", write: (line) => logs.push(line) });
  const handler = createHttpHandler({ config, logger, tools, fetch: network ? undefined : upstream });

  async function connect(key: string) {
    const capabilities = { ...options.capabilities, ...answer && { elicitation: { form: {} } } };
    const client = new Client({ name: "test", version: "1" }, {
      capabilities,
      jsonSchemaValidator,
      versionNegotiation: { mode: "auto" },
    });
    if (answer) client.setRequestHandler("elicitation/create", ({ params }) => answer(params.message));
    await client.connect(
      new StreamableHTTPClientTransport(new URL("http://localhost/mcp"), {
        requestInit: { headers: { authorization: `Bearer ${key}`, ...headers } },
        fetch: (url, init) => handler.fetch(new Request(url, init)),
      }),
    );
    // Having listed the tools, the client checks each result against its output schema.
    await client.listTools();
    return { client, ...callsThrough(client) };
  }

  const org = sandbox.organizationOf(key);
  const sentBefore = new Set(org.logs.keys());
  return {
    ...await connect(key),
    connect,
    handler,
    sandbox,
    org,
    seen,
    logs,
    /** The upstream requests whose `METHOD /path` matches. */
    requests: (pattern: RegExp) => seen.filter(({ route }) => pattern.test(route)),
    /** Answers matching requests in the sandbox's place. */
    on: (pattern: RegExp, override: Override, times = Infinity) => void overrides.push({ pattern, override, times }),
    receive: (mail: Partial<Incoming>) => receive(org, org.mailboxes[0]!, { fromEmail: "ana@example.com", ...mail }),
    /** Everyone whom the mail server was told to deliver to, which the log does not show. */
    reached: () => org.transmissions.flatMap(({ envelope }) => envelope),
    /** The mail that really left since the start. */
    delivered: () => [...org.logs.values()].filter(({ id, status }) => status === "delivered" && !sentBefore.has(id)),
  };
}

export function reply(status: number, body: unknown, headers?: HeadersInit) {
  return () =>
    typeof body === "string" ? new Response(body, { status, headers }) : Response.json(body, { status, headers });
}

/** The upstream does the work, and its answer is lost. */
export async function dropReply(_seen: Seen, pass: () => Promise<Response>) {
  await pass();
  throw new TypeError("connection closed before message completed");
}

/** Runs a test against both flavours of Reloop. */
export function eachFlavour(name: string, test: (flavour: "older" | "newer") => Promise<void>) {
  for (const flavour of FLAVOURS) Deno.test(`${name} (${flavour})`, () => test(flavour));
}

export async function until(condition: () => unknown) {
  for (let tries = 0; !await condition(); tries++) {
    if (tries > 3000) throw new Error(`Never came true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}
