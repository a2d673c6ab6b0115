// The words by which a client can run this launcher again, going by how it was installed.
import { readFileSync, realpathSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve, sep } from "node:path";
import process from "node:process";
import { VERSION } from "../../support/version.ts";

/** The name of the npm package. */
export const PACKAGE = "@postern/mcp";

/** The launcher, from the top of a package. */
export const LAUNCHER = "lib/launcher/main.js";

const INSTALLED_AT = `node_modules/${PACKAGE}`;

/** npx and npm's scripts put a `.bin` folder on the PATH, but only for as long as they run. */
function isOnPath(launcher: string, path: string): boolean {
  const folders = path.split(delimiter).filter((folder) => basename(folder) !== ".bin");
  // On Windows, npm keeps a global package beside its command, which is no link.
  const name = process.platform === "win32" ? join(INSTALLED_AT, LAUNCHER) : "postern";
  return folders.some((folder) => orNothing(() => realpathSync(join(folder, name))) === launcher);
}

/** Where npm took the package from, as a URL or a `file:` path. A global install does not record it. */
function sourceOf(project: string): string | undefined {
  const lock = orNothing(() => JSON.parse(readFileSync(join(project, "node_modules/.package-lock.json"), "utf8")));
  return lock?.packages?.[INSTALLED_AT]?.resolved;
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

/** Without the prefix, npx would obey the `.npmrc` of whatever project the client is in, which can run code. */
function throughNpx(source: string): string[] {
  return throughShell("npx", "-y", "--prefix=/", source);
}

/** The command for the launcher at this place, given the PATH. It goes by name only where that name brought it here. */
export function commandFor(launcher: string, path: string): string[] {
  if (isOnPath(launcher, path)) return throughShell("postern");
  const [project] = launcher.split(sep + join(INSTALLED_AT) + sep) as [string];
  const source = sourceOf(project) ?? "";
  // The version is named, so that a program which holds mail passwords is never replaced unasked.
  if (/^https?:/.test(source) && source.endsWith(`/${PACKAGE}/-/mcp-${VERSION}.tgz`)) {
    return throughNpx(`${PACKAGE}@${VERSION}`);
  }
  const isFileInCache = source.startsWith("file:") && basename(dirname(project)) === "_npx";
  return isFileInCache ? throughNpx(`file:${resolve(project, source.slice("file:".length))}`) : ["node", launcher];
}
