import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

/** The checkout. */
export const ROOT: string = fileURLToPath(new URL("../..", import.meta.url));

/** Runs a program to its end, and gives what it printed. Throws, with its stderr, when it fails. */
export async function output(program: string, args: string[], cwd: string = ROOT): Promise<string> {
  return (await promisify(execFile)(program, args, { cwd, maxBuffer: Infinity })).stdout;
}

/** Text for a `.json` file. */
export function json(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
