// The `postern` command of the npm package and the .mcpb, and the only part of Postern that runs on Node. It works out
// the grants and starts Deno under them. The server checks them again, so too narrow a grant stops it with a message.
import { spawn } from "node:child_process";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { type Flags, readArguments } from "../../cli/arguments.ts";
import { commandGrants } from "../../cli/command_grants.ts";
import { LAUNCHER_VARIABLE } from "../../cli/launched.ts";
import { exitCodeOf } from "../../cli/mistakes.ts";
import { SettingError } from "../../config/parsers.ts";
import { valueOf } from "../../config/settings.ts";
import { bundleFlags } from "./bundle_flags.ts";
import { exitOf, relayStreams } from "./child.ts";
import { commandFor } from "./command.ts";
import { findDeno } from "./deno_binary.ts";
import { denoVariables, tidyVariables } from "./variables.ts";

function isOverStdio({ transport }: Flags): boolean {
  return valueOf("MCP_TRANSPORT", { MCP_TRANSPORT: transport?.toString() ?? process.env.MCP_TRANSPORT }) === "stdio";
}

async function launch(args: string[]): Promise<number> {
  if (!URL.parse || !process.getBuiltinModule) {
    throw new SettingError(`Postern's launcher needs Node 20.18, 22.3 or later, and this is ${process.version}.`);
  }
  tidyVariables(process.env);
  const { words, flags } = readArguments(args);
  const main = fileURLToPath(new URL("../server/main.js", import.meta.url));
  const command = commandFor(fileURLToPath(import.meta.url), process.env.PATH ?? "");
  const isServing = words.length === 0 && !flags.help && !flags.version;
  const child = spawn(findDeno(), ["run", ...bundleFlags(), ...commandGrants(words, flags), main, ...args], {
    env: { ...denoVariables(process.env), [LAUNCHER_VARIABLE]: JSON.stringify(command) },
    stdio: isServing ? "pipe" : "inherit",
    windowsHide: isServing,
  });
  if (isServing) relayStreams(child, isOverStdio(flags));
  return await exitOf(child);
}

exitCodeOf(() => launch(process.argv.slice(2))).then((code) => process.stdout.write("", () => process.exit(code)));
