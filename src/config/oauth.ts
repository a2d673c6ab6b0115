import { expected, listOf, readSetting, SettingError } from "./parsers.ts";
import type { Secret } from "./secret.ts";

/** The settings that switch OAuth on. */
export interface OAuthSettings {
  /** The origin that clients use. */
  publicUrl: string;
  /** The first seals, and all open. */
  secrets: Secret<readonly string[]>;
  /** Redirect URIs beyond the known clients' and loopback. */
  redirects: readonly string[];
}

/** Every variable that {@linkcode readOAuth} reads. */
export const OAUTH_VARIABLES = ["POSTERN_PUBLIC_URL", "POSTERN_OAUTH_SECRET", "POSTERN_OAUTH_REDIRECTS"] as const;

function url(value: string): string {
  return URL.canParse(value) ? value : expected("a URL", value);
}

function sealingSecret(value: string): string {
  return value.length >= 32 ? value : expected("a comma list of secrets, each of 32 characters or more");
}

/** The OAuth settings, or undefined when OAuth is off. */
export function readOAuth(env: Readonly<Record<string, string | undefined>>): OAuthSettings | undefined {
  const publicUrl = readSetting("POSTERN_PUBLIC_URL", env.POSTERN_PUBLIC_URL, (value) => new URL(url(value)).origin);
  const secrets = readSetting("POSTERN_OAUTH_SECRET", env.POSTERN_OAUTH_SECRET, listOf(sealingSecret));
  const redirects = readSetting("POSTERN_OAUTH_REDIRECTS", env.POSTERN_OAUTH_REDIRECTS, listOf(url)) ?? [];
  if (publicUrl && secrets) return { publicUrl, secrets: () => secrets, redirects };
  if (publicUrl || secrets) throw new SettingError("POSTERN_PUBLIC_URL and POSTERN_OAUTH_SECRET must be set together.");
  return undefined;
}
