// Writes the npm package, an .mcpb and server.json to dist/. The .mcpb is for this machine, or for the platforms named.
//   deno task build [all | PLATFORM...]
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { writeMcpb } from "./mcpb.ts";
import { pack, writePackage } from "./npm_package.ts";
import { PLATFORMS } from "./platforms.ts";
import { json, ROOT } from "./programs.ts";
import { registryEntry } from "./registry_entry.ts";

/** A release runs on GitHub, which names the repository. Elsewhere there is none to name. */
const REPOSITORY = process.env.GITHUB_REPOSITORY || "OWNER/postern";

async function build(platforms: string[], scratch: string): Promise<string[]> {
  const [content, dist] = [join(scratch, "package"), join(ROOT, "dist")];
  await writePackage(content, REPOSITORY);
  rmSync(dist, { recursive: true, force: true });
  mkdirSync(dist);
  const tarball = await pack(content, dist);
  const mcpbFiles: string[] = [];
  for (const platform of platforms) mcpbFiles.push(await writeMcpb(platform, content, scratch, dist));
  const entry = join(dist, "server.json");
  writeFileSync(entry, json(registryEntry(REPOSITORY, mcpbFiles)));
  return [tarball, ...mcpbFiles, entry];
}

const named = process.argv.slice(2).flatMap((word) => word === "all" ? PLATFORMS : word);
if (named.some((platform) => !PLATFORMS.includes(platform))) {
  console.error(`build takes all, or some of ${PLATFORMS.join(", ")}.`);
  process.exit(1);
}
const scratch = mkdtempSync(join(tmpdir(), "postern-build-"));
try {
  console.log((await build(named.length > 0 ? named : [`${process.platform}-${process.arch}`], scratch)).join("\n"));
} finally {
  rmSync(scratch, { recursive: true });
}
