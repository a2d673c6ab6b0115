import type { Config } from "../config/config.ts";
import { isLoopback } from "../support/hostname.ts";
import { listOf, oneOf, readSetting, SettingError, yesOrNo } from "../config/parsers.ts";
import type { Narrowing } from "./catalogue.ts";
import { Refusal } from "./refusal.ts";

/** Whether every Host header passes, because a public address has no names to go by. */
export function acceptsAnyHost({ allowedHosts, host }: Config): boolean {
  return !allowedHosts && !isLoopback(host);
}

/** Stops a web page that has pointed its own name at this server. */
export function isHostAllowed(request: Request, url: URL, config: Config): boolean {
  if (acceptsAnyHost(config)) return true;
  const header = request.headers.get("host") ?? url.host;
  const name = header.toLowerCase().replace(/:\d*$/, "");
  if (config.oauth && name === new URL(config.oauth.publicUrl).hostname) return true;
  return config.allowedHosts?.includes(name) ?? isLoopback(name);
}

/** Whether a browser page at `origin` may call. An entry with no scheme or port allows any. */
export function isOriginAllowed(origin: string, { allowedOrigins, oauth }: Config): boolean {
  if (origin === oauth?.publicUrl) return true;
  const url = URL.parse(origin);
  if (!url) return false;
  const spellings = [`${url.protocol}//${url.host}`, url.host, url.hostname];
  return allowedOrigins ? spellings.some((spelling) => allowedOrigins.includes(spelling)) : isLoopback(url.hostname);
}

/** What follows `Bearer` in the Authorization header. */
export function bearerOf({ headers }: Request): string | undefined {
  return headers.get("authorization")?.match(/^Bearer\s+(\S+)$/i)?.[1];
}

/** What the request's headers narrow it to. Throws a `Refusal` for a value that is not understood. */
export function narrowingOf({ headers }: Request, toolsets: string[]): Narrowing {
  try {
    return {
      toolsets: readSetting("X-MCP-Toolsets", headers.get("x-mcp-toolsets"), listOf(oneOf(toolsets))),
      readOnly: readSetting("X-MCP-Readonly", headers.get("x-mcp-readonly"), yesOrNo),
    };
  } catch (error) {
    throw error instanceof SettingError ? new Refusal(400, error.message) : error;
  }
}
