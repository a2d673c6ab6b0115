import assert from "node:assert/strict";
import { createLogger, readConfig } from "../../mod.ts";
import { KEY } from "../support/calls.ts";

Deno.test("the defaults are the documented ones", () => {
  assert.deepEqual(JSON.parse(JSON.stringify(readConfig({ PORT: "", RELOOP_API_KEY: KEY }))), {
    baseUrl: "https://reloop.sh",
    timeoutMs: 30_000,
    transport: "stdio",
    host: "127.0.0.1",
    port: 3000,
    logLevel: "info",
    readOnly: false,
    draftsOnly: false,
    nativeScheduling: false,
    confirm: "strangers",
    maxSendsPerHour: 60,
  });
});

Deno.test("settings as people type them equal clean ones", () => {
  assert.deepEqual(
    readConfig({
      RELOOP_BASE_URL: '"HTTPS://Reloop.Example.com:443/"\r',
      HOST: "[::1]",
      POSTERN_READ_ONLY: " Yes ",
      POSTERN_CONFIRM: "'ALWAYS'",
      POSTERN_ALLOWED_RECIPIENTS: "A@Example.com; @example.org.,\n",
    }),
    readConfig({
      RELOOP_BASE_URL: "https://reloop.example.com",
      HOST: "::1",
      POSTERN_READ_ONLY: "true",
      POSTERN_CONFIRM: "always",
      POSTERN_ALLOWED_RECIPIENTS: "a@example.com,example.org",
    }),
  );
});

Deno.test("a bad setting is named, and no secret in it is repeated", () => {
  const bad = {
    RELOOP_BASE_URL: [
      "reloop.example.com",
      "ftp://a.example",
      "https://a.example/api",
      "https://u:hunter2@a.example",
      "https://a,b",
      KEY,
    ],
    RELOOP_TIMEOUT_MS: ["999", "600001", "30s"],
    MCP_TRANSPORT: ["sse"],
    HOST: ["localhost:3000", "a b"],
    PORT: ["65536", "-1"],
    MCP_ALLOWED_HOSTS: ["*"],
    MCP_ALLOWED_ORIGINS: ["*"],
    LOG_LEVEL: ["trace"],
    POSTERN_TOOLSETS: ["mail", ","],
    POSTERN_READ_ONLY: ["ture"],
    POSTERN_ALLOWED_RECIPIENTS: [",", "*.example.com", "ada", "ada @example.com", "Ada <a@example.com>"],
    POSTERN_NATIVE_SCHEDULING: ["2"],
    POSTERN_CONFIRM: ["sometimes"],
  };
  for (const [name, values] of Object.entries(bad)) {
    for (const value of values) {
      assert.throws(() => readConfig({ [name]: value }), {
        message: new RegExp(`^${name} must be (?!.*(hunter2|${KEY}))`),
      }, value);
    }
  }
});

Deno.test("the log is one JSON object a line, from its level up, without keys", () => {
  const lines: string[] = [];
  const logger = createLogger({ level: "warn", write: (line) => lines.push(line) });
  logger.info("quiet");
  logger.warn(`two\n${KEY}`, { nested: [{ header: `Bearer ${KEY}` }] });
  const { time: _, ...entry } = JSON.parse(lines.join("\n"));
  assert.deepEqual(entry, { level: "warn", message: "two\n[redacted]", nested: [{ header: "Bearer [redacted]" }] });
});

Deno.test("the guarded defaults hold wherever mail can be read", () => {
  const policyOf = (POSTERN_TOOLSETS?: string) => {
    const { confirm, maxSendsPerHour } = readConfig({ POSTERN_TOOLSETS });
    return [confirm, maxSendsPerHour];
  };
  assert.deepEqual([undefined, "inbox", "contacts,send,domains"].map(policyOf), [["strangers", 60], ["strangers", 60], [
    "risky",
    undefined,
  ]]);
});
