import { parseArgs } from "node:util";
import { SettingError } from "../config/parsers.ts";

/** The flags of the command line. */
export interface Flags {
  transport?: string;
  host?: string;
  port?: string;
  toolsets?: string;
  "read-only"?: boolean;
  "drafts-only"?: boolean;
  sandbox?: boolean;
  mail?: string;
  help?: boolean;
  version?: boolean;
}

/** What `--help` prints. */
export const HELP = `Postern lets an AI agent run email safely on Reloop, as an MCP server.

Usage: main.ts [COMMAND] [FLAGS]

Commands:
  (none)              Serve MCP. Over stdio this needs RELOOP_API_KEY or --sandbox
  setup CLIENT        Print the configuration for claude-code, claude-desktop, cursor, codex or vscode
  doctor              Check the settings, the grants, the key and each service, changing nothing
  inspect FILE.eml    Show what a model would get for a mail, and what was removed
  grants              Print the Deno permission flags that serving needs, one a line

Flags:
  --transport NAME    stdio (the default) or http
  --host HOST         Address to listen on for http; 127.0.0.1 by default
  --port PORT         Port to listen on for http; 3000 by default
  --toolsets A,B      Offer only these of contacts, send, domains, inbox
  --read-only         Offer only tools that change nothing
  --sandbox           Use a built-in stand-in for Reloop: no account, and nothing real is sent
  --mail DIR          With --sandbox, fill inbox@sandbox.test from a folder of .eml files
  -h, --help          Print this
  --version           Print the version

Variables, which flags override:
  RELOOP_API_KEY  RELOOP_BASE_URL  RELOOP_TIMEOUT_MS
  POSTERN_ALLOWED_RECIPIENTS  POSTERN_CONFIRM  POSTERN_NATIVE_SCHEDULING  POSTERN_TOOLSETS  POSTERN_READ_ONLY
  MCP_TRANSPORT  MCP_ALLOWED_HOSTS  MCP_ALLOWED_ORIGINS  HOST  PORT  LOG_LEVEL`;

const OPTIONS = {
  transport: { type: "string" },
  host: { type: "string" },
  port: { type: "string" },
  toolsets: { type: "string" },
  "read-only": { type: "boolean" },
  "drafts-only": { type: "boolean" },
  sandbox: { type: "boolean" },
  mail: { type: "string" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean" },
} as const;

/** Splits the command line into words and flags. */
export function readArguments(args: string[]): { words: string[]; flags: Flags } {
  let parsed: { positionals: string[]; values: Flags };
  try {
    parsed = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    const [problem = ""] = (error as Error).message.split(/\.\s/);
    throw new SettingError(`${problem}. See --help.`);
  }
  const { positionals: words, values: flags } = parsed;
  // An empty flag is usually an unset shell variable, and --toolsets "" must not come to mean all of them.
  const empty = Object.entries(flags).find(([, value]) => typeof value === "string" && value.trim() === "");
  if (empty) throw new SettingError(`--${empty[0]} needs a value.`);
  if (flags.mail && !flags.sandbox) throw new SettingError("--mail works only with --sandbox.");
  return { words, flags };
}
