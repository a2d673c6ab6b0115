import { expected, integer, listOf, oneOf, type Parser } from "../../config/parsers.ts";
import { readSetting, SettingError, unwrapped } from "../../config/parsers.ts";
import { type Secret, secret } from "../../config/secret.ts";
import { type Address, bareAddress, breaksHeader } from "../../support/address.ts";
import { domainOf } from "../../support/hostname.ts";
import { type BigProvider, bigProviderAt, bigProviderOf, isMicrosoft } from "./big_providers.ts";
import { type Endpoint, endpoint, urlOf } from "./endpoint.ts";

export type { Endpoint };

/** A person's own mailbox. */
export interface Account {
  /** The account's address. */
  address: string;
  /** The name that mail is sent under. */
  name?: string;
  /** Other addresses that it may send from. */
  aliases: readonly string[];
  /** The login name. */
  login: string;
  /** Absent for a command that does not log in. */
  password?: Secret;
  /** Where mail is read. */
  imap: Endpoint;
  /** Where mail is sent. Absent only when the settings let nothing be sent. */
  smtp?: Endpoint;
  /** Time allowed for one IMAP or SMTP exchange. */
  timeoutMs: number;
  /** A PEM file to trust for the two hosts. */
  caFile?: string;
  /** Whether Postern files the Sent copy. */
  saveSent: "auto" | "true" | "false";
  /** The server whose topmost `Authentication-Results` is trusted. */
  authservId?: string;
  /** What callers send over HTTP. */
  httpToken?: Secret;
}

/** Every variable that {@linkcode readAccount} reads. */
export const ACCOUNT_VARIABLES = [
  "POSTERN_ACCOUNT",
  "POSTERN_PASSWORD",
  "POSTERN_LOGIN",
  "POSTERN_IMAP_URL",
  "POSTERN_SMTP_URL",
  "POSTERN_TIMEOUT_MS",
  "POSTERN_ALIASES",
  "POSTERN_CA_FILE",
  "POSTERN_SAVE_SENT",
  "POSTERN_AUTHSERV_ID",
  "POSTERN_HTTP_TOKEN",
] as const;

type Variable = typeof ACCOUNT_VARIABLES[number];

const DEFAULT_TIMEOUT_MS = 30_000;
const MIN_TOKEN_LENGTH = 32;

function namedAddress(value: string): Address {
  const [, typedName, bare = value] = /^([^<>]*)<([^<>]*)>$/.exec(value) ?? [];
  const address = bareAddress(bare.trim().replace(/^mailto:/i, ""));
  if (!address || breaksHeader(value)) expected("a mail address, or Name <address>", value);
  const name = unwrapped(typedName);
  return name ? { address, name } : { address };
}

function oneLine(value: string): string {
  return breaksHeader(value) ? expected("one line of text") : value;
}

function token(value: string): string {
  const isUsable = value.length >= MIN_TOKEN_LENGTH && /^[!-~]+$/.test(value);
  return isUsable ? value : expected(`${MIN_TOKEN_LENGTH} or more ASCII characters, with no spaces`);
}

/** Quotes and spaces can be part of a password, so unlike other settings it loses only a file's line ending. */
function passwordOf(typed: string | undefined, provider: BigProvider | undefined): string | undefined {
  const shown = unwrapped(typed) ?? "";
  if (provider?.spacesPasswords && /^(?:[a-z0-9]{4}\s*){4}$/i.test(shown)) return shown.replace(/\s/g, "");
  return typed?.replace(/\r?\n?$/, "") || undefined;
}

function usualLogin(address: string, provider: BigProvider | undefined): string {
  const isShort = provider?.shortImapLogin && provider.domains.test(domainOf(address));
  return isShort ? address.slice(0, address.lastIndexOf("@")) : address;
}

/** The login name for SMTP, which at one provider is not IMAP's. */
export function smtpLogin({ address, login, imap }: Account): string {
  return login === usualLogin(address, bigProviderAt(imap)) ? address : login;
}

/** The own mailbox that the variables describe, or undefined when they name none. */
export function readAccount(env: Readonly<Record<string, string | undefined>>, canSend: boolean): Account | undefined {
  const read = <T>(name: Variable, parse: Parser<T>): T | undefined => readSetting(name, env[name], parse);
  const own = read("POSTERN_ACCOUNT", namedAddress);
  if (!own) return undefined;
  const domain = domainOf(own.address);
  const namedImap = read("POSTERN_IMAP_URL", endpoint("imap"));
  if (isMicrosoft(domain, namedImap)) {
    throw new SettingError(
      "POSTERN_ACCOUNT is a Microsoft mailbox. Outlook.com and Microsoft 365 let programs in only through OAuth, " +
        "which Postern does not do, so no password or app password can work.",
    );
  }
  // A named server outranks the address, so that its password is never shown to another provider's SMTP host.
  const provider = namedImap ? bigProviderAt(namedImap) : bigProviderOf(domain);
  const imap = namedImap ?? provider?.imap;
  const smtp = read("POSTERN_SMTP_URL", endpoint("smtp")) ?? provider?.smtp;
  if (!imap || (canSend && !smtp)) {
    const missing = [
      ...imap ? [] : ["POSTERN_IMAP_URL (imaps://host)"],
      ...canSend && !smtp ? ["POSTERN_SMTP_URL (smtps://host)"] : [],
    ];
    throw new SettingError(`${missing.join(" and ")} must be set: Postern does not know the servers of ${domain}.`);
  }
  return {
    ...own,
    aliases: read("POSTERN_ALIASES", listOf(namedAddress))?.map(({ address }) => address) ?? [],
    login: read("POSTERN_LOGIN", oneLine) ?? usualLogin(own.address, provider),
    password: secret(passwordOf(env.POSTERN_PASSWORD, provider)),
    imap,
    smtp: canSend ? smtp : undefined,
    timeoutMs: read("POSTERN_TIMEOUT_MS", integer(1000, 600_000)) ?? DEFAULT_TIMEOUT_MS,
    caFile: read("POSTERN_CA_FILE", oneLine),
    saveSent: read("POSTERN_SAVE_SENT", oneOf(["auto", "true", "false"] as const)) ?? "auto",
    authservId: read("POSTERN_AUTHSERV_ID", oneLine)?.toLowerCase() ?? provider?.authservId,
    httpToken: secret(read("POSTERN_HTTP_TOKEN", token)),
  };
}

/** The variables that would describe this account again, without its secrets or anything at its default. */
export function accountVariables(account: Account): Record<string, string> {
  const { address, name, imap, smtp } = account;
  const provider = bigProviderAt(imap);
  const usualImap = bigProviderOf(domainOf(address))?.imap;
  const valuesAndDefaults: [Variable, string | undefined, string?][] = [
    ["POSTERN_ACCOUNT", name ? `${name} <${address}>` : address],
    ["POSTERN_LOGIN", account.login, usualLogin(address, provider)],
    ["POSTERN_IMAP_URL", urlOf("imap", imap), usualImap && urlOf("imap", usualImap)],
    ["POSTERN_SMTP_URL", smtp && urlOf("smtp", smtp), provider && urlOf("smtp", provider.smtp)],
    ["POSTERN_TIMEOUT_MS", String(account.timeoutMs), String(DEFAULT_TIMEOUT_MS)],
    ["POSTERN_ALIASES", account.aliases.join(",")],
    ["POSTERN_CA_FILE", account.caFile],
    ["POSTERN_SAVE_SENT", account.saveSent, "auto"],
    ["POSTERN_AUTHSERV_ID", account.authservId, provider?.authservId],
  ];
  return Object.fromEntries(
    valuesAndDefaults.flatMap(([variable, value, usual]) => value && value !== usual ? [[variable, value]] : []),
  );
}
