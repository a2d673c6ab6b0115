import { SettingError } from "../config/parsers.ts";
import { quote, ToolError } from "../support/errors.ts";
import { redactKeys } from "../support/redaction.ts";
import { VERSION } from "../support/version.ts";
import { type Flags, readArguments } from "./arguments.ts";
import { loadSettings, readVariables } from "./environment.ts";
import { grantFlags } from "./grants.ts";
import { serve } from "./serve.ts";
import { printable } from "./terminal.ts";

/** Those of serving, or with the word `doctor` those of that command. */
function printGrants([command]: string[], flags: Flags): void {
  const variables = readVariables(flags, "to prepare", command === "doctor" ? "all, if none is named" : "those named");
  console.log(grantFlags(loadSettings(flags, variables).needs).join("\n"));
}

async function runCommand(args: string[], mainUrl: string): Promise<number> {
  const { words: [command, ...words], flags } = readArguments(args);
  if (flags.help || command === "help") console.log((await import("./help.ts")).help());
  else if (flags.version) console.log(VERSION);
  else if (command === undefined) await serve(flags);
  else if (command === "login") return await (await import("./login.ts")).login(words, flags);
  else if (command === "logout") await (await import("./logout.ts")).logout(words, flags);
  else if (command === "setup") await (await import("./setup.ts")).setup(words, flags, mainUrl);
  else if (command === "inspect") await (await import("./inspect.ts")).inspect(words);
  else if (command === "doctor") return await (await import("./doctor.ts")).doctor(flags) ? 0 : 1;
  else if (command === "grants") printGrants(words, flags);
  else throw new SettingError(`There is no command ${quote(command)}. See --help.`);
  return 0;
}

/** Runs the command line and gives its exit code. A mistake in it or in a setting is one line on stderr. */
export async function run(args: string[], mainUrl: string): Promise<number> {
  try {
    return await runCommand(args, mainUrl);
  } catch (error) {
    if (!(error instanceof SettingError || error instanceof ToolError)) throw error;
    console.error(printable(redactKeys(error.message)).replaceAll("\n", "\\n"));
    return 1;
  }
}
