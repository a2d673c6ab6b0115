// Runs a checkout's command under exactly the grants that it needs. A task cannot work them out itself, since only the
// last command of a task gets its arguments. It is not published: it needs leave to start a program.
import { fileURLToPath } from "node:url";
import { readArguments } from "./arguments.ts";
import { commandGrants } from "./command_grants.ts";
import { exitCodeOf } from "./mistakes.ts";

async function runWithGrants(): Promise<number> {
  const { words, flags } = readArguments(Deno.args);
  const main = fileURLToPath(new URL("../../main.ts", import.meta.url));
  const args = ["run", "--no-prompt", ...commandGrants(words, flags), main, ...Deno.args];
  const child = new Deno.Command(Deno.execPath(), { args }).spawn();
  // Ctrl+C reaches the child by itself. A request to end must be passed on, or the server would outlive the task.
  Deno.addSignalListener("SIGINT", () => {});
  if (Deno.build.os !== "windows") Deno.addSignalListener("SIGTERM", () => child.kill());
  return (await child.status).code;
}

Deno.exit(await exitCodeOf(runWithGrants));
