import { SettingError } from "../config/parsers.ts";
import { quote } from "../support/errors.ts";
import { VERSION } from "../support/version.ts";
import { readArguments } from "./arguments.ts";
import { servingGrants } from "./command_grants.ts";
import { exitCodeOf } from "./mistakes.ts";
import { serve } from "./serve.ts";

async function runCommand(args: string[], mainUrl: string): Promise<number> {
  const { words: [command, ...words], flags } = readArguments(args);
  if (flags.help || command === "help") console.log((await import("./help.ts")).help());
  else if (flags.version) console.log(VERSION);
  else if (command === undefined) await serve(flags, mainUrl);
  else if (command === "login") return await (await import("./login.ts")).login(words, flags);
  else if (command === "logout") await (await import("./logout.ts")).logout(words, flags);
  else if (command === "setup") await (await import("./setup.ts")).setup(words, flags, mainUrl);
  else if (command === "inspect") await (await import("./inspect.ts")).inspect(words);
  else if (command === "doctor") return await (await import("./doctor.ts")).doctor(flags) ? 0 : 1;
  else if (command === "grants") console.log(servingGrants(words[0], flags).join("\n"));
  else throw new SettingError(`There is no command ${quote(command)}. See --help.`);
  return 0;
}

/** Runs the command line and gives its exit code. */
export function run(args: string[], mainUrl: string): Promise<number> {
  return exitCodeOf(() => runCommand(args, mainUrl));
}
