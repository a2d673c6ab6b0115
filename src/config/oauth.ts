import { isLoopback } from "../support/hostname.ts";
import { expected, integer, listOf, type Parser, readSetting, SettingError } from "./parsers.ts";
import type { Secret } from "./secret.ts";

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

/** Every variable that {@linkcode readOAuth} reads. */
export const OAUTH_VARIABLES = [
  "POSTERN_PUBLIC_URL",
  "POSTERN_OAUTH_SECRET",
  "POSTERN_OAUTH_REDIRECTS",
  "POSTERN_OAUTH_ACCESS_SECONDS",
] as const;

/** How long a sign-in lasts, however often it is refreshed. */
export const GRANT_SECONDS = 30 * 24 * 3600;

/** Schemes that a browser runs or reads itself, where no client could be waiting. */
const NO_CLIENT_SCHEME = /^(?:javascript|vbscript|data|blob|file|about|ftp|wss?):$/;

// No message here quotes its value: a secret in the wrong variable, or a password in a URL, would reach the log.

function isInTheClear({ protocol, hostname }: URL): boolean {
  return protocol === "http:" && !isLoopback(hostname);
}

/** People paste the URL that they give to clients, so a final `/mcp` is taken off. */
function publicOrigin(value: string): string {
  const url = URL.parse(value);
  const isOrigin = url && /^https?:\/\/[\w.:[\]-]+$/.test(url.origin) &&
    /^(?:\/mcp)?\/*$/.test(url.href.replace(url.origin, ""));
  if (!isOrigin) expected("an origin such as https://mail.example.com, with no path, query or user name");
  return isInTheClear(url) ? expected("https, unless it is a loopback address") : url.origin;
}

function sealingSecret(value: string): string {
  if (value.length >= 32) return value;
  return expected("a comma list of secrets, each of 32 characters or more. Make one with: openssl rand -hex 32");
}

function redirect(value: string): string {
  const url = URL.parse(value);
  const isExact = url?.host && !url.username && !url.password && !/[#*\s]/.test(value);
  if (isExact && !isInTheClear(url) && !NO_CLIENT_SCHEME.test(url.protocol)) return url.href;
  return expected("a comma list of whole redirect URIs: https or an app's own scheme, with no *, # or user name");
}

/** The OAuth settings, or undefined when OAuth is off. */
export function readOAuth(env: Readonly<Record<string, string | undefined>>): OAuthSettings | undefined {
  const read = <T>(name: typeof OAUTH_VARIABLES[number], parse: Parser<T>): T | undefined =>
    readSetting(name, env[name], parse);
  const publicUrl = read("POSTERN_PUBLIC_URL", publicOrigin);
  const secrets = read("POSTERN_OAUTH_SECRET", listOf(sealingSecret));
  const redirects = read("POSTERN_OAUTH_REDIRECTS", listOf(redirect));
  const accessSeconds = read("POSTERN_OAUTH_ACCESS_SECONDS", integer(60, GRANT_SECONDS));
  if (publicUrl && secrets) return { publicUrl, secrets: () => secrets, redirects: redirects ?? [], accessSeconds };
  if (!publicUrl && !secrets && !redirects && !accessSeconds) return undefined;
  throw new SettingError("POSTERN_PUBLIC_URL and POSTERN_OAUTH_SECRET must both be set to use OAuth.");
}
