// The bundle and its launcher as the npm package has them, on the Deno that runs the tests.
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { bundle } from "../../src/packaging/bundle.ts";
import { bundleFlags } from "../../src/packaging/launcher/bundle_flags.ts";
import { LAUNCHER } from "../../src/packaging/launcher/command.ts";
import { denoPackage } from "../../src/packaging/platforms.ts";
import { tempFolder } from "./processes.ts";
import process from "node:process";

export type Bundled = Awaited<ReturnType<typeof bundled>>;

export async function bundled() {
  const folder = await tempFolder();
  await bundle(folder.path);
  writeFileSync(`${folder.path}/package.json`, '{"type":"module"}');
  const denoFolder = `${folder.path}/node_modules/${denoPackage(`${process.platform}-${process.arch}`)}`;
  mkdirSync(denoFolder, { recursive: true });
  symlinkSync(Deno.execPath(), `${denoFolder}/deno`);
  return {
    ...folder,
    launcher: `${folder.path}/${LAUNCHER}`,
    /** What the launcher puts after `deno run` and the grants. */
    entry: [...bundleFlags(), `--allow-read=${folder.path}/lib`, `${folder.path}/lib/server/main.js`],
  };
}
