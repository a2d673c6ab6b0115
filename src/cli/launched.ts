// What the launcher tells the Postern that it starts.
import { readVariable } from "./permissions.ts";

/** Holds, as a JSON list, the words by which a client can run the launcher. */
export const LAUNCHER_VARIABLE = "POSTERN_LAUNCHER";

/** The words that run the launcher, if that started this process. */
export function launcherCommand(): [string, ...string[]] | undefined {
  const words = readVariable(LAUNCHER_VARIABLE);
  return words ? JSON.parse(words) : undefined;
}
