// Where the per-user state folder is, and whether a state folder is safe to use.
import { realpathSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import process from "node:process";
import type { Config } from "../config/config.ts";
import { SettingError } from "../config/parsers.ts";
import { isInside } from "../support/paths.ts";
import type { Flags } from "./arguments.ts";
import { isGranted, readVariable } from "./permissions.ts";

/** The variables that may name the folder's parent, each with the rest of the path. The first that is set counts. */
const PLACES: [variable: string, rest: string][] = [
  ["XDG_STATE_HOME", "postern"],
  process.platform === "win32"
    ? ["LOCALAPPDATA", "postern"]
    : ["HOME", process.platform === "darwin" ? "Library/Application Support/postern" : ".local/state/postern"],
];

/** The platform's per-user folder for Postern, with the variable that tells it, where that may be read. */
export function perUserFolder(): { path: string; variable: string } | undefined {
  for (const [variable, rest] of PLACES) {
    const parent = readVariable(variable);
    if (parent && isAbsolute(parent) && !parent.includes(",")) return { path: join(parent, rest), variable };
  }
  return undefined;
}

/** Whether Deno was told to allow this very folder, as by the flags that `grants` prints, and not a wider place. */
export function isGrantedByName(path: string): boolean {
  return isGranted({ name: "write", path }) && !isGranted({ name: "write", path: dirname(path) });
}

/** A path with its links followed, as far as it exists and may be read. */
function realPathOf(path: string): string {
  try {
    return isGranted({ name: "read", path }) ? realpathSync(path) : path;
  } catch {
    return dirname(path) === path ? path : join(realPathOf(dirname(path)), path.slice(dirname(path).length));
  }
}

function overlap(one: string | undefined, other: string | undefined): boolean {
  const isNested = (one: string, other: string): boolean => isInside(one, other) || isInside(other, one);
  return Boolean(one && other && (isNested(one, other) || isNested(realPathOf(one), realPathOf(other))));
}

/** Throws when the model could attach or replace the state folder's files, or attach a file that it has saved. */
export function requireApart({ stateDir, attachDir, saveDir, transport }: Config): void {
  if (transport === "http") return;
  if (overlap(stateDir, attachDir)) {
    throw new SettingError(
      `POSTERN_ATTACH_DIR (${attachDir}) overlaps the state folder (${stateDir}), whose files must never be attached. ` +
        "Give it a folder of its own, or set POSTERN_STATE_DIR to another place.",
    );
  }
  if (overlap(stateDir, saveDir)) {
    throw new SettingError(
      `POSTERN_SAVE_DIR (${saveDir}) overlaps the state folder (${stateDir}). Give it one of its own.`,
    );
  }
  // Files are saved only at the top of their folder, so one that may be attached can lie below it.
  if (saveDir && attachDir && (isInside(attachDir, saveDir) || isInside(realPathOf(attachDir), realPathOf(saveDir)))) {
    throw new SettingError(
      `POSTERN_SAVE_DIR (${saveDir}) is in POSTERN_ATTACH_DIR (${attachDir}), so a mail's file could be saved and then ` +
        "passed on without a question. Give it a folder outside that one.",
    );
  }
}

/** What a person is told when {@linkcode lacksState}. */
export const NO_STATE = "There is no state folder, so another window or a restart can send a mail twice. " +
  "Run setup again, or set POSTERN_STATE_DIR to a path with no comma.";

/** Whether a server of this kind has use for a state folder. A sandbox ends with its process, and a host has many callers. */
export function keepsState({ accounts, transport }: Config, { sandbox }: Flags): boolean {
  return !sandbox && (accounts !== undefined || transport === "stdio");
}

/** Whether a server that should have a state folder has none. */
export function lacksState(config: Config, flags: Flags): boolean {
  return keepsState(config, flags) && !config.stateDir;
}
