// Serves, or runs `doctor`, under exactly the grants that the settings need. A task cannot work them out itself, since only the last
// command of a task gets its arguments. It is not published: it needs leave to start a program.
import { fileURLToPath } from "node:url";

const main = fileURLToPath(new URL("../../main.ts", import.meta.url));

const asked = await new Deno.Command(Deno.execPath(), {
  args: ["run", "--allow-env", "--allow-read", main, "grants", ...Deno.args],
  stderr: "inherit",
}).output();
if (!asked.success) Deno.exit(asked.code);

const grants = new TextDecoder().decode(asked.stdout).trimEnd().split("\n");
const run = new Deno.Command(Deno.execPath(), { args: ["run", "--no-prompt", ...grants, main, ...Deno.args] });
const child = run.spawn();
// Ctrl+C reaches the child by itself. A request to end must be passed on, or the server would outlive the task.
Deno.addSignalListener("SIGINT", () => {});
if (Deno.build.os !== "windows") Deno.addSignalListener("SIGTERM", () => child.kill());
Deno.exit((await child.status).code);
