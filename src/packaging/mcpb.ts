// The file that Claude Desktop installs: the npm package's content, a manifest, and Deno for one platform.
import { zipSync } from "fflate";
import { appendFileSync, cpSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { VERSION } from "../support/version.ts";
import { LAUNCHER } from "./launcher/command.ts";
import { licenceOf } from "./licences.ts";
import { DESCRIPTION, FIELDS } from "./listing.ts";
import { LICENCES, pack } from "./npm_package.ts";
import { DENO_VERSION, denoPackage } from "./platforms.ts";
import { json, output } from "./programs.ts";

const UNIX = 3;

function manifestFor(platform: string): object {
  const keyOf = (name: string): string => name.toLowerCase();
  const env = Object.fromEntries(FIELDS.map(({ name }) => [name, `\${user_config.${keyOf(name)}}`]));
  const fields = FIELDS.map(({ name, isSecret, ...shown }) => [
    keyOf(name),
    {
      ...shown,
      description: `${shown.description} Errors call it ${name}.`,
      required: false,
      sensitive: isSecret,
      default: shown.type === "boolean" ? false : "",
    },
  ]);
  return {
    manifest_version: "0.3",
    name: "postern",
    display_name: "Postern",
    version: VERSION,
    description: DESCRIPTION,
    author: { name: "Postern" },
    license: "Apache-2.0",
    // Of type `binary`, Deno would have to be unpacked as runnable, and nothing could work out its grants.
    server: {
      type: "node",
      entry_point: LAUNCHER,
      mcp_config: { command: "node", args: [`\${__dirname}/${LAUNCHER}`], env },
    },
    tools_generated: true,
    compatibility: { platforms: [platform.split("-")[0]], runtimes: { node: ">=20.18.0" } },
    user_config: Object.fromEntries(fields),
  };
}

async function unpackInto(folder: string, name: string, scratch: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  await output("tar", ["-xzf", await pack(`${name}@${DENO_VERSION}`, scratch), "--strip-components=1", "-C", folder]);
}

/** The format's own packer is not used, since its unlocked dependencies would run where the release is built. */
function zipOf(folder: string): Uint8Array {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  return zipSync(Object.fromEntries(paths.flatMap((path) => {
    const stats = statSync(join(folder, path));
    // A zip keeps a file's Unix mode in the upper half of its attributes.
    const options = { os: UNIX, attrs: stats.mode << 16 };
    return stats.isFile() ? [[path.replaceAll(sep, "/"), [readFileSync(join(folder, path)), options]]] : [];
  })));
}

/** Writes the `.mcpb` for a platform into `destination`, from the npm package's folder, and gives its path. */
export async function writeMcpb(
  platform: string,
  content: string,
  scratch: string,
  destination: string,
): Promise<string> {
  const folder = join(scratch, platform);
  cpSync(content, folder, { recursive: true });
  writeFileSync(join(folder, "manifest.json"), json(manifestFor(platform)));
  await unpackInto(join(folder, "node_modules", denoPackage(platform)), denoPackage(platform), scratch);
  // Only the package `deno` has the text of Deno's licence.
  await unpackInto(join(scratch, "deno"), "deno", scratch);
  appendFileSync(join(folder, LICENCES), licenceOf(join(scratch, "deno")));
  const file = join(destination, `postern-${VERSION}-${platform}.mcpb`);
  writeFileSync(file, zipOf(folder));
  return file;
}
