// The words by which a client can run this launcher again, going by how it was installed.
import { readFileSync, realpathSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve, sep } from "node:path";
import { VERSION } from "../../support/version.ts";
import process from "node:process";

/** The name of the npm package. */
export const PACKAGE = "@postern/mcp";

const INSTALLED_AT = `node_modules/${PACKAGE}`;

/** npx and npm's scripts put a `.bin` folder on the PATH, but only for as long as they run. */
function isOnPath(launcher: string, path: string): boolean {
  const folders = path.split(delimiter).filter((folder) => basename(folder) !== ".bin");
  // On Windows, npm keeps a global package beside its command, which is no link.
  const name = process.platform === "win32" ? join(INSTALLED_AT, "lib/launcher/main.js") : "postern";
  return folders.some((folder) => orNothing(() => realpathSync(join(folder, name))) === launcher);
}

/** The file that npm installed the package from, unless it came from a registry. */
function tarballOf(project: string): string | undefined {
  const lock = orNothing(() => JSON.parse(readFileSync(join(project, "node_modules/.package-lock.json"), "utf8")));
  const source: string = lock?.packages?.[INSTALLED_AT]?.resolved ?? "";
  return source.startsWith("file:") ? resolve(project, source.slice("file:".length)) : undefined;
}

function orNothing<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** On Windows, what npm installs is a script that only the shell can run. */
function throughShell(...words: string[]): string[] {
  return process.platform === "win32" ? ["cmd", "/c", ...words] : words;
}

/** The command for the launcher at this place, given the PATH. It names no place in a cache, which may be cleared. */
export function commandFor(launcher: string, path: string): string[] {
  if (isOnPath(launcher, path)) return throughShell("postern");
  const at = launcher.lastIndexOf(sep + join(INSTALLED_AT) + sep);
  if (at < 0) return ["node", launcher];
  const project = launcher.slice(0, at);
  const tarball = tarballOf(project);
  // The version is named, so that a program which holds mail passwords is never replaced unasked.
  if (!tarball) return throughShell("npx", "-y", `${PACKAGE}@${VERSION}`);
  return basename(dirname(project)) === "_npx" ? throughShell("npx", "-y", `file:${tarball}`) : ["node", launcher];
}
