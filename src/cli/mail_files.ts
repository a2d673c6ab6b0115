import { join } from "node:path";
import { SettingError } from "../config/parsers.ts";
import { MAX_FILE_BYTES, megabytes } from "../files/limits.ts";
import { parseEml } from "../sandbox/eml.ts";
import type { Incoming } from "../sandbox/rows.ts";

/** Why a file or folder could not be read, in a few words. */
export function reasonOf(error: unknown): string {
  if (error instanceof Deno.errors.NotFound) return "it does not exist";
  return error instanceof Error ? error.message.replace(/ \(os error.*/s, "") : "it could not be parsed";
}

/** The content of a file that is not too large to read. */
export async function readBytes(path: string): Promise<Uint8Array> {
  const { isFile, size } = await Deno.stat(path);
  if (!isFile) throw new Error("it is not a file");
  if (size > MAX_FILE_BYTES) throw new Error(`it is over ${megabytes(MAX_FILE_BYTES)}`);
  return Deno.readFile(path);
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
    await readBytes(join(folder, name)).then(parseEml).then(
      (one) => mail.push(one),
      (error) => warn(`Skipped ${name}: ${reasonOf(error)}.`),
    );
  }
  return mail;
}
