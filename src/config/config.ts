import type { LogLevel } from "../support/logger.ts";
import { type Accounts, readAccounts } from "./account.ts";
import { type OAuthSettings, readOAuth } from "./oauth.ts";
import { valueOf } from "./settings.ts";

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
  /** When a person must approve a send or a removal. */
  confirm: "never" | "risky" | "strangers" | "always";
  /** Save every send as a draft instead. */
  draftsOnly: boolean;
  /** How many mails one caller may send in an hour. No limit when absent. */
  maxSendsPerHour?: number;
  /** The one folder whose files may be attached, over stdio. */
  attachDir?: string;
  /** The one folder that attachments may be saved to, over stdio. */
  saveDir?: string;
  /** The text under every mail that the agent writes. A further account has its own. */
  signature?: string;
  /** The IANA name of the zone that bare dates are days in. The system's when absent. */
  timeZone?: string;
  /** The one folder that state is kept in. In memory when absent, and always for Reloop over HTTP. */
  stateDir?: string;
  /**
   * A person's own mailboxes, which take Reloop's place.
   * @internal
   */
  accounts?: Accounts;
  /**
   * Switches OAuth on.
   * @internal
   */
  oauth?: OAuthSettings;
}

const GUARDED_SENDS_PER_HOUR = 60;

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
  const offer = {
    toolsets: valueOf("POSTERN_TOOLSETS", env),
    readOnly: valueOf("POSTERN_READ_ONLY", env),
    draftsOnly: valueOf("POSTERN_DRAFTS_ONLY", env),
  };
  const accounts = readAccounts(env, canSend(offer));
  // An agent that reads strangers' mail can be fooled by it, so it gets the defaults that hold even then.
  const isGuarded = accounts !== undefined || (offer.toolsets?.includes("inbox") ?? true);
  return {
    baseUrl: valueOf("RELOOP_BASE_URL", env),
    timeoutMs: valueOf("RELOOP_TIMEOUT_MS", env),
    transport: valueOf("MCP_TRANSPORT", env),
    host: valueOf("HOST", env),
    port: valueOf("PORT", env),
    allowedHosts: valueOf("MCP_ALLOWED_HOSTS", env),
    allowedOrigins: valueOf("MCP_ALLOWED_ORIGINS", env),
    logLevel: valueOf("LOG_LEVEL", env),
    ...offer,
    allowedRecipients: valueOf("POSTERN_ALLOWED_RECIPIENTS", env),
    nativeScheduling: valueOf("POSTERN_NATIVE_SCHEDULING", env),
    confirm: valueOf("POSTERN_CONFIRM", env) ?? (isGuarded ? "strangers" : "risky"),
    maxSendsPerHour: valueOf("POSTERN_MAX_SENDS_PER_HOUR", env) ?? (isGuarded ? GUARDED_SENDS_PER_HOUR : undefined),
    attachDir: valueOf("POSTERN_ATTACH_DIR", env),
    saveDir: valueOf("POSTERN_SAVE_DIR", env),
    signature: valueOf("POSTERN_SIGNATURE", env),
    timeZone: valueOf("POSTERN_TIMEZONE", env),
    stateDir: valueOf("POSTERN_STATE_DIR", env),
    accounts,
    oauth: readOAuth(env),
  };
}
