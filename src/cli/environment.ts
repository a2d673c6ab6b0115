import { resolve } from "node:path";
import type { Caller } from "../backend/provider.ts";
import { BASIC_VARIABLES, type Config, readConfig, VARIABLES } from "../config/config.ts";
import { createProvider } from "../providers/mod.ts";
import { SettingError, unwrapped } from "../config/parsers.ts";
import type { Flags } from "./arguments.ts";
import { isGranted, missingGrant, needsOf } from "./grants.ts";

/** Any plausible key opens the sandbox; over stdio this one stands in. */
const SANDBOX_KEY = "rl_sandbox_0000000000000000";

const FLAG_OF: Record<string, keyof Flags> = {
  MCP_TRANSPORT: "transport",
  HOST: "host",
  PORT: "port",
  POSTERN_TOOLSETS: "toolsets",
  POSTERN_READ_ONLY: "read-only",
  POSTERN_DRAFTS_ONLY: "drafts-only",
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

/** A variable's value, where it is set and may be read. */
export function readVariable(variable: string): string | undefined {
  return isGranted({ name: "env", variable }) ? unwrapped(Deno.env.get(variable)) : undefined;
}

/**
 * The settings from the flags and the environment. A basic variable that may not be read is an error, never unset.
 * Any other gets only a caution, so that a grant which names just the basic ones still starts Postern.
 */
export function loadConfig(flags: Flags): Config {
  const env: Record<string, string | undefined> = {};
  const unreadable: string[] = [];
  for (const variable of VARIABLES) {
    if (flagFor(variable, flags)) env[variable] = flagFor(variable, flags);
    else if (isGranted({ name: "env", variable })) env[variable] = Deno.env.get(variable);
    else if ((BASIC_VARIABLES as readonly string[]).includes(variable)) unreadable.push(variable);
  }
  if (flags.sandbox) delete env.POSTERN_ACCOUNT;
  const config = configFrom(env, flags);
  // A client starts Postern in any folder, so the grant and the setting need the whole path.
  if (unreadable.length === 0) return { ...config, attachDir: config.attachDir && resolve(config.attachDir) };
  const isGuess = unreadable.includes("RELOOP_BASE_URL") && !flags.sandbox;
  const caveat = isGuess ? " (if you set RELOOP_BASE_URL, with its host:port)" : "";
  throw new SettingError(missingGrant(needsOf(config, flags), unreadable) + caveat);
}

/** The one caller over stdio, from the variable that holds the provider's secret. */
export function loadCaller(config: Config, flags: Flags): Caller {
  const provider = createProvider({ config });
  const { variable } = provider.secret;
  if (flags.sandbox) return provider.localCaller(SANDBOX_KEY);
  if (!isGranted({ name: "env", variable })) throw new SettingError(missingGrant(needsOf(config, flags), [variable]));
  return provider.localCaller(readVariable(variable));
}
