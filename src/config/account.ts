import { type Address, sameAddress } from "../support/address.ts";
import { domainOf } from "../support/hostname.ts";
import type { Endpoint } from "./endpoint.ts";
import { isMicrosoft, type MailHost, mailHostAt, mailHostOf } from "./mail_hosts.ts";
import { SettingError, unwrapped } from "./parsers.ts";
import { type Secret, secret } from "./secret.ts";
import { type Env, valueOf } from "./settings.ts";
import { MICROSOFT_GRAPH, MICROSOFT_IMAP, readSignIn, type SignIn } from "./sign_in.ts";
import { envOfAccount, forAccount, furtherNumbersIn } from "./twins.ts";

/** What proves to a server who is logging in. */
export type Credential = { password: string; accessToken?: undefined } | { accessToken: string; password?: undefined };

/** A person's own mailbox. */
export interface Account {
  /** The number in the names of its settings, which is 1 for `POSTERN_ACCOUNT`. Nothing that is stored depends on it. */
  number: number;
  /** The account's address. */
  address: string;
  /** The name that mail is sent under. */
  name?: string;
  /** Other addresses that it may send from. */
  aliases: readonly Address[];
  /** The zone that its mail is dated in. The system's when absent. */
  timeZone?: string;
  /** The text under every mail that the agent writes from it. */
  signature?: string;
  /** The login name. */
  login: string;
  /** The one in the settings. Without it, the account uses what `login` has stored. */
  password?: Secret;
  /** How it signs in by OAuth. Absent when it uses a password. */
  signIn?: SignIn;
  /** Where its stored login is. */
  stateDir?: string;
  /** What one connection logs in with. Only that connection's copy of the account has it. */
  credential?: Secret<Credential>;
  /** Where mail is read. */
  imap: Endpoint;
  /** Where mail is sent. Absent when the settings let nothing be sent, or Graph takes its place. */
  smtp?: Endpoint;
  /** The origin of Microsoft Graph, when mail is sent through that. */
  graphUrl?: string;
  /** Time allowed for one IMAP or SMTP exchange. */
  timeoutMs: number;
  /** A PEM file to trust for its hosts. */
  caFile?: string;
  /** Whether Postern files the Sent copy. */
  saveSent: "auto" | "true" | "false";
  /** The server whose topmost `Authentication-Results` is trusted. */
  authservId?: string;
  /** What callers send over HTTP. */
  httpToken?: Secret;
}

/** All of a person's accounts. */
export type Accounts = readonly [Account, ...Account[]];

/** An account that sends over SMTP. */
export type SendingAccount = Account & { smtp: Endpoint };

/** Quotes and spaces can be part of a password, so unlike other settings it loses only a file's line ending. */
export function passwordOf(typed: string | undefined, provider: MailHost | undefined): string | undefined {
  const shown = unwrapped(typed) ?? "";
  if (provider?.spacesPasswords && /^(?:[a-z0-9]{4}\s*){4}$/i.test(shown)) return shown.replace(/\s/g, "");
  return typed?.replace(/\r?\n?$/, "") || undefined;
}

function usualLogin(address: string, provider: MailHost | undefined): string {
  const isShort = provider?.shortImapLogin && provider.domains.test(domainOf(address));
  return isShort ? address.slice(0, address.lastIndexOf("@")) : address;
}

/** The login name for SMTP, which at one provider is not IMAP's. */
export function smtpLogin({ address, login, imap }: Account): string {
  return login === usualLogin(address, mailHostAt(imap)) ? address : login;
}

function readAccount(env: Env, number: number, canSend: boolean): Account {
  const own = valueOf("POSTERN_ACCOUNT", env)!;
  const domain = domainOf(own.address);
  const namedImap = valueOf("POSTERN_IMAP_URL", env);
  const isAtMicrosoft = isMicrosoft(domain, namedImap);
  // A named server outranks the address, so that its password is never shown to another provider's SMTP host.
  const provider = namedImap ? mailHostAt(namedImap) : mailHostOf(domain);
  const imap = namedImap ?? (isAtMicrosoft ? MICROSOFT_IMAP : provider?.imap);
  const smtp = valueOf("POSTERN_SMTP_URL", env) ?? provider?.smtp;
  // Microsoft often has SMTP switched off, so it is used only when it is named.
  const graphUrl = smtp
    ? undefined
    : valueOf("POSTERN_GRAPH_URL", env) ?? (isAtMicrosoft ? MICROSOFT_GRAPH : undefined);
  const lacksSmtp = canSend && !smtp && !graphUrl;
  if (!imap || lacksSmtp) {
    const missing = [
      ...imap ? [] : ["POSTERN_IMAP_URL (imaps://host)"],
      ...lacksSmtp ? ["POSTERN_SMTP_URL (smtps://host)"] : [],
    ];
    const search = imap ? "" : " A running server never looks for them.";
    throw new SettingError(
      `${missing.join(" and ")} must be set: Postern does not know the servers of ${domain}.${search}`,
    );
  }
  const password = isAtMicrosoft ? undefined : secret(passwordOf(env.POSTERN_PASSWORD, provider));
  const signIn = password ? undefined : readSignIn(env, domain, imap, canSend && smtp !== undefined);
  if (graphUrl && !signIn) throw new SettingError("POSTERN_GRAPH_URL needs POSTERN_CLIENT_ID, and no password.");
  return {
    ...own,
    number,
    signature: valueOf("POSTERN_SIGNATURE", env),
    aliases: valueOf("POSTERN_ALIASES", env) ?? [],
    timeZone: valueOf("POSTERN_TIMEZONE", env),
    login: valueOf("POSTERN_LOGIN", env) ?? usualLogin(own.address, provider),
    password,
    signIn,
    stateDir: valueOf("POSTERN_STATE_DIR", env),
    imap,
    smtp: canSend ? smtp : undefined,
    graphUrl: canSend ? graphUrl : undefined,
    timeoutMs: valueOf("POSTERN_TIMEOUT_MS", env),
    caFile: valueOf("POSTERN_CA_FILE", env),
    saveSent: valueOf("POSTERN_SAVE_SENT", env),
    authservId: valueOf("POSTERN_AUTHSERV_ID", env)?.toLowerCase() ?? provider?.authservId,
    httpToken: secret(valueOf("POSTERN_HTTP_TOKEN", env)),
  };
}

/** The own mailboxes that the variables describe, with that of `POSTERN_ACCOUNT` first. Undefined when they name none. */
export function readAccounts(env: Env, canSend: boolean): Accounts | undefined {
  const further = furtherNumbersIn(env);
  if (!valueOf("POSTERN_ACCOUNT", env)) {
    if (further.length === 0) return undefined;
    throw new SettingError(
      `POSTERN_ACCOUNT must be set, since POSTERN_${further[0]}_ACCOUNT is. It names the first account.`,
    );
  }
  const read = (number: number): Account =>
    forAccount(number, () => readAccount(envOfAccount(env, number), number, canSend));
  const accounts: Accounts = [read(1), ...further.map(read)];
  const twice = accounts.find((one) => accounts.find(({ address }) => sameAddress(address, one.address)) !== one);
  if (twice) throw new SettingError(`POSTERN_${twice.number}_ACCOUNT names ${twice.address} a second time.`);
  return accounts;
}
