import { isPlausibleKey } from "../support/redaction.ts";
import { type Config, readConfig, VARIABLES } from "../config/config.ts";
import { SettingError, unwrapped } from "../config/parsers.ts";
import type { Flags } from "./arguments.ts";
import { isGranted, missingGrant, needsOf } from "./grants.ts";

const FLAG_OF: Record<string, keyof Flags> = {
  MCP_TRANSPORT: "transport",
  HOST: "host",
  PORT: "port",
  POSTERN_TOOLSETS: "toolsets",
  POSTERN_READ_ONLY: "read-only",
};

function flagFor(variable: string, flags: Flags): string | undefined {
  const flag = FLAG_OF[variable];
  return flag && flags[flag]?.toString();
}

function configFrom(env: Record<string, string | undefined>, flags: Flags): Config {
  try {
    return readConfig(env);
  } catch (error) {
    if (!(error instanceof SettingError)) throw error;
    const naming = (variable: string): string =>
      flagFor(variable, flags) ? `--${FLAG_OF[variable]} (${variable})` : variable;
    throw new SettingError(error.message.replace(/^\w+/, naming));
  }
}

/** The settings from the flags and the environment. A variable that may not be read is an error, never unset. */
export function loadConfig(flags: Flags): Config {
  const env: Record<string, string | undefined> = {};
  const unreadable: string[] = [];
  for (const variable of VARIABLES) {
    if (flagFor(variable, flags)) env[variable] = flagFor(variable, flags);
    else if (isGranted({ name: "env", variable })) env[variable] = Deno.env.get(variable);
    else unreadable.push(variable);
  }
  const config = configFrom(env, flags);
  if (unreadable.length === 0) return config;
  const isGuess = unreadable.includes("RELOOP_BASE_URL") && !flags.sandbox;
  const caveat = isGuess ? " (if you set RELOOP_BASE_URL, with its host:port)" : "";
  throw new SettingError(missingGrant(needsOf(config, flags), unreadable) + caveat);
}

/** The key for stdio, from `RELOOP_API_KEY`. Its value is never repeated in an error. */
export function loadApiKey(config: Config, flags: Flags): string {
  const variable = "RELOOP_API_KEY";
  if (!isGranted({ name: "env", variable })) throw new SettingError(missingGrant(needsOf(config, flags), [variable]));
  const key = unwrapped(Deno.env.get(variable));
  if (isPlausibleKey(key)) return key;
  const problem = key ? "is not a Reloop API key, which is rl_ and then letters, digits, _ or -" : "is not set";
  throw new SettingError(`${variable} ${problem}. Create one in Reloop's dashboard, or try Postern with --sandbox.`);
}
