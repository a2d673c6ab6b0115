import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { LAUNCHER } from "./launcher/command.ts";
import { output } from "./programs.ts";
import process from "node:process";

function denoBundle(...args: string[]): Promise<string> {
  return output(process.execPath, ["bundle", "--quiet", "--frozen-lockfile", ...args]);
}

/**
 * Writes the server and the launcher into a package's folder. The server is split, since a start would otherwise parse
 * every reader, and its Worker has an entry point of its own. The launcher stays readable, as it runs unconfined.
 */
export async function bundle(folder: string): Promise<void> {
  const entries = ["main.ts", "src/files/reader_worker.ts"];
  await denoBundle("--minify", "--code-splitting", "--outdir", join(folder, "lib/server"), ...entries);
  const launcher = join(folder, LAUNCHER);
  await denoBundle("--output", launcher, "src/packaging/launcher/main.ts");
  writeFileSync(launcher, `#!/usr/bin/env node\n${readFileSync(launcher, "utf8")}`);
}
