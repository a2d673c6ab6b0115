// Runs main.ts under exactly the grants that the settings need. A task cannot work them out itself, since only the last
// command of a task gets its arguments. It is not published: it needs leave to start a program.
import { fileURLToPath } from "node:url";

const main = fileURLToPath(new URL("../../main.ts", import.meta.url));
const [command = "", ...flags] = Deno.args;

const asked = await new Deno.Command(Deno.execPath(), {
  args: ["run", "--allow-env", main, "grants", ...flags],
  stderr: "inherit",
}).output();
if (!asked.success) Deno.exit(asked.code);

const grants = new TextDecoder().decode(asked.stdout).trimEnd().split("\n");
const run = new Deno.Command(Deno.execPath(), { args: ["run", "--no-prompt", ...grants, main, command, ...flags] });
Deno.exit((await run.spawn().status).code);
