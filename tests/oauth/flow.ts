import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { createLogger, readConfig, type Tool } from "../../mod.ts";
import { LIMITS } from "../../src/server/http/admission/limits.ts";
import { createHandler } from "../../src/server/http/handler.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { KEY } from "../support/calls.ts";
import { listen, toolRequest } from "../support/processes.ts";

type Fields = Record<string, string | undefined>;
type Upstream = ReturnType<typeof keyedUpstream>;

export const PUBLIC_URL = "https://postern.test";
export const SECRET = "a sealing secret that is only for tests";
export const CALLBACK = "http://127.0.0.1:8976/callback";
export const VERIFIER = "v".repeat(43);

export function formOf(fields: Fields) {
  return new URLSearchParams(
    Object.entries(fields).filter((entry): entry is [string, string] => entry[1] !== undefined),
  );
}

/** Submits the consent form as a browser would, and gives where the person is sent. */
export async function consentAt(url: URL | string, access = "send", key = KEY) {
  const page = await fetch(url);
  assert.match(await page.text(), /<form method="post">/);
  const response = await fetch(url, { method: "POST", body: formOf({ key, access }), redirect: "manual" });
  assert.equal(response.status, 303, await response.text());
  return new URL(response.headers.get("location")!);
}

/** A sandbox that takes only the keys in `valid`, and can be slow or down. */
export function keyedUpstream() {
  const sandbox = createSandbox();
  const upstream = {
    valid: new Set([KEY]),
    isDown: false,
    seen: [] as Headers[],
    /** Awaited before each answer. */
    delay(_key: string): unknown {
      return undefined;
    },
    async fetch(request: Request) {
      upstream.seen.push(request.headers);
      await upstream.delay(request.headers.get("x-api-key")!);
      if (upstream.isDown) return new Response("Down", { status: 502 });
      if (upstream.valid.has(request.headers.get("x-api-key")!)) return sandbox.fetch(request);
      return Response.json({ message: "Invalid API key" }, { status: 401 });
    },
  };
  return upstream;
}

function handlerFor(env: Fields, upstream: Upstream, tools?: Tool[], limits = LIMITS) {
  const logs: string[] = [];
  const handler = createHandler({
    config: readConfig({
      RELOOP_BASE_URL: "http://127.0.0.1:9",
      POSTERN_PUBLIC_URL: PUBLIC_URL,
      POSTERN_OAUTH_SECRET: SECRET,
      ...env,
    }),
    tools,
    logger: createLogger({ level: "debug", write: (line) => logs.push(line) }),
    fetch: (url, init) => upstream.fetch(new Request(url, init)),
  }, { limits });
  return { handler, upstream, logs };
}

/** A handler with OAuth on, and the steps of a sign-in at it. */
export function authority(env: Fields = {}, upstream = keyedUpstream(), tools?: Tool[]) {
  const server = handlerFor(env, upstream, tools);
  return { ...server, ...stepsAt(env.POSTERN_PUBLIC_URL ?? PUBLIC_URL, server.handler.fetch) };
}

/** The same, reached over a socket. */
export function servedAuthority(env: Fields = {}, upstream = keyedUpstream(), limits = LIMITS) {
  const server = handlerFor(env, upstream, undefined, limits);
  const socket = listen(server.handler.fetch);
  return { ...server, ...socket, ...stepsAt(socket.url, fetch) };
}

/** Each step of a sign-in by hand. Any field can be replaced, or left out as undefined. */
export function stepsAt(url: string, fetch: (request: Request) => Promise<Response>) {
  async function send(path: string, init?: RequestInit) {
    const response = await fetch(new Request(url + path, { redirect: "manual", ...init }));
    const { status, headers } = response;
    const text = await response.text();
    const json = headers.get("content-type")?.includes("json") ? JSON.parse(text) : undefined;
    return { status, headers, text, json, back: URL.parse(headers.get("location") ?? "")?.searchParams };
  }

  const register = (metadata: object = {}) =>
    send("/register", { method: "POST", body: JSON.stringify({ redirect_uris: [CALLBACK], ...metadata }) });

  /** The steps for one client, which is registered first unless its id is given. */
  async function client(known?: string) {
    const client_id: string = known ?? (await register()).json.client_id;
    const code_challenge = createHash("sha256").update(VERIFIER).digest("base64url");
    const usual = { client_id, redirect_uri: CALLBACK, response_type: "code", state: "a&b c" };
    const path = (query: Fields) =>
      `/authorize?${formOf({ ...usual, code_challenge, code_challenge_method: "S256", ...query })}`;
    const token = (fields: Fields) => send("/token", { method: "POST", body: formOf({ client_id, ...fields }) });
    const steps = {
      id: client_id,
      path,
      page: (query: Fields = {}) => send(path(query)),
      consent: (form: Fields = {}, query: Fields = {}, headers?: HeadersInit) =>
        send(path(query), { method: "POST", headers, body: formOf({ key: KEY, access: "send", ...form }) }),
      code: async (form?: Fields, query?: Fields) => (await steps.consent(form, query)).back!.get("code")!,
      redeem: (code: string, fields?: Fields) =>
        token({ grant_type: "authorization_code", code, code_verifier: VERIFIER, redirect_uri: CALLBACK, ...fields }),
      refresh: (refresh_token: string, fields?: Fields) =>
        token({ grant_type: "refresh_token", refresh_token, ...fields }),
      signIn: async (form?: Fields, query?: Fields) => (await steps.redeem(await steps.code(form, query))).json,
    };
    return steps;
  }

  function call(token: string, name = "list_domains", input = {}, headers: Record<string, string> = {}) {
    const request = toolRequest(name, input, { key: token });
    return send("/mcp", { ...request, headers: { ...request.headers, ...headers } });
  }

  return { send, register, client, call };
}

/** Sets the clock to another time until it is disposed of. */
export function clockAt(ms: number) {
  const Real = Date;
  globalThis.Date = class extends Real {
    constructor(value: number | string = ms) {
      super(value);
    }
    static override now = () => ms;
  } as DateConstructor;
  return { [Symbol.dispose]: () => void (globalThis.Date = Real) };
}
