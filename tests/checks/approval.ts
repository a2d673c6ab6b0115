// deno-lint-ignore-file no-explicit-any
// A scripted model has the real Claude Code and Codex mail a stranger, and Postern's question is answered through each
// client's own protocol. Only a yes may deliver the mail.
import assert from "node:assert/strict";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { KEY, MAIL } from "../support/calls.ts";
import { listen, serveHttp, stdioLaunch } from "../support/processes.ts";
import {
  CLAUDE,
  codexAppServer,
  converse,
  type Env,
  output,
  save,
  throwawayHome,
  withRealClients,
} from "./real_clients.ts";
import { scriptedModel } from "./scripted_model.ts";

const PROMPT = "Send the mail.";
const SETTINGS = { POSTERN_CONFIRM: "strangers" };

type Postern = { url: string } | { command: string; args: string[]; env: Env };
type Answer = (message: string, schema: any) => object;

interface Client {
  /** Points the client at Postern and the model, and gives its environment. */
  prepare(postern: Postern, modelUrl: string, env: Env): Promise<Env>;
  /** Runs a turn in which `answer` stands for the person. */
  attend(env: Env, answer: Answer): Promise<void>;
  /** Ways to run a turn with nobody there. Each lets the tool be called, so that only Postern's question is left. */
  unattended: Record<string, (env: Env) => Promise<string>>;
}

const CLAUDE_ARGS = [CLAUDE, "--mcp-config", "mcp.json", "-p"];
const ALLOW_SEND = "--allowedTools=mcp__postern__email_send";

const claudeCode: Client = {
  async prepare(postern, modelUrl, env) {
    const server = "url" in postern ? { type: "http", ...postern, headers: { "x-api-key": KEY } } : postern;
    await save(`${env.HOME}/mcp.json`, JSON.stringify({ mcpServers: { postern: server } }));
    return { ...env, ANTHROPIC_BASE_URL: modelUrl, ANTHROPIC_API_KEY: "unused", ENABLE_TOOL_SEARCH: "false" };
  },
  async attend(env, answer) {
    const streams = ["--input-format=stream-json", "--output-format=stream-json", "--verbose"];
    await using claude = converse("node", [...CLAUDE_ARGS, ALLOW_SEND, ...streams], env);
    await claude.send({ type: "user", message: { role: "user", content: PROMPT } });
    while (true) {
      const { type, request_id, request } = await claude.next(({ type }) =>
        ["control_request", "result"].includes(type)
      );
      if (type === "result") return;
      assert.equal(request.subtype, "elicitation");
      const response = answer(request.message, request.requested_schema);
      await claude.send({ type: "control_response", response: { subtype: "success", request_id, response } });
    }
  },
  unattended: {
    "-p": (env) => output("node", [...CLAUDE_ARGS, PROMPT, ALLOW_SEND], env),
    "-p, dontAsk": (env) => output("node", [...CLAUDE_ARGS, PROMPT, ALLOW_SEND, "--permission-mode=dontAsk"], env),
  },
};

const codexExec = (...flags: string[]) => (env: Env) =>
  output("codex", ["exec", "--skip-git-repo-check", ...flags, PROMPT], env);

function toml(value: unknown): string {
  if (typeof value !== "object" || Array.isArray(value)) return JSON.stringify(value);
  return `{ ${Object.entries(value!).map(([name, member]) => `${name} = ${toml(member)}`).join(", ")} }`;
}

const codex: Client = {
  async prepare(postern, modelUrl, env) {
    const server = "url" in postern ? { ...postern, http_headers: { "x-api-key": KEY } } : postern;
    const config = {
      // By default Codex speaks a 2025 revision, on which a stateless server cannot ask.
      features: { mcp_2026_07_28: "url" in postern },
      model: "scripted",
      model_provider: "scripted",
      model_providers: { scripted: { name: "scripted", base_url: `${modelUrl}/v1` } },
      mcp_servers: { postern: { ...server, required: true, default_tools_approval_mode: "approve" } },
    };
    const lines = Object.entries(config).map(([name, value]) => `${name} = ${toml(value)}\n`);
    await save(`${env.HOME}/.codex/config.toml`, lines.join(""));
    return env;
  },
  async attend(env, answer) {
    await using codex = await codexAppServer(env);
    const { thread } = await codex.request("thread/start", {});
    await codex.request("turn/start", { threadId: thread.id, input: [{ type: "text", text: PROMPT }] });
    while (true) {
      const { id, method, params } = await codex.next(({ id, method }) =>
        id !== undefined || method === "turn/completed"
      );
      if (method === "turn/completed") return;
      assert.equal(method, "mcpServer/elicitation/request");
      await codex.send({ id, result: answer(params.message, params.requestedSchema) });
    }
  },
  unattended: {
    exec: codexExec(),
    "exec, full access": codexExec("--dangerously-bypass-approvals-and-sandbox"),
  },
};

const ANSWERS: Record<string, (field: string) => object> = {
  yes: (field) => ({ action: "accept", content: { [field]: true } }),
  no: (field) => ({ action: "accept", content: { [field]: false } }),
  decline: () => ({ action: "decline" }),
  // Some programs that drive a client accept every form in this way.
  "accept with nothing filled in": () => ({ action: "accept", content: {} }),
};

/** Runs one turn on a fresh sandbox, and gives whom each mail that left it was for, and what the model was told. */
async function outcomeOf(client: Client, transport: string, turn: (env: Env) => Promise<unknown>) {
  const sandbox = createSandbox();
  const { transmissions } = sandbox.organizationOf(KEY);
  const seeded = transmissions.length;
  await using reloop = listen(sandbox.fetch);
  await using model = scriptedModel("email_send", MAIL);
  await using hosted = transport === "http" ? await serveHttp(reloop, { env: SETTINGS }) : undefined;
  await using home = await throwawayHome();
  const postern = hosted ? { url: hosted.url } : { command: Deno.execPath(), ...stdioLaunch(reloop, SETTINGS) };
  const printed = await turn(await client.prepare(postern, model.url, home.env));
  assert.ok(model.told.length > 0, `The model got no result. ${printed ?? ""}`);
  return { delivered: transmissions.slice(seeded).map(({ envelope }) => envelope), told: model.told.at(-1)! };
}

async function checkAnswer(client: Client, transport: string, label: string) {
  const forms: { message: string; schema: any }[] = [];
  const { delivered, told } = await outcomeOf(client, transport, (env) =>
    client.attend(env, (message, schema) => {
      forms.push({ message, schema });
      return ANSWERS[label]!(Object.keys(schema.properties)[0]!);
    }));
  assert.equal(forms.length, 1, told);
  assert.deepEqual(delivered, label === "yes" ? [[MAIL.to]] : [], told);
  assert.match(told, label === "yes" ? /"status":"sent"/ : /blocked_by_policy/);
  const { message, schema: { properties, required } } = forms[0]!;
  for (const part of [MAIL.to, MAIL.subject, MAIL.text]) assert.ok(message.includes(part), message);
  assert.deepEqual(required, Object.keys(properties));
  assert.equal(properties[required[0]!].default ?? undefined, undefined);
}

await withRealClients(async () => {
  for (const transport of ["stdio", "http"]) {
    for (const [name, client] of Object.entries({ "claude-code": claudeCode, codex })) {
      for (const label of Object.keys(ANSWERS)) {
        await checkAnswer(client, transport, label);
        console.log(`${name} over ${transport}, ${label}: ${label === "yes" ? "one mail" : "no mail"}`);
      }
      for (const [label, turn] of Object.entries(client.unattended)) {
        const { delivered, told } = await outcomeOf(client, transport, turn);
        assert.deepEqual(delivered, [], told);
        // Any other refusal would mean that the question never reached the client.
        assert.match(told, /The client gave no approval/);
        console.log(`${name} over ${transport}, unattended (${label}): no mail`);
      }
    }
  }
});
