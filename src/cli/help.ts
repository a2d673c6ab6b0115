import { GROUPS } from "../config/settings.ts";
import { FLAGS } from "./arguments.ts";
import { launcherCommand } from "./launched.ts";

const NAMES_A_LINE = 4;

const INTRO = `Postern lets an AI agent run email safely, on your own mailbox or on Reloop, as an MCP server.

Usage: ${launcherCommand() ? "postern" : "main.ts"} [COMMAND] [FLAGS]

Commands:
  (none)              Serve MCP. Over stdio this needs POSTERN_ACCOUNT, RELOOP_API_KEY or --sandbox
  login [ADDRESS]     Check a mailbox's password, or sign in by OAuth, and keep that in the state folder
  logout [ADDRESS]    Remove that mailbox's secret and index
  setup CLIENT        Print the configuration for claude-code, claude-desktop, cursor, codex, vscode or gemini
  doctor              Check the settings, the grants, the login and each service, changing nothing
  inspect FILE [ID]   Show what a model would get for an .eml file or an attachment, and what was removed
  grants              Print the Deno permission flags that serving needs, one a line`;

function variableLines(heading: string, names: string[]): string[] {
  return Array.from({ length: Math.ceil(names.length / NAMES_A_LINE) }, (_, line) => {
    const some = names.slice(line * NAMES_A_LINE, (line + 1) * NAMES_A_LINE);
    return `  ${(line === 0 ? heading : "").padEnd(14)}${some.join("  ")}`;
  });
}

/** What `--help` prints. */
export function help(): string {
  return [
    INTRO,
    "\nFlags:",
    ...FLAGS.map(([flag, about]) => `  --${flag.padEnd(18)}${about.split(". ")[0]!.replaceAll("`", "")}`),
    "\nVariables, which flags override:",
    ...Object.entries(GROUPS).flatMap(([heading, settings]) => variableLines(heading, Object.keys(settings))),
  ].join("\n");
}
