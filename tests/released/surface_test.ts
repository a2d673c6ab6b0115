// What was released may be added to, and never renamed, removed or narrowed. Only ever add to these lists.
import assert from "node:assert/strict";
import * as library from "../../mod.ts";
import * as mail from "../../src/mail/mod.ts";
import manifest from "../../deno.json" with { type: "json" };
import type { JsonSchema } from "../../src/server/mcp/json_schema.ts";
import { start } from "../support/harness.ts";
import { runMain } from "../support/processes.ts";
import releasedTools from "./tools.json" with { type: "json" };

const BAD_SETTINGS = {
  RELOOP_BASE_URL: "no url",
  RELOOP_TIMEOUT_MS: "1",
  MCP_TRANSPORT: "post",
  HOST: "a b",
  PORT: "eighty",
  MCP_ALLOWED_HOSTS: "a b",
  MCP_ALLOWED_ORIGINS: "a b",
  LOG_LEVEL: "loud",
  POSTERN_TOOLSETS: "none",
  POSTERN_READ_ONLY: "maybe",
  POSTERN_ALLOWED_RECIPIENTS: "*",
  POSTERN_NATIVE_SCHEDULING: "maybe",
  POSTERN_CONFIRM: "maybe",
};

/** Fails unless every value that fits `released` fits `now` too, and every field of it is still there. */
function assertCovers(now: JsonSchema | undefined, released: JsonSchema, path: string) {
  assert.ok(now, `${path} is gone`);
  assert.equal(now.type, released.type, `${path} changed its type`);
  assert.deepEqual(now.default, released.default, `${path} changed its default`);
  for (const name of now.required ?? []) assert.ok(released.required?.includes(name), `${path}.${name} is required`);
  if (now.enum) assert.ok(released.enum?.every((choice) => now.enum!.includes(choice)), `${path} lost a choice`);
  for (const bound of ["minimum", "minItems"] as const) {
    assert.ok((now[bound] ?? -Infinity) <= (released[bound] ?? -Infinity), `${path} raised its ${bound}`);
  }
  for (const bound of ["maximum", "maxItems"] as const) {
    assert.ok((now[bound] ?? Infinity) >= (released[bound] ?? Infinity), `${path} lowered its ${bound}`);
  }
  if (released.items) assertCovers(now.items, released.items, `${path}[]`);
  for (const [name, field] of Object.entries(released.properties ?? {})) {
    assertCovers(now.properties?.[name], field, `${path}.${name}`);
  }
}

Deno.test("every released tool keeps its hints and fields", async () => {
  const { tools } = await (await start()).client.listTools();
  for (const [name, released] of Object.entries(releasedTools)) {
    const tool = tools.find((tool) => tool.name === name);
    assert.deepEqual(tool?.annotations, released.annotations, name);
    assertCovers(tool.inputSchema as JsonSchema, released.inputSchema, name);
    assertCovers(tool.outputSchema as JsonSchema, released.outputSchema, `${name}'s result`);
  }
});

Deno.test("every released entry point and export is there", () => {
  assert.partialDeepStrictEqual(manifest.exports, {
    ".": "./mod.ts",
    "./main": "./main.ts",
    "./mail": "./src/mail/mod.ts",
  });
  for (const name of "readConfig ToolError createLogger shapeMessage createHttpHandler defineTool tools".split(" ")) {
    assert.ok(name in library, name);
  }
  assert.equal(mail.shapeMessage, library.shapeMessage);
});

Deno.test("every released variable is still read", () => {
  for (const [name, value] of Object.entries(BAD_SETTINGS)) {
    assert.throws(() => library.readConfig({ [name]: value }), new RegExp(`${name} must be`));
  }
  assert.partialDeepStrictEqual(library.readConfig({}), { readOnly: false, port: 3000 });
});

Deno.test("every released flag and command is still taken", async () => {
  const flags = "--transport http --host 127.0.0.1 --port 4321 --toolsets inbox --read-only --sandbox --mail mail";
  const [grants, help, version] = await Promise.all([
    runMain(["grants", ...flags.split(" ")]),
    runMain(["-h"]),
    runMain(["--version"]),
  ]);
  assert.match(grants.stdout, /--allow-net=127.0.0.1:4321\n--allow-read=mail/);
  for (const word of ["setup", "doctor", "inspect", "grants", "--help"]) assert.ok(help.stdout.includes(word), word);
  assert.equal(version.stdout.trim(), manifest.version);
});
