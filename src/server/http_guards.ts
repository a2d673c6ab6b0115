import type { Caller, Provider } from "../backend/provider.ts";
import type { Config } from "../config/config.ts";
import { isLoopback } from "../support/hostname.ts";
import { listOf, oneOf, readSetting, yesOrNo } from "../config/parsers.ts";
import type { Narrowing } from "./catalogue.ts";

/** Whether every Host header passes, because a public address has no names to go by. */
export function acceptsAnyHost({ allowedHosts, host }: Config): boolean {
  return !allowedHosts && !isLoopback(host);
}

/** Stops a web page that has pointed its own name at this server. */
export function isHostAllowed(request: Request, url: URL, config: Config): boolean {
  if (acceptsAnyHost(config)) return true;
  const header = request.headers.get("host") ?? url.host;
  const name = header.toLowerCase().replace(/:\d*$/, "");
  return config.allowedHosts?.includes(name) ?? isLoopback(name);
}

/** Whether a browser page at `origin` may call. An entry with no scheme or port allows any. */
export function isOriginAllowed(origin: string, { allowedOrigins }: Config): boolean {
  const url = URL.parse(origin);
  if (!url) return false;
  const spellings = [`${url.protocol}//${url.host}`, url.host, url.hostname];
  return allowedOrigins ? spellings.some((spelling) => allowedOrigins.includes(spelling)) : isLoopback(url.hostname);
}

/** Who is calling. A gateway may use Authorization for a token of its own. */
export function callerOf({ headers }: Request, provider: Provider): Caller | undefined {
  const bearer = headers.get("authorization")?.match(/^Bearer\s+(\S+)$/i)?.[1];
  return provider.authenticate(bearer) ?? provider.authenticate(headers.get("x-api-key") ?? undefined);
}

/** What the request's headers narrow it to. Throws a `SettingError` for a value that is not understood. */
export function narrowingOf({ headers }: Request, toolsets: string[]): Narrowing {
  return {
    toolsets: readSetting("X-MCP-Toolsets", headers.get("x-mcp-toolsets"), listOf(oneOf(toolsets))),
    readOnly: readSetting("X-MCP-Readonly", headers.get("x-mcp-readonly"), yesOrNo),
  };
}
