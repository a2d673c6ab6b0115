// The Deno flags that a command line needs. The launcher runs this on Node, so that Deno has to start only once.
import { valueOf } from "../config/settings.ts";
import type { Flags } from "./arguments.ts";
import { loadSettings, readVariables } from "./environment.ts";
import { ENV_GRANT, grantFlags, readGrant, sourceGrant } from "./grants.ts";

/** Those of serving, or with the command `doctor` those of that. */
export function servingGrants(command: string | undefined, flags: Flags): string[] {
  const variables = readVariables(flags, "to prepare", command === "doctor" ? "all, if none is named" : "those named");
  // The zone needs no grant, and checking it takes Temporal, which Node lacks. The server checks it as it starts.
  const typed = { ...variables.typed, POSTERN_TIMEZONE: undefined };
  return grantFlags(loadSettings(flags, { ...variables, typed }).needs);
}

/** These commands read no mail. A login may name any CA file, and a domain's servers may be described on any host. */
function preparingGrants(command: string, flags: Flags): string[] {
  const { typed, folder, perUser } = readVariables(flags, "to prepare");
  // `login` refuses settings that the server could not run under, so it needs leave for the save folder too.
  const saveDir = command === "login" && valueOf("POSTERN_SAVE_DIR", typed);
  const written = command === "login" || command === "logout" ? [folder, saveDir].filter(Boolean) : [];
  return [
    [ENV_GRANT, ...perUser ? [perUser.variable] : []].join(","),
    "--allow-read",
    ...written.length > 0 ? [`--allow-write=${written.join(",")}`] : [],
    ...command === "login" || command === "setup" ? ["--allow-net"] : [],
  ];
}

/** The flags for a command line. Throws a `SettingError` for a setting that they cannot be worked out from. */
export function commandGrants([command, file]: string[], flags: Flags): string[] {
  const least = [ENV_GRANT, sourceGrant() ?? []].flat();
  if (flags.help || flags.version) return least;
  if (command === undefined || command === "doctor") return servingGrants(command, flags);
  if (["login", "logout", "setup", "grants"].includes(command)) return preparingGrants(command, flags);
  return command === "inspect" && file ? [...least, readGrant(file)] : least;
}
