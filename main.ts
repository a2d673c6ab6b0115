/**
 * Postern's command line: serves MCP over stdio or HTTP, and has the `login`, `logout`, `setup`, `doctor`, `inspect`
 * and `grants` commands. Run it with `--help`.
 *
 * @module
 */

import { run } from "./src/cli/run.ts";

if (import.meta.main) Deno.exit(await run(Deno.args, import.meta.url));
