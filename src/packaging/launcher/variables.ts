import { homedir } from "node:os";

type Variables = Record<string, string | undefined>;

/** These can have Deno run other code first, ask a broker in place of its grants, or report to a host outside them. */
const STEERS_DENO = /^(?:DENO|NODE|OTEL)_/i;
const HARMLESS = ["DENO_DIR", "DENO_CERT", "DENO_TLS_CA_STORE", "NODE_EXTRA_CA_CERTS"];

/** Mends what a client may hand over: an .mcpb field that was left empty comes as its placeholder, and HOME may lack. */
export function tidyVariables(variables: Variables): void {
  for (const [name, value] of Object.entries(variables)) {
    if (/^\$\{user_config\.\w+\}$/.test(value ?? "")) delete variables[name];
  }
  variables.HOME ||= homedir();
}

/** The variables that Deno is started with. Its look for a newer release would reach a host outside the grant. */
export function denoVariables(variables: Variables): Variables {
  const kept = Object.entries(variables).filter(([name]) => !STEERS_DENO.test(name) || HARMLESS.includes(name));
  return { ...Object.fromEntries(kept), DENO_NO_UPDATE_CHECK: "1", DENO_NO_PACKAGE_JSON: "1" };
}
