import type { Provider } from "../../../backend/provider.ts";
import type { Config } from "../../../config/config.ts";
import type { OAuthSettings } from "../../../config/oauth.ts";
import type { Logger } from "../../../support/logger.ts";
import type { Sealer } from "./seal.ts";
import type { SignIns } from "./sign_ins.ts";

/** What the mail service says of a key. It is `unknown` when it gave no clear answer, or there was no room to ask. */
export type Verdict = "accepted" | "rejected" | "unknown";

/** What the endpoints share. */
export interface Authority {
  settings: OAuthSettings;
  config: Config;
  provider: Provider;
  logger: Logger;
  sealer: Sealer;
  signIns: SignIns;
  /** Asks the mail service about a key. */
  check(credential: string): Promise<Verdict>;
}

/** A refusal in OAuth's terms. The message never quotes the request, which may hold a token. */
export class OAuthError extends Error {
  override name = "OAuthError";

  constructor(readonly code: string, description: string, readonly status = 400) {
    super(description);
  }
}

/** One parameter. An empty one counts as absent, and a repeated one is refused, as OAuth requires. */
export function optional(params: URLSearchParams, name: string): string | undefined {
  const values = params.getAll(name);
  if (values.length > 1) throw new OAuthError("invalid_request", `${name} is given more than once.`);
  return values[0] || undefined;
}

/** One parameter that must be there. */
export function required(params: URLSearchParams, name: string): string {
  const value = optional(params, name);
  if (value === undefined) throw new OAuthError("invalid_request", `${name} is missing.`);
  return value;
}

/** Refuses a request for a token to anything but this server. Clients name it with or without its path, or not at all. */
export function requireOwnResource(params: URLSearchParams, { publicUrl }: OAuthSettings): void {
  const isOwn = (resource: string): boolean =>
    [publicUrl, `${publicUrl}/mcp`].includes(URL.parse(resource)?.href.replace(/\/$/, "") ?? "");
  if (!params.getAll("resource").filter(Boolean).every(isOwn)) {
    throw new OAuthError("invalid_target", `The only resource here is ${publicUrl}/mcp.`);
  }
}
