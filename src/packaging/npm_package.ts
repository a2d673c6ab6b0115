import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { VERSION } from "../support/version.ts";
import { bundle } from "./bundle.ts";
import { LAUNCHER, PACKAGE } from "./launcher/command.ts";
import { bundledLicences } from "./licences.ts";
import { DESCRIPTION } from "./listing.ts";
import { DENO_VERSION, denoPackage, PLATFORMS } from "./platforms.ts";
import { json, output, ROOT } from "./programs.ts";
import { registryName } from "./registry_entry.ts";

/** The file with the licences of all that a package holds besides Postern. */
export const LICENCES = "THIRD-PARTY-LICENSES.txt";

/** Fills a folder with all that the npm package holds. `repository` is GitHub's OWNER/NAME. */
export async function writePackage(folder: string, repository: string): Promise<void> {
  await bundle(folder);
  for (const file of ["LICENSE", "README.md"]) copyFileSync(join(ROOT, file), join(folder, file));
  writeFileSync(join(folder, LICENCES), await bundledLicences());
  const manifest = {
    name: PACKAGE,
    version: VERSION,
    description: DESCRIPTION,
    license: "Apache-2.0",
    repository: { type: "git", url: `git+https://github.com/${repository}.git` },
    mcpName: registryName(repository),
    type: "module",
    bin: { postern: LAUNCHER },
    engines: { node: "^20.18 || >=22.3" },
    // npm installs only the one for its platform. The package `deno` would add an install script and a second command.
    optionalDependencies: Object.fromEntries(PLATFORMS.map((platform) => [denoPackage(platform), DENO_VERSION])),
  };
  writeFileSync(join(folder, "package.json"), json(manifest));
}

/** Has npm write a folder or a published package as a tarball into `destination`, and gives its path. */
export async function pack(source: string, destination: string): Promise<string> {
  const [{ filename }] = JSON.parse(await output("npm", ["pack", source, "--json"], destination));
  return join(destination, filename);
}
