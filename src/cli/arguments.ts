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
  url?: string;
  oauth?: boolean;
  help?: boolean;
  version?: boolean;
}

/** What `--help` prints. */
export const HELP = `Postern lets an AI agent run email safely, on your own mailbox or on Reloop, as an MCP server.

Usage: main.ts [COMMAND] [FLAGS]

Commands:
  (none)              Serve MCP. Over stdio this needs POSTERN_ACCOUNT, RELOOP_API_KEY or --sandbox
  setup CLIENT        Print the configuration for claude-code, claude-desktop, cursor, codex, vscode or gemini
  doctor              Check the settings, the grants, the login and each service, changing nothing
  inspect FILE        Show what a model would get for an .eml file or an attachment, and what was removed
  grants              Print the Deno permission flags that serving needs, one a line

Flags:
  --transport NAME    stdio (the default) or http
  --host HOST         Address to listen on for http; 127.0.0.1 by default
  --port PORT         Port to listen on for http; 3000 by default
  --toolsets A,B      Offer only these of contacts, send, domains, inbox
  --read-only         Offer only tools that change nothing
  --drafts-only       Save every send as a draft instead
  --sandbox           Use a built-in stand-in for Reloop: no account, and nothing real is sent
  --mail DIR          With --sandbox, fill inbox@sandbox.test from a folder of .eml files
  --url URL           With setup, configure the client for a hosted Postern
  --oauth             With --url, sign in through the browser rather than with a key
  -h, --help          Print this
  --version           Print the version

Variables, which flags override:
  Own mailbox   POSTERN_ACCOUNT  POSTERN_PASSWORD  POSTERN_LOGIN  POSTERN_IMAP_URL  POSTERN_SMTP_URL  POSTERN_ALIASES
                POSTERN_CA_FILE  POSTERN_SAVE_SENT  POSTERN_AUTHSERV_ID  POSTERN_TIMEOUT_MS  POSTERN_HTTP_TOKEN
  Reloop        RELOOP_API_KEY  RELOOP_BASE_URL  RELOOP_TIMEOUT_MS  POSTERN_NATIVE_SCHEDULING
  Safety        POSTERN_CONFIRM  POSTERN_ALLOWED_RECIPIENTS  POSTERN_MAX_SENDS_PER_HOUR  POSTERN_DRAFTS_ONLY
                POSTERN_READ_ONLY  POSTERN_TOOLSETS  POSTERN_ATTACH_DIR
  Serving       MCP_TRANSPORT  MCP_ALLOWED_HOSTS  MCP_ALLOWED_ORIGINS  HOST  PORT  LOG_LEVEL
                POSTERN_PUBLIC_URL  POSTERN_OAUTH_SECRET  POSTERN_OAUTH_REDIRECTS  POSTERN_OAUTH_ACCESS_SECONDS`;

const OPTIONS = {
  transport: { type: "string" },
  host: { type: "string" },
  port: { type: "string" },
  toolsets: { type: "string" },
  "read-only": { type: "boolean" },
  "drafts-only": { type: "boolean" },
  sandbox: { type: "boolean" },
  mail: { type: "string" },
  url: { type: "string" },
  oauth: { type: "boolean" },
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
  if ((flags.url || flags.oauth) && words[0] !== "setup") {
    throw new SettingError("--url and --oauth work only with setup.");
  }
  return { words, flags };
}
