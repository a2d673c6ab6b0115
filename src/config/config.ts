import { type Account, ACCOUNT_VARIABLES, readAccount } from "../providers/imap/account.ts";
import { asciiDomain, bracketed, domainOf } from "../support/hostname.ts";
import { LOG_LEVELS, type LogLevel } from "../support/logger.ts";
import { OAUTH_VARIABLES, type OAuthSettings, readOAuth } from "./oauth.ts";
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
  /** With `confirm: "risky"`, also ask before mail to a stranger. `POSTERN_CONFIRM=strangers` sets both. */
  confirmStrangers?: boolean;
  /** Save every send as a draft instead. */
  draftsOnly?: boolean;
  /** How many mails one caller may send in an hour. No limit when absent. */
  maxSendsPerHour?: number;
  /** The one folder whose files may be attached, over stdio. */
  attachDir?: string;
  /** A person's own mailbox, which takes Reloop's place. */
  account?: Account;
  /** Switches OAuth on. */
  oauth?: OAuthSettings;
}

/** The variables that every grant must cover. */
export const BASIC_VARIABLES = [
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

/** Every variable that {@linkcode readConfig} reads. */
export const VARIABLES = [
  ...BASIC_VARIABLES,
  "POSTERN_DRAFTS_ONLY",
  "POSTERN_MAX_SENDS_PER_HOUR",
  "POSTERN_ATTACH_DIR",
  ...ACCOUNT_VARIABLES,
  ...OAUTH_VARIABLES,
] as const;

const OWN_MAILBOX_SENDS_PER_HOUR = 60;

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

/** Whether any built-in tool that is offered could hand a mail to the service for sending. */
export function canSend(
  { readOnly, draftsOnly, toolsets }: Pick<Config, "readOnly" | "draftsOnly" | "toolsets">,
): boolean {
  return !readOnly && !draftsOnly && (!toolsets || toolsets.includes("send") || toolsets.includes("inbox"));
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
  const offer = {
    toolsets: read("POSTERN_TOOLSETS", listOf(oneOf(TOOLSETS))),
    readOnly: read("POSTERN_READ_ONLY", yesOrNo) ?? false,
    draftsOnly: read("POSTERN_DRAFTS_ONLY", yesOrNo),
  };
  const account = readAccount(env, canSend(offer));
  const confirm = read("POSTERN_CONFIRM", oneOf(["never", "risky", "strangers", "always"] as const)) ??
    (account ? "strangers" : "risky");
  return {
    baseUrl: read("RELOOP_BASE_URL", baseUrl) ?? DEFAULT_BASE_URL,
    timeoutMs: read("RELOOP_TIMEOUT_MS", integer(1000, 600_000)) ?? DEFAULT_TIMEOUT_MS,
    transport: read("MCP_TRANSPORT", oneOf(["stdio", "http"] as const)) ?? "stdio",
    host: read("HOST", bindAddress) ?? "127.0.0.1",
    port: read("PORT", integer(0, 65_535)) ?? 3000,
    allowedHosts: read("MCP_ALLOWED_HOSTS", listOf(hostName)),
    allowedOrigins: read("MCP_ALLOWED_ORIGINS", listOf(origin)),
    logLevel: read("LOG_LEVEL", oneOf(LOG_LEVELS)) ?? "info",
    ...offer,
    allowedRecipients: read("POSTERN_ALLOWED_RECIPIENTS", listOf(recipient)),
    nativeScheduling: read("POSTERN_NATIVE_SCHEDULING", yesOrNo) ?? false,
    ...confirm === "strangers" ? { confirm: "risky", confirmStrangers: true } : { confirm },
    maxSendsPerHour: read("POSTERN_MAX_SENDS_PER_HOUR", integer(1, 1_000_000)) ??
      (account && OWN_MAILBOX_SENDS_PER_HOUR),
    attachDir: read("POSTERN_ATTACH_DIR", String),
    account,
    oauth: readOAuth(env),
  };
}
