import { resolve } from "node:path";
import type { Caller } from "../backend/provider.ts";
import { type Config, readConfig } from "../config/config.ts";
import { readSetting, SettingError, unwrapped } from "../config/parsers.ts";
import { type Env, SETTINGS, valueOf } from "../config/settings.ts";
import { FURTHER_NUMBERS, settingsIn, twinName, twinsOf } from "../config/twins.ts";
import { localCaller } from "../server/mcp/callers.ts";
import { readLogins } from "../store/logins.ts";
import { unlessFailing } from "../support/errors.ts";
import { flagName, type Flags, flagValue } from "./arguments.ts";
import { missingGrant, type Needs, needsOf } from "./grants.ts";
import { type Wanted, withLogins } from "./logged_in.ts";
import { isGranted, readVariable } from "./permissions.ts";
import { isGrantedByName, keepsState, perUserFolder, requireApart } from "./state_folder.ts";

/** What the flags and the environment ask for. */
export interface Loaded {
  config: Config;
  /** The variables that have an effect, as they were typed, but with whole paths. */
  env: Env;
  needs: Needs;
}

function configFrom(env: Env, flags: Flags): Config {
  try {
    return readConfig(env);
  } catch (error) {
    if (!(error instanceof SettingError)) throw error;
    const setting = SETTINGS.find(({ name }) => error.message.startsWith(`${name} `));
    if (!setting || !flagValue(setting, flags)) throw error;
    throw new SettingError(error.message.replace(setting.name, `--${flagName(setting)} ($&)`));
  }
}

/** A client starts Postern in any folder, so a setting and its grant need the whole path. */
function withWholePaths(env: Env): Env {
  const paths = settingsIn(env).filter(({ name, access }) => access && unwrapped(env[name]));
  return {
    ...env,
    ...Object.fromEntries(paths.map(({ name, parse }) => [name, resolve(String(readSetting(name, env[name], parse)))])),
  };
}

/** Leaves out the settings of the mail service that is not used, and the folders that HTTP does not use. */
function inForce(env: Env, { accounts, transport }: Config, { sandbox }: Flags): Env {
  const unused: string[] = sandbox ? ["Reloop", "Own mailbox"] : [accounts ? "Reloop" : "Own mailbox"];
  if (transport === "http") {
    unused.push("POSTERN_ATTACH_DIR", "POSTERN_SAVE_DIR", ...accounts ? [] : ["POSTERN_STATE_DIR"]);
  }
  const used = settingsIn(env).filter(({ name, group }) =>
    unwrapped(env[name]) && !unused.includes(group) && !unused.includes(name)
  );
  return Object.fromEntries(used.map(({ name }) => [name, env[name]]));
}

/** The variables as they were given, before they are checked. */
export interface Variables {
  typed: Env;
  /** Those that Deno does not let Postern read. */
  unreadable: string[];
  /** The per-user state folder, where that may stand in for `POSTERN_STATE_DIR`. */
  perUser?: { path: string; variable: string };
  /** The state folder, if there is one. */
  folder?: string;
}

/**
 * Reads the flags and the environment, and adds what `login` has stored for the `accounts`. Without
 * `POSTERN_STATE_DIR`, a command that prepares a start supplies the per-user folder, and the start itself takes that
 * folder only when its flags name it.
 */
export function readVariables(flags: Flags, purpose: "to prepare" | "to run", accounts?: Wanted): Variables {
  const typed: Record<string, string | undefined> = {};
  const unreadable: string[] = [];
  const read = (name: string): void => {
    if (isGranted({ name: "env", variable: name })) typed[name] = readVariable(name);
    else unreadable.push(name);
  };
  for (const setting of SETTINGS) {
    typed[setting.name] = flagValue(setting, flags);
    if (typed[setting.name] === undefined) read(setting.name);
  }
  if (flags.sandbox) delete typed.POSTERN_ACCOUNT;
  for (const number of flags.sandbox ? [] : FURTHER_NUMBERS) {
    if (readVariable(twinName("POSTERN_ACCOUNT", number))) twinsOf(number).forEach(({ name }) => read(name));
  }
  const named = valueOf("POSTERN_STATE_DIR", typed);
  const usual = named || flags.sandbox ? undefined : perUserFolder();
  const perUser = usual && (purpose === "to prepare" || isGrantedByName(usual.path)) ? usual : undefined;
  const folder = named ? resolve(named) : perUser?.path;
  const mayAdd = accounts && folder && !flags.sandbox && isGranted({ name: "read", path: folder });
  return { typed: withWholePaths(mayAdd ? withLogins(typed, folder, accounts) : typed), unreadable, perUser, folder };
}

/** Checks the settings. One that may not be read stops the start, since it could be what keeps mail from leaving. */
export function loadSettings(
  flags: Flags,
  { typed, unreadable, perUser }: Variables = readVariables(flags, "to run", "those named"),
): Loaded {
  const given = configFrom(typed, flags);
  const supplied = keepsState(given, flags) ? perUser : undefined;
  const whole = supplied ? { ...typed, POSTERN_STATE_DIR: supplied.path } : typed;
  const config = supplied ? configFrom(whole, flags) : given;
  const env = inForce(whole, config, flags);
  const needs = { ...needsOf(config, env, flags), variables: supplied ? [supplied.variable] : [] };
  requireApart(config);
  if (unreadable.length === 0) return { config, env, needs };
  const isGuess = unreadable.includes("RELOOP_BASE_URL") && !flags.sandbox;
  throw new SettingError(
    missingGrant(needs, unreadable) + (isGuess ? " (if you set RELOOP_BASE_URL, with its host:port)" : ""),
  );
}

/** A start that names no account, by someone who has logged in, needs other advice than "log in". */
function refuseIfLoggedIn(folder: string | undefined): void {
  const logins = folder && isGranted({ name: "read", path: folder }) ? unlessFailing(() => readLogins(folder)) : [];
  if (!logins?.length) return;
  const addresses = logins.map(({ address }) => address).join(", ");
  throw new SettingError(
    `RELOOP_API_KEY is not set, and neither is POSTERN_ACCOUNT. Logged in: ${addresses}. ` +
      "A server takes only the addresses that it is given, so give one, or start it as setup says.",
  );
}

/** The one caller over stdio. */
export function loadCaller({ config, env }: Loaded, { sandbox }: Flags): Caller {
  if (!sandbox && !config.accounts && !env.RELOOP_API_KEY) refuseIfLoggedIn(config.stateDir);
  // Each process has a sandbox of its own, so none may take another's sends for its own. Any plausible key opens one.
  return localCaller(config, sandbox ? `rl_sandbox_${crypto.randomUUID()}` : valueOf("RELOOP_API_KEY", env));
}
