import { accessSync, chmodSync, constants } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";
import { SettingError } from "../../config/parsers.ts";
import { denoPackage } from "../platforms.ts";

function locate(): string {
  const name = denoPackage(`${process.platform}-${process.arch}`);
  try {
    return createRequire(import.meta.url).resolve(`${name}/deno${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    throw new SettingError(
      `Postern runs on Deno, and ${name} did not come with it. Install the npm package with its optional ` +
        "dependencies, or take the .mcpb for this system. Deno runs on macOS, Windows, and Linux with glibc.",
    );
  }
}

/** The Deno that came with the package, and never one from the PATH, which a project's folder may be on. */
export function findDeno(): string {
  const path = locate();
  try {
    accessSync(path, constants.X_OK);
  } catch {
    // Claude Desktop has unpacked every file of an .mcpb without the right to run it.
    chmodSync(path, 0o755);
  }
  return path;
}
