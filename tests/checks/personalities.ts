// Runs the suite of tool behaviour through each provider's personality, on the server in POSTERN_TEST_SERVER.
//   deno task test:providers [PERSONALITIES]
import { fileURLToPath } from "node:url";
import { PERSONALITIES } from "../support/mail_server/personalities/mod.ts";

const GRANTS = ["--allow-env", "--allow-read", "--allow-write", "--allow-run", "--allow-net=127.0.0.1,localhost"];
const OPTIONS = ["--config=tests/deno.json", "--no-check", "--parallel", "--reporter=dot", "--filter=own mailbox"];

const failed = [];
for (const name of Deno.args.length > 0 ? Deno.args : Object.keys(PERSONALITIES)) {
  console.log(`As ${name}:`);
  const { success } = await new Deno.Command(Deno.execPath(), {
    args: ["test", ...OPTIONS, ...GRANTS, "tests/behaviour"],
    cwd: fileURLToPath(new URL("../..", import.meta.url)),
    env: { POSTERN_TEST_PERSONALITY: name },
  }).spawn().status;
  if (!success) failed.push(name);
}
console.log(failed.length > 0 ? `FAILED as ${failed.join(", ")}.` : "Passed as every one.");
Deno.exitCode = failed.length > 0 ? 1 : 0;
