import { createSandbox, SANDBOX_NOTICE } from "../sandbox/mod.ts";
import type { ServerOptions } from "../server/mcp/options.ts";
import type { Logger } from "../support/logger.ts";
import type { Flags } from "./arguments.ts";
import { readMailFolder } from "./mail_files.ts";

/** The options that put the sandbox in the network's place. */
export async function sandboxOptions(
  { mail: folder }: Flags,
  logger: Logger,
): Promise<Pick<ServerOptions, "fetch" | "notice">> {
  const sandbox = createSandbox({ mail: folder ? await readMailFolder(folder, logger.warn) : undefined });
  return { fetch: (url, init) => sandbox.fetch(new Request(url, init)), notice: SANDBOX_NOTICE };
}
