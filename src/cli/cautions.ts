import { type Config, VARIABLES } from "../config/config.ts";
import { createProvider } from "../providers/mod.ts";
import type { Flags } from "./arguments.ts";
import { ENV_GRANT, isGranted } from "./grants.ts";
import { shellLine } from "./terminal.ts";

/** Sentences about settings that Postern can run with, but that may not do what the operator thinks. */
export function cautionsAbout(config: Config, { sandbox }: Flags): string[] {
  const cautions = sandbox ? [] : [...createProvider({ config }).cautions];
  const unreadable = VARIABLES.filter((variable) => !isGranted({ name: "env", variable }));
  if (unreadable.length > 0) {
    cautions.push(`These may not be read, and count as unset: ${unreadable.join(", ")}. Use ${shellLine([ENV_GRANT])}`);
  }
  if (config.attachDir && config.transport === "http") cautions.push("POSTERN_ATTACH_DIR has no effect over HTTP.");
  return cautions;
}
