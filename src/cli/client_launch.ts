// How a client is to start Postern: in the way that `setup` itself was started.
import { fileURLToPath } from "node:url";
import { readSetting, unwrapped } from "../config/parsers.ts";
import { settingsIn } from "../config/twins.ts";
import { VERSION } from "../support/version.ts";
import { flagName, type Flags } from "./arguments.ts";
import type { Launch } from "./clients.ts";
import type { Loaded } from "./environment.ts";
import { grantFlags } from "./grants.ts";
import { launcherCommand } from "./launched.ts";

/** The folders in which npx, pnpm, yarn and bun keep what they have fetched for one run. */
const CACHE = /[\\/](?:_npx|dlx|dlx-\d+|bunx-[^\\/]+|\.cache|Caches)[\\/]/;

/** How `deno run` finds the entry point that has this URL, whatever project the client starts it in. */
export function entryArguments(mainUrl: string): string[] {
  return mainUrl.startsWith("file:") ? [fileURLToPath(mainUrl)] : ["--no-config", `jsr:@postern/mcp@${VERSION}/main`];
}

function onDeno({ needs }: Loaded, mainUrl: string): [string, ...string[]] {
  // The state folder is written out, so the server needs no variable to find it.
  const grants = grantFlags({ ...needs, variables: [] });
  // The whole path, since desktop programs do not have the shell's PATH, and npx puts Deno on none.
  return [Deno.execPath(), "run", "--no-prompt", ...grants, ...entryArguments(mainUrl)];
}

/** The launcher finds the per-user folder by itself, but not through XDG_STATE_HOME, which clients do not pass on. */
function findsStateFolder({ needs: { variables: [variable] } }: Loaded): boolean {
  return launcherCommand() !== undefined && variable !== undefined && variable !== "XDG_STATE_HOME";
}

/** A start with the settings in force now, so that a safety setting is not lost on the way into the client. */
export function launchOf(loaded: Loaded, flags: Flags, placeholders: Record<string, string>, mainUrl: string): Launch {
  const [command, ...args] = launcherCommand() ?? onDeno(loaded, mainUrl);
  args.push(...flags.sandbox ? ["--sandbox"] : [], ...flags.mail ? ["--mail", flags.mail] : []);
  const env = { ...placeholders };
  for (const setting of settingsIn(loaded.env)) {
    const { name, group, isSecret } = setting;
    const typed = unwrapped(loaded.env[name]);
    if (!typed || isSecret || group === "Serving" || group === "OAuth") continue;
    if (name === "POSTERN_STATE_DIR" && findsStateFolder(loaded)) continue;
    const value = readSetting(name, typed, setting.parse);
    if (!setting.flag) env[name] = typed;
    else if (value) args.push(`--${flagName(setting)}`, ...value === true ? [] : [String(value)]);
  }
  return { command, args, env };
}

/** A warning, when the start names a Deno that can vanish. */
export function cacheWarning({ command }: Launch): string | undefined {
  if (command !== Deno.execPath() || !CACHE.test(command)) return undefined;
  return `This names a Deno in a cache (${command}), and stops working when that is cleared. Install Deno and run ` +
    "setup again, or use Postern's npm package, which needs no path.";
}
