// Every setting, once. Parsing, flags, help, grants, `setup` and docs/settings.md all come from this table.
import { LOG_LEVELS } from "../support/logger.ts";
import { endpoint } from "./endpoint.ts";
import * as format from "./formats.ts";
import { integer, listOf, oneOf, type Parser, readSetting, yesOrNo } from "./parsers.ts";
import { SIGN_IN_SETTINGS } from "./sign_in_settings.ts";

/** The built-in groups of tools. */
export const TOOLSETS: readonly string[] = ["contacts", "send", "domains", "inbox"];

/** How long an OAuth sign-in lasts, however often it is refreshed. */
export const GRANT_SECONDS = 30 * 24 * 3600;

/** One environment variable. */
export interface Setting<T = unknown> {
  parse: Parser<T>;
  default?: T;
  /** The default in words, where it depends on other settings. */
  usually?: string;
  /** What the docs say of it, in Markdown. With a flag, `--help` shows the first sentence too. */
  about: string;
  /** The flag that beats the variable, with a word for its value if it takes one. */
  flag?: string;
  /** `setup` never copies it. */
  isSecret?: boolean;
  /** It is a path, for which Deno must grant this much. */
  access?: "read" | "write";
  /** Whether each further account has a numbered twin of it. The own mailbox's settings have, unless they say no. */
  hasTwins?: boolean;
}

const timeout = { parse: integer(1000, 600_000), default: 30_000 };

const RELOOP = {
  RELOOP_API_KEY: { parse: String, isSecret: true, about: "For stdio only. `rl_`, then 8 to 125 of `A-Za-z0-9_-`" },
  RELOOP_BASE_URL: {
    parse: format.baseUrl,
    default: "https://reloop.sh",
    about: "Origin of the instance, with no path",
  },
  RELOOP_TIMEOUT_MS: { ...timeout, about: "For each request, body included; 1000 to 600000" },
  POSTERN_NATIVE_SCHEDULING: {
    parse: yesOrNo,
    default: false,
    about: "You vouch that Reloop's send route [holds mail until its time](reloop.md#scheduling)",
  },
} satisfies Record<string, Setting>;

const OWN_MAILBOX = {
  POSTERN_ACCOUNT: { parse: format.namedAddress, about: "The address, or `Name <address>`" },
  POSTERN_PASSWORD: {
    parse: String,
    isSecret: true,
    about:
      "Wins over [a stored login](sign-in.md). Used exactly as typed, except that an app password shown in four groups loses its spaces",
  },
  POSTERN_LOGIN: { parse: format.oneLine, usually: "the address", about: "The login name, where it differs" },
  POSTERN_IMAP_URL: {
    parse: endpoint("imap"),
    usually: "the provider's",
    about: "`imaps://` for TLS. `imap://` requires STARTTLS",
  },
  POSTERN_SMTP_URL: {
    parse: endpoint("smtp"),
    usually: "the provider's",
    about: "`smtps://` for TLS. `smtp://` requires STARTTLS",
  },
  POSTERN_ALIASES: {
    parse: listOf(format.namedAddress),
    about: "Comma list of other addresses that the account may send from, each with or without a name",
  },
  POSTERN_CA_FILE: {
    parse: format.path,
    access: "read",
    about: "A PEM file to trust for all of the account's hosts. Certificate checks cannot be switched off",
  },
  POSTERN_TIMEOUT_MS: {
    ...timeout,
    about: "How long the IMAP server may stay silent, and the limit for each SMTP exchange; 1000 to 600000",
  },
  POSTERN_SAVE_SENT: {
    parse: oneOf(["auto", "true", "false"] as const),
    default: "auto" as const,
    about: "Whether Postern files [the Sent copy](own-mailbox.md#the-sent-copy): `auto`, `true` or `false`",
  },
  POSTERN_AUTHSERV_ID: {
    parse: format.oneLine,
    usually: "The provider's",
    about: "The server, or the domain of the servers, whose `Authentication-Results` can give a `pass`",
  },
  ...SIGN_IN_SETTINGS,
  POSTERN_HTTP_TOKEN: {
    parse: format.token,
    hasTwins: false,
    isSecret: true,
    about: "Required over HTTP, 32 characters or more. Callers send it as their key",
  },
} satisfies Record<string, Setting>;

const GENERAL = {
  POSTERN_CONFIRM: {
    parse: oneOf(["never", "risky", "strangers", "always"] as const),
    usually: "`strangers`; `risky` on Reloop without `inbox`",
    about: "`never`, `risky`, `strangers` or `always`: when [a person must approve](approval.md)",
  },
  POSTERN_ALLOWED_RECIPIENTS: {
    parse: listOf(format.recipient),
    usually: "anyone",
    about: "Comma list of addresses and domains [that may be mailed](sending.md#the-allowlist)",
  },
  POSTERN_MAX_SENDS_PER_HOUR: {
    parse: integer(1, 1_000_000),
    usually: "60; no limit on Reloop without `inbox`",
    about: "[The hourly limit](sending.md#the-hourly-limit) of each caller; 1 or more",
  },
  POSTERN_TOOLSETS: {
    parse: listOf(oneOf(TOOLSETS)),
    usually: "all",
    flag: "toolsets A,B",
    about: "Offer only these of `contacts`, `send`, `domains`, `inbox`",
  },
  POSTERN_READ_ONLY: {
    parse: yesOrNo,
    default: false,
    flag: "read-only",
    about: "Offer only tools that change nothing. Wins over all else",
  },
  POSTERN_DRAFTS_ONLY: {
    parse: yesOrNo,
    default: false,
    flag: "drafts-only",
    about: "Save every send as a draft instead",
  },
  POSTERN_ATTACH_DIR: {
    parse: format.path,
    access: "read",
    about: "The one folder whose files may be attached. For stdio only",
  },
  POSTERN_SAVE_DIR: {
    parse: format.writablePath,
    access: "write",
    about: "The one folder that [attachments may be saved to](inbox.md#saving-attachments). For stdio only",
  },
  POSTERN_SIGNATURE: {
    parse: format.lines,
    hasTwins: true,
    about: "Text under every mail that the agent writes. `\\n` is a line break",
  },
  POSTERN_TIMEZONE: {
    parse: format.timeZone,
    usually: "the system's",
    about: "An IANA name. Bare dates are days in this zone, and mail is dated in it",
  },
  POSTERN_STATE_DIR: {
    parse: format.writablePath,
    access: "write",
    usually: "none: memory only",
    about:
      "[The state folder](configuration.md#the-state-folder). The launcher, the tasks and `grants` supply the per-user one",
  },
} satisfies Record<string, Setting>;

const SERVING = {
  MCP_TRANSPORT: {
    parse: oneOf(["stdio", "http"] as const),
    default: "stdio" as const,
    flag: "transport NAME",
    about: "`stdio` or `http`",
  },
  HOST: {
    parse: format.bindAddress,
    default: "127.0.0.1",
    flag: "host HOST",
    about: "The address that HTTP listens on",
  },
  PORT: { parse: integer(0, 65_535), default: 3000, flag: "port PORT", about: "The port that HTTP listens on" },
  MCP_ALLOWED_HOSTS: {
    parse: listOf(format.hostName),
    usually: "loopback names",
    about:
      "Comma list for the Host header; ports are ignored. Unset on a non-loopback `HOST`: not checked, with a warning",
  },
  MCP_ALLOWED_ORIGINS: {
    parse: listOf(format.origin),
    usually: "loopback origins",
    about: "Comma list for the Origin header. A request without one passes",
  },
  LOG_LEVEL: {
    parse: oneOf(LOG_LEVELS),
    default: "info" as const,
    about: "`debug`, `info`, `warn`, `error` or `silent`",
  },
} satisfies Record<string, Setting>;

const OAUTH = {
  POSTERN_PUBLIC_URL: {
    parse: format.publicOrigin,
    about: "The origin that clients use: https, or http on loopback. It passes the Host and Origin checks",
  },
  POSTERN_OAUTH_SECRET: {
    parse: listOf(format.sealingSecret),
    isSecret: true,
    about: "A comma list of secrets, each of 32 characters or more. The first seals, and all open",
  },
  POSTERN_OAUTH_REDIRECTS: {
    parse: listOf(format.redirect),
    about: "Exact redirect URIs to allow, beyond loopback and the callbacks of Claude, ChatGPT, VS Code and Cursor",
  },
  POSTERN_OAUTH_ACCESS_SECONDS: {
    parse: integer(60, GRANT_SECONDS),
    usually: "3600",
    about: `How long an access token lasts, from 60 to ${GRANT_SECONDS}. Raise it for a client that fails to refresh`,
  },
} satisfies Record<string, Setting>;

/** The settings under the headings that the help and the docs give them. */
export const GROUPS = { Reloop: RELOOP, "Own mailbox": OWN_MAILBOX, General: GENERAL, Serving: SERVING, OAuth: OAUTH };

const TABLE = { ...RELOOP, ...OWN_MAILBOX, ...GENERAL, ...SERVING, ...OAUTH };

/** The name of a setting. */
export type Variable = keyof typeof TABLE;

/** Variables and their values, as they were typed. */
export type Env = Readonly<Record<string, string | undefined>>;

/** Every setting, with its name and heading. */
export const SETTINGS = Object.entries(GROUPS).flatMap(([group, settings]) =>
  Object.entries<Setting>(settings).map(([name, setting]) => (
    { hasTwins: settings === OWN_MAILBOX, ...setting, name: name as Variable, group: group as keyof typeof GROUPS }
  ))
);

type ValueOf<S extends Setting> = ReturnType<S["parse"]> | (S extends { default: unknown } ? never : undefined);

/** A setting's parsed value, or its default. Throws a `SettingError` that names a bad one. */
export function valueOf<V extends Variable>(name: V, env: Env): ValueOf<typeof TABLE[V]> {
  const setting: Setting = TABLE[name];
  return (readSetting(name, env[name], setting.parse) ?? setting.default) as ValueOf<typeof TABLE[V]>;
}
