import { shellLine } from "./terminal.ts";

/** What the person has to fill in. */
export interface SecretPlace {
  /** What stands in the secret's place. */
  placeholder: string;
  /** Such as "key" or "password". */
  name: string;
}

/** How a client starts Postern. */
export interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
}

/** How a client reaches a hosted Postern. With OAuth there are no headers. */
export interface Hosted {
  url: string;
  headers?: Record<string, string>;
}

/** One MCP client's way of being configured. */
export interface ClientFormat {
  /** Where the output goes. */
  where: string;
  /** Whether the client asks the person for the secret, so that it stands in no file. */
  promptsForSecret?: boolean;
  local(name: string, launch: Launch, secret?: SecretPlace): string;
  /** Absent where a hosted server is added by its URL alone, in the client's own settings. */
  hosted?(name: string, server: Hosted, secret?: SecretPlace): string;
}

/** Codex gives a server ten seconds to start, which a first start on a slow machine can pass. */
const CODEX_STARTUP_SECONDS = 30;

function json(value: unknown): string {
  return JSON.stringify(value, null, 2);
}

function mcpServers(name: string, server: object): string {
  return json({ mcpServers: { [name]: server } });
}

/** JSON strings, numbers and lists of them are valid TOML. */
function toml(name: string, fields: object, subtable: string, entries: object = {}): string {
  const lines = (table: object): string[] =>
    Object.entries(table).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
  const nested = Object.keys(entries).length > 0 ? ["", `[mcp_servers.${name}.${subtable}]`, ...lines(entries)] : [];
  return [`[mcp_servers.${name}]`, ...lines(fields), ...nested].join("\n");
}

/** The server's name must come before --env and --header, which would take it for one more value. */
function claudeCode(...rest: string[]): string {
  return shellLine(["claude", "mcp", "add", "--scope", "user", ...rest]);
}

function vsCode(name: string, server: object, secret?: SecretPlace): string {
  if (!secret) return json({ servers: { [name]: server } });
  const inputs: object[] = [];
  // Each account has a password of its own, and so a question of its own.
  const asking = json(server).replace(
    new RegExp(`(?:"POSTERN_(\\d)_\\w+": ")?${secret.placeholder}`, "g"),
    (found, number) => {
      const id = `${name}-secret${number ? `-${number}` : ""}`;
      const description = `Postern: your ${secret.name}${number ? ` for account ${number}` : ""}`;
      inputs.push({ type: "promptString", id, description, password: true });
      return found.replace(secret.placeholder, () => `\${input:${id}}`);
    },
  );
  return json({ inputs, servers: { [name]: JSON.parse(asking) } });
}

/** The clients that `setup` knows, by name. */
export const CLIENTS: Record<string, ClientFormat> = {
  "claude-code": {
    where: "Run this in a shell.",
    local(name, { command, args, env }): string {
      const variables = Object.entries(env).flatMap((pair) => ["--env", pair.join("=")]);
      return claudeCode(name, ...variables, "--", command, ...args);
    },
    hosted(name, { url, headers = {} }): string {
      const flags = Object.entries(headers).flatMap((pair) => ["--header", pair.join(": ")]);
      return claudeCode("--transport", "http", name, url, ...flags);
    },
  },
  "claude-desktop": {
    where: "Merge this into claude_desktop_config.json (Settings, Developer, Edit Config).",
    local: mcpServers,
  },
  cursor: { where: "Merge this into ~/.cursor/mcp.json.", local: mcpServers, hosted: mcpServers },
  codex: {
    where: "Add this to ~/.codex/config.toml.",
    local: (name, { command, args, env }) =>
      toml(name, { command, args, startup_timeout_sec: CODEX_STARTUP_SECONDS }, "env", env),
    hosted: (name, { url, headers }) => toml(name, { url }, "http_headers", headers),
  },
  vscode: {
    where: 'Merge this into the file that the command "MCP: Open User Configuration" opens.',
    promptsForSecret: true,
    local: (name, launch, secret) => vsCode(name, { type: "stdio", ...launch }, secret),
    hosted: (name, server, secret) => vsCode(name, { type: "http", ...server }, secret),
  },
  gemini: {
    where: "Merge this into ~/.gemini/settings.json.",
    local: mcpServers,
    hosted: (name, { url, headers }) => mcpServers(name, { httpUrl: url, headers }),
  },
};
