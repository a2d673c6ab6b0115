import type { Config } from "../../../config/config.ts";
import { isLoopback } from "../../../support/hostname.ts";
import { HttpError } from "../http_error.ts";

/** Whether every Host header passes, because a public address has no names to go by. */
export function acceptsAnyHost({ allowedHosts, host }: Config): boolean {
  return !allowedHosts && !isLoopback(host);
}

function isHostAllowed(request: Request, url: URL, config: Config): boolean {
  if (acceptsAnyHost(config)) return true;
  const header = request.headers.get("host") ?? url.host;
  const name = header.toLowerCase().replace(/:\d*$/, "");
  if (config.oauth && name === new URL(config.oauth.publicUrl).hostname) return true;
  return config.allowedHosts?.includes(name) ?? isLoopback(name);
}

/** Stops a web page that has pointed its own name at this server. */
export function requireAllowedHost(request: Request, url: URL, config: Config): void {
  if (isHostAllowed(request, url, config)) return;
  throw new HttpError(403, "This Host is not allowed. Add it to MCP_ALLOWED_HOSTS.");
}
