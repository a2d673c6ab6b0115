import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { type Config, readConfig } from "../config/config.ts";
import { oneOf, readSetting, SettingError } from "../config/parsers.ts";
import { createProvider } from "../providers/mod.ts";
import { VERSION } from "../support/version.ts";
import type { Flags } from "./arguments.ts";
import { loadConfig } from "./environment.ts";
import { grantFlags, needsOf } from "./grants.ts";
import { shellLine } from "./terminal.ts";

/** How a client starts Postern. */
interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
}

function json(value: unknown): string {
  return JSON.stringify(value, null, 2);
}

/** JSON strings and lists of them are valid TOML. */
function toml({ command, args, env }: Launch): string {
  const lines = (table: object): string[] =>
    Object.entries(table).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
  const variables = Object.keys(env).length > 0 ? ["", "[mcp_servers.postern.env]", ...lines(env)] : [];
  return ["[mcp_servers.postern]", ...lines({ command, args }), ...variables].join("\n");
}

const CLIENTS: Record<string, { where: string; write(launch: Launch): string }> = {
  "claude-code": {
    where: "Run this in a shell.",
    write: ({ command, args, env }) => {
      // The name comes first, since --env would take it for one more variable.
      const variables = Object.entries(env).flatMap(([name, value]) => ["--env", `${name}=${value}`]);
      return shellLine(["claude", "mcp", "add", "postern", ...variables, "--", command, ...args]);
    },
  },
  "claude-desktop": {
    where: "Merge this into claude_desktop_config.json (Settings, Developer, Edit Config).",
    write: (postern) => json({ mcpServers: { postern } }),
  },
  cursor: { where: "Merge this into ~/.cursor/mcp.json.", write: (postern) => json({ mcpServers: { postern } }) },
  codex: { where: "Add this to ~/.codex/config.toml.", write: toml },
  vscode: {
    where: 'Merge this into the file that the command "MCP: Open User Configuration" opens.',
    write: (launch) => json({ servers: { postern: { type: "stdio", ...launch } } }),
  },
};

/** How `deno run` finds the entry point that has this URL, whatever project the client starts it in. */
export function entryArguments(mainUrl: string): string[] {
  return mainUrl.startsWith("file:") ? [fileURLToPath(mainUrl)] : ["--no-config", `jsr:@postern/mcp@${VERSION}/main`];
}

/** The settings in force now, so that a safety setting is not lost on the way into the client. */
function variablesOf(config: Config, { sandbox }: Flags): Record<string, string> {
  const usual = readConfig({});
  const provider = createProvider({ config });
  const variables = {
    ...sandbox ? {} : { [provider.secret.variable]: provider.secret.placeholder, ...provider.variables },
    POSTERN_ALLOWED_RECIPIENTS: config.allowedRecipients,
    POSTERN_CONFIRM: config.confirm !== usual.confirm && config.confirm,
  };
  return Object.fromEntries(
    Object.entries(variables).filter(([, value]) => value).map(([name, value]) => [name, String(value)]),
  );
}

/** Prints a client's configuration on stdout, and where it goes on stderr. */
export function setup(words: string[], flags: Flags, mainUrl: string): void {
  const names = Object.keys(CLIENTS);
  const typed = words.join("-").replace(/[\s_]+/g, "-").replace(/^vs-code$/i, "vscode");
  const name = readSetting("The client", typed, oneOf(names));
  if (!name) throw new SettingError(`setup needs a client: one of ${names.join(", ")}.`);
  const config = loadConfig(flags);
  if (config.transport === "http") {
    throw new SettingError("setup configures stdio. For HTTP, give the client the server's /mcp URL and a Bearer key.");
  }

  const mail = flags.mail && resolve(flags.mail);
  const needs = needsOf(config, { ...flags, mail });
  const args = [
    ...["run", "--no-prompt", ...grantFlags(needs), ...entryArguments(mainUrl)],
    ...flags.sandbox ? ["--sandbox"] : [],
    ...mail ? ["--mail", mail] : [],
    ...config.toolsets ? ["--toolsets", config.toolsets.join(",")] : [],
    ...config.readOnly ? ["--read-only"] : [],
  ];
  const { where, write } = CLIENTS[name]!;
  const { secret } = createProvider({ config });
  console.error(flags.sandbox ? where : `${where} Put your ${secret.name} in place of ${secret.placeholder}.`);
  // The whole path, since desktop programs do not have the shell's PATH, and npx puts Deno on none.
  console.log(write({ command: Deno.execPath(), args, env: variablesOf(config, flags) }));
}
