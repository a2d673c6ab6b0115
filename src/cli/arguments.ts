import { parseArgs } from "node:util";
import { SettingError } from "../config/parsers.ts";
import { type Setting, SETTINGS } from "../config/settings.ts";

/** The flags of the command line. Those that stand for a setting are read through {@linkcode flagValue}. */
export interface Flags extends Record<string, string | boolean | undefined> {
  sandbox?: boolean;
  mail?: string;
  name?: string;
  url?: string;
  oauth?: boolean;
  "device-code"?: boolean;
  help?: boolean;
  version?: boolean;
}

/** Every flag, with a word for its value if it takes one, and what it does. */
export const FLAGS: [flag: string, about: string][] = [
  ...SETTINGS.flatMap(({ flag, about }): [string, string][] => flag ? [[flag, about]] : []),
  ["sandbox", "Use a built-in stand-in for Reloop: no account, and nothing real is sent"],
  ["mail DIR", "With --sandbox, fill inbox@sandbox.test from a folder of .eml files"],
  ["name NAME", "With setup, what the client calls the server, in place of postern"],
  ["url URL", "With setup, configure the client for a hosted Postern"],
  ["oauth", "With --url, sign in through the browser rather than with a key"],
  ["device-code", "With login, sign in by entering a code on another device"],
  ["help", "Print this"],
  ["version", "Print the version"],
];

const OPTIONS = Object.fromEntries(FLAGS.map(([flag]) => {
  const [name, value] = flag.split(" ");
  return [name, { type: value ? "string" : "boolean", ...name === "help" && { short: "h" } }];
}));

/** The name of a setting's flag, if it has one. */
export function flagName({ flag }: Setting): string | undefined {
  return flag?.split(" ")[0];
}

/** What the command line gives for a setting. */
export function flagValue(setting: Setting, flags: Flags): string | undefined {
  return flags[flagName(setting) ?? ""]?.toString();
}

/** Splits the command line into words and flags. */
export function readArguments(args: string[]): { words: string[]; flags: Flags } {
  let parsed: { positionals: string[]; values: object };
  try {
    parsed = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    const [problem = ""] = (error as Error).message.split(/\.\s/);
    throw new SettingError(`${problem}. See --help.`);
  }
  // Serving takes no command, but a checkout's task for it is called so.
  const words = parsed.positionals.join() === "serve" ? [] : parsed.positionals;
  const flags = parsed.values as Flags;
  // An empty flag is usually an unset shell variable, and --toolsets "" must not come to mean all of them.
  const empty = Object.entries(flags).find(([, value]) => typeof value === "string" && value.trim() === "");
  if (empty) throw new SettingError(`--${empty[0]} needs a value.`);
  if (flags.mail && !flags.sandbox) throw new SettingError("--mail works only with --sandbox.");
  if ((flags.name || flags.url || flags.oauth) && words[0] !== "setup") {
    throw new SettingError("--name, --url and --oauth work only with setup.");
  }
  if (flags["device-code"] && words[0] !== "login") throw new SettingError("--device-code works only with login.");
  return { words, flags };
}
