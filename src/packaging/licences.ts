import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { output } from "./programs.ts";

/** What `deno info --json` tells of a program. */
interface Graph {
  modules: { npmPackage?: string }[];
  npmPackages: Record<string, { dependencies: string[]; localPath: string }>;
}

/** The licence and notices of the npm package in a folder. Throws when it states none, as it may then not be passed on. */
export function licenceOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), "utf8").trim();
  const { name, version, license, author } = JSON.parse(read("package.json"));
  const files = readdirSync(folder).filter((file) => /^(?:licen[cs]e|copying|notice|third.party)/i.test(file)).sort();
  if (files.length === 0 && !license) throw new Error(`${name} states no licence.`);
  const texts = files.length > 0
    ? files.map(read)
    : [`Licensed as ${license}, by ${author?.name ?? author ?? "its authors"}.`];
  return [`===== ${name} ${version} =====`, ...texts].join("\n\n") + "\n\n";
}

/** The licences of every package that the server imports, directly or not. */
export async function bundledLicences(): Promise<string> {
  const { modules, npmPackages }: Graph = JSON.parse(await output(process.execPath, ["info", "--json", "main.ts"]));
  const used = new Set(modules.flatMap(({ npmPackage }) => npmPackage ?? []));
  // A set's loop also visits what is added during it.
  for (const id of used) for (const dependency of npmPackages[id]!.dependencies) used.add(dependency);
  return [...used].sort().map((id) => licenceOf(npmPackages[id]!.localPath)).join("");
}
