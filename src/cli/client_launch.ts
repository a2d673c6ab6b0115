// How a client is to start Postern: in the way that `setup` itself was started.
import { fileURLToPath } from "node:url";
import type { Config } from "../config/config.ts";
import { urlOf } from "../config/endpoint.ts";
import { readSetting, unwrapped } from "../config/parsers.ts";
import { settingsIn, twinName } from "../config/twins.ts";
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

/**
 * Names every account's servers, even a known provider's. The launcher would otherwise take them, and so its grants,
 * from the stored login, which the server can write.
 */
function serversOf({ accounts }: Config): Record<string, string> {
  return Object.fromEntries((accounts ?? []).flatMap(({ number, imap, smtp }) => [
    [twinName("POSTERN_IMAP_URL", number), urlOf("imap", imap)],
    ...smtp ? [[twinName("POSTERN_SMTP_URL", number), urlOf("smtp", smtp)]] : [],
  ]));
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
  return { command, args, env: { ...launcherCommand() && serversOf(loaded.config), ...env } };
}

/** A warning, when the start names a program that can vanish. */
export function cacheWarning({ command, args }: Launch): string | undefined {
  const [what, path, remedy] = command === "node"
    ? ["a Postern", args[0]!, "Install it with npm install -g"]
    : ["a Deno", command, "Install Deno, or Postern's npm package"];
  if (!CACHE.test(path)) return undefined;
  return `This names ${what} in a cache (${path}), and stops working when that is cleared. ${remedy}, and run setup again.`;
}
