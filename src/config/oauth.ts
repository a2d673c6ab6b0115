import { SettingError } from "./parsers.ts";
import type { Secret } from "./secret.ts";
import { type Env, valueOf } from "./settings.ts";

/** The settings that switch OAuth on. */
export interface OAuthSettings {
  /** The origin that clients use. */
  publicUrl: string;
  /** The first seals, and all open. */
  secrets: Secret<readonly string[]>;
  /** Redirect URIs beyond the known clients' and loopback. */
  redirects: readonly string[];
  /** How long an access token lasts. An hour when absent. */
  accessSeconds?: number;
}

/** The OAuth settings, or undefined when OAuth is off. */
export function readOAuth(env: Env): OAuthSettings | undefined {
  const publicUrl = valueOf("POSTERN_PUBLIC_URL", env);
  const secrets = valueOf("POSTERN_OAUTH_SECRET", env);
  const redirects = valueOf("POSTERN_OAUTH_REDIRECTS", env);
  const accessSeconds = valueOf("POSTERN_OAUTH_ACCESS_SECONDS", env);
  if (publicUrl && secrets) return { publicUrl, secrets: () => secrets, redirects: redirects ?? [], accessSeconds };
  if (!publicUrl && !secrets && !redirects && !accessSeconds) return undefined;
  throw new SettingError("POSTERN_PUBLIC_URL and POSTERN_OAUTH_SECRET must both be set to use OAuth.");
}
