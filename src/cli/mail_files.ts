import { join } from "node:path";
import { parseEml } from "../sandbox/eml.ts";
import type { Incoming } from "../sandbox/inbox_state.ts";
import { SettingError } from "../config/parsers.ts";

const MAX_FILE_BYTES = 50 * 1024 * 1024;

/** Why a file or folder could not be read, in a few words. */
export function reasonOf(error: unknown): string {
  if (error instanceof Deno.errors.NotFound) return "it does not exist";
  return error instanceof Error ? error.message.replace(/ \(os error.*/s, "") : "it could not be parsed";
}

/** One `.eml` file. */
export async function readMailFile(path: string): Promise<Incoming> {
  const { isFile, size } = await Deno.stat(path);
  if (!isFile) throw new Error("it is not a file");
  if (size > MAX_FILE_BYTES) throw new Error("it is over 50 MB");
  return parseEml(await Deno.readFile(path));
}

/** Every `.eml` file in a folder. `warn` hears of each one that is skipped. */
export async function readMailFolder(folder: string, warn: (sentence: string) => void): Promise<Incoming[]> {
  const entries = await Array.fromAsync(Deno.readDir(folder)).catch((error) => {
    throw new SettingError(`--mail cannot read the folder ${folder}: ${reasonOf(error)}.`);
  });
  const names = entries.map(({ name }) => name).filter((name) => /\.eml$/i.test(name)).sort();
  if (names.length === 0) warn(`There is no .eml file in ${folder}.`);
  const mail: Incoming[] = [];
  for (const name of names) {
    await readMailFile(join(folder, name)).then(
      (one) => mail.push(one),
      (error) => warn(`Skipped ${name}: ${reasonOf(error)}.`),
    );
  }
  return mail;
}
