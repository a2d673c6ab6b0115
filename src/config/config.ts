import { asciiDomain, bracketed, domainOf } from "../support/hostname.ts";
import { LOG_LEVELS, type LogLevel } from "../support/logger.ts";
import { expected, integer, listOf, oneOf, type Parser, readSetting, yesOrNo } from "./parsers.ts";

/** The built-in groups of tools. */
export const TOOLSETS: readonly string[] = ["contacts", "send", "domains", "inbox"];

/** The operator's settings. The API key is not among them: it belongs to a caller. */
export interface Config {
  /** Origin of the Reloop instance. */
  baseUrl: string;
  /** Time allowed for one upstream request, body included. */
  timeoutMs: number;
  /** How the command line serves. */
  transport: "stdio" | "http";
  /** The address to listen on. */
  host: string;
  /** The port to listen on. */
  port: number;
  /** Names allowed in the Host header. When absent: loopback names, or any if `host` is not loopback. */
  allowedHosts?: readonly string[];
  /** Origins, or bare host names, allowed in the Origin header. Loopback origins when absent. */
  allowedOrigins?: readonly string[];
  /** How much to log. */
  logLevel: LogLevel;
  /** The toolsets on offer. All when absent. */
  toolsets?: readonly string[];
  /** Offer only tools that change nothing. */
  readOnly: boolean;
  /** The lower-case addresses and domains that may be mailed. Anyone when absent. */
  allowedRecipients?: readonly string[];
  /** Whether this instance's send route holds mail until `scheduled_at`. */
  nativeScheduling: boolean;
  /** When a person must approve a send. */
  confirm: "never" | "risky" | "always";
}

/** Every variable that {@linkcode readConfig} reads. */
export const VARIABLES = [
  "RELOOP_BASE_URL",
  "RELOOP_TIMEOUT_MS",
  "MCP_TRANSPORT",
  "HOST",
  "PORT",
  "MCP_ALLOWED_HOSTS",
  "MCP_ALLOWED_ORIGINS",
  "LOG_LEVEL",
  "POSTERN_TOOLSETS",
  "POSTERN_READ_ONLY",
  "POSTERN_ALLOWED_RECIPIENTS",
  "POSTERN_NATIVE_SCHEDULING",
  "POSTERN_CONFIRM",
] as const;

/** Reloop's hosted service. */
export const DEFAULT_BASE_URL = "https://reloop.sh";

/** How long the mail service has for one exchange. */
export const DEFAULT_TIMEOUT_MS = 30_000;

// Hosts end up in permission flags, where a comma or a star would widen the grant.
const PLAIN_HOST = /^(?:[a-z0-9_.-]+|\[[0-9a-f:.]+\])$/;

function baseUrl(value: string): string {
  if (value.includes("@")) expected("an origin without a user name or password");
  const url = URL.parse(value);
  const isOrigin = url && /^https?:$/.test(url.protocol) && PLAIN_HOST.test(url.hostname) &&
    /^\/*$/.test(url.pathname + url.search + url.hash);
  return isOrigin ? url.origin : expected("an origin such as https://reloop.example.com, with no path", value);
}

function bindAddress(value: string): string {
  const host = bracketed(value.toLowerCase());
  if (!PLAIN_HOST.test(host) || !URL.canParse(`http://${host}`)) expected("an address or name with no port", value);
  return host.replace(/^\[|\]$/g, "");
}

function hostName(value: string): string {
  const host = URL.parse(value.includes("://") ? value : `http://${value}`)?.hostname ?? "";
  return PLAIN_HOST.test(host) ? host : expected("a comma list of host names", value);
}

function origin(value: string): string {
  const hasScheme = value.includes("://");
  const url = URL.parse(hasScheme ? value : `http://${value}`);
  if (!url || !PLAIN_HOST.test(url.hostname)) expected("a comma list of origins such as https://app.example", value);
  return hasScheme ? `${url.protocol}//${url.host}` : url.host;
}

function recipient(value: string): string {
  const domain = asciiDomain(domainOf(value));
  const local = value.slice(0, Math.max(0, value.lastIndexOf("@"))).toLowerCase();
  if (!domain || /[\s<>"@*]/.test(local)) expected("a comma list of plain addresses and domains", value);
  return local ? `${local}@${domain}` : domain;
}

/**
 * Reads the settings from environment variables. Throws an error that names the first bad one.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 *
 * assert.equal(readConfig({ POSTERN_READ_ONLY: "true" }).readOnly, true);
 * assert.throws(() => readConfig({ PORT: "eighty" }), /PORT must be/);
 * ```
 */
export function readConfig(env: Readonly<Record<string, string | undefined>>): Config {
  const read = <T>(name: typeof VARIABLES[number], parse: Parser<T>): T | undefined =>
    readSetting(name, env[name], parse);
  return {
    baseUrl: read("RELOOP_BASE_URL", baseUrl) ?? DEFAULT_BASE_URL,
    timeoutMs: read("RELOOP_TIMEOUT_MS", integer(1000, 600_000)) ?? DEFAULT_TIMEOUT_MS,
    transport: read("MCP_TRANSPORT", oneOf(["stdio", "http"] as const)) ?? "stdio",
    host: read("HOST", bindAddress) ?? "127.0.0.1",
    port: read("PORT", integer(0, 65_535)) ?? 3000,
    allowedHosts: read("MCP_ALLOWED_HOSTS", listOf(hostName)),
    allowedOrigins: read("MCP_ALLOWED_ORIGINS", listOf(origin)),
    logLevel: read("LOG_LEVEL", oneOf(LOG_LEVELS)) ?? "info",
    toolsets: read("POSTERN_TOOLSETS", listOf(oneOf(TOOLSETS))),
    readOnly: read("POSTERN_READ_ONLY", yesOrNo) ?? false,
    allowedRecipients: read("POSTERN_ALLOWED_RECIPIENTS", listOf(recipient)),
    nativeScheduling: read("POSTERN_NATIVE_SCHEDULING", yesOrNo) ?? false,
    confirm: read("POSTERN_CONFIRM", oneOf(["never", "risky", "always"] as const)) ?? "risky",
  };
}
